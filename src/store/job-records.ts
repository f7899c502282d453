import type { EvolveReport, Flag, ProposerReport, RoundReport } from "../domain/evolve-report.js";

export const JOB_STATES = ["running", "done", "failed", "cancelled"] as const;
export type JobState = (typeof JOB_STATES)[number];

export const ITEM_STATES = ["waiting", "running", "done", "skipped", "failed"] as const;
export type ItemState = (typeof ITEM_STATES)[number];

/** What a job keeps of one problem's report. Every figure is in-sample. */
export interface ItemResult {
  outcome: EvolveReport["outcome"];
  version: number;
  flags: Flag[];
  tests_before: number;
  tests_after: number;
  faults: number;
  caught_before: number;
  caught_after: number;
  rounds: RoundReport[];
  proposers: ProposerReport[];
  /** Ids of graded rollouts that had full reward and fail the new suite. */
  exposed_rollouts: string[];
}
