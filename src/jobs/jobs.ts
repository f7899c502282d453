import { NearmissError } from "../domain/errors.js";
import { readJob } from "../store/job-list.js";
import type { Job } from "../store/job-records.js";
import type { Transaction } from "../store/store.js";
import { type JobRequest, resumeJob, stopJob, submitJob } from "./job-states.js";
import type { Queue } from "./queue.js";
import { watchJob } from "./watch-job.js";
import { JobWorker, type WorkerContext } from "./worker.js";

export type { JobRequest };

/** Evolve jobs. Every call may be repeated safely. */
export interface Jobs {
  /** The same request again joins or resumes its job, until that is done. */
  submit(request: JobRequest): Promise<Job>;
  cancel(id: number): Promise<Job>;
  resume(id: number): Promise<Job>;
  watch(id: number, signal: AbortSignal): AsyncGenerator<Job>;
  /** Makes this process work on jobs, its own and everyone's. */
  startWorker(): Promise<void>;
  close(): Promise<void>;
}

export function createJobs(context: WorkerContext): Jobs {
  const { store, log } = context;
  let opening: Promise<Queue> | undefined;
  let worker: JobWorker | undefined;
  let closed = false;

  /** Opened on first use, since most commands have nothing to do with jobs. */
  function queue(): Promise<Queue> {
    if (closed) return Promise.reject(new NearmissError("unavailable", "the service is closing"));
    opening ??= import("./queue.js")
      .then(({ openQueue }) => openQueue(store, (err) => log.debug({ err }, "the queue's upkeep failed")))
      .catch((error) => {
        opening = undefined;
        throw error;
      });
    return opening;
  }

  async function change<Result>(step: (tx: Transaction, queue: Queue) => Promise<Result>): Promise<Result> {
    const opened = await queue();
    return store.transaction((tx) => step(tx, opened));
  }

  return {
    submit: async (request) => readJob(store, await change((tx, opened) => submitJob(tx, opened, request))),
    cancel: (id) => change((tx, opened) => stopJob(tx, opened, id)).then(() => readJob(store, id)),
    resume: (id) => change((tx, opened) => resumeJob(tx, opened, id)).then(() => readJob(store, id)),
    watch: (id, signal) => watchJob(store, id, signal),
    async startWorker() {
      const opened = await queue();
      if (!closed) worker ??= new JobWorker(context, opened);
    },
    async close() {
      closed = true;
      await worker?.stop();
      await (await opening?.catch(() => undefined))?.close();
    },
  };
}
