/** What other builds of a compiled reference show. Answers and times always come from the plain build. */
import { PROFILES } from "../domain/languages/index.js";
import { caseOf } from "../grade/judge.js";
import type { Outcome, Variant } from "../sandbox/run.js";
import { coverageFeatures } from "./answer-inputs.js";
import { isLight } from "./budget.js";
import { runSolution } from "./run-solution.js";
import { type Candidate, givenTests, type PoolSolution, type Search } from "./search.js";

/** So many given tests show whether the reference runs cleanly on legal inputs. */
const CONTROLS = 3;
/** Coverage is only a guide, so a run that it makes slow is given up early. */
const COVERAGE_CPU_MS = 100;

function instrumentable({ setup }: Search): PoolSolution | undefined {
  const [first] = setup.references;
  return first && PROFILES[first.program.language].variants ? first : undefined;
}

function run(search: Search, reference: PoolSolution, on: Candidate[], variant: Variant): Promise<Outcome[]> {
  const limits = variant === "coverage" ? { cpuMs: COVERAGE_CPU_MS } : {};
  const cases = on.map(({ test }) => caseOf(test));
  return runSolution(search, reference, cases, { variant, limits, maxTimeouts: 1 });
}

/**
 * The candidates on which the reference indexes out of bounds, overflows or the like. Either the input is
 * illegal or the answer is luck. A reference that does so on a given test shows nothing.
 */
export async function undefinedOn(search: Search, candidates: Candidate[]): Promise<Candidate[]> {
  const reference = instrumentable(search);
  if (!reference || !candidates.length) return [];
  const controls = givenTests(search).filter(isLight).slice(0, CONTROLS);
  const outcomes = await run(search, reference, [...controls, ...candidates], "sanitize");
  if (outcomes.slice(0, controls.length).some(({ status }) => status !== "ok")) return [];
  return candidates.filter((_, at) => outcomes[controls.length + at]?.status === "runtime_error");
}

/** Adds the reference's branches to each candidate's features, so that inputs which reach rare ones breed and are kept. */
export async function markBranches(search: Search, candidates: Candidate[]): Promise<void> {
  const reference = instrumentable(search);
  if (!reference) return;
  const asked = candidates.filter(isLight);
  for (const [at, outcome] of (await run(search, reference, asked, "coverage")).entries())
    asked[at]?.features.push(...coverageFeatures(reference, outcome));
}
