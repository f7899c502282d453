import { isStdio, type Problem } from "../domain/problem.js";
import type { Program } from "../domain/program.js";
import { type CallInput, type Input, inputOf, type Test } from "../domain/test.js";
import { callSpace } from "./calls/call-space.js";
import type { InputSpace } from "./input-space.js";
import { stdioSpace } from "./stdio/stdio-space.js";

/** Tests that an earlier evolve or the dataset's own fuzzer made vouch for nothing: a guess must not come to count as given. */
export function isOriginal({ provenance }: Test): boolean {
  return !provenance?.round && provenance?.proposer !== "source-generated";
}

function withOriginalTests(problem: Problem): Problem {
  const tests = problem.tests.filter(isOriginal);
  return tests.length ? { ...problem, tests } : problem;
}

/**
 * The problem's input model, or undefined where no input is known.
 * `seeds` are the known legal inputs. Default: those of the tests that are not scripts.
 */
export async function buildInputSpace(
  problem: Problem,
  references: Program[],
  seeds?: Input[],
): Promise<InputSpace | undefined> {
  const original = withOriginalTests(problem);
  if (isStdio(problem)) return stdioSpace(original, references);
  const known = seeds ?? original.tests.flatMap((test) => ("script" in test ? [] : [inputOf(test)]));
  const calls = known.filter((input): input is CallInput => "args" in input);
  return calls.length ? callSpace(original, references, calls) : undefined;
}
