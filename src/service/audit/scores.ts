import type { Solution } from "../../domain/program.js";
import { poolRates, type Rate, rateOf, sumOf } from "./rate.js";

export interface Change<Figure> {
  before: Figure;
  after: Figure;
}

/** How two suites treat one set of solutions. */
export interface Scores {
  solutions: number;
  /** Of those labelled correct. */
  right_kept: Change<Rate>;
  /** Of those labelled wrong. */
  wrong_caught: Change<Rate>;
  /** Of those labelled wrong that the old suite accepts. */
  near_correct_caught: Rate;
  /** Of all, labelled or not. */
  pass_at_1: Change<Rate>;
  /** Those that pass the old suite (round 0) and the kept tests of every round up to this one. */
  pass_at_1_by_round: Rate[];
}

/** One solution on the two suites. */
export interface Graded extends Change<boolean> {
  label?: Solution["label"];
  /** The first round that has a test which it fails: 0 for the old suite. */
  failsFrom: number;
}

export function scoresOf(solutions: Graded[], rounds: number): Scores {
  const rate = (group: Graded[], holds: (solution: Graded) => boolean): Rate =>
    rateOf(group.filter(holds).length, group.length);
  const change = (group: Graded[], accepted: boolean): Change<Rate> => ({
    before: rate(group, ({ before }) => before === accepted),
    after: rate(group, ({ after }) => after === accepted),
  });
  const right = solutions.filter(({ label }) => label === "correct");
  const wrong = solutions.filter(({ label }) => label === "wrong");
  const nearCorrect = wrong.filter(({ before }) => before);
  return {
    solutions: solutions.length,
    right_kept: change(right, true),
    wrong_caught: change(wrong, false),
    near_correct_caught: rate(nearCorrect, ({ after }) => !after),
    pass_at_1: change(solutions, true),
    pass_at_1_by_round: Array.from({ length: rounds + 1 }, (_, round) =>
      rate(solutions, ({ failsFrom }) => failsFrom > round),
    ),
  };
}

export function poolChanges(changes: Change<Rate>[]): Change<Rate> {
  return {
    before: poolRates(changes.map(({ before }) => before)),
    after: poolRates(changes.map(({ after }) => after)),
  };
}

export function poolScores(all: Scores[]): Scores {
  const rounds = all.reduce((most, scores) => Math.max(most, scores.pass_at_1_by_round.length), 1);
  return {
    solutions: sumOf(all, ({ solutions }) => solutions),
    right_kept: poolChanges(all.map(({ right_kept }) => right_kept)),
    wrong_caught: poolChanges(all.map(({ wrong_caught }) => wrong_caught)),
    near_correct_caught: poolRates(all.map(({ near_correct_caught }) => near_correct_caught)),
    pass_at_1: poolChanges(all.map(({ pass_at_1 }) => pass_at_1)),
    // A problem whose search stopped early stays as its last round left it.
    pass_at_1_by_round: Array.from({ length: rounds }, (_, round) =>
      poolRates(all.flatMap(({ pass_at_1_by_round: rates }) => rates[round] ?? rates.at(-1) ?? [])),
    ),
  };
}
