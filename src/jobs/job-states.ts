import { and, count, desc, eq, inArray, isNotNull, isNull, ne, not, type SQL, sql } from "drizzle-orm";
import { NearmissError } from "../domain/errors.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import { contentHash } from "../domain/hash.js";
import { isOpen, unknownJob } from "../store/job-list.js";
import { NO_TOTALS } from "../store/job-totals.js";
import { demandProblems, matchesFilter } from "../store/problem-list.js";
import { isEvolved } from "../store/publish.js";
import { datasets, jobItems, jobs, problems } from "../store/schema.js";
import type { Transaction } from "../store/store.js";
import { unknownDataset } from "../store/suites.js";
import { queueJob } from "./fill-queue.js";
import type { Queue } from "./queue.js";

// Every change to a job or its items locks the job's row first.

export interface JobRequest {
  dataset: string;
  settings: EvolveSettings;
  /** Ids of the problems to evolve. Default: all. */
  problems?: string[];
  /** Also evolve problems that were already evolved in this way. */
  force?: boolean;
}

export type JobRow = typeof jobs.$inferSelect;

export async function lockJob({ db }: Transaction, id: number): Promise<JobRow | undefined> {
  return (await db.select().from(jobs).where(eq(jobs.id, id)).for("no key update"))[0];
}

/** Ends a running job whose problems have all ended. It has failed only where every one of them did. */
export async function endIfFinished(tx: Transaction, id: number): Promise<void> {
  const first = (condition: SQL) =>
    tx.db
      .select({ error: jobItems.error })
      .from(jobItems)
      .where(and(eq(jobItems.job_id, id), condition))
      .limit(1);
  tx.announceJob(id);
  if ((await first(isOpen)).length > 0) return;
  const [failure] = await first(eq(jobItems.state, "failed"));
  const noneEnded =
    failure &&
    (await first(inArray(jobItems.state, ["done", "skipped"]))).length === 0 &&
    (await lockJob(tx, id))?.skipped === 0;
  await tx.db
    .update(jobs)
    .set({ state: noneEnded ? "failed" : "done", error: noneEnded ? failure.error : null, finished_at: sql`now()` })
    .where(eq(jobs.id, id));
}

/** Puts a job's waiting and failed problems on the queue, with their attempts at zero. */
async function startJob(tx: Transaction, queue: Queue, id: number): Promise<void> {
  const idle = and(eq(jobItems.job_id, id), isNull(jobItems.owner));
  await tx.db.update(jobs).set({ state: "running", error: null, finished_at: null }).where(eq(jobs.id, id));
  await tx.db
    .update(jobItems)
    .set({ state: "waiting", attempts: 0, error: null, finished_at: null })
    .where(and(idle, inArray(jobItems.state, ["waiting", "failed"]), ne(jobItems.attempts, 0)));
  await queueJob(tx, queue, id);
  await endIfFinished(tx, id);
}

/** Starts a job and returns its id. The same request again joins or resumes that job, until it is done. */
export async function submitJob(tx: Transaction, queue: Queue, request: JobRequest): Promise<number> {
  const { settings, force = false } = request;
  const { db } = tx;
  const named = eq(datasets.name, request.dataset);
  const [dataset] = await db.select({ key: datasets.key }).from(datasets).where(named).for("no key update");
  if (!dataset) throw unknownDataset(request.dataset);
  await demandProblems(tx, request.dataset, request.problems ?? []);
  const request_hash = contentHash([settings, request.problems?.toSorted(), force]);
  const same = and(eq(jobs.dataset_key, dataset.key), eq(jobs.request_hash, request_hash));
  const [last] = await db.select().from(jobs).where(same).orderBy(desc(jobs.id)).limit(1).for("no key update");
  const fresh = {
    dataset_key: dataset.key,
    settings,
    request_hash,
    force,
    state: "running",
    totals: NO_TOTALS,
  } as const;
  const [job] = last && last.state !== "done" ? [last] : await db.insert(jobs).values(fresh).returning();
  if (!job) throw new NearmissError("internal", "the job was not recorded");

  const picked = matchesFilter(dataset.key, { ids: request.problems });
  const hasItem = (condition = sql`true`) =>
    sql`exists (select from job_items i where i.problem_key = problems.key and i.job_id = ${job.id} and ${condition})`;
  const unfinished = hasItem(sql`i.state not in ('done', 'skipped')`);
  const needed = force ? not(hasItem()) : and(not(isEvolved(settings)), not(unfinished));
  const keys = await db.select({ key: problems.key }).from(problems).where(and(picked, needed));
  const [idle] = await db
    .select({ count: count() })
    .from(problems)
    .where(and(picked, not(hasItem()), not(needed ?? sql`false`)));
  await db.execute(sql`insert into ${jobItems} (job_id, problem_key, state)
    select ${job.id}::int, unnest(${sql.param(keys.map(({ key }) => key))}::int[]), 'waiting'`);
  await db.update(jobs).set({ skipped: idle?.count }).where(eq(jobs.id, job.id));
  await startJob(tx, queue, job.id);
  return job.id;
}

/** Starts a stopped job again, and gives failed problems new attempts. */
export async function resumeJob(tx: Transaction, queue: Queue, id: number): Promise<void> {
  if (!(await lockJob(tx, id))) throw unknownJob(id);
  await startJob(tx, queue, id);
}

/** Takes a running job off the queue, as cancelled, or as failed where there is an error. Finished problems stay so. */
export async function stopJob(tx: Transaction, queue: Queue, id: number, error?: string): Promise<void> {
  const job = await lockJob(tx, id);
  if (!job) throw unknownJob(id);
  if (job.state !== "running") return;
  const open = and(eq(jobItems.job_id, id), isOpen);
  const items = await tx.db.select({ id: jobItems.id }).from(jobItems).where(open);
  await queue.remove(
    tx,
    items.map((item) => item.id),
  );
  await tx.db
    .update(jobItems)
    .set({ owner: null })
    .where(and(open, isNotNull(jobItems.owner)));
  await tx.db
    .update(jobs)
    .set({ state: error === undefined ? "cancelled" : "failed", error, finished_at: sql`now()` })
    .where(eq(jobs.id, id));
  tx.announceJob(id);
}
