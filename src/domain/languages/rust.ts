import { type Profile, starts } from "./profile.js";

export const rust: Profile = {
  title: "Rust",
  names: /^(?:rs|rust) ?[\d.]*$/,
  fences: /^(?:rs|rust)(?:,\w+)*$/,
  extension: "rs",
  runCodeName: "rust",
  grammar: "rust",
  compiled: true,
  lines: { defines: starts("(?:pub +)?fn +(main) *\\("), program: /\bfn +main *\(/ },
  costs: { start: 50, stdio: 50 },
};
