import { createRandom, type Random } from "../domain/random.js";
import { admit } from "./admit.js";
import { answerClass } from "./answers.js";
import { isLight, runCost, startCost } from "./budget.js";
import { confirmTests, confirmTimeouts } from "./confirm-tests.js";
import { doubtOf } from "./doubt.js";
import { largeTests } from "./large-tests.js";
import { fillRowWithin } from "./run-solution.js";
import { type Candidate, givenTests, isReal, type PoolSolution, raiseFlag, type Search } from "./search.js";
import type { Column, Matrix } from "./select/column.js";
import { type Selection, selectTests } from "./select/select-tests.js";

/** The work allowed for completing the kill matrix, in cheap runs. It sets the length of the shortlist. */
const MATRIX_BUDGET = 16_000;
const MAX_SHORTLIST = 300;
const CONFIRM_PASSES = 5;
const METHOD_SELECTION = { default: "cover", robusttests: "kmeans", evolvecoder: "per-pattern" } as const;

function matrixOf(search: Search, candidates: Candidate[]): Matrix {
  const rows = (has: (solution: PoolSolution) => boolean): number[] =>
    search.pool.flatMap((one, row) => (has(one) ? [row] : []));
  const columns = candidates.map(
    (candidate): Column => ({
      kills: rows((solution) => search.matrix.fails(solution, candidate)),
      passes: rows((solution) => search.matrix.passes(solution, candidate)),
      features: [...new Set(candidate.features)],
      ...("output" in candidate.test && {
        answer: { text: candidate.test.output.trim(), kind: answerClass(candidate.test) },
      }),
      size: candidate.size,
      given: candidate.given,
      doubt: search.setup.settings.validity ? doubtOf(candidate) : 0,
      heavy: candidate.heavy,
      unmeasured: candidate.given && !isLight(candidate),
    }),
  );
  return { columns, real: search.pool.map(isReal) };
}

function select(
  search: Search,
  candidates: Candidate[],
  cap: number,
  selection: Selection,
  random: Random,
): Candidate[] {
  const matrix = matrixOf(search, candidates);
  return selectTests(matrix, cap, selection, random).map(
    (column) => candidates[matrix.columns.indexOf(column)] as Candidate,
  );
}

/** During the search a caught mutant runs no more. The most promising candidates now meet the whole pool. */
async function shortlist(search: Search, selection: Selection, random: Random): Promise<Candidate[]> {
  const found = admit(search).filter((candidate) => !candidate.given);
  const each = runCost(search.pool) + 1;
  const budget = Math.max(MATRIX_BUDGET / 2, MATRIX_BUDGET - startCost(search.pool));
  const length = Math.max(2 * search.setup.settings.max_tests, Math.min(MAX_SHORTLIST, Math.round(budget / each)));
  const promising = selection === "random" ? [] : select(search, found, Math.ceil(length * 0.6), "cover", random);
  const candidates = [...new Set([...promising, ...random.shuffled(found)])].slice(
    0,
    Math.max(length, promising.length),
  );
  const share = budget / search.pool.length;
  const fill = (solution: PoolSolution): Promise<unknown> =>
    fillRowWithin(
      search,
      solution,
      candidates.filter(isLight),
      solution.origin === "mutant" ? 1.5 * share : budget / 8,
      3,
    );
  await Promise.all(search.pool.map(fill));
  return candidates;
}

function flagLosses(search: Search, chosen: Candidate[], available: Candidate[]): void {
  const cap = search.setup.settings.max_tests;
  const kept = search.matrix.caughtBy(chosen);
  const lost = [...search.matrix.caughtBy(available)].filter((solution) => !kept.has(solution));
  if (lost.length) {
    const mutants = lost.filter((solution) => solution.origin === "mutant").length;
    const count = `${lost.length - mutants} solutions and ${mutants} mutants`;
    raiseFlag(search, "kills_lost", `${count} that a test can catch are not caught by the ${chosen.length} kept`);
  }
  if (chosen.length > cap) {
    raiseFlag(search, "over_cap", `${chosen.length} tests are kept, not ${cap}, so that no given test's kill is lost`);
  }
}

/** Selects the suite, strongest tests first. Every new test in it has been confirmed. */
export async function chooseSuite(search: Search): Promise<Candidate[]> {
  const { settings } = search.setup;
  const selection = settings.selection ?? METHOD_SELECTION[settings.method];
  const random = (): Random => createRandom(settings.seed, search.setup.problem.id, "selection");
  const given = givenTests(search);
  // With no fault to tell tests apart, none is known to be redundant.
  if (!search.pool.length && given.length <= settings.max_tests && given.length === search.candidates.length)
    return given;

  const listed = await shortlist(search, selection, random());
  // A mutant that met no test is no survivor.
  search.pool = search.pool.filter(
    (solution) => isReal(solution) || search.candidates.some((one) => search.matrix.wasRun(solution, one)),
  );
  const searched = settings.rounds > 0 && selection === "cover";
  const large = await largeTests(search, searched ? Math.min(2, Math.floor(settings.max_tests / 12)) : 0);

  const [confirmed, checked] = [new Set(given), new Set<PoolSolution>()];
  for (let pass = 0; ; pass++) {
    const last = pass === CONFIRM_PASSES;
    const admitted = new Set(admit(search));
    const available = [...given, ...listed.filter((one) => admitted.has(one) && (!last || confirmed.has(one)))];
    let chosen = select(search, available, settings.max_tests - large.length, selection, random());
    const fresh = chosen.filter((candidate) => !confirmed.has(candidate));
    for (const candidate of await confirmTests(search, fresh)) confirmed.add(candidate);
    const changed = !last && (await confirmTimeouts(search, chosen, checked));
    if (changed || chosen.some((candidate) => !confirmed.has(candidate))) {
      // Where one heavy test was too slow, the others are not worth their cost.
      if (fresh.some((candidate) => candidate.flaw === "slow")) {
        for (const candidate of listed) if (candidate.heavy && !confirmed.has(candidate)) candidate.flaw = "slow";
      }
      continue;
    }

    const varying = listed.filter((candidate) => candidate.flaw === "varies").length;
    if (varying > confirmed.size) {
      raiseFlag(search, "unstable_output", `the reference gave another answer to ${varying} inputs when run again`);
    }
    // Large tests go within the first ten, which are all that some trainers run.
    chosen = chosen.toSpliced(8, 0, ...large.slice(0, Math.max(0, settings.max_tests - chosen.length)));
    flagLosses(search, chosen, available);
    return chosen;
  }
}
