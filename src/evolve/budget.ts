import { PROFILES } from "../domain/languages/index.js";
import type { Language } from "../domain/program.js";
import type { Outcome } from "../sandbox/run.js";
import type { Subject, Trial } from "./search.js";

// Work is counted in runs and steps, never in time, so that a seed gives one suite.
// The unit is one run of a small Python function, about 40 microseconds.

const STEPS_PER_UNIT = 160;
/** Writing, checking and reading an input cost in step with its length. */
const CHARACTERS_PER_UNIT = 60;
const TIMEOUT_COST = 2000;
/** However dear a subject is, it meets this many trials. */
const MIN_TRIALS = 8;

export function baseCost(language: Language, stdio: boolean): number {
  const { costs } = PROFILES[language];
  return stdio ? costs.stdio : (costs.call ?? costs.stdio);
}

/** The cost of starting these subjects, before any case runs. */
export function startCost(subjects: Iterable<Subject>): number {
  return [...subjects].reduce((sum, { program }) => sum + PROFILES[program.language].costs.start, 0);
}

/** The cost of running each of these subjects once. */
export function runCost(subjects: Iterable<Subject>): number {
  return [...subjects].reduce((sum, { cost }) => sum + cost, 0);
}

export function sizeCost(characters: number): number {
  return characters / CHARACTERS_PER_UNIT;
}

/** What one finished run cost. */
export function costOf(
  { status, steps = 0, alone }: Outcome,
  language: Language,
  stdio: boolean,
  fuel: number,
): number {
  const slow = PROFILES[language].countsSteps ? fuel / STEPS_PER_UNIT : TIMEOUT_COST;
  const work = status === "time_limit" ? slow : steps / STEPS_PER_UNIT;
  return baseCost(language, stdio) + work + (alone ? PROFILES[language].costs.start : 0);
}

/** The first of these trials that the subject can meet for this allowance. One that would take much of it is passed over. */
export function affordable(subject: Subject, trials: Trial[], allowance: number): Trial[] {
  const taken: Trial[] = [];
  let spent = 0;
  for (const trial of trials) {
    if (trial.passed.has(subject) || trial.failed.has(subject)) continue;
    const cost = Math.max(subject.cost, (trial.steps ?? 0) / STEPS_PER_UNIT + sizeCost(trial.size));
    if (taken.length >= MIN_TRIALS && (spent + cost > allowance || cost > allowance / MIN_TRIALS)) continue;
    taken.push(trial);
    spent += cost;
  }
  return taken;
}

/** The trials that show something new come first, so that any first few of them are varied. */
export function variedFirst(trials: Trial[]): Trial[] {
  const shown = new Map<string, number>();
  const ordered = new Set<Trial>();
  for (const most of [1, 2, 4, 8, 16]) {
    for (const trial of trials) {
      if (ordered.has(trial)) continue;
      const marks = [
        ...trial.features,
        trial.proposer,
        [...trial.failed.keys()]
          .map(({ id }) => id)
          .sort()
          .join(),
      ];
      if (marks.every((mark) => (shown.get(mark) ?? 0) >= most)) continue;
      ordered.add(trial);
      for (const mark of marks) shown.set(mark, (shown.get(mark) ?? 0) + 1);
    }
  }
  return [...new Set([...ordered, ...trials])];
}
