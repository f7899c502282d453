import { and, asc, count, desc, eq, gt, inArray, notInArray, type SQL, sql } from "drizzle-orm";
import { NearmissError } from "../domain/errors.js";
import { findDataset } from "./datasets.js";
import type { ItemState, Job, JobItem, JobState } from "./job-records.js";
import { datasets, jobItems, jobs, problems } from "./schema.js";
import type { Connection } from "./store.js";

/** Whether an item has yet to end. */
export const isOpen = notInArray(jobItems.state, ["done", "skipped", "failed"]);

const itemState = sql<ItemState>`case when ${jobItems.owner} is null then ${jobItems.state} else 'running' end`;

async function selectJobs({ db }: Connection, where: SQL | undefined, limit: number): Promise<Job[]> {
  const rows = await db
    .select({ job: jobs, dataset: datasets.name })
    .from(jobs)
    .innerJoin(datasets, eq(datasets.key, jobs.dataset_key))
    .where(where)
    .orderBy(desc(jobs.id))
    .limit(limit);
  if (rows.length === 0) return [];
  const ids = rows.map(({ job }) => job.id);
  const counts = await db
    .select({ job: jobItems.job_id, state: itemState, items: count() })
    .from(jobItems)
    .where(inArray(jobItems.job_id, ids))
    .groupBy(jobItems.job_id, itemState);
  return rows.map(({ job, dataset }) => {
    const { id, state, error, settings, totals, tokens, skipped } = job;
    const problems = { total: skipped, waiting: 0, running: 0, done: 0, skipped, failed: 0 };
    for (const row of counts.filter((counted) => counted.job === id)) {
      problems[row.state] += row.items;
      problems.total += row.items;
    }
    const times = { created_at: job.created_at.toISOString(), finished_at: job.finished_at?.toISOString() ?? null };
    return { id, dataset, state, error, settings, problems, totals, tokens, ...times };
  });
}

export function unknownJob(id: number): NearmissError {
  return new NearmissError("not_found", `there is no job ${id}`);
}

export async function readJob(connection: Connection, id: number): Promise<Job> {
  const [job] = await selectJobs(connection, eq(jobs.id, id), 1);
  if (!job) throw unknownJob(id);
  return job;
}

/** Newest first. */
export async function listJobs(
  connection: Connection,
  { dataset, state, limit = 50 }: { dataset?: string; state?: JobState; limit?: number } = {},
): Promise<Job[]> {
  const inDataset = dataset === undefined ? undefined : eq(jobs.dataset_key, await findDataset(connection, dataset));
  return selectJobs(connection, and(inDataset, state && eq(jobs.state, state)), limit);
}

export interface ItemQuery {
  state?: ItemState;
  /** Only problems with rollouts that the job showed to be wrong. */
  exposed?: boolean;
  offset?: number;
  limit?: number;
}

/** In import order. Problems that were skipped on submission are not listed. */
export async function listJobItems(
  connection: Connection,
  id: number,
  { state, exposed, offset = 0, limit = 50 }: ItemQuery = {},
): Promise<{ total: number; problems: JobItem[] }> {
  const { db } = connection;
  if ((await db.$count(jobs, eq(jobs.id, id))) === 0) throw unknownJob(id);
  const where = and(
    eq(jobItems.job_id, id),
    state && eq(itemState, state),
    exposed ? gt(jobItems.exposed, 0) : undefined,
  );
  const { attempts, error, result } = jobItems;
  const items = await db
    .select({ id: problems.id, state: itemState, attempts, error, result })
    .from(jobItems)
    .innerJoin(problems, eq(problems.key, jobItems.problem_key))
    .where(where)
    .orderBy(asc(problems.position), asc(jobItems.finished_at))
    .offset(offset)
    .limit(limit);
  return { total: await db.$count(jobItems, where), problems: items };
}
