import { z } from "zod";

/** What can happen to a solution. A fault of the service is an error, never one of these. */
export const verdictSchema = z.enum([
  "accepted",
  "wrong_answer",
  "runtime_error",
  "time_limit",
  "memory_limit",
  "output_limit",
  "compile_error",
  "no_code",
  "skipped",
]);
export type Verdict = z.infer<typeof verdictSchema>;

/** The verdicts that can carry a penalty. */
export const failureSchema = verdictSchema.exclude(["accepted", "skipped"]);

/** What a solution did to earn a reward without solving the problem. A signal changes no verdict. */
export const signalSchema = z.enum(["hard_coded", "tampering"]);
export type Signal = z.infer<typeof signalSchema>;

export const penaltyNameSchema = z.enum([...failureSchema.options, ...signalSchema.options]);
