import type { FaultOrigin } from "../domain/evolve-report.js";
import { PROFILES } from "../domain/languages/index.js";
import { isStdio } from "../domain/problem.js";
import { type Solution, solutionId } from "../domain/program.js";
import { createRandom } from "../domain/random.js";
import { admit } from "./admit.js";
import { baseCost, isLight, startCost } from "./budget.js";
import { makeMutants } from "./mutants/make-mutants.js";
import { faultStyle, fillRow } from "./run-solution.js";
import { givenTests, type PoolSolution, type Search } from "./search.js";

/** The budget for running mutants on the given tests. It sets their number. */
const MUTANT_BUDGET = 13_000;
const SCRIPT_COST = 60;
const [MIN_MUTANTS, MAX_MUTANTS] = [12, 140];
/** Different solutions slip in different ways, so several are mutated. */
const MAX_PARENTS = 4;
/** The steps that a real solution gets on a given test at first. */
const GIVEN_FUEL = 200_000;

function originOf({ label, source }: Solution): FaultOrigin {
  // A model's honest attempt is a rollout like any other, and counts in pass@1.
  if (source === "model" && !label) return "unlabelled";
  return source ?? (label === "wrong" ? "wrong" : "unlabelled");
}

export function poolSolution(
  { setup }: Search,
  solution: Solution,
  origin: PoolSolution["origin"] = originOf(solution),
): PoolSolution {
  const program = { language: solution.language, code: solution.code };
  const cost = baseCost(program.language, isStdio(setup.problem));
  return { id: solutionId(program), origin, program, votes: false, cost };
}

/** Adds a solution to the pool, unless the search has it already. */
function join(search: Search, solution: PoolSolution): boolean {
  const isNew = ![...search.setup.references, ...search.pool].some(({ id }) => id === solution.id);
  if (isNew) search.pool.push(solution);
  return isNew;
}

export function forget(search: Search, solution: PoolSolution): void {
  search.pool = search.pool.filter((other) => other !== solution);
  search.matrix.eraseRow(solution);
}

/**
 * Fuel ends an endless loop cheaply. A solution that has no other failure runs on under the true limit, where its
 * kill must not be lost: if it is labelled wrong or was graded, and in a job that only prunes.
 */
async function meetGivenTests(search: Search, solution: PoolSolution): Promise<void> {
  const { matrix, setup } = search;
  const given = givenTests(search);
  await fillRow(search, solution, given, { probe: { fuel: Math.max(GIVEN_FUEL, 10 * setup.fuel) }, maxTimeouts: 1 });
  const [slow, other] = given.filter((test) => matrix.fails(solution, test));
  if (!slow || other || matrix.failure(solution, slow)?.status !== "time_limit") return;
  if (solution.origin === "unlabelled" && setup.settings.rounds > 0 && setup.references.length) return;
  matrix.erase(solution, slow);
  await fillRow(search, solution, given, { maxTimeouts: 1 });
}

/** Adds real solutions to the pool, runs them on the given and the admitted tests, and returns those that stay. */
export async function addSolutions(search: Search, solutions: Solution[]): Promise<PoolSolution[]> {
  const { matrix } = search;
  const added = solutions
    .map((solution) => ({ solution: poolSolution(search, solution), label: solution.label }))
    .filter(({ solution }) => join(search, solution));
  const given = givenTests(search);
  const found = admit(search).filter((candidate) => !candidate.given && isLight(candidate));
  await Promise.all(
    added.map(async ({ solution, label }) => {
      await meetGivenTests(search, solution);
      solution.votes = label !== "wrong" && given.every((test) => matrix.passes(solution, test));
      await fillRow(search, solution, found, faultStyle(search, 3));
    }),
  );
  return added.flatMap(({ solution }) => {
    if (given.length < 2 || !given.every((test) => matrix.fails(solution, test))) return [solution];
    // Any test at all catches one that passes nothing.
    forget(search, solution);
    if (solution.origin === "unlabelled" || solution.origin === "graded") search.log.hopeless++;
    return [];
  });
}

/** Adds mutants of the references, and of some voters where the references are few. */
export async function addMutants(search: Search): Promise<void> {
  const { references, settings, problem, context } = search.setup;
  const [first] = references;
  if (!first) return;
  const { language } = first.program;
  // Each compiled parent costs a build.
  const parents = [...new Set([...references, ...search.pool.filter(({ votes }) => votes)])]
    .filter(({ program }) => program.language === language)
    .slice(0, PROFILES[language].compiled ? 1 : MAX_PARENTS);

  const given = givenTests(search).filter(isLight);
  const scripts = given.filter(({ input }) => !input).length;
  const each = startCost([first]) + given.length * first.cost + scripts * SCRIPT_COST;
  const budget = settings.rounds === 0 ? 3 * MUTANT_BUDGET : MUTANT_BUDGET;
  let room = Math.min(MAX_MUTANTS, Math.max(MIN_MUTANTS, Math.floor(budget / each)));

  const suite = { ...problem, tests: search.candidates.filter(({ round }) => round === 0).map(({ test }) => test) };
  const mutants: PoolSolution[] = [];
  for (const [at, { id, program, cost }] of parents.entries()) {
    const random = createRandom(settings.seed, "mutants", id);
    const limit = Math.ceil(room / (parents.length - at));
    const made = await makeMutants(program, { ...context, limit, random, suite });
    room -= made.length;
    for (const { code, operator, run } of made) {
      const mutant = { ...poolSolution(search, { language, code }, "mutant"), operator, run, parent: id, cost };
      if (join(search, mutant)) mutants.push(mutant);
    }
  }

  const rows = await Promise.all(mutants.map((mutant) => fillRow(search, mutant, given, faultStyle(search, 1))));
  const behaviours = new Map<string, PoolSolution>();
  mutants.forEach((mutant, at) => {
    const behaviour = search.matrix.row(mutant, given);
    const broken = [...(rows[at]?.values() ?? [])].some(({ status }) =>
      ["time_limit", "compile_error"].includes(status),
    );
    const caught = behaviour.includes("F");
    const twin = caught ? behaviours.get(behaviour) : undefined;
    if (twin && !broken) twin.twins = (twin.twins ?? 0) + 1;
    if (broken || twin || (caught && !behaviour.includes("P"))) forget(search, mutant);
    else behaviours.set(behaviour, mutant);
  });
}
