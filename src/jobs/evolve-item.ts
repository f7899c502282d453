import { countFaults } from "../domain/count-faults.js";
import type { EvolveReport } from "../domain/evolve-report.js";
import type { Suite } from "../domain/problem.js";
import { type Solution, solutionId } from "../domain/program.js";
import type { Input, ScriptTest, Test } from "../domain/test.js";
import { evolveProblem } from "../evolve/evolve-problem.js";
import type { Chat } from "../model/chat.js";
import type { Sandbox } from "../sandbox/run.js";
import { type DisabledTest, inputId, readDisabledTests, testId } from "../store/curation.js";
import type { ItemResult } from "../store/job-records.js";
import { readProblem, type StoredProblem } from "../store/problems.js";
import { preparePublication, wasEvolved } from "../store/publish.js";
import { type KeptRollout, readRollouts } from "../store/rollouts.js";
import type { Store } from "../store/store.js";
import { readSuite, resolveSuite } from "../store/suites.js";
import { type Claim, endItem, lockOpenItem } from "./item-states.js";
import { outlastOutage } from "./outlast-outage.js";
import type { Queue } from "./queue.js";

export interface ItemContext {
  store: Store;
  queue: Queue;
  sandbox: Sandbox;
  signal: AbortSignal;
  chat?: Chat;
}

function resultOf(report: EvolveReport, version: number, rollouts: KeptRollout[]): ItemResult {
  const { outcome, flags, tests_before, tests_after, faults } = report;
  const caught = faults.filter(({ killed_by }) => killed_by.length > 0);
  const caughtIds = new Set(caught.map(({ id }) => id));
  return {
    ...{ outcome, version, flags, tests_before, tests_after },
    faults: countFaults(faults),
    caught_before: countFaults(faults.filter(({ caught_in }) => caught_in === 0)),
    caught_after: countFaults(caught),
    exposed_rollouts: rollouts
      .filter(({ id, passed, total }) => passed === total && caughtIds.has(id))
      .map(({ id }) => id),
  };
}

interface History {
  base: StoredProblem;
  rollouts: KeptRollout[];
  disabled: DisabledTest[];
  /** The imported tests that are not disabled. */
  imported: Test[];
}

async function readHistory(store: Store, { ref, problemKey }: Claim): Promise<History> {
  // In this order, a rollout that comes in between is evolved against twice, rather than never.
  const base = await readProblem(store, ref);
  const rollouts = await readRollouts(store, problemKey);
  const { problem, summary, version } = base;
  const { tests } =
    summary.imported === version
      ? problem
      : await readSuite(store, (await resolveSuite(store, ref, summary.imported)).hash);
  const disabled = await readDisabledTests(store, problemKey);
  return {
    base,
    rollouts,
    disabled,
    imported: tests.filter((test) => !disabled.some(({ id }) => id === testId(test))),
  };
}

/** Every evolve starts from the imported suite, so that its figures do too. What was added since comes after it. */
function startingTests({ base, imported }: History, restart = false): Test[] {
  if (imported.length > 0 && (restart || base.summary.imported === base.version)) return imported;
  const ids = new Set(imported.map(testId));
  return [...imported, ...base.problem.tests.filter((test) => !ids.has(testId(test)))];
}

/** A flagged problem keeps its latest suite. A report's kill matrix would not be that suite's, so it is left out. */
function leftAsItIs({ base }: History, report: EvolveReport): { suite: Suite; report: EvolveReport } {
  const suite = base.problem;
  const untouched = base.summary.imported === base.version;
  return { suite, report: untouched ? report : { ...report, faults: [], tests_after: suite.tests.length } };
}

/** Gives false where the problem gained a version meanwhile, so that nothing was published. */
async function evolveLatest(claim: Claim, { store, queue, sandbox, signal, chat }: ItemContext): Promise<boolean> {
  const { ref, settings, itemId } = claim;
  const history = await outlastOutage(signal, () => readHistory(store, claim));
  const { base, rollouts } = history;
  const start = { ...base.problem, tests: startingTests(history, settings.restart) };
  const known = new Set(base.problem.solutions.map(solutionId));
  const graded = rollouts.filter(({ id }) => !known.has(id));
  const solutions = [
    ...base.problem.solutions,
    ...graded.map(({ language, code }): Solution => ({ language, code, source: "graded" })),
  ];
  const inputs = new Set(history.disabled.map(({ input_id }) => input_id));
  const isDisabled = inputs.size > 0 ? (test: Input | ScriptTest) => inputs.has(inputId(test)) : undefined;

  const evolved = await evolveProblem({ ...start, solutions }, settings, { sandbox, signal, chat, isDisabled });
  signal.throwIfAborted();

  if (evolved.openPrompts) {
    const result = { ...resultOf(evolved.report, base.version, []), open_prompts: evolved.openPrompts };
    await outlastOutage(signal, () =>
      store.transaction(async (tx) => {
        const job = await lockOpenItem(tx, claim);
        if (job) await endItem(tx, queue, job, itemId, { state: "done", result, report: evolved.report });
      }),
    );
    return true;
  }

  const { report, suite } = evolved.suite ? { ...evolved, suite: evolved.suite } : leftAsItIs(history, evolved.report);
  const seen = [...new Set(solutions.map(solutionId))].filter((id) => !report.held_out.includes(id));
  return outlastOutage(signal, async () => {
    const publish = await preparePublication(store, {
      ...evolved,
      suite,
      report,
      dataset: ref.dataset,
      base,
      settings,
      seen,
    });
    return store.transaction(async (tx) => {
      const job = await lockOpenItem(tx, claim);
      if (!job) return true;
      const version = await publish(tx);
      if (version === undefined) return false;
      await endItem(tx, queue, job, itemId, { state: "done", result: resultOf(report, version, rollouts), report });
      return true;
    });
  });
}

/** Evolves one problem of a job and publishes the result. Where two workers run it, only the first to finish does. */
export async function evolveItem(claim: Claim, context: ItemContext): Promise<void> {
  const { store, queue, signal } = context;
  const endsUnrun = (): Promise<boolean> =>
    store.transaction(async (tx) => {
      const job = await lockOpenItem(tx, claim);
      if (!job) return true;
      if (claim.force || !(await wasEvolved(tx, claim.problemKey, claim.settings))) return false;
      await endItem(tx, queue, job, claim.itemId, { state: "skipped" });
      return true;
    });
  for (let ended = false; !ended; ) {
    ended = (await outlastOutage(signal, endsUnrun)) || (await evolveLatest(claim, context));
  }
}
