import { caseOf, limitsOf } from "../grade/judge.js";
import type { Outcome } from "../sandbox/run.js";
import { showExpected } from "./answers.js";
import { fillRow, judge, type RunStyle, runSubject } from "./run-subject.js";
import { type Search, type Subject, smallest, type Trial } from "./search.js";
import { sidesOf } from "./settle-answers.js";

/** A reference may take this many steps for each millisecond of the time limit: about a sixth of what fits. */
const STEPS_PER_MS = 1500;
/** And this share of the limit itself, where steps cannot be counted or are not what takes the time. */
const TIME_SHARE = 0.4;

/** Runs as in grading, but passes only a reference that has a wide margin. */
export function withMargin(search: Search): RunStyle {
  const { cpuMs } = limitsOf(search.problem);
  const fuel = Math.max(cpuMs * STEPS_PER_MS, search.fuel);
  return { probe: { fuel }, limits: { cpuMs: cpuMs * TIME_SHARE }, maxTimeouts: 1 };
}

/**
 * Re-runs new tests as they will be published: on every reference, and on one of them again with a process for each
 * test and another hash order and random seed. Marks those that fail as unstable; a skipped one stays unconfirmed.
 */
export async function confirmTests(search: Search, trials: Trial[]): Promise<Trial[]> {
  const runs = search.references.map((subject): [Subject, RunStyle] => [subject, withMargin(search)]);
  const checks = search.voting ? runs.slice(0, 3) : runs;
  for (const subject of new Set(trials.map((trial) => trial.backers[0] as Subject))) {
    checks.push([subject, { exact: true, seed: search.settings.seed + 1, maxTimeouts: 1 }]);
  }
  const pending = new Set<Trial>();
  for (const [subject, style] of checks) {
    const asked = trials.filter((trial) => {
      if (style.exact) return trial.backers[0] === subject && !trial.unstable;
      return !trial.unstable && (!search.voting || trial.backers.includes(subject));
    });
    const published = asked.map(({ test }) => ({ test: search.form.publish(test) }));
    const outcomes = await runSubject(
      search,
      subject,
      published.map(({ test }) => caseOf(test)),
      style,
    );
    const verdicts = await judge(search, subject, published, outcomes);
    asked.forEach((trial, at) => {
      const [verdict, outcome] = [verdicts[at], outcomes[at] as Outcome];
      if (verdict === "skipped") pending.add(trial);
      else if (verdict !== "accepted") trial.unstable = verdict === "time_limit" ? "slow" : "varies";
      if (verdict !== "wrong_answer" || trial.backers.includes(subject) || !trial.input) return;
      trial.unstable = "disputed";
      const sides = [{ output: showExpected(trial.test), subjects: trial.backers }, ...sidesOf([[subject, outcome]])];
      search.setbacks.push({ ...trial, input: trial.input, sides });
    });
  }
  return trials.filter((trial) => !trial.unstable && !pending.has(trial));
}

/**
 * Running out of fuel is not yet running out of time. Where that is a real solution's only failure in the suite,
 * one such run is repeated under the true limit, and its other time-outs are forgotten.
 * Says whether the matrix changed.
 */
export async function confirmTimeouts(search: Search, chosen: Trial[], checked: Set<Subject>): Promise<boolean> {
  const suspects = search.pool.filter((subject) => {
    const kills = chosen.filter((trial) => trial.failed.has(subject));
    const byFuel = kills.every((trial) => !trial.given && trial.failed.get(subject)?.status === "time_limit");
    return subject.origin !== "mutant" && !checked.has(subject) && kills.length > 0 && byFuel;
  });
  await Promise.all(
    suspects.map((subject) => {
      checked.add(subject);
      const slow = search.trials.filter((trial) => trial.failed.get(subject)?.status === "time_limit");
      const probe = smallest(chosen.filter((trial) => slow.includes(trial)));
      for (const trial of slow) trial.failed.delete(subject);
      return fillRow(search, subject, probe ? [probe] : [], {});
    }),
  );
  return suspects.length > 0;
}
