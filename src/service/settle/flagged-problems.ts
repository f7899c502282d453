import { z } from "zod";
import { evolveReportSchema, flagSchema } from "../../domain/evolve-report.js";
import type { Flag } from "../../domain/flags.js";
import { solutionId, solutionSchema } from "../../domain/program.js";
import { showInput } from "../../domain/test.js";
import { cutToSize } from "../../grade/show.js";
import { testId } from "../../store/curation.js";
import { findDataset } from "../../store/datasets.js";
import { type StoredProblem, streamProblems } from "../../store/problems.js";
import { readReport } from "../../store/reports.js";
import { inOrder } from "../in-order.js";
import type { Service } from "../service.js";

const TESTS_SHOWN = 50;

/** The fields of a settlement that can settle each kind of flag, the likeliest first. */
const NEEDS: Partial<Record<Flag["kind"], string[]>> = {
  reference_fails: ["checker", "disable", "labels"],
  no_reference: ["solutions", "labels"],
  several_answers: ["checker"],
  unstable_output: ["checker", "labels"],
  validator_broken: ["validator"],
  reference_set_aside: ["labels", "checker"],
  generator_broken: ["generator"],
  no_inputs: ["spec", "generator"],
  disputed: ["labels", "spec", "validator", "checker"],
  reference_suspect: ["labels", "solutions"],
  test_breaks_spec: ["disable", "spec"],
  unread_guarantee: ["spec", "validator"],
};

/** A row that `settle` takes back, once a curator has added to it. All that it shows is under `review`. */
export const flaggedRowSchema = z.object({
  problem_id: z.string(),
  review: z.object({
    flags: z.array(flagSchema.extend({ needs: z.array(z.string()) })),
    statement: z.string().optional(),
    entry_point: z.string().optional(),
    tests: z.array(z.object({ id: z.string(), input: z.string() })).describe("The first, cut to size"),
    solutions: z.array(solutionSchema.extend({ id: z.string() })),
    disputes: evolveReportSchema.shape.disputes,
    input_model: evolveReportSchema.shape.input_model,
  }),
});
export type FlaggedRow = z.infer<typeof flaggedRowSchema>;

export interface FlaggedSelection {
  /** Only problems with this kind of flag, whether or not it is one that stops evolve. */
  flag?: string;
  /** Also the problems that evolve went on with, and left a note on that a curator can settle. */
  notes?: boolean;
}

/** Checks the request, and returns each flagged problem with what it needs. */
export async function flaggedProblems(
  { store }: Service,
  dataset: string,
  { flag, notes }: FlaggedSelection,
): Promise<AsyncGenerator<FlaggedRow>> {
  await findDataset(store, dataset);
  async function* chosen(): AsyncGenerator<StoredProblem> {
    const kinds = flag ? [flag] : Object.keys(NEEDS);
    yield* streamProblems(store, dataset, flag || notes ? { flags: kinds } : { flagged: true });
  }
  return inOrder(chosen(), 8, async ({ problem }) => {
    const { id, statement, entry_point, tests, solutions } = problem;
    const { flags = [], disputes = [], input_model = [] } = (await readReport(store, { dataset, id }))?.report ?? {};
    return {
      problem_id: id,
      review: {
        flags: flags.map((found) => ({ ...found, needs: NEEDS[found.kind] ?? [] })),
        statement,
        entry_point,
        tests: tests.slice(0, TESTS_SHOWN).map((test) => ({ id: testId(test), input: cutToSize(showInput(test)) })),
        solutions: solutions.map((solution) => ({ id: solutionId(solution), ...solution })),
        disputes,
        input_model,
      },
    };
  });
}
