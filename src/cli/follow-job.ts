import { NearmissError } from "../domain/errors.js";
import type { Job, JobItem } from "../store/job-records.js";
import type { Client, Query } from "./client.js";
import type { ClientOptions } from "./define-command.js";
import { startProgress } from "./progress.js";
import { count, note, printJson } from "./terminal.js";
import { printJob } from "./views/job-views.js";

const PAGE = 1000;
const SHOWN_ROWS = 40;

async function itemPage(client: Client, job: number, query: Query): Promise<JobItem[]> {
  return (await client.get<{ problems: JobItem[] }>(`/jobs/${job}/problems`, query)).problems;
}

export async function* jobItems(client: Client, job: number): AsyncGenerator<JobItem> {
  for (let offset = 0; ; offset += PAGE) {
    const items = await itemPage(client, job, { offset, limit: PAGE });
    yield* items;
    if (items.length < PAGE) return;
  }
}

/** Prints a job as it stands. `--json` lists every problem, and the tables only the first ones. */
export async function reportJob(client: Client, job: Job, { json }: ClientOptions): Promise<void> {
  if (!json) {
    const some = (query: Query): Promise<JobItem[]> => itemPage(client, job.id, { ...query, limit: SHOWN_ROWS });
    const [done, failed, exposed] = await Promise.all([
      some({ state: "done" }),
      some({ state: "failed" }),
      some({ exposed: true }),
    ]);
    return printJob(job, { done, failed, exposed });
  }
  const results: JobItem[] = [];
  for await (const item of jobItems(client, job.id)) results.push(item);
  printJson({ ...job, results });
}

/** Shows progress until the job ends, and then its results. Throws where it failed or was cancelled. */
export async function followJob(client: Client, id: number, options: ClientOptions): Promise<void> {
  const progress = startProgress(`job ${id}: evolving`);
  let job = await client.get<Job>(`/jobs/${id}`);
  await client
    .watch<Job>(`/jobs/${id}/events`, (latest) => {
      job = latest;
      const { total, done, skipped, failed } = job.problems;
      const detail = `${job.totals.outcomes.hardened ?? 0} hardened${failed > 0 ? `, ${failed} failed` : ""}`;
      if (skipped < total) progress.update(done + skipped + failed, total, detail);
    })
    .finally(() => progress.finish());
  if (job.state === "done" || job.problems.done > 0 || options.json) await reportJob(client, job, options);
  if (job.state === "failed") throw new NearmissError("internal", `job ${id} failed: ${job.error}`);
  if (job.state === "cancelled") {
    throw new NearmissError("unavailable", `job ${id} was cancelled: "nearmiss jobs resume ${id}" goes on with it`);
  }
  const { failed } = job.problems;
  if (failed > 0) note(`warning: ${count(failed, "problem")} failed: "nearmiss jobs show ${id}" says why`);
}
