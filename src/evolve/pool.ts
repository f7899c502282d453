import type { FaultOrigin } from "../domain/evolve-report.js";
import { PROFILES } from "../domain/languages/index.js";
import { isStdio } from "../domain/problem.js";
import { type Solution, solutionId } from "../domain/program.js";
import { baseCost, startCost } from "./budget.js";
import { makeMutants } from "./mutants/make-mutants.js";
import { createRandom } from "./random.js";
import { faultStyle, fillRow } from "./run-subject.js";
import { admitted, type Search, type Subject, type Trial } from "./search.js";

/** The budget for running mutants on the given tests. It sets their number. */
const MUTANT_BUDGET = 13_000;
const SCRIPT_COST = 60;
const [MIN_MUTANTS, MAX_MUTANTS] = [12, 140];
/** Different solutions slip in different ways, so several are mutated. */
const MAX_PARENTS = 4;
/** The steps that a real solution gets on a given test at first. */
const GIVEN_FUEL = 200_000;
/** Mutants skip given tests above this size: they would cost more than they tell. */
const MAX_MUTANT_INPUT = 20_000;

function originOf({ label, source }: Solution): FaultOrigin {
  // A model's honest attempt is a rollout like any other, and counts in pass@1.
  if (source === "model" && !label) return "unlabelled";
  return source ?? (label === "wrong" ? "wrong" : "unlabelled");
}

export function subjectOf(search: Search, solution: Solution, origin: Subject["origin"] = originOf(solution)): Subject {
  const program = { language: solution.language, code: solution.code };
  const cost = baseCost(program.language, isStdio(search.problem));
  return { id: solutionId(program), origin, program, witness: false, cost };
}

export function givenTrials(search: Search): Trial[] {
  return search.trials.filter((trial) => trial.given);
}

/** Trials that are cheap enough to run on every fault. */
export function lightTrials(trials: Trial[]): Trial[] {
  return trials.filter((trial) => !trial.heavy && trial.size <= MAX_MUTANT_INPUT);
}

function isNew(search: Search, subject: Subject): boolean {
  return ![...search.references, ...search.pool].some(({ id }) => id === subject.id);
}

export function forget(search: Search, subject: Subject): void {
  search.pool = search.pool.filter((other) => other !== subject);
  for (const trial of search.trials) trial.failed.delete(subject);
}

/**
 * Fuel ends an endless loop cheaply. A solution that has no other failure runs on under the true limit, where its
 * kill must not be lost: if it is labelled wrong or was graded, and in a job that only prunes.
 */
async function meetGivenTests(search: Search, subject: Subject): Promise<void> {
  const given = givenTrials(search);
  const fuel = Math.max(GIVEN_FUEL, 10 * search.fuel);
  await fillRow(search, subject, given, { probe: { fuel }, maxTimeouts: 1 });
  const failed = given.filter((trial) => trial.failed.has(subject));
  const [slow] = failed;
  if (failed.length !== 1 || slow?.failed.get(subject)?.status !== "time_limit") return;
  if (subject.origin === "unlabelled" && search.settings.rounds > 0 && search.references.length) return;
  slow.failed.delete(subject);
  await fillRow(search, subject, given, { maxTimeouts: 1 });
}

/** Adds real solutions to the pool, runs them on the given and the admitted tests, and returns those that stay. */
export async function addSolutions(search: Search, solutions: Solution[]): Promise<Subject[]> {
  const added = new Map<Subject, Solution>();
  for (const solution of solutions) {
    const subject = subjectOf(search, solution);
    if (!isNew(search, subject)) continue;
    search.pool.push(subject);
    added.set(subject, solution);
  }
  const given = givenTrials(search);
  const found = lightTrials(admitted(search)).filter((trial) => !trial.given);
  await Promise.all(
    [...added].map(async ([subject, { label }]) => {
      await meetGivenTests(search, subject);
      subject.witness = label !== "wrong" && given.every((trial) => trial.passed.has(subject));
      await fillRow(search, subject, found, faultStyle(search, 3));
    }),
  );
  // Any test at all catches one that passes nothing.
  for (const subject of added.keys()) {
    if (given.length < 2 || !given.every((trial) => trial.failed.has(subject))) continue;
    forget(search, subject);
    if (subject.origin === "unlabelled" || subject.origin === "graded") search.hopeless++;
  }
  return [...added.keys()].filter((subject) => search.pool.includes(subject));
}

/** Adds mutants of the references, and of some witnesses where the references are few. */
export async function addMutants(search: Search): Promise<void> {
  const [first] = search.references;
  if (!first) return;
  const { language } = first.program;
  const candidates = new Set([...search.references, ...search.pool.filter((subject) => subject.witness)]);
  // Each compiled parent costs a build.
  const parents = [...candidates]
    .filter(({ program }) => program.language === language)
    .slice(0, PROFILES[language].compiled ? 1 : MAX_PARENTS);

  const given = lightTrials(givenTrials(search));
  const scripts = given.filter((trial) => !trial.input).length;
  const each = startCost([first]) + given.length * first.cost + scripts * SCRIPT_COST;
  const budget = search.settings.rounds === 0 ? 3 * MUTANT_BUDGET : MUTANT_BUDGET;
  let room = Math.min(MAX_MUTANTS, Math.max(MIN_MUTANTS, Math.floor(budget / each)));

  const suite = { ...search.problem, tests: search.trials.filter(({ round }) => round === 0).map(({ test }) => test) };
  const mutants: Subject[] = [];
  for (const [at, parent] of parents.entries()) {
    const random = createRandom(search.settings.seed, "mutants", parent.id);
    const limit = Math.ceil(room / (parents.length - at));
    const made = await makeMutants(parent.program, { ...search.context, limit, random, suite });
    room -= made.length;
    for (const { code, operator, run } of made) {
      const subject = {
        ...subjectOf(search, { language, code }, "mutant"),
        operator,
        run,
        parent: parent.id,
        cost: parent.cost,
      };
      if (!isNew(search, subject)) continue;
      search.pool.push(subject);
      mutants.push(subject);
    }
  }

  const rows = await Promise.all(mutants.map((subject) => fillRow(search, subject, given, faultStyle(search, 1))));
  const behaviours = new Map<string, Subject>();
  mutants.forEach((subject, at) => {
    const row = rows[at] ?? [];
    const behaviour = given.map((trial) => Number(trial.passed.has(subject))).join("");
    const broken = row.some(({ status }) => status === "time_limit" || status === "compile_error");
    const caught = behaviour.includes("0");
    const twin = caught ? behaviours.get(behaviour) : undefined;
    if (twin && !broken) twin.twins = (twin.twins ?? 0) + 1;
    if (broken || twin || (caught && !behaviour.includes("1"))) forget(search, subject);
    else behaviours.set(behaviour, subject);
  });
}
