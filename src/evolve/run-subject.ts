import type { Language } from "../domain/program.js";
import type { Verdict } from "../domain/verdict.js";
import { caseOf, judgeOutcomes, limitsOf } from "../grade/judge.js";
import { withPrompt } from "../grade/prompt.js";
import type { Case, Limits, Outcome, RunOptions, RunRequest } from "../sandbox/run.js";
import type { Search, Subject, Trial } from "./search.js";

/** The budget's unit is one run of a small Python function, about 40 microseconds. */
const STEPS_PER_UNIT = 400;
const TIMEOUT_COST = 2000;
const RUN_COST: Record<Language, { start: number; call: number; stdio: number }> = {
  python: { start: 100, call: 1, stdio: 1.5 },
  javascript: { start: 300, call: 2, stdio: 600 },
  cpp: { start: 50, call: 40, stdio: 40 },
};

/** Fuel ends nearly every slow run of the search. This ends the rest, such as one huge multiplication. */
const SEARCH_CPU_MS = 250;
const SEARCH_OUTPUT_BYTES = 1 << 20;

/** A fault may take this many times the steps allowed to a reference before it counts as too slow. */
const FAULT_FUEL = 4;

export type RunStyle = Pick<RunRequest, "probe" | "maxTimeouts" | "exact" | "seed"> & { limits?: Partial<Limits> };

export function baseCost(language: Language, stdio: boolean): number {
  return RUN_COST[language][stdio ? "stdio" : "call"];
}

/** The cost of starting these subjects, before any case runs. */
export function startCost(subjects: Iterable<Subject>): number {
  return [...subjects].reduce((sum, { program }) => sum + RUN_COST[program.language].start, 0);
}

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
  const each = baseCost(subject.program.language, "input" in (cases[0] as Case));
  const fuel = style.probe?.fuel;
  let cost = 0;
  for (const { status, steps = 0, cpuMs } of ran) {
    const slow = fuel && subject.program.language === "python" ? fuel / STEPS_PER_UNIT : TIMEOUT_COST;
    cost += each + (status === "time_limit" ? slow : steps / STEPS_PER_UNIT);
    search.cpuMs += cpuMs;
  }
  if (fuel && ran.length >= 8) subject.cost = cost / ran.length;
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
