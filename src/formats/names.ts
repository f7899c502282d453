// Apart from the registry, so that a command's help loads no format.

export const IMPORT_FORMATS = [
  "deepcoder",
  "multipl-e",
  "nearmiss",
  "verl",
  "skyrl",
  "nemo-gym",
  "open-r1",
  "trl",
  "evalplus",
  "leetcodedataset",
  "bigcodebench",
  "humanevalpack",
  "mbpp",
  "humaneval",
  "livecodebench",
  "codeforces",
  "codecontests-o",
  "codecontests",
  "codecontests-plus",
  "klear",
  "taco",
  "apps",
  "evolvecoder",
  "acecode",
  "kodcode",
  "table",
] as const;

export const EXPORT_FORMATS = [
  "nearmiss",
  "verl",
  "open-r1",
  "trl",
  "mbpp",
  "humaneval",
  "codecontests",
  "apps",
  "acecode",
  "folder",
  "preference",
] as const;

/** The files that make a folder one problem's package. */
export const PACKAGE_MARKS = new Map<string, "apps" | "kattis" | "polygon">([
  ["question.txt", "apps"],
  ["problem.yaml", "kattis"],
  ["domjudge-problem.ini", "kattis"],
  ["problem.xml", "polygon"],
]);

/** What `--column` can read from a column of any name. */
export const COLUMN_FIELDS = [
  "id",
  "statement",
  "tests",
  "public_tests",
  "inputs",
  "outputs",
  "entry_point",
  "prompt",
  "language",
  "solutions",
  "wrong_solutions",
  "rollouts",
  "checker",
  "validator",
  "time_limit_ms",
  "memory_limit_mb",
] as const;
export type ColumnField = (typeof COLUMN_FIELDS)[number];

/** One boolean for each test, in exports whose format cannot say which tests are public. */
export const PUBLIC_COLUMN = "test_is_public";
