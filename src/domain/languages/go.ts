import { type Profile, starts } from "./profile.js";

export const go: Profile = {
  title: "Go",
  names: /^go(?:lang)? ?[\d.]*$/,
  fences: /^go(?:lang)?$/,
  extension: "go",
  runCodeName: "go",
  grammar: "go",
  compiled: true,
  lines: { defines: starts("func +(main) *\\("), program: /\bfunc +main *\(/ },
  costs: { start: 50, stdio: 70 },
};
