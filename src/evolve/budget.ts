import { PROFILES } from "../domain/languages/index.js";
import type { Language } from "../domain/program.js";
import type { Outcome } from "../sandbox/run.js";
import { type Candidate, type PoolSolution, type Search, signatureOf } from "./search.js";

// Work is counted in runs and steps, never in time, so that a seed gives one suite.
// The unit is one run of a small Python function, about 40 microseconds.

const STEPS_PER_UNIT = 160;
/** Writing, checking and reading an input cost in step with its length. */
const CHARACTERS_PER_UNIT = 60;
const TIMEOUT_COST = 2000;
/** However dear a solution is, it meets this many tests. */
const MIN_TESTS = 8;
/** Mutants skip tests above this size: they would cost more than they tell. */
const MAX_LIGHT_SIZE = 20_000;

export function baseCost(language: Language, stdio: boolean): number {
  const { costs } = PROFILES[language];
  return stdio ? costs.stdio : (costs.call ?? costs.stdio);
}

/** The cost of starting these solutions, before any case runs. */
export function startCost(solutions: Iterable<PoolSolution>): number {
  return [...solutions].reduce((sum, { program }) => sum + PROFILES[program.language].costs.start, 0);
}

/** The cost of running each of these solutions once. */
export function runCost(solutions: Iterable<PoolSolution>): number {
  return [...solutions].reduce((sum, { cost }) => sum + cost, 0);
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

/** Whether a test is cheap enough to run on every fault. */
export const isLight = ({ heavy, size }: Candidate): boolean => !heavy && size <= MAX_LIGHT_SIZE;

/**
 * The first of these tests that the solution can meet for this allowance. One that would take much of it is passed
 * over. They come back smallest first: where a slow solution's remaining runs are skipped, those are the large ones.
 */
export function affordable(search: Search, solution: PoolSolution, tests: Candidate[], allowance: number): Candidate[] {
  const taken: Candidate[] = [];
  let spent = 0;
  for (const test of tests) {
    if (search.matrix.wasRun(solution, test)) continue;
    const cost = Math.max(solution.cost, (test.steps ?? 0) / STEPS_PER_UNIT + sizeCost(test.size));
    if (taken.length >= MIN_TESTS && (spent + cost > allowance || cost > allowance / MIN_TESTS)) continue;
    taken.push(test);
    spent += cost;
  }
  return taken.sort((a, b) => a.size - b.size);
}

/** The tests that show something new come first, so that any first few of them are varied. */
export function variedFirst(search: Search, tests: Candidate[]): Candidate[] {
  const waiting = new Map(tests.map((test) => [test, [...test.features, test.proposer, signatureOf(search, test)]]));
  const shown = new Map<string, number>();
  const ordered: Candidate[] = [];
  for (const most of [1, 2, 4, 8, 16]) {
    for (const [test, marks] of waiting) {
      if (marks.every((mark) => (shown.get(mark) ?? 0) >= most)) continue;
      ordered.push(test);
      waiting.delete(test);
      for (const mark of marks) shown.set(mark, (shown.get(mark) ?? 0) + 1);
    }
  }
  return [...ordered, ...waiting.keys()];
}
