import type { Outcome } from "../sandbox/run.js";

/** Python's words, and Node's. */
const NOT_FOUND = /(?:No module named|Cannot find (?:module|package)) '([\w@/-]{1,60})'/;

/** The package whose absence failed a run. It must be named in the code, or a test's data could leave as its name. */
export function missingModule({ status, error = "", stderr = "" }: Outcome, code: string): string | undefined {
  if (status !== "runtime_error") return undefined;
  const name = NOT_FOUND.exec(error)?.[1] ?? NOT_FOUND.exec(stderr)?.[1];
  return name && new RegExp(`\\b(?:import|from|require)\\b.{0,200}(?<!\\w)${name}\\b`).test(code) ? name : undefined;
}
