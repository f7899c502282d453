/** Shows a problem's input spec, and tries one out before it is attached. */
import { z } from "zod";
import { NearmissError } from "../domain/errors.js";
import { evolveSettingsSchema } from "../domain/evolve-settings.js";
import type { Problem } from "../domain/problem.js";
import type { ProblemRef } from "../domain/problem-ref.js";
import { createRandom } from "../domain/random.js";
import { type Spec, specSchema } from "../domain/spec.js";
import { type Input, inputOf, showInput } from "../domain/test.js";
import { buildInputSpace, givenInputs } from "../evolve/build-input-space.js";
import { doubtOf, MAX_DOUBT } from "../evolve/doubt.js";
import { recastObjects } from "../evolve/objects/recast.js";
import { openSearch } from "../evolve/open-search.js";
import { checkSpec } from "../spec/compile-spec.js";
import { readProblem } from "../store/problems.js";
import type { Service } from "./service.js";
import { type Bounds, suiteBounds } from "./suite-bounds.js";

const SAMPLES_A_PROPOSER = 2;
const MAX_SAMPLES = 12;
const MAX_SAMPLE_LENGTH = 400;

export const specViewSchema = z.object({
  spec: specSchema,
  stored: z.boolean().describe("The problem has this spec of its own. Otherwise it was read just now."),
  conflicts: z
    .array(z.string())
    .describe("Stated constraints that a given test breaks. They bind new tests all the same."),
  samples: z.array(z.string()).describe("A few inputs that the spec gives."),
});
export type SpecView = z.infer<typeof specViewSchema>;

/** The inputs that the given tests use. Those of scripts are found by running a reference on them. */
async function seedsOf({ sandbox }: Service, problem: Problem): Promise<Input[]> {
  const plain = problem.tests.every((test) => "input" in test || ("args" in test && !test.kwargs));
  if (plain) return givenInputs(problem);
  const solutions = problem.solutions.filter(({ label }) => label === "correct").slice(0, 1);
  const alone = { ...problem, solutions, spec: undefined, validator: undefined };
  const { seeds } = (await openSearch(alone, evolveSettingsSchema.parse({}), { sandbox }, { mutants: false })).setup;
  return seeds.length ? seeds : givenInputs(problem);
}

/** With `draft`, shows what that spec would give, or throws an error that names its faulty field or the test it refuses. */
export async function showSpec(service: Service, ref: ProblemRef, draft?: Spec): Promise<SpecView> {
  const { problem: stored } = await readProblem(service.store, ref);
  const recast = await recastObjects(stored, { sandbox: service.sandbox });
  const problem = recast?.problem ?? stored;
  const seeds = recast?.seeds ?? (await seedsOf(service, problem));
  if (draft) checkSpec(draft, seeds);
  const references = problem.solutions.filter(({ label }) => label === "correct");
  const space = await buildInputSpace(
    { ...problem, spec: draft ?? problem.spec, validator: undefined },
    references,
    seeds,
    { sandbox: service.sandbox },
  );
  if (!space)
    throw new NearmissError(
      "invalid_input",
      "no spec applies: the tests show no input with plain values, or no reference passes them",
    );
  const context = { round: 1, count: SAMPLES_A_PROPOSER, random: createRandom("samples"), parents: seeds };
  const inputs = (await Promise.all(space.proposers.map((proposer) => proposer.propose(context)))).flat();
  const samples = inputs
    .filter((input) => doubtOf({ assessment: space.assess(input), validated: false }) <= MAX_DOUBT)
    .map(showInput)
    .filter(({ length }) => length <= MAX_SAMPLE_LENGTH);
  return {
    spec: space.spec,
    stored: Boolean(stored.spec),
    conflicts: space.conflicts,
    samples: samples.slice(0, MAX_SAMPLES),
  };
}

export async function showBounds(service: Service, ref: ProblemRef): Promise<Bounds> {
  const { problem } = await readProblem(service.store, ref);
  const { problem: imported } = await readProblem(service.store, ref, "imported");
  const given = await seedsOf(service, imported);
  const references = problem.solutions.filter(({ label }) => label === "correct");
  const space = await buildInputSpace(problem, references, given);
  const plain = problem.tests.flatMap((test) => ("script" in test ? [] : [inputOf(test)]));
  const latest = plain.length < problem.tests.length ? [...(await seedsOf(service, problem)), ...plain] : plain;
  return space ? suiteBounds(space.spec, given, latest) : [];
}
