import { NearmissError } from "../domain/errors.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { Problem } from "../domain/problem.js";
import { type Solution, solutionId } from "../domain/program.js";
import type { Test } from "../domain/test.js";
import { runSuite } from "../grade/grade-solution.js";
import { runValidator } from "../grade/helper-programs.js";
import type { RunOptions, Sandbox } from "../sandbox/run.js";
import { type DisabledTest, testId } from "../store/curation.js";

const MAX_NEW_REFERENCES = 8;

export interface History {
  /** With its latest suite. */
  problem: Problem;
  imported: Test[];
  disabled: DisabledTest[];
  /** Ids of the solutions that the last evolve saw. */
  seen: string[];
}

/** A program that cannot run says nothing about a test. Evolve flags it. */
function noOpinion(error: unknown): Test[] {
  if (error instanceof NearmissError && ["invalid_input", "toolchain_missing"].includes(error.code)) return [];
  throw error;
}

async function refusedByValidator(
  sandbox: Sandbox,
  { validator }: Problem,
  evolved: Test[],
  options: RunOptions,
): Promise<Test[]> {
  if (!validator) return [];
  const tests = evolved.flatMap((test) => ("script" in test ? [] : [test]));
  const legal = await runValidator(sandbox, validator, tests, options);
  return tests.filter((_, at) => !legal[at]);
}

/** A solution that fails an imported test is no reference, so it disputes nothing. */
async function disputedBy(
  sandbox: Sandbox,
  problem: Problem,
  solution: Solution,
  evolved: Test[],
  options: RunOptions,
): Promise<Test[]> {
  const results = await runSuite(sandbox, problem, solution, { max_timeouts: problem.tests.length }, options);
  const failed = problem.tests.filter((_, at) => results[at]?.verdict !== "accepted");
  return failed.every((test) => evolved.includes(test)) ? failed : [];
}

/**
 * The tests that evolve starts from: the latest ones, less those of an earlier evolve that are now known to be bad.
 * Evolve takes its given tests on trust, so one made from a reference that has since been mended would stay for ever.
 */
export async function startingTests(
  sandbox: Sandbox,
  { problem, imported, disabled, seen }: History,
  settings: EvolveSettings,
  signal: AbortSignal,
): Promise<Test[]> {
  const enabled = imported.filter((test) => !disabled.some(({ id }) => id === testId(test)));
  const fallback = enabled.length > 0 ? enabled : problem.tests;
  if (settings.restart) return fallback;
  const given = new Set(imported.map(testId));
  const evolved = problem.tests.filter((test) => !given.has(testId(test)));
  if (evolved.length === 0 || !settings.validity) return problem.tests;

  // With a holdout, any of them may be one that evolve must not learn from.
  const unseen = settings.holdout > 0 ? [] : problem.solutions.filter((one) => !seen.includes(solutionId(one)));
  const references = unseen.filter(({ label }) => label === "correct").slice(0, MAX_NEW_REFERENCES);
  const options = { priority: "evolve", signal } as const;
  const objections = await Promise.all([
    refusedByValidator(sandbox, problem, evolved, options).catch(noOpinion),
    ...references.map((solution) => disputedBy(sandbox, problem, solution, evolved, options).catch(noOpinion)),
  ]);
  const bad = new Set(objections.flat());
  const tests = problem.tests.filter((test) => !bad.has(test));
  return tests.length > 0 ? tests : fallback;
}
