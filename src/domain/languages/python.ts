import { NAME, type Profile, starts } from "./profile.js";

export const PYTHON_INTERPRETERS = ["pypy"] as const;

export const python: Profile = {
  title: "Python",
  names: /^(?:py|python|pypy) ?(?:3[\d.]*)?$/,
  fences: /^(?:py|python|pypy)\d?$/,
  extension: "py",
  runCodeName: "python",
  grammar: "python",
  compiled: false,
  functions: { jsonValues: false, redeclares: true, assertDefined: (name) => `assert callable(${name})` },
  indented: true,
  lines: {
    defines: starts(`(?:async )?def +${NAME}`, `class +${NAME} *[:(\\[]`, `${NAME} *= *lambda\\b`),
    binds: starts(`${NAME} *(?::[^=]+)?=(?!=)`),
    program: /\b(?:input|print|open) ?\(|\bstd(?:in|out)\b/,
  },
  costs: { start: 130, call: 1, stdio: 1.5 },
  interpreters: PYTHON_INTERPRETERS,
  countsSteps: true,
};
