import { NAME, type Profile, starts } from "./profile.js";

export const javascript: Profile = {
  title: "JavaScript",
  names: /^(?:js|javascript|node|nodejs|node\.js)$/,
  fences: /^(?:js|javascript|node|nodejs|[cm]js)$/,
  extension: "js",
  otherExtensions: ["cjs"],
  runCodeName: "nodejs",
  grammar: "javascript",
  compiled: false,
  functions: {
    jsonValues: true,
    redeclares: false,
    assertDefined: (name) => `console.assert(typeof ${name} === "function")`,
  },
  lines: {
    defines: starts(
      `(?:export )?(?:default )?(?:async )?(?:function[ *]+|class +)${NAME}`,
      `(?:export )?(?:(?:const|let|var) +|[\\w.]+\\.)?${NAME} *[=:] *(?:async\\b|function\\b|class\\b|\\(.*=>|\\($|\\w+ *=>)`,
      `(?:static )?(?:async )?(?!(?:if|for|while|switch|catch|function)\\b)${NAME} *\\([^()]*\\) *\\{`,
    ),
    binds: starts(`(?:export )?(?:const|let|var) +${NAME}`),
    program: /\bconsole\.log\b|\bstd(?:in|out)\b|\breadFileSync\b/,
  },
  costs: { start: 300, call: 2, stdio: 100 },
};
