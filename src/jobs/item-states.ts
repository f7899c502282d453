import { and, eq, inArray, isNotNull, not, notInArray, or, sql } from "drizzle-orm";
import type { EvolveReport } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { ProblemRef } from "../domain/problem-ref.js";
import { isOpen } from "../store/job-list.js";
import type { ItemResult } from "../store/job-records.js";
import { addToTotals } from "../store/job-totals.js";
import { datasets, jobItems, jobs, problems } from "../store/schema.js";
import { isAlive, type Store, type Transaction } from "../store/store.js";
import { fillQueue } from "./fill-queue.js";
import { endIfFinished, type JobRow, lockJob } from "./job-states.js";
import type { Attempt, Queue } from "./queue.js";

/** A problem that a worker has taken from the queue. */
export interface Claim extends Attempt {
  jobId: number;
  problemKey: number;
  ref: ProblemRef;
  settings: EvolveSettings;
  force: boolean;
}

export type Ending =
  | { state: "done"; result: ItemResult; report: EvolveReport }
  | { state: "skipped" }
  | { state: "failed"; error: string };

type ItemName = Pick<Claim, "itemId" | "jobId">;

async function claimQueued(tx: Transaction, queue: Queue, owner: number): Promise<Claim | undefined> {
  for (let taken = await queue.take(tx); taken; taken = await queue.take(tx)) {
    const own = eq(jobItems.id, taken.itemId);
    const [found] = await tx.db
      .select({
        jobId: jobs.id,
        problemKey: problems.key,
        ref: { dataset: datasets.name, id: problems.id },
        settings: jobs.settings,
        force: jobs.force,
      })
      .from(jobItems)
      .innerJoin(jobs, eq(jobs.id, jobItems.job_id))
      .innerJoin(problems, eq(problems.key, jobItems.problem_key))
      .innerJoin(datasets, eq(datasets.key, problems.dataset_key))
      .where(and(own, isOpen, eq(jobs.state, "running")));
    if (found) {
      await tx.db.update(jobItems).set({ owner, attempts: taken.attempt }).where(own);
      tx.announceJob(found.jobId);
      return { ...taken, ...found };
    }
    // Its dataset was deleted, or it ended while it was being queued.
    await queue.remove(tx, [taken.itemId]);
  }
  return undefined;
}

/** Takes the next problem for this process. Undefined where none waits. */
export function claimItem(store: Store, queue: Queue): Promise<Claim | undefined> {
  return store.transaction(async (tx) => {
    const claim = await claimQueued(tx, queue, store.owner);
    if (claim || !(await fillQueue(tx, queue))) return claim;
    return claimQueued(tx, queue, store.owner);
  });
}

/** Renews the leases on those of these problems that no other worker has taken over. */
export async function renewClaims(store: Store, queue: Queue, claims: Claim[]): Promise<void> {
  const byItem = new Map(claims.map((claim) => [claim.itemId, claim]));
  await store.transaction(async (tx) => {
    const held = await tx.db
      .select({ id: jobItems.id })
      .from(jobItems)
      .where(eq(jobItems.owner, store.owner))
      .for("update");
    const kept = held.flatMap(({ id }) => byItem.get(id) ?? []);
    await queue.renew(tx, kept);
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
  const open = and(eq(jobItems.id, itemId), isOpen, owned);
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

/** Records why an attempt failed. The problem ends there if it is `hopeless`; otherwise the queue decides. */
export async function failAttempt(
  store: Store,
  queue: Queue,
  item: ItemName & { owner: number },
  error: string,
  hopeless = false,
): Promise<void> {
  await store.transaction(async (tx) => {
    const job = await lockOpenItem(tx, item, item.owner);
    if (!job) return;
    if (hopeless) return endItem(tx, queue, job, item.itemId, { state: "failed", error });
    await queue.fail(tx, item.itemId);
    await tx.db.update(jobItems).set({ owner: null, error }).where(eq(jobItems.id, item.itemId));
    tx.announceJob(item.jobId);
  });
}

/** Puts a problem back at the front of the queue. Its attempt does not count. */
export async function handBack(store: Store, queue: Queue, claim: Claim): Promise<void> {
  await store.transaction(async (tx) => {
    if (!(await lockOpenItem(tx, claim, store.owner))) return;
    await queue.putBack(tx, claim);
    await tx.db
      .update(jobItems)
      .set({ owner: null, attempts: claim.attempt - 1 })
      .where(eq(jobItems.id, claim.itemId));
    tx.announceJob(claim.jobId);
  });
}

/** Ends one problem that has had its last attempt. Gives false where there is none. */
async function endGivenUp(tx: Transaction, queue: Queue): Promise<boolean> {
  const itemId = await queue.takeGivenUp(tx);
  if (!itemId) return false;
  const [item] = await tx.db.select().from(jobItems).where(eq(jobItems.id, itemId));
  const job = item && (await lockOpenItem(tx, { itemId, jobId: item.job_id }));
  if (!job) return true;
  // It still has an owner only if its lease ran out.
  const cause = item.owner === null ? item.error : "its worker froze";
  await endItem(tx, queue, job, itemId, { state: "failed", error: `${cause} (the last of ${item.attempts} attempts)` });
  return true;
}

/**
 * Fails the attempts of processes that died, without waiting for their leases, and those of this one that it is not
 * running. Then ends the problems that the queue has given up on.
 */
export async function recoverItems(store: Store, queue: Queue, running: string[]): Promise<void> {
  const forgotten = and(eq(jobItems.owner, store.owner), notInArray(jobItems.id, running));
  const orphans = await store.db
    .select({ itemId: jobItems.id, jobId: jobItems.job_id, owner: sql<number>`${jobItems.owner}` })
    .from(jobItems)
    .where(and(isNotNull(jobItems.owner), or(not(isAlive(jobItems.owner)), forgotten)));
  for (const orphan of orphans) await failAttempt(store, queue, orphan, "its worker died");
  for (let more = true; more; ) more = await store.transaction((tx) => endGivenUp(tx, queue));
}

/** Which of these jobs are still running. */
export async function runningJobs({ db }: Store, ids: number[]): Promise<Set<number>> {
  const rows = await db
    .select({ id: jobs.id })
    .from(jobs)
    .where(and(inArray(jobs.id, ids), eq(jobs.state, "running")));
  return new Set(rows.map(({ id }) => id));
}
