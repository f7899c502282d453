import { isStdio } from "../../domain/problem.js";
import { createRandom } from "../../domain/random.js";
import type { Input } from "../../domain/test.js";
import { runGenerator } from "../../grade/helper-programs.js";
import { keyOf, sizeOf } from "../answers.js";
import { runOptions } from "../run-solution.js";
import { screenInputs } from "../screen-inputs.js";
import type { Search } from "../search.js";
import { legalInputs } from "./legal-inputs.js";

export const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);
export const MAX_CHARACTERS = 2000;
const INPUTS_A_PROPOSER = 4;

export interface Sample {
  legal: Input[];
  /** Smallest first. */
  refused: { input: Input; reason: string }[];
}

export async function screened(search: Search, inputs: Input[]): Promise<Sample> {
  const sorted = inputs.toSorted((a, b) => sizeOf(a) - sizeOf(b));
  const ideas = sorted.map((input) => ({ input, proposer: "sample" }));
  const verdicts = await screenInputs(search, ideas, 0);
  return {
    legal: sorted.filter((_, at) => typeof verdicts[at] !== "string"),
    refused: sorted.flatMap((input, at) => (typeof verdicts[at] === "string" ? [{ input, reason: verdicts[at] }] : [])),
  };
}

/** What the problem's generator gives for `SEEDS`. */
export async function generatedSample(search: Search): Promise<Sample> {
  const { problem, context } = search.setup;
  const { generator } = problem;
  const inputs =
    generator && (await runGenerator(context.sandbox, generator, SEEDS, isStdio(problem), runOptions(search)));
  return screened(search, inputs ?? []);
}

/** A few inputs from each of the spec's proposers. */
export async function builtSample(search: Search): Promise<Sample> {
  const context = { round: 1, count: INPUTS_A_PROPOSER, random: createRandom("sample"), parents: legalInputs(search) };
  const inputs: Input[] = [];
  for (const proposer of search.setup.space?.proposers ?? [])
    inputs.push(...(await proposer.propose(context)).slice(0, INPUTS_A_PROPOSER));
  return screened(search, inputs);
}

/** The legal inputs of these samples that are small and not given, each once. */
export function freshInputs(search: Search, ...samples: Sample[]): Input[] {
  const fresh = new Map(samples.flatMap(({ legal }) => legal).map((input) => [keyOf(input), input]));
  for (const input of legalInputs(search)) fresh.delete(keyOf(input));
  return [...fresh.values()].filter((input) => sizeOf(input) <= MAX_CHARACTERS);
}
