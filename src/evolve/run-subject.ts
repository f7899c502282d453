import type { Verdict } from "../domain/verdict.js";
import { caseOf, judgeOutcomes, limitsOf } from "../grade/judge.js";
import { withPrompt } from "../grade/prompt.js";
import type { Case, Limits, Outcome, RunOptions, RunRequest } from "../sandbox/run.js";
import { affordable, costOf } from "./budget.js";
import type { Search, Subject, Trial } from "./search.js";

/** Fuel ends nearly every slow run of the search. This ends the rest, such as one huge multiplication. */
const SEARCH_CPU_MS = 250;
const SEARCH_OUTPUT_BYTES = 1 << 20;

/** A fault may take this many times the steps allowed to a reference before it counts as too slow. */
const FAULT_FUEL = 4;

export type RunStyle = Pick<RunRequest, "probe" | "maxTimeouts" | "exact" | "seed"> & { limits?: Partial<Limits> };

export function runOptions(search: Search): RunOptions {
  return { priority: "evolve", signal: search.context.signal };
}

/** The quick, approximate way of running that the search uses. */
export function quickly(fuel: number, maxTimeouts: number, coverage = false): RunStyle {
  return {
    probe: { fuel, coverage, reuse: true },
    maxTimeouts,
    limits: { cpuMs: SEARCH_CPU_MS, outputBytes: SEARCH_OUTPUT_BYTES },
  };
}

export function faultStyle(search: Search, maxTimeouts: number, coverage = false): RunStyle {
  return quickly(search.fuel * FAULT_FUEL, maxTimeouts, coverage);
}

/** Runs a subject and notes what it costs. */
export async function runSubject(search: Search, subject: Subject, cases: Case[], style: RunStyle): Promise<Outcome[]> {
  if (!cases.length) return [];
  search.context.signal?.throwIfAborted();
  const { problem } = search;
  const argv = subject.run?.argv;
  const outcomes = await search.context.sandbox.run(
    {
      ...style,
      program: withPrompt(subject.run?.program ?? subject.program, problem),
      entryPoint: problem.entry_point,
      prompt: problem.prompt,
      cases: argv ? cases.map((one) => ({ ...one, argv })) : cases,
      limits: { ...limitsOf(problem), ...style.limits },
    },
    runOptions(search),
  );

  const ran = outcomes.filter((outcome) => outcome.status !== "skipped");
  const [stdio, fuel] = ["input" in (cases[0] as Case), style.probe?.fuel];
  if (fuel && (ran.length >= 8 || ran[0]?.alone)) {
    subject.cost = ran.reduce((sum, one) => sum + costOf(one, subject.program.language, stdio, fuel), 0) / ran.length;
  }
  for (const { cpuMs } of ran) search.cpuMs += cpuMs;
  search.runs += ran.length;
  return outcomes;
}

export function judge(
  search: Search,
  subject: Subject,
  trials: Pick<Trial, "test">[],
  outcomes: Outcome[],
): Promise<Verdict[]> {
  const suite = { ...search.form.judging(search.problem), language: subject.program.language };
  const tests = trials.map((trial) => trial.test);
  return judgeOutcomes(search.context.sandbox, suite, tests, outcomes, runOptions(search));
}

/** Fills the subject's row of the kill matrix for the trials that it has not met. A skipped run stays unknown. */
export async function fillRow(search: Search, subject: Subject, trials: Trial[], style: RunStyle): Promise<Outcome[]> {
  const open = trials.filter((trial) => !trial.passed.has(subject) && !trial.failed.has(subject));
  if (!open.length) return [];
  const cases = open.map((trial) => caseOf(trial.test));
  const outcomes = await runSubject(search, subject, cases, style);
  const seen = outcomes.map((outcome, at) => (open[at]?.given ? outcome : search.form.normalise(outcome)));
  const verdicts = await judge(search, subject, open, seen);
  open.forEach((trial, at) => {
    if (verdicts[at] === "accepted") trial.passed.add(subject);
    else if (verdicts[at] !== "skipped") trial.failed.set(subject, outcomes[at] as Outcome);
  });
  return outcomes;
}

/**
 * Fills as much of the subject's row as the allowance pays for, taking the trials in order. A reference's mutant gets
 * fuel in proportion to the references' steps, since many mutants loop for ever.
 */
export function fillRowWithin(
  search: Search,
  subject: Subject,
  trials: Trial[],
  allowance: number,
  maxTimeouts: number,
): Promise<Outcome[]> {
  // Small first: where a slow subject's remaining runs are skipped, those are the large ones.
  const open = affordable(subject, trials, allowance).sort((a, b) => a.size - b.size);
  const parent = search.references.find(({ id }) => id === subject.parent);
  const known = parent && open.every((trial) => trial.backers.includes(parent));
  const steps = known ? Math.max(search.fuel / FAULT_FUEL, ...open.map((trial) => trial.steps ?? 0)) : search.fuel;
  return fillRow(search, subject, open, quickly(Math.min(steps, search.fuel) * FAULT_FUEL, maxTimeouts));
}
