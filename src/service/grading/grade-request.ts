import { z } from "zod";
import { gradeOptionsSchema, submissionSchema } from "../../domain/grading.js";
import { inlineProblemSchema } from "../../domain/problem.js";

/** One of these names the problem. Its shape is checked later, and only the first time that it is seen. */
export const problemSourceSchema = z.object({
  problem: z.unknown().optional(),
  ground_truth: z.unknown().optional(),
  verification_info: z.unknown().optional(),
  suite: z
    .union([z.enum(["original", "latest"]), z.int().min(0)], "give original, latest or a version number")
    .optional()
    .describe("The version of a stored problem. With it, all of the reference after the colon is the id"),
});
export type ProblemSource = z.infer<typeof problemSourceSchema>;

const rowTests = z.union([z.string(), z.record(z.string(), z.unknown()), z.array(z.unknown())]).optional();

/** The same fields as users should write them, for the OpenAPI document. */
export const describedProblemSource = {
  problem: z
    .union([z.string().describe("DATASET:ID or DATASET:ID@VERSION"), inlineProblemSchema])
    .optional()
    .describe("A stored problem's reference, or a whole problem"),
  ground_truth: rowTests.describe("In place of problem: a verl row's own tests"),
  verification_info: rowTests.describe("In place of problem: an open-r1 row's own tests"),
};

export const requestOptionsSchema = gradeOptionsSchema.extend({
  cache: z.boolean().optional().describe("False runs the code even if the same code has just been graded"),
  group: z
    .string()
    .max(200)
    .optional()
    .describe("Tells this group of rollouts from others of its problem, such as a step's number"),
  record: z.boolean().optional().describe("False keeps it out of the live statistics and the rollout sample"),
});

/** Strict, since a misspelt option would change rewards in silence. */
export const gradeRequestSchema = z.strictObject({
  ...problemSourceSchema.shape,
  ...submissionSchema.shape,
  ...requestOptionsSchema.shape,
});
export type GradeRequest = z.infer<typeof gradeRequestSchema>;
