import { z } from "zod";
import { languageNamed } from "./languages/index.js";
import { LIMITS } from "./limits.js";
import { compareSchema, suiteSchema } from "./problem.js";
import { languageSchema } from "./program.js";
import { float, type Value } from "./value.js";
import { penaltyNameSchema, signalSchema, verdictSchema } from "./verdict.js";

export const rewardNameSchema = z.enum(["pass_rate", "binary", "stepwise", "cluster", "corrected"]);
export type RewardName = z.infer<typeof rewardNameSchema>;

const rate = z.number().min(0).default(0);

export const errorRatesSchema = z
  .strictObject({
    false_positive: rate.describe("The share of wrong solutions that the suite accepts"),
    false_negative: rate.describe("The share of right solutions that the suite rejects"),
  })
  .refine((rates) => rates.false_positive + rates.false_negative < 1, "the two rates must add up to less than 1");
export type ErrorRates = z.infer<typeof errorRatesSchema>;

/** The options that change a suite's results, and so belong in a cache key. */
export const suiteOptionsSchema = z.object({
  only: z.literal("public").optional().describe("Run the public tests alone, and add feedback"),
  time_limit_ms: suiteSchema.shape.time_limit_ms.describe("In place of the problem's own"),
  compare: compareSchema.strict().optional().describe("In place of the problem's own"),
  max_timeouts: z.int().min(1).optional().describe("After this many time-outs the other tests are skipped. Default: 3"),
  stop_at_first_failure: z.boolean().optional().describe("Skip every test after the first that fails"),
  details: z.boolean().optional().describe("Add each failed test's input, output and error, cut to size"),
  coverage: z.boolean().optional().describe("Add executed_lines and code_span, which costs a second run"),
});
export type SuiteOptions = z.infer<typeof suiteOptionsSchema>;

const SUITE_OPTIONS = Object.keys(suiteOptionsSchema.shape) as (keyof SuiteOptions)[];

/** The values of those options, in a fixed order. */
export function suiteOptionValues(options: SuiteOptions): unknown[] {
  return SUITE_OPTIONS.map((name) => options[name]);
}

/** How to run a suite and how to turn its verdicts into a reward. */
export const gradeOptionsSchema = suiteOptionsSchema.extend({
  reward: rewardNameSchema.optional().describe("Default: pass_rate"),
  stepwise: z
    .object({ all: z.number(), none: z.number(), scale: z.number() })
    .partial()
    .optional()
    .describe("Defaults: 1.1 if all pass, -0.1 if none do, else 0.1 times the pass rate"),
  error_rates: errorRatesSchema.optional().describe("For the corrected reward. Default: those of the dataset's audit"),
  penalties: z
    .partialRecord(penaltyNameSchema, z.number().min(0))
    .optional()
    .describe("Taken off the reward, for the solution's verdict and for each signal"),
  speed_bonus: z.number().min(0).optional().describe("The most that an accepted solution gains for its speed"),
});
export type GradeOptions = z.infer<typeof gradeOptionsSchema>;

/** One of `code`, a whole program, and `completion`, raw model text. */
export const submissionSchema = z.object({
  code: z.string().max(LIMITS.codeBytes).optional(),
  completion: z.string().optional(),
  reasoning_open: z.boolean().optional().describe("The prompt opened a reasoning block, which the reply must close"),
  // A trainer passes a row's own word for it, such as `python3` or `C++`.
  language: z
    .preprocess((name) => (typeof name === "string" && languageNamed(name)) || name, languageSchema)
    .optional()
    .describe("Default: the problem's language, or python"),
});
export type Submission = z.infer<typeof submissionSchema>;

export const testResultSchema = z.object({
  verdict: verdictSchema,
  cpu_ms: z.number(),
  input: z.string().optional(),
  expected: z.string().optional(),
  output: z.string().optional(),
  error: z.string().optional(),
  signal: signalSchema.optional(),
  checker_crashed: z.boolean().optional().describe("The checker gave no ruling on this answer, which counts as wrong"),
});

/** What was learnt of a test. The added fields are reported for the whole solution; the first test holds its lines. */
export type TestResult = z.infer<typeof testResultSchema> & { missing_module?: string; executed_lines?: number[] };

export const gradeReplySchema = z.object({
  reward: z.number(),
  verdict: verdictSchema,
  passed: z.int(),
  total: z.int(),
  suite: z.int().nullable().describe("The version that was used; null for an inline problem"),
  tests: z.array(testResultSchema),
  signals: z.array(signalSchema),
  public: z.object({ passed: z.int(), total: z.int() }).optional().describe("The public tests' part of those counts"),
  feedback: z.string().optional().describe("Text for the policy's next turn"),
  code: z.string().optional().describe("With details: the code that was taken from the completion"),
  executed_lines: z
    .array(z.int())
    .nullable()
    .optional()
    .describe("Counted from 1 in code_span, or in the code where that is null. Null where they cannot be measured"),
  code_span: z
    .tuple([z.int(), z.int()])
    .nullable()
    .optional()
    .describe("Where the code starts and ends in the completion, in Unicode code points"),
  missing_module: z.string().optional().describe("The solution imports this module, and the server lacks it"),
  checker_crashed: z.boolean().optional().describe("The checker gave no ruling on some answer"),
  cached: z.boolean().optional().describe("The verdicts came from an earlier run of the same code on the same suite"),
});
export type GradeReply = z.infer<typeof gradeReplySchema>;

/** For `stringifyJson`. Python reads `1` as an integer, and trainers then build integer tensors. */
export function withFloatReward(reply: GradeReply): Omit<GradeReply, "reward"> & { reward: Value } {
  return { ...reply, reward: float(reply.reward) };
}
