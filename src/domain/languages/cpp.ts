import { type Profile, starts } from "./profile.js";

export const cpp: Profile = {
  title: "C++",
  names: /^(?:cpp|c\+\+) ?\d*$/,
  fences: /^(?:c|cc|cxx|(?:cpp|c\+\+)\d*)$/,
  extension: "cpp",
  otherExtensions: ["cc", "cxx"],
  runCodeName: "cpp",
  grammar: "cpp",
  compiled: true,
  variants: true,
  lines: { defines: starts("(?:[\\w:<>*&]+ +){0,4}(main) *\\("), program: /\bmain ?\(/ },
  costs: { start: 50, stdio: 40 },
};
