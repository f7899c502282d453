import type { Flag } from "./flags.js";

/**
 * The flags that a person can settle, most harmful first: those under which right code may be rejected today, then
 * those under which a new test may be wrong, then those that only keep a suite weak.
 */
export const FLAGS_BY_HARM = [
  "reference_fails",
  "several_answers",
  "unstable_output",
  "reference_set_aside",
  "reference_suspect",
  "disputed",
  "unread_guarantee",
  "validator_broken",
  "no_reference",
  "generator_broken",
  "no_inputs",
  "no_new_tests",
] as const satisfies Flag["kind"][];
