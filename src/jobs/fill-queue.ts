import { and, asc, eq, isNull, sql } from "drizzle-orm";
import { isOpen } from "../store/job-list.js";
import { jobItems, jobs, problems } from "../store/schema.js";
import type { Transaction } from "../store/store.js";
import type { Queue } from "./queue.js";

/** pg-boss sorts all that waits on each fetch, so a large job is queued this many problems at a time. */
export const QUEUED_AT_ONCE = 500;

/** Queues the next problems of a job, in import order. */
export async function queueJob(tx: Transaction, queue: Queue, jobId: number): Promise<void> {
  const position = sql`(select position from ${problems} where key = job_items.problem_key)`;
  const next = await tx.db
    .select({ id: jobItems.id })
    .from(jobItems)
    .where(and(eq(jobItems.job_id, jobId), isOpen, isNull(jobItems.owner)))
    .orderBy(asc(position))
    .limit(QUEUED_AT_ONCE);
  const itemIds = next.map(({ id }) => id);
  if (itemIds.length > 0) await queue.add(tx, itemIds);
}

/** Queues the next problems of every running job. Gives false where no job is running. */
export async function fillQueue(tx: Transaction, queue: Queue): Promise<boolean> {
  const running = await tx.db.select({ id: jobs.id }).from(jobs).where(eq(jobs.state, "running")).orderBy(asc(jobs.id));
  for (const { id } of running) await queueJob(tx, queue, id);
  return running.length > 0;
}
