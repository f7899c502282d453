import { caseOf } from "../grade/judge.js";
import type { Outcome } from "../sandbox/run.js";
import { sidesOf } from "./answer-inputs.js";
import { showExpected } from "./answers.js";
import { groupBy } from "./group-by.js";
import { fillRow, judge, type RunStyle, runSolution, withMargin } from "./run-solution.js";
import { agreeingReferences, type Candidate, isReal, type PoolSolution, type Search, smallest } from "./search.js";

/**
 * Runs new tests again as they will be published: on every reference, and on one of them with a process for each
 * test and another hash order and random seed. Marks the flaws that it finds, and returns the tests that passed.
 */
export async function confirmTests(search: Search, candidates: Candidate[]): Promise<Candidate[]> {
  const { references, voting, settings, form } = search.setup;
  const skipped = new Set<Candidate>();

  async function check(reference: PoolSolution, among: Candidate[], style: RunStyle): Promise<void> {
    const asked = among.filter(({ flaw }) => !flaw);
    const tests = asked.map(({ test }) => form.publish(test));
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
  return candidates.filter((candidate) => !candidate.flaw && !skipped.has(candidate));
}

/**
 * Running out of fuel is not yet running out of time. Where that is a real solution's only failure in the suite,
 * one such run is repeated under the true limit, and its other time-outs are forgotten.
 * Says whether the matrix changed.
 */
export async function confirmTimeouts(
  search: Search,
  chosen: Candidate[],
  checked: Set<PoolSolution>,
): Promise<boolean> {
  const { matrix } = search;
  const suspects = search.pool.filter((solution) => {
    const kills = chosen.filter((test) => matrix.fails(solution, test));
    const byFuel = kills.every((test) => !test.given && matrix.failure(solution, test)?.status === "time_limit");
    return isReal(solution) && !checked.has(solution) && kills.length > 0 && byFuel;
  });
  await Promise.all(
    suspects.map((solution) => {
      checked.add(solution);
      const slow = search.candidates.filter(
        (test) => !test.large && matrix.failure(solution, test)?.status === "time_limit",
      );
      const probe = smallest(chosen.filter((test) => slow.includes(test)));
      for (const test of slow) matrix.erase(solution, test);
      return fillRow(search, solution, probe ? [probe] : [], {});
    }),
  );
  return suspects.length > 0;
}
