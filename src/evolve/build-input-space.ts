import type { Problem } from "../domain/problem.js";
import type { Program } from "../domain/program.js";
import { type Input, inputOf, showInput, type Test } from "../domain/test.js";
import { limitsOf } from "../grade/judge.js";
import { compileSpec, refusals } from "../spec/compile-spec.js";
import type { InputSpace } from "./input-space.js";
import type { Ask } from "./read/format/probe-layout.js";
import { readConstants, readSpec } from "./read/read-spec.js";
import type { SearchContext } from "./search.js";
import { specSpace } from "./spec-space.js";

const MAX_SAMPLES = 120;
const MAX_SAMPLE_BYTES = 30_000;

/** Tests that an earlier evolve or the dataset's own fuzzer made vouch for nothing: a guess must not come to count as given. */
export function isOriginal({ provenance }: Test): boolean {
  return !provenance?.round && provenance?.proposer !== "source-generated";
}

/** The inputs of the original tests that are not scripts. */
export function givenInputs({ tests }: Pick<Problem, "tests">): Input[] {
  const original = tests.filter(isOriginal);
  return (original.length ? original : tests).flatMap((test) => ("script" in test ? [] : [inputOf(test)]));
}

/** The shortest inputs, which are enough to read from. */
function samplesOf(inputs: Input[]): Input[] {
  const sized = inputs
    .filter((input) => !("kwargs" in input && input.kwargs))
    .map((input) => ({ input, size: showInput(input).length }))
    .sort((a, b) => a.size - b.size);
  const small = sized.filter(({ size }, place) => place === 0 || size <= MAX_SAMPLE_BYTES);
  return small.slice(0, MAX_SAMPLES).map(({ input }) => input);
}

function asking({ sandbox, signal, priority = "evolve" }: SearchContext, problem: Problem, program: Program): Ask {
  return async (inputs) => {
    const request = { program, cases: inputs.map((input) => ({ input })), limits: limitsOf(problem), maxTimeouts: 2 };
    const outcomes = await sandbox.run(request, { signal, priority });
    return outcomes.map(({ status, stdout }) => (status === "ok" ? stdout : undefined));
  };
}

/**
 * The space of the problem's own spec, or else of the one that can be read; undefined where no input is known.
 * `seeds` are the known legal inputs. With a `context`, a reference is run to settle a doubtful stdin layout.
 */
export async function buildInputSpace(
  problem: Problem,
  references: Program[],
  seeds: Input[] = givenInputs(problem),
  context?: SearchContext,
): Promise<InputSpace | undefined> {
  const given = samplesOf(seeds);
  if (!given.length) return undefined;
  const [reference] = references;
  const ask = context && reference && asking(context, problem, reference);
  const model = compileSpec(problem.spec ?? (await readSpec(problem, references, given, { ask })), given);
  const space = specSpace(model, readConstants(problem, references), problem.validator !== undefined);
  return { ...space, conflicts: refusals(model, given).map(({ message }) => message) };
}
