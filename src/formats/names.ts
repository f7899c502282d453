// Apart from the registry, so that a command's help loads no format.

export const IMPORT_FORMATS = [
  "nearmiss",
  "verl",
  "open-r1",
  "trl",
  "evalplus",
  "leetcodedataset",
  "humanevalpack",
  "humaneval",
  "mbpp",
  "livecodebench",
  "codecontests",
  "codecontests-plus",
  "taco",
  "apps",
  "acecode",
  "evolvecoder",
  "kodcode",
] as const;

export const EXPORT_FORMATS = [
  "nearmiss",
  "verl",
  "open-r1",
  "trl",
  "humaneval",
  "mbpp",
  "codecontests",
  "apps",
  "acecode",
  "folder",
] as const;
