import { NearmissError } from "../domain/errors.js";
import { isStdio } from "../domain/problem.js";
import type { ProblemRef } from "../domain/problem-ref.js";
import { runChecker, runGenerator, runValidator } from "../grade/helper-programs.js";
import { attachPrograms, type ProgramChanges } from "../store/curation.js";
import { readProblem } from "../store/problems.js";
import { showSpec } from "./problem-spec.js";
import type { Service } from "./service.js";

const TRIED_TESTS = 20;
const TRIED_SEEDS = [0, 1, 2];

/** Attaches a spec and programs once they have worked on the imported tests, so that a broken one never reaches grading. */
export async function attachTriedPrograms(service: Service, ref: ProblemRef, changes: ProgramChanges): Promise<number> {
  const { store, sandbox } = service;
  const { spec, validator, generator, checker } = changes;
  if (spec) await showSpec(service, ref, spec);
  const { problem } = await readProblem(store, ref, "imported");
  const tests = problem.tests.flatMap((test) => ("script" in test ? [] : [test])).slice(0, TRIED_TESTS);
  if (validator && tests.length > 0 && !(await runValidator(sandbox, validator, tests)).includes(true)) {
    throw new NearmissError("invalid_input", "the validator refuses every imported test that it was tried on");
  }
  if (generator) await runGenerator(sandbox, generator, TRIED_SEEDS, isStdio(problem));
  if (checker) {
    const answers = tests.map((test) => {
      const expected = "output" in test ? test.output : test.expected;
      return { test, expected, output: expected };
    });
    for (const ruling of await runChecker(sandbox, checker, answers)) {
      if (ruling === true) continue;
      const what = ruling ? `failed: ${ruling.fault}` : "refuses a test's own expected output";
      throw new NearmissError("checker_failed", `the checker ${what}`);
    }
  }
  return attachPrograms(store, ref, changes);
}
