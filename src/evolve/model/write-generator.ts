import { isStdio } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import type { Input } from "../../domain/test.js";
import { runGenerator, runValidator } from "../../grade/helper-programs.js";
import { keyOf, showOutcome, sizeOf } from "../answers.js";
import { runOptions, runSolution } from "../run-solution.js";
import { amendSetup, lowerFlag, type Search } from "../search.js";
import type { Consultation } from "./consultation.js";
import { quoted, writeHelper } from "./write-helper.js";

const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);
const MAX_CHARACTERS = 2000;
/** Each input is checked again in the search, so a few bad ones only waste a little work. */
const TOLERATED = SEEDS.length / 5;

/** A sample of a generator's inputs, split by the problem's validator. */
export async function sampleInputs(search: Search, generator: Program): Promise<{ legal: Input[]; illegal: Input[] }> {
  const { problem, context } = search.setup;
  const inputs = await runGenerator(context.sandbox, generator, SEEDS, isStdio(problem), runOptions(search));
  const valid =
    problem.validator && (await runValidator(context.sandbox, problem.validator, inputs, runOptions(search)));
  return {
    legal: inputs.filter((_, at) => valid?.[at] ?? true),
    illegal: inputs.filter((_, at) => valid && !valid[at]),
  };
}

async function examine(search: Search, generator: Program): Promise<string[]> {
  const { legal, illegal } = await sampleInputs(search, generator);
  const failed = SEEDS.length - legal.length - illegal.length;
  const small = legal.filter((input) => sizeOf(input) <= MAX_CHARACTERS);
  const [reference] = search.setup.references;
  const outcomes = reference ? await runSolution(search, reference, small, { maxTimeouts: 2 }) : [];
  const crashes = small.flatMap((input, at) => {
    const outcome = outcomes[at];
    return outcome?.status === "runtime_error"
      ? [`The right solution crashes on ${quoted(input)}: ${showOutcome(outcome)}`]
      : [];
  });
  const refusals = illegal
    .toSorted((a, b) => sizeOf(a) - sizeOf(b))
    .map((input) => `The validator refuses ${quoted(input)}.`);
  if (failed + refusals.length + crashes.length > TOLERATED) {
    const failures = failed
      ? [`It raises an exception or gives no input for ${failed} of the seeds 0 to ${SEEDS.length - 1}.`]
      : [];
    return [...failures, ...crashes, ...refusals];
  }
  if (small.length * 2 < legal.length) return [`Most of its inputs are longer than ${MAX_CHARACTERS} characters.`];
  return new Set(legal.map(keyOf)).size > 1 ? [] : ["It gives the same input for every seed."];
}

/** Gives the problem a generator whose inputs the validator accepts and the reference answers. */
export async function writeGenerator(search: Search, model: Consultation): Promise<void> {
  if (search.setup.problem.generator) return;
  const generator = await writeHelper(search, model, {
    role: "generator",
    slots: { max_characters: String(MAX_CHARACTERS) },
    examine: (program) => examine(search, program),
  });
  if (!generator) return;
  amendSetup(search, { problem: { ...search.setup.problem, generator } });
  lowerFlag(search, "no_inputs");
}
