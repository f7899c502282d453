import { type Profile, starts } from "./profile.js";

export const java: Profile = {
  title: "Java",
  names: /^(?:java|openjdk) ?\d*$/,
  fences: /^java\d*$/,
  extension: "java",
  runCodeName: "java",
  grammar: "java",
  compiled: true,
  lines: { defines: starts("(?:\\w+ +){0,3}void +(main) *\\("), program: /\bvoid +main *\(/ },
  costs: { start: 3000, stdio: 60 },
};
