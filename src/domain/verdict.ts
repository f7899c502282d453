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
