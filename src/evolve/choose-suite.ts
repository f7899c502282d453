import { createRandom, type Random } from "../domain/random.js";
import { admit } from "./admit.js";
import { answerClass, expectedKey } from "./answers.js";
import { isLight, runCost, startCost, variedFirst } from "./budget.js";
import { completeRows, confirmTests, confirmTimeouts } from "./confirm-tests.js";
import { smallestDisputed } from "./disputes.js";
import { doubtOf } from "./doubt.js";
import { EARLIER } from "./earlier-tests.js";
import { hearOpinion } from "./hear-opinion.js";
import { largeTests } from "./large-tests.js";
import { fillRowWithin } from "./run-solution.js";
import { type Candidate, givenTests, isReal, type PoolSolution, raiseFlag, type Search, smallest } from "./search.js";
import type { Column } from "./select/column.js";
import { type Selection, selectTests } from "./select/select-tests.js";

/** The work allowed for completing the kill matrix, in cheap runs. It sets the length of the shortlist. */
const MATRIX_BUDGET = 16_000;
const MAX_SHORTLIST = 300;
const CONFIRM_PASSES = 5;
const METHOD_SELECTION = { default: "cover", robusttests: "kmeans", evolvecoder: "per-pattern" } as const;

function columnOf({ pool, matrix, setup }: Search, candidate: Candidate): Column {
  const { test, given, size, heavy } = candidate;
  const rows = (has: (solution: PoolSolution) => boolean): number[] =>
    pool.flatMap((one, row) => (has(one) ? [row] : []));
  return {
    kills: rows((solution) => matrix.fails(solution, candidate)),
    passes: rows((solution) => matrix.passes(solution, candidate)),
    features: [...new Set(candidate.features)],
    answer: expectedKey(test),
    printed: "output" in test ? answerClass(test) : undefined,
    size,
    given,
    earlier: candidate.proposer === EARLIER,
    required: given && test.public,
    doubt: setup.settings.validity ? doubtOf(candidate) : 0,
    heavy,
    unmeasured: given && !isLight(candidate),
  };
}

function randomOf({ setup }: Search): Random {
  return createRandom(setup.settings.seed, setup.problem.id, "selection");
}

function select(
  search: Search,
  candidates: Candidate[],
  cap: number,
  selection: Selection,
  skewed = false,
): Candidate[] {
  const byColumn = new Map(candidates.map((candidate) => [columnOf(search, candidate), candidate]));
  const matrix = { columns: [...byColumn.keys()], real: search.pool.map(isReal), skewed };
  return selectTests(matrix, cap, selection, randomOf(search)).map((column) => byColumn.get(column) as Candidate);
}

/** During the search a caught mutant runs no more. The most promising candidates now meet the whole pool. */
async function shortlist(search: Search, selection: Selection): Promise<Candidate[]> {
  const found = admit(search).filter(({ given }) => !given);
  const budget = Math.max(MATRIX_BUDGET / 2, MATRIX_BUDGET - startCost(search.pool));
  const affordable = Math.min(MAX_SHORTLIST, Math.round(budget / (runCost(search.pool) + 1)));
  const length = Math.max(2 * search.setup.settings.max_tests, affordable);
  const earlier = found.filter(({ proposer }) => proposer === EARLIER);
  const varied = selection === "random" ? [] : variedFirst(search, found).slice(0, 2 * length);
  // The first of the varied ones need not hold every kill.
  const killers = search.pool.flatMap((one) => smallest(found.filter((test) => search.matrix.fails(one, test))) ?? []);
  const best = varied.length
    ? select(search, [...new Set([...killers, ...varied])], Math.ceil(length * 0.4), "cover")
    : [];
  const promising = new Set([...earlier, ...best]);
  const rest = [...varied.slice(0, length / 4), ...randomOf(search).shuffled(found)];
  const listed = [...new Set([...promising, ...rest])].slice(0, Math.max(length, promising.size));
  const allowance = (solution: PoolSolution): number => budget * (isReal(solution) ? 1 / 8 : 1.5 / search.pool.length);
  await Promise.all(search.pool.map((one) => fillRowWithin(search, one, listed.filter(isLight), allowance(one), 3)));
  return listed;
}

function flagLosses(search: Search, chosen: Candidate[], available: Candidate[]): void {
  const cap = search.setup.settings.max_tests;
  const kept = search.matrix.caughtBy(chosen);
  const lost = [...search.matrix.caughtBy(available)].filter((solution) => !kept.has(solution));
  if (lost.length && chosen.length >= cap) {
    const real = lost.filter(isReal).length;
    const count = `${real} solutions and ${lost.length - real} mutants`;
    raiseFlag(search, "kills_lost", `${count} that a test can catch are not caught by the ${chosen.length} kept`);
  }
  if (chosen.length > cap) {
    const why = "so that no public test and no given test's kill is lost";
    raiseFlag(search, "over_cap", `${chosen.length} tests are kept, not ${cap}, ${why}`);
  }
}

/** Selects the suite, strongest tests first. Every new test in it has been confirmed. */
export async function chooseSuite(search: Search): Promise<Candidate[]> {
  const { settings } = search.setup;
  const selection = settings.selection ?? METHOD_SELECTION[settings.method];
  const given = givenTests(search);
  // With no fault to tell tests apart, none is known to be redundant.
  const nothingToWeigh = !search.pool.length && given.length === search.candidates.length;
  if (nothingToWeigh && given.length <= settings.max_tests) return given;

  const listed = await shortlist(search, selection);
  await hearOpinion(search, listed);
  // A mutant that met no test is no survivor.
  search.pool = search.pool.filter(
    (one) => isReal(one) || search.candidates.some((it) => search.matrix.wasRun(one, it)),
  );
  const large = selection === "cover" ? await largeTests(search) : [];
  // What disputes leave over may all have one answer.
  const skewed = smallestDisputed(search).length > 0 || search.candidates.some(({ flaw }) => flaw === "tie");

  const confirmed = new Set([...given, ...large]);
  const checked = new Set<PoolSolution>();
  for (let pass = 0; ; pass++) {
    const last = pass >= CONFIRM_PASSES;
    const admitted = new Set(admit(search));
    const available = [...given, ...listed.filter((one) => admitted.has(one) && (!last || confirmed.has(one)))];
    const kept = large.filter((one) => admitted.has(one));
    const small = select(search, available, settings.max_tests - kept.length, selection, skewed);
    // Large tests go within the first ten, which are all that some trainers run.
    const chosen = small.toSpliced(6, 0, ...kept.slice(0, Math.max(0, settings.max_tests - small.length)));

    const fresh = chosen.filter((candidate) => !confirmed.has(candidate));
    for (const candidate of await confirmTests(search, fresh)) confirmed.add(candidate);
    // Where one heavy test was too slow, the others are not worth their cost.
    if (fresh.some(({ flaw }) => flaw === "slow")) {
      for (const candidate of listed) if (candidate.heavy && !confirmed.has(candidate)) candidate.flaw = "slow";
    }
    if (chosen.some((candidate) => !confirmed.has(candidate))) continue;
    if (await confirmTimeouts(search, chosen, checked)) continue;
    await completeRows(search, chosen);
    const standing = new Set(admit(search));
    if (chosen.some((candidate) => !standing.has(candidate))) continue;

    const varying = listed.filter(({ flaw }) => flaw === "varies").length;
    if (varying > confirmed.size) {
      raiseFlag(search, "unstable_output", `the reference gave another answer to ${varying} inputs when run again`);
    }
    flagLosses(search, chosen, available);
    return chosen;
  }
}
