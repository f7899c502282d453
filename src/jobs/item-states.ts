import { and, eq, inArray, not, notInArray, or, sql } from "drizzle-orm";
import type { EvolveReport } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { ProblemRef } from "../domain/problem-ref.js";
import type { ItemResult } from "../store/job-records.js";
import { addToTotals } from "../store/job-totals.js";
import { datasets, jobItems, jobs, problems } from "../store/schema.js";
import { isAlive, type Store, type Transaction } from "../store/store.js";
import { endIfFinished, type JobRow, lockJob, OPEN_STATES } from "./job-states.js";
import type { Queue } from "./queue.js";

/** The most attempts at a problem, where its worker keeps dying. One that throws gets fewer. */
export const MAX_ATTEMPTS = 5;

/** A problem that a worker has taken from the queue. */
export interface Claim {
  itemId: string;
  jobId: number;
  problemKey: number;
  ref: ProblemRef;
  settings: EvolveSettings;
  force: boolean;
  /** From 1. */
  attempt: number;
}

export type Ending =
  | { state: "done"; result: ItemResult; report: EvolveReport }
  | { state: "skipped" }
  | { state: "failed"; error: string };

type ItemName = Pick<Claim, "itemId" | "jobId">;

/** Takes the next problem for this process. Undefined where the queue is empty. */
export function claimItem(store: Store, queue: Queue): Promise<Claim | undefined> {
  return store.transaction(async (tx) => {
    for (let itemId = await queue.take(tx); itemId; itemId = await queue.take(tx)) {
      const [found] = await tx.db
        .select({ item: jobItems, settings: jobs.settings, force: jobs.force, dataset: datasets.name, id: problems.id })
        .from(jobItems)
        .innerJoin(jobs, eq(jobs.id, jobItems.job_id))
        .innerJoin(problems, eq(problems.key, jobItems.problem_key))
        .innerJoin(datasets, eq(datasets.key, problems.dataset_key))
        .where(eq(jobItems.id, itemId));
      if (!found) {
        await queue.removeOrphans(tx);
        continue;
      }
      const { item, settings, force, dataset, id } = found;
      const attempt = item.attempts + 1;
      await tx.db
        .update(jobItems)
        .set({ state: "running", owner: store.owner, attempts: attempt })
        .where(eq(jobItems.id, itemId));
      tx.announceJob(item.job_id);
      return {
        itemId,
        jobId: item.job_id,
        problemKey: item.problem_key,
        ref: { dataset, id },
        settings,
        force,
        attempt,
      };
    }
    return undefined;
  });
}

/** Locks the job, and gives it only where it is running and the problem has not ended (and is `owner`'s, if named). */
export async function lockOpenItem(
  tx: Transaction,
  { itemId, jobId }: ItemName,
  owner?: number,
): Promise<JobRow | undefined> {
  const job = await lockJob(tx, jobId);
  if (job?.state !== "running") return undefined;
  const owned = owner === undefined ? undefined : eq(jobItems.owner, owner);
  const open = and(eq(jobItems.id, itemId), inArray(jobItems.state, OPEN_STATES), owned);
  return (await tx.db.$count(jobItems, open)) > 0 ? job : undefined;
}

/** Records how a problem ended. `job` comes from `lockOpenItem`, which is what makes this happen only once. */
export async function endItem(
  tx: Transaction,
  queue: Queue,
  job: JobRow,
  itemId: string,
  ending: Ending,
): Promise<void> {
  const result = ending.state === "done" ? ending.result : undefined;
  await queue.remove(tx, [itemId]);
  await tx.db
    .update(jobItems)
    .set({
      state: ending.state,
      owner: null,
      error: ending.state === "failed" ? ending.error : null,
      result,
      exposed: result?.exposed_rollouts.length,
      finished_at: sql`now()`,
    })
    .where(eq(jobItems.id, itemId));
  if (ending.state === "done") {
    const totals = addToTotals(job.totals, ending.result, ending.report);
    await tx.db.update(jobs).set({ totals }).where(eq(jobs.id, job.id));
  }
  await endIfFinished(tx, job.id);
}

/** Counts an attempt that failed: the problem waits for another, or, after the last, ends with this error. */
export async function failAttempt(
  store: Store,
  queue: Queue,
  item: ItemName & { owner: number },
  error: string,
  isLast: boolean,
): Promise<void> {
  await store.transaction(async (tx) => {
    const job = await lockOpenItem(tx, item, item.owner);
    if (!job) return;
    if (isLast) return endItem(tx, queue, job, item.itemId, { state: "failed", error });
    await queue.retry(tx, item.itemId);
    await tx.db.update(jobItems).set({ state: "waiting", owner: null, error }).where(eq(jobItems.id, item.itemId));
    tx.announceJob(item.jobId);
  });
}

/** Puts a problem back at the front of the queue, with its attempts so far set to `attempts`. */
export async function handBack(
  store: Store,
  queue: Queue,
  item: ItemName & { owner: number },
  attempts: number,
): Promise<void> {
  await store.transaction(async (tx) => {
    if (!(await lockOpenItem(tx, item, item.owner))) return;
    await queue.remove(tx, [item.itemId]);
    await queue.add(tx, [{ id: item.itemId, rank: -1 }]);
    await tx.db.update(jobItems).set({ state: "waiting", owner: null, attempts }).where(eq(jobItems.id, item.itemId));
    tx.announceJob(item.jobId);
  });
}

/** Takes back the problems of processes that died, and those of this one that it is not running. */
export async function recoverItems(store: Store, queue: Queue, running: string[]): Promise<void> {
  const forgotten = and(eq(jobItems.owner, store.owner), notInArray(jobItems.id, running));
  const orphans = await store.db
    .select({ itemId: jobItems.id, jobId: jobItems.job_id, owner: jobItems.owner, attempts: jobItems.attempts })
    .from(jobItems)
    .where(and(sql`${jobItems.state} = 'running'`, or(not(isAlive(jobItems.owner)), forgotten)));
  for (const { owner, attempts, ...name } of orphans) {
    const item = { ...name, owner: owner ?? 0 };
    if (attempts < MAX_ATTEMPTS) await handBack(store, queue, item, attempts);
    else await failAttempt(store, queue, item, `its worker died in each of ${attempts} attempts`, true);
  }
}

/** Which of these jobs are still running. */
export async function runningJobs({ db }: Store, ids: number[]): Promise<Set<number>> {
  const rows = await db
    .select({ id: jobs.id })
    .from(jobs)
    .where(and(inArray(jobs.id, ids), eq(jobs.state, "running")));
  return new Set(rows.map(({ id }) => id));
}
