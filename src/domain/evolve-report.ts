import type { Language } from "./program.js";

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

export type FaultOrigin = "wrong" | "unlabelled" | "graded" | "mutant" | "model";

/** A row of the kill matrix. */
export interface FaultReport {
  id: string;
  origin: FaultOrigin;
  language: Language;
  code: string;
  /** The mutation operator, for a mutant. */
  operator?: string;
  /** How many mutants behave as this one, itself included. Absent: one. */
  copies?: number;
  /** The id of the reference that a mutant was made from. */
  parent?: string;
  /** The round that first caught it: 0 for the given tests, null where none did. */
  caught_in: number | null;
  /** Positions of the tests that it fails in the suite that evolve left. Empty for a survivor. */
  killed_by: number[];
  /** The smallest known input that exposes it, as text cut to size. */
  exposed_by?: { input: string; expected: string; output: string };
}

/** An input on which trusted solutions disagree. */
export interface Dispute {
  between: "references" | "rollouts";
  /** The smallest such input, as text cut to size. */
  input: string;
  /** The reference's side comes first. */
  sides: { output: string; solutions: string[] }[];
  /** How many inputs split the solutions in this way. */
  count: number;
  /** Such inputs could still become tests, because they are surely legal and others back the reference. */
  kept: boolean;
}

/** Round 0 is the given suite. */
export interface RoundReport {
  round: number;
  proposed: number;
  admitted: number;
  new_kills: number;
  alive: number;
  /** The share of the unlabelled solutions that pass every test so far, in-sample. Null where there are none. */
  pass_at_1: number | null;
}

export interface ProposerReport {
  name: string;
  proposed: number;
  admitted: number;
  /** Tests of the new suite that came from it. */
  kept: number;
  /** Faults that it was the first to catch. */
  kills: number;
  tokens: number;
}

/** What evolve did to one problem. Every figure in it is in-sample. */
export interface EvolveReport {
  /**
   * `hardened` only where the new suite catches a fault that the old one let through. `extended`: it has new tests,
   * but no known fault shows that they gain anything.
   */
  outcome: "hardened" | "extended" | "pruned" | "unchanged" | "flagged";
  flags: Flag[];
  tests_before: number;
  tests_after: number;
  /** Given tests that were dropped. */
  tests_removed: number;
  /** Distinct signatures among the tests. */
  signatures_before: number;
  signatures_after: number;
  references: { id: string; language: Language; code: string; voted: boolean }[];
  faults: FaultReport[];
  /** Ids of the solutions that `holdout` hid. */
  held_out: string[];
  rounds: RoundReport[];
  proposers: ProposerReport[];
  disputes: Dispute[];
  /** What evolve believes about legal inputs, a line for each variable or rule. */
  input_model: string[];
  /** Runs of one solution on one input. */
  runs: number;
}
