import { answerClass } from "./answers.js";
import { runCost, startCost } from "./budget.js";
import { confirmTests, confirmTimeouts } from "./confirm-tests.js";
import { largeTests } from "./large-tests.js";
import { givenTrials, lightTrials } from "./pool.js";
import { createRandom, type Random } from "./random.js";
import { fillRowWithin } from "./run-subject.js";
import { admitted, caughtBy, raiseFlag, type Search, type Subject, type Trial } from "./search.js";
import type { Column, Matrix } from "./select/column.js";
import { type Selection, selectTests } from "./select/select-tests.js";
import { admitTrials, doubtOf } from "./validity.js";

/** The work allowed for completing the kill matrix, in cheap runs. It sets the length of the shortlist. */
const MATRIX_BUDGET = 16_000;
const MAX_SHORTLIST = 300;
const CONFIRM_PASSES = 5;
const METHOD_SELECTION = { default: "cover", robusttests: "kmeans", evolvecoder: "per-pattern" } as const;

function matrixOf(search: Search, trials: Trial[]): Matrix {
  const rows = (has: (subject: Subject) => boolean): number[] =>
    search.pool.flatMap((one, row) => (has(one) ? [row] : []));
  const columns = trials.map(
    (trial): Column => ({
      kills: rows((subject) => trial.failed.has(subject)),
      passes: rows((subject) => trial.passed.has(subject)),
      features: [...new Set(trial.features)],
      ...("output" in trial.test && { answer: { text: trial.test.output.trim(), kind: answerClass(trial.test) } }),
      size: trial.size,
      given: trial.given,
      doubt: search.settings.validity ? doubtOf(trial) : 0,
      heavy: trial.heavy,
      unmeasured: trial.given && !lightTrials([trial]).length,
    }),
  );
  return { columns, real: search.pool.map((subject) => subject.origin !== "mutant") };
}

function select(search: Search, trials: Trial[], cap: number, selection: Selection, random: Random): Trial[] {
  const matrix = matrixOf(search, trials);
  return selectTests(matrix, cap, selection, random).map((column) => trials[matrix.columns.indexOf(column)] as Trial);
}

/** During the search a caught mutant runs no more. The most promising candidates now meet the whole pool. */
async function shortlist(search: Search, selection: Selection, random: Random): Promise<Trial[]> {
  const found = admitted(search).filter((trial) => !trial.given);
  const each = runCost(search.pool) + 1;
  const budget = Math.max(MATRIX_BUDGET / 2, MATRIX_BUDGET - startCost(search.pool));
  const length = Math.max(2 * search.settings.max_tests, Math.min(MAX_SHORTLIST, Math.round(budget / each)));
  const promising = selection === "random" ? [] : select(search, found, Math.ceil(length * 0.6), "cover", random);
  const trials = [...new Set([...promising, ...random.shuffled(found)])].slice(0, Math.max(length, promising.length));
  const share = budget / search.pool.length;
  const fill = (subject: Subject): Promise<unknown> =>
    fillRowWithin(search, subject, lightTrials(trials), subject.origin === "mutant" ? 1.5 * share : budget / 8, 3);
  await Promise.all(search.pool.map(fill));
  admitTrials(search);
  return trials;
}

function flagLosses(search: Search, chosen: Trial[], available: Trial[]): void {
  const cap = search.settings.max_tests;
  const kept = caughtBy(chosen);
  const lost = [...caughtBy(available)].filter((subject) => !kept.has(subject));
  if (lost.length) {
    const mutants = lost.filter((subject) => subject.origin === "mutant").length;
    const count = `${lost.length - mutants} solutions and ${mutants} mutants`;
    raiseFlag(search, "kills_lost", `${count} that a test can catch are not caught by the ${chosen.length} kept`);
  }
  if (chosen.length > cap) {
    raiseFlag(search, "over_cap", `${chosen.length} tests are kept, not ${cap}, so that no given test's kill is lost`);
  }
}

/** Selects the suite, strongest tests first. Every new test in it has been confirmed. */
export async function chooseSuite(search: Search): Promise<Trial[]> {
  const { settings } = search;
  const selection = settings.selection ?? METHOD_SELECTION[settings.method];
  const random = (): Random => createRandom(settings.seed, search.problem.id, "selection");
  const given = givenTrials(search);
  // With no fault to tell tests apart, none is known to be redundant.
  if (!search.pool.length && given.length <= settings.max_tests && given.length === search.trials.length) return given;

  admitTrials(search);
  const listed = await shortlist(search, selection, random());
  // A mutant that met no test is no survivor.
  search.pool = search.pool.filter(
    (subject) =>
      subject.origin !== "mutant" || search.trials.some((one) => one.passed.has(subject) || one.failed.has(subject)),
  );
  const searched = settings.rounds > 0 && selection === "cover";
  const large = await largeTests(search, searched ? Math.min(2, Math.floor(settings.max_tests / 12)) : 0);

  const [confirmed, checked] = [new Set(given), new Set<Subject>()];
  for (let pass = 0; ; pass++) {
    const last = pass === CONFIRM_PASSES;
    const available = [...given, ...listed.filter((trial) => trial.legal && (!last || confirmed.has(trial)))];
    let chosen = select(search, available, settings.max_tests - large.length, selection, random());
    const fresh = chosen.filter((trial) => !confirmed.has(trial));
    for (const trial of await confirmTests(search, fresh)) confirmed.add(trial);
    const changed = !last && (await confirmTimeouts(search, chosen, checked));
    if (changed || chosen.some((trial) => !confirmed.has(trial))) {
      // Where one heavy test was too slow, the others are not worth their cost.
      if (fresh.some((trial) => trial.unstable === "slow")) {
        for (const trial of listed) if (trial.heavy && !confirmed.has(trial)) trial.unstable = "slow";
      }
      admitTrials(search);
      continue;
    }

    const varying = listed.filter((trial) => trial.unstable === "varies").length;
    if (varying > confirmed.size) {
      raiseFlag(search, "unstable_output", `the reference gave another answer to ${varying} inputs when run again`);
    }
    // Large tests go within the first ten, which are all that some trainers run.
    chosen = chosen.toSpliced(8, 0, ...large.slice(0, Math.max(0, settings.max_tests - chosen.length)));
    search.trials.push(...large);
    flagLosses(search, chosen, available);
    return chosen;
  }
}
