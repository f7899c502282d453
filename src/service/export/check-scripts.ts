import { readFileSync } from "node:fs";
import { LIMITS } from "../../domain/limits.js";
import { packagePath } from "../../domain/package-path.js";
import type { Problem } from "../../domain/problem.js";
import type { Value } from "../../domain/value.js";
import { Inexpressible, type PlainTests } from "../../formats/format.js";
import { referencesOf, solutionNames } from "../../formats/python-tests.js";
import { limitsOf } from "../../grade/judge.js";
import type { Outcome, RunOptions, Sandbox } from "../../sandbox/run.js";

const REFERENCES_TRIED = 3;

let code: string | undefined;

/**
 * Runs exported tests as plain Python would. Throws `Inexpressible` unless a reference passes them and an empty program
 * fails each. Gives a caveat where a missing library keeps the reference from running.
 */
export async function checkScripts(
  sandbox: Sandbox,
  problem: Problem,
  { setup, tests, reference }: PlainTests,
  options: RunOptions,
): Promise<string | undefined> {
  code ??= readFileSync(packagePath("sandboxes/exported_tests.py"), "utf8");
  const program = { language: "python", code } as const;
  const limits = limitsOf(problem);
  limits.cpuMs = Math.min(LIMITS.timeMs, limits.cpuMs * (tests.length + 1));
  const run = async (entryPoint: string, solution: Value): Promise<Outcome> =>
    (
      await sandbox.run({ program, entryPoint, cases: [{ args: [solution, setup, tests] }], limits }, options)
    )[0] as Outcome;

  // An assert that was written from a call test always calls the solution.
  const hasScripts = problem.tests.some((test) => "script" in test);
  if (hasScripts && (await run("passes_unsolved", solutionNames(problem))).value === true) {
    throw new Inexpressible("as plain Python, one of its tests would pass an empty program");
  }
  let error: Value | undefined;
  for (const solution of reference ? [reference] : referencesOf(problem, REFERENCES_TRIED)) {
    const { status, value } = await run("first_error", solution);
    if (status === "ok" && value === null) return undefined;
    error ??= value ?? status;
  }
  if (error === undefined) return undefined;
  const library = /^ModuleNotFoundError: No module named '(?!solution\b)([\w.]+)'/.exec(String(error))?.[1];
  if (library) return `the tests were not checked against the reference, since ${library} is not installed`;
  throw new Inexpressible(`as plain Python, its reference fails its tests (${String(error).split(":")[0]})`);
}
