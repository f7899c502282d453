import { caseOf, limitsOf } from "../grade/judge.js";
import type { Outcome } from "../sandbox/run.js";
import { sidesOf } from "./answer-inputs.js";
import { showExpected } from "./answers.js";
import { isLight } from "./budget.js";
import { groupBy } from "./group-by.js";
import { undefinedOn } from "./instrumented.js";
import { forget } from "./pool.js";
import { faultStyle, fillRow, judge, type RunStyle, runSolution, withMargin } from "./run-solution.js";
import { agreeingReferences, type Candidate, isReal, type PoolSolution, type Search, smallest } from "./search.js";

/** The share of the time limit beyond which a pass is too close to call. */
const CLOSE_CALL = 0.6;

/**
 * Runs new tests again: on every reference, and on one of them with a process for each
 * test and another hash order and random seed. Marks the flaws that it finds, and returns the tests that passed.
 */
export async function confirmTests(search: Search, candidates: Candidate[]): Promise<Candidate[]> {
  const { references, voting, settings } = search.setup;
  const skipped = new Set<Candidate>();

  async function check(reference: PoolSolution, among: Candidate[], style: RunStyle): Promise<void> {
    const asked = among.filter(({ flaw }) => !flaw);
    const tests = asked.map(({ test }) => test);
    const outcomes = await runSolution(search, reference, tests.map(caseOf), style);
    const verdicts = await judge(search, reference, tests, outcomes);
    asked.forEach((candidate, at) => {
      const [verdict, { input, test }] = [verdicts[at], candidate];
      if (verdict === "skipped") skipped.add(candidate);
      else if (verdict !== "accepted") candidate.flaw = verdict === "time_limit" ? "slow" : "varies";
      if (verdict !== "wrong_answer" || search.matrix.passes(reference, candidate) || !input) return;
      candidate.flaw = "disputed";
      const expected = { output: showExpected(test), solutions: agreeingReferences(search, candidate) };
      const sides = [expected, ...sidesOf([[reference, outcomes[at] as Outcome]])];
      search.unanswered.push({ ...candidate, input, sides });
    });
  }

  for (const reference of voting ? references.slice(0, 3) : references) {
    const asked = candidates.filter((candidate) => !voting || search.matrix.passes(reference, candidate));
    await check(reference, asked, withMargin(search));
  }
  for (const [reference, asked] of groupBy(candidates, (one) => agreeingReferences(search, one)[0])) {
    if (reference) await check(reference, asked, { exact: true, seed: settings.seed + 1, maxTimeouts: 1 });
  }
  const large = candidates.filter((candidate) => candidate.large && !candidate.flaw);
  for (const candidate of await undefinedOn(search, large)) candidate.flaw = "varies";
  return candidates.filter((candidate) => !candidate.flaw && !skipped.has(candidate));
}

function isSurelyCaught({ matrix }: Search, solution: PoolSolution, tests: Candidate[]): boolean {
  return tests.some((test) => matrix.fails(solution, test) && !matrix.failure(solution, test)?.guessed);
}

function eraseGuesses({ matrix, candidates }: Search, solution: PoolSolution): void {
  for (const test of candidates) if (matrix.failure(solution, test)?.guessed) matrix.erase(solution, test);
}

/**
 * Running out of fuel is not yet running out of time. Where a real solution fails the suite in no other way, one such
 * run is repeated under the true limit. Says whether that took a kill away.
 */
export async function confirmTimeouts(
  search: Search,
  suite: Candidate[],
  checked: Set<PoolSolution>,
): Promise<boolean> {
  const caught = search.matrix.caughtBy(suite);
  const unsure = search.pool.filter(
    (one) => isReal(one) && caught.has(one) && !checked.has(one) && !isSurelyCaught(search, one, suite),
  );
  await Promise.all(
    unsure.map(async (solution) => {
      checked.add(solution);
      const test = smallest(suite.filter((one) => search.matrix.fails(solution, one))) as Candidate;
      search.matrix.erase(solution, test);
      await fillRow(search, solution, [test], {});
      if (!search.matrix.fails(solution, test)) eraseGuesses(search, solution);
    }),
  );
  return unsure.some((solution) => !isSurelyCaught(search, solution, suite));
}

/**
 * Runs the suite on the real solutions: as in grading on those that may survive it, and cheaply on the rest. A large
 * test on which a survivor has little time to spare would make its reward a matter of luck, and is marked.
 */
export async function completeRows(search: Search, suite: Candidate[]): Promise<void> {
  const close = CLOSE_CALL * limitsOf(search.setup.problem).cpuMs;
  await Promise.all(
    search.pool.filter(isReal).map(async (solution) => {
      if (isSurelyCaught(search, solution, suite)) {
        await fillRow(search, solution, suite.filter(isLight), faultStyle(search, 3));
        return;
      }
      for (const test of suite) if (search.matrix.fails(solution, test)) search.matrix.erase(solution, test);
      const runs = await fillRow(search, solution, suite, { maxTimeouts: 1 });
      if (isSurelyCaught(search, solution, suite)) return;
      for (const [test, { cpuMs }] of runs) if (test.large && cpuMs > close) test.flaw = "close";
    }),
  );
}

/** Leaves in the matrix only what a grade would confirm. A mutant that nothing else catches is no known fault. */
export function forgetGuesses(search: Search, suite: Candidate[]): void {
  const caught = search.matrix.caughtBy(suite);
  for (const solution of search.pool) {
    if (!isReal(solution) && caught.has(solution) && !isSurelyCaught(search, solution, suite)) forget(search, solution);
    else eraseGuesses(search, solution);
  }
}
