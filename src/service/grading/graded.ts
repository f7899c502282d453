import type { GradeReply } from "../../domain/grading.js";

export interface Rollout {
  /** Equal for the rollouts of one group. */
  group: string;
  /** The run stopped at its first failure, so its pass rates mean nothing. */
  cutShort: boolean;
}

/** One graded solution. */
export interface Graded {
  reply: Omit<GradeReply, "tests">;
  /** From its admission to its result. */
  ms: number;
  /** Absent where the grade is no part of a training run's figures. */
  rollout?: Rollout;
  /** When it was graded, which may be a moment before it is counted. */
  time: number;
}
