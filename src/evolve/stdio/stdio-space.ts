import type { Problem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import type { StdioInput } from "../../domain/test.js";
import type { InputSpace } from "../input-space.js";
import { assessorOf } from "./assess-input.js";
import { formatFrom, inferFormat } from "./format/infer-format.js";
import { codeDrafts } from "./format/layout-code.js";
import { type ListLines, listLines } from "./format/list-lines.js";
import { type Constants, constantsOf } from "./generate/constants.js";
import { planOf } from "./generate/plan.js";
import { largestInputs, proposersOf } from "./generate/proposers.js";
import { shrinkInput } from "./generate/shrink-input.js";
import { type ProblemModel, readModel } from "./read-model.js";
import { describeModel } from "./rules/describe-rules.js";
import { shapeSpace } from "./shape-space.js";
import { readStatement } from "./statement/sections.js";

const MAX_SAMPLES = 80;
const MAX_SAMPLE_BYTES = 30_000;

/** The shortest given inputs, less those that a dataset made up without checking them. */
function samplesOf({ tests }: Problem): string[] {
  const trusted = tests.filter((test) => test.provenance?.proposer !== "source-generated");
  const inputs = trusted.flatMap((test) => ("input" in test ? [test.input] : [])).sort((a, b) => a.length - b.length);
  return inputs.filter((input, place) => place === 0 || input.length <= MAX_SAMPLE_BYTES).slice(0, MAX_SAMPLES);
}

function modelSpace(model: ProblemModel, constants: Constants): InputSpace<StdioInput> {
  const plan = planOf(model);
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

/** A space over counted inputs, seen in the form that the problem writes them. */
function withoutCounts(space: InputSpace<StdioInput>, { toCounted, fromCounted }: ListLines): InputSpace<StdioInput> {
  const inward = ({ input }: StdioInput): StdioInput => ({ input: toCounted(input) ?? "" });
  const outward = (inputs: StdioInput[]): StdioInput[] => inputs.map(({ input }) => ({ input: fromCounted(input) }));
  return {
    ...space,
    proposers: space.proposers.map((proposer) => ({
      ...proposer,
      propose: async (context) => outward(await proposer.propose({ ...context, parents: context.parents.map(inward) })),
    })),
    assess: (input) => space.assess(inward(input)),
    shrink: (input) => outward(space.shrink(inward(input))),
    *largest(random) {
      for (const input of space.largest(random)) yield* outward([input]);
    },
  };
}

/** The legal inputs of a stdin-and-stdout problem, as its statement, given tests and references show them. */
export async function stdioSpace(problem: Problem, references: Program[]): Promise<InputSpace<StdioInput>> {
  const statement = readStatement(problem.statement ?? "");
  const samples = samplesOf(problem);
  if (!samples.some((sample) => sample.trim())) return shapeSpace(samples);
  const constants = constantsOf(statement, [...references, ...problem.solutions]);

  const lists = listLines(statement, samples);
  const literals =
    lists && /^(?:\w+ ?= ?)?["[].*["\]]\s*$/m.test(samples[0] ?? "") && !/bracket/i.test(statement.lines.input.join());
  const format = literals ? undefined : inferFormat(statement, samples, await codeDrafts(references));
  if (format) return modelSpace(readModel(statement, format), constants);

  const counted =
    lists &&
    formatFrom(
      lists.draft,
      statement,
      samples.map((sample) => lists.toCounted(sample) ?? ""),
    );
  return counted ? withoutCounts(modelSpace(readModel(statement, counted), constants), lists) : shapeSpace(samples);
}
