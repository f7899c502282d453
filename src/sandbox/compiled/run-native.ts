import type { Exec, Jail } from "../jail.js";
import { scratchOf, stdioOutcome, Tally } from "../outcomes.js";
import type { Outcome, RunRequest, StdioCase } from "../run.js";

export interface Native extends Pick<Exec, "env"> {
  binary: string;
  /** What the language's runtime writes before it dies of a refused allocation. */
  outOfMemory: RegExp;
}

/** Runs a native binary once for each case. */
export async function runNative(request: RunRequest<StdioCase>, native: Native, jail: Jail): Promise<Outcome[]> {
  const { limits, cases } = request;
  const { outOfMemory, ...program } = native;
  // As on contest judges, the stack may take all of the memory.
  const stackMb = Math.ceil(limits.memoryMb);
  const tally = new Tally(request);
  for (const [index, testCase] of cases.entries()) {
    if (tally.stopped) break;
    const argv = ["solution", ...(testCase.argv ?? [])];
    const exit = await jail.exec({ ...program, argv, stdin: testCase.input, limits, stackMb, ...scratchOf(testCase) });
    const outcome = stdioOutcome(exit, request);
    const refused = outcome.status === "runtime_error" && outOfMemory.test(exit.stderr.toString());
    tally.record(index, refused ? { ...outcome, status: "memory_limit" } : outcome);
  }
  return tally.outcomes();
}
