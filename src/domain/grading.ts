import { z } from "zod";
import { LIMITS } from "./limits.js";
import { languageSchema } from "./program.js";
import { failureSchema, verdictSchema } from "./verdict.js";

export const rewardNameSchema = z.enum(["pass_rate", "binary", "stepwise", "cluster"]);
export type RewardName = z.infer<typeof rewardNameSchema>;

/** How to run a suite and how to turn its verdicts into a reward. */
export const gradeOptionsSchema = z.object({
  reward: rewardNameSchema.optional(),
  /** The `stepwise` constants. Defaults: 1.1 if all pass, -0.1 if none do, else 0.1 times the pass rate. */
  stepwise: z.object({ all: z.number(), none: z.number(), scale: z.number() }).partial().optional(),
  /** Taken off the reward, by the solution's verdict. */
  penalties: z.partialRecord(failureSchema, z.number().min(0)).optional(),
  /** The most that an accepted solution can gain for its CPU time against the reference's. */
  speed_bonus: z.number().min(0).optional(),
  /** After this many time-outs the remaining tests are skipped. Default: 3. */
  max_timeouts: z.int().min(1).optional(),
  stop_at_first_failure: z.boolean().optional(),
  /** Return each failed test's input, output and error, cut to size. */
  details: z.boolean().optional(),
});
export type GradeOptions = z.infer<typeof gradeOptionsSchema>;

/** One of `code`, a whole program, and `completion`, raw model text. */
export const submissionSchema = z.object({
  code: z.string().max(LIMITS.codeBytes).optional(),
  completion: z.string().optional(),
  /** Default: the problem's language, or python. */
  language: languageSchema.optional(),
});
export type Submission = z.infer<typeof submissionSchema>;

export const testResultSchema = z.object({
  verdict: verdictSchema,
  cpu_ms: z.number(),
  input: z.string().optional(),
  expected: z.string().optional(),
  output: z.string().optional(),
  error: z.string().optional(),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const gradeReplySchema = z.object({
  reward: z.number(),
  verdict: verdictSchema,
  passed: z.int(),
  total: z.int(),
  /** The suite version that was used; null for an inline problem. */
  suite: z.int().nullable(),
  tests: z.array(testResultSchema),
  /** The verdicts came from an earlier run of the same code on the same suite. */
  cached: z.boolean().optional(),
  /** Some script ran in the solution's process, where a hostile solution could tamper with it. */
  beside: z.boolean().optional(),
});
export type GradeReply = z.infer<typeof gradeReplySchema>;
