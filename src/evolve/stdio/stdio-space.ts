import type { Problem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import type { StdioInput } from "../../domain/test.js";
import type { InputSpace } from "../input-space.js";
import { assessorOf } from "./assess-input.js";
import { constantsOf } from "./generate/constants.js";
import { planOf } from "./generate/plan.js";
import { largestInputs, proposersOf } from "./generate/proposers.js";
import { shrinkInput } from "./generate/shrink-input.js";
import { readModel } from "./read-model.js";
import { describeModel } from "./rules/describe-rules.js";
import { shapeSpace } from "./shape-space.js";
import { readStatement } from "./statement/sections.js";

const MAX_SAMPLES = 80;
const MAX_SAMPLE_BYTES = 30_000;

/** The shortest given inputs, less those that a dataset made up without checking them. */
function samplesOf(problem: Problem): string[] {
  const inputs = problem.tests
    .flatMap((test) => ("input" in test && test.provenance?.proposer !== "source-generated" ? [test.input] : []))
    .sort((a, b) => a.length - b.length);
  return inputs.filter((input, place) => place === 0 || input.length <= MAX_SAMPLE_BYTES).slice(0, MAX_SAMPLES);
}

/** The legal inputs of a stdin-and-stdout problem, as its statement, given tests and references show them. */
export async function stdioSpace(problem: Problem, references: Program[]): Promise<InputSpace<StdioInput>> {
  const statement = readStatement(problem.statement ?? "");
  const samples = samplesOf(problem);
  const model = samples.length ? readModel(statement, samples) : undefined;
  if (!model) return shapeSpace(samples);

  const plan = planOf(model);
  const constants = constantsOf(statement, [...references, ...problem.solutions]);
  const assess = assessorOf(model);
  return {
    description: describeModel(model),
    unread: model.unread,
    proposers: proposersOf(plan, constants),
    assess: ({ input }) => assess(input),
    shrink: ({ input }) => shrinkInput(plan, input).map((smaller) => ({ input: smaller })),
    largest: (random) => largestInputs(plan, constants, random),
  };
}
