/** Each kind of flag, and whether it makes evolve leave the problem as it is. */
export const FLAG_BLOCKS = {
  reference_fails: true,
  no_reference: true,
  several_answers: true,
  unstable_output: true,
  validator_broken: true,
  reference_set_aside: false,
  toolchain_missing: false,
  generator_broken: false,
  no_inputs: false,
  disputed: false,
  unread_guarantee: false,
  kills_lost: false,
  over_cap: false,
  time_capped: false,
  model_budget: false,
  model_failed: false,
  too_few_tests: false,
  too_easy: false,
} as const;

export interface Flag {
  kind: keyof typeof FLAG_BLOCKS;
  message: string;
}
