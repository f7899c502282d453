import type { EvolveReport, Flag, ProposerReport, RoundReport } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { BatchRequest } from "../model/request.js";

export const JOB_STATES = ["running", "done", "failed", "cancelled"] as const;
export type JobState = (typeof JOB_STATES)[number];

export const ITEM_STATES = ["waiting", "running", "done", "skipped", "failed"] as const;
export type ItemState = (typeof ITEM_STATES)[number];

/** Figures that add up over problems. All are in-sample. */
export interface Gains {
  tests_before: number;
  tests_after: number;
  /** The pool of faults, and how many of them the suite caught before and after. */
  faults: number;
  caught_before: number;
  caught_after: number;
}

/** What a job keeps of one problem's report. */
export interface ItemResult extends Gains {
  outcome: EvolveReport["outcome"];
  version: number;
  flags: Flag[];
  /** Ids of graded rollouts that had full reward and fail the new suite. */
  exposed_rollouts: string[];
  /** With `settings.batch`, the requests whose replies the problem waits for. */
  open_prompts?: BatchRequest[];
}

export interface JobTotals extends Gains {
  outcomes: Partial<Record<EvolveReport["outcome"], number>>;
  exposed_rollouts: number;
  /** Summed over problems. Round 0 is the suite that the job started from. */
  rounds: Pick<RoundReport, "round" | "proposed" | "admitted" | "new_kills">[];
  proposers: ProposerReport[];
}

export interface Job {
  id: number;
  dataset: string;
  state: JobState;
  /** Why it failed. */
  error: string | null;
  settings: EvolveSettings;
  /** How many of its problems are in each state. */
  problems: Record<ItemState | "total", number>;
  totals: JobTotals;
  /** Tokens paid for. Cached replies are free. */
  tokens: number;
  created_at: string;
  finished_at: string | null;
}

/** One problem of a job. */
export interface JobItem {
  id: string;
  state: ItemState;
  attempts: number;
  /** Why its last attempt failed. */
  error: string | null;
  result: ItemResult | null;
}
