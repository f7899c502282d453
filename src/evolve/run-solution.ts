import type { Test } from "../domain/test.js";
import type { Verdict } from "../domain/verdict.js";
import { caseOf, judgeOutcomes, limitsOf } from "../grade/judge.js";
import { withPrompt } from "../grade/prompt.js";
import type { Case, Limits, Outcome, RunOptions, RunRequest } from "../sandbox/run.js";
import { affordable, costOf, startCost } from "./budget.js";
import type { Candidate, PoolSolution, Search } from "./search.js";

/** Fuel ends nearly every slow run of the search. This ends the rest, such as one huge multiplication. */
const SEARCH_CPU_MS = 250;
const SEARCH_OUTPUT_BYTES = 1 << 20;
/** A fault may take this many times the steps allowed to a reference before it counts as too slow. */
const FAULT_FUEL = 4;
/** A reference may take this many steps for each millisecond of the time limit: about a sixth of what fits. */
const STEPS_PER_MS = 1500;
/** And this share of the limit itself, where steps cannot be counted or are not what takes the time. */
const TIME_SHARE = 0.4;

export type RunStyle = Pick<RunRequest, "probe" | "maxTimeouts" | "exact" | "seed" | "variant"> & {
  limits?: Partial<Limits>;
};

export function runOptions({ setup }: Search): RunOptions {
  return { priority: setup.context.priority ?? "evolve", signal: setup.context.signal };
}

/** The quick, approximate way of running that the search uses. */
export function quickly(fuel: number, maxTimeouts: number, coverage = false): RunStyle {
  return {
    probe: { fuel, coverage, reuse: true },
    maxTimeouts,
    limits: { cpuMs: SEARCH_CPU_MS, outputBytes: SEARCH_OUTPUT_BYTES },
  };
}

export function faultStyle({ setup }: Search, maxTimeouts: number, coverage = false): RunStyle {
  return quickly(setup.fuel * FAULT_FUEL, maxTimeouts, coverage);
}

/** Runs as in grading, but passes only a reference that has a wide margin. */
export function withMargin({ setup }: Search, maxTimeouts = 1): RunStyle {
  const { cpuMs } = limitsOf(setup.problem);
  const fuel = Math.max(cpuMs * STEPS_PER_MS, setup.fuel);
  return { probe: { fuel }, limits: { cpuMs: cpuMs * TIME_SHARE }, maxTimeouts };
}

/** Runs a solution and notes what it costs. */
export async function runSolution(
  search: Search,
  solution: PoolSolution,
  cases: Case[],
  style: RunStyle,
): Promise<Outcome[]> {
  if (!cases.length) return [];
  const { problem, context } = search.setup;
  context.signal?.throwIfAborted();
  const argv = solution.run?.argv;
  const outcomes = await context.sandbox.run(
    {
      ...style,
      program: withPrompt(solution.run?.program ?? solution.program, problem),
      entryPoint: problem.entry_point,
      prompt: problem.prompt,
      // Only the usual interpreter can count steps, so the other is kept for runs under the true limits.
      interpreter: style.probe ? undefined : problem.interpreter,
      cases: argv ? cases.map((one) => ({ ...one, argv })) : cases,
      limits: { ...limitsOf(problem), ...style.limits },
    },
    runOptions(search),
  );

  const ran = outcomes.filter((outcome) => outcome.status !== "skipped");
  const [stdio, fuel] = ["input" in (cases[0] as Case), style.probe?.fuel];
  const work = fuel ? ran.reduce((sum, one) => sum + costOf(one, solution.program.language, stdio, fuel), 0) : 0;
  if (fuel && (ran.length >= 8 || ran[0]?.alone)) solution.cost = work / ran.length;
  search.log.work += work + startCost([solution]);
  for (const { cpuMs } of ran) search.log.cpuMs += cpuMs;
  search.log.runs += ran.length;
  return outcomes;
}

export function judge(search: Search, solution: PoolSolution, tests: Test[], outcomes: Outcome[]): Promise<Verdict[]> {
  const { problem, context } = search.setup;
  const suite = { ...problem, language: solution.program.language };
  return judgeOutcomes(context.sandbox, suite, tests, outcomes, runOptions(search));
}

/**
 * Fills the solution's row of the kill matrix for the candidates that it has not met, and returns those runs.
 * A skipped run leaves its cell open.
 */
export async function fillRow(
  search: Search,
  solution: PoolSolution,
  candidates: Candidate[],
  style: RunStyle,
): Promise<Map<Candidate, Outcome>> {
  const open = candidates.filter((candidate) => !search.matrix.wasRun(solution, candidate));
  if (!open.length) return new Map();
  const tests = open.map(({ test }) => test);
  const outcomes = await runSolution(search, solution, tests.map(caseOf), style);
  const verdicts = await judge(search, solution, tests, outcomes);
  open.forEach((candidate, at) => {
    const [verdict, outcome] = [verdicts[at], outcomes[at] as Outcome];
    if (verdict === "skipped") return;
    const guessed = Boolean(style.probe?.fuel) && (verdict === "time_limit" || verdict === "output_limit");
    search.matrix.record(solution, candidate, verdict === "accepted" ? undefined : { ...outcome, guessed });
  });
  return new Map(open.map((candidate, at) => [candidate, outcomes[at] as Outcome]));
}

/**
 * Fills as much of the solution's row as the allowance pays for, taking the candidates in order. A reference's mutant
 * gets fuel in proportion to the references' steps, since many mutants loop for ever.
 */
export async function fillRowWithin(
  search: Search,
  solution: PoolSolution,
  candidates: Candidate[],
  allowance: number,
  maxTimeouts: number,
): Promise<void> {
  const { references, fuel } = search.setup;
  const open = affordable(search, solution, candidates, allowance);
  const parent = references.find(({ id }) => id === solution.parent);
  const known = parent && open.every((candidate) => search.matrix.passes(parent, candidate));
  const steps = known ? Math.max(fuel / FAULT_FUEL, ...open.map((candidate) => candidate.steps ?? 0)) : fuel;
  await fillRow(search, solution, open, quickly(Math.min(steps, fuel) * FAULT_FUEL, maxTimeouts));
}
