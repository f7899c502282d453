/** Each kind of flag, and whether it makes the problem unfit to train on as it is. */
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
  no_new_tests: false,
  reference_suspect: false,
  disputed: false,
  unread_guarantee: false,
  test_breaks_spec: false,
  kills_lost: false,
  over_cap: false,
  time_capped: false,
  model_budget: false,
  model_failed: false,
  model_waiting: false,
  too_few_tests: false,
  too_easy: false,
} as const;

export interface Flag {
  kind: keyof typeof FLAG_BLOCKS;
  message: string;
}

/** The flags that make a problem flagged, wherever that word is used. The other kinds are notes. */
export function blockingFlags(kinds = Object.keys(FLAG_BLOCKS) as Flag["kind"][]): Flag["kind"][] {
  return kinds.filter((kind) => FLAG_BLOCKS[kind]);
}
