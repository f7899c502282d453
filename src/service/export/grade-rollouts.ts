import { type Solution, solutionId } from "../../domain/program.js";
import type { GradedSolution } from "../../formats/format.js";
import { Inexpressible } from "../../formats/format.js";
import { runSuite } from "../../grade/grade-solution.js";
import type { RunOptions } from "../../sandbox/run.js";
import type { StoredProblem } from "../../store/problems.js";
import { readRollouts } from "../../store/rollouts.js";
import { isFaultOfProblem } from "../audit/audit-problem.js";
import type { Service } from "../service.js";

/** A problem's solutions and the rollouts that the server kept, each once, with its pass rate on the chosen suite. */
export async function gradeRollouts(
  { store, sandbox }: Service,
  { problem, key }: StoredProblem,
  options: RunOptions,
): Promise<GradedSolution[]> {
  const kept = (await readRollouts(store, key)).map(({ language, code }): Solution => ({ language, code }));
  // A model wrote its solutions to be faulty, so they are no attempts.
  const own = problem.solutions.filter(({ source }) => source !== "model");
  const solutions = new Map([...kept, ...own].map((solution) => [solutionId(solution), solution]));
  async function grade(solution: Solution): Promise<GradedSolution> {
    const results = await runSuite(sandbox, problem, solution, {}, options);
    return { ...solution, pass_rate: results.filter(({ verdict }) => verdict === "accepted").length / results.length };
  }
  return Promise.all([...solutions.values()].map(grade)).catch((error: unknown) => {
    throw isFaultOfProblem(error) ? new Inexpressible(`its solutions could not be graded (${error.code})`) : error;
  });
}
