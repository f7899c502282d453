import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { type ErrorCode, messageOf, NearmissError } from "../domain/errors.js";
import { formatProblemRef } from "../domain/problem-ref.js";
import type { Sandbox } from "../sandbox/run.js";
import type { Store } from "../store/store.js";
import { type Claim, claimItem, failAttempt, handBack, recoverItems, renewClaims, runningJobs } from "./item-states.js";
import { JobChats } from "./job-chats.js";
import { stopJob } from "./job-states.js";
import { outlastOutage } from "./outlast-outage.js";
import type { Queue } from "./queue.js";
import { WakeUp } from "./wake-up.js";

/** Notices bring new work at once. The clock is for retries, and for noticing that another worker has died. */
const POLL_MS = 1000;
/** A problem that waits on a model uses no core, so this many more of those may be under way. */
const EXTRA_MODEL_PROBLEMS = 4;

/** These would fail every problem of the job. */
const STOPS_JOB: ErrorCode[] = ["model_refused", "jail_unavailable", "disk_full"];
/** These would fail every attempt at the problem. */
const NO_RETRY: ErrorCode[] = ["invalid_input", "too_large", "checker_failed", "toolchain_missing"];

export interface WorkerContext {
  store: Store;
  sandbox: Sandbox;
  log: Logger;
}

/** Takes problems from the queue and evolves them, one more at a time than the sandbox has workers. */
export class JobWorker {
  readonly #context: WorkerContext;
  readonly #queue: Queue;
  readonly #stopping = new AbortController();
  readonly #running = new Map<Claim, AbortController>();
  readonly #wakeUp = new WakeUp();
  readonly #chats: JobChats;
  readonly #loop: Promise<void>;
  #recoveredAt = Number.NEGATIVE_INFINITY;
  #renewedAt = 0;

  constructor(context: WorkerContext, queue: Queue) {
    this.#context = context;
    this.#queue = queue;
    this.#chats = new JobChats(context.store, this.#stopping.signal);
    setMaxListeners(0, this.#stopping.signal);
    this.#loop = this.#work();
  }

  /** Hands the running problems back to the queue. They lose no attempt. */
  async stop(): Promise<void> {
    const { store, log } = this.#context;
    this.#stopping.abort();
    this.#wakeUp.ring();
    const claims = new Set(this.#running.keys());
    for (const run of this.#running.values()) run.abort();
    await this.#loop;
    for (const claim of this.#running.keys()) claims.add(claim);
    try {
      for (const claim of claims) await handBack(store, this.#queue, claim);
    } catch (error) {
      log.warn(`running problems are left for another worker to take over: ${messageOf(error)}`);
    }
  }

  async #work(): Promise<void> {
    const { store, log } = this.#context;
    const stopListening = store.onJob(this.#wakeUp.ring);
    let lastFault: string | undefined;
    while (!this.#stopping.signal.aborted) {
      try {
        await this.#turn();
        lastFault = undefined;
      } catch (error) {
        if (lastFault !== messageOf(error)) log.warn(`the worker is waiting: ${messageOf(error)}`);
        lastFault = messageOf(error);
      }
      await this.#wakeUp.wait(POLL_MS);
    }
    stopListening();
  }

  async #turn(): Promise<void> {
    const { store } = this.#context;
    const claims = [...this.#running.keys()];
    if (claims.length > 0) {
      const live = await runningJobs(store, [...new Set(claims.map(({ jobId }) => jobId))]);
      for (const claim of claims.filter(({ jobId }) => !live.has(jobId))) {
        this.#running.get(claim)?.abort();
        this.#chats.forget(claim.jobId);
      }
      // Leases run by the wall clock, which also counts the time that a machine slept.
      if (Math.abs(Date.now() - this.#renewedAt) >= this.#queue.renewEveryMs) {
        await renewClaims(store, this.#queue, claims);
        this.#renewedAt = Date.now();
      }
    }
    if (performance.now() - this.#recoveredAt >= POLL_MS) {
      this.#recoveredAt = performance.now();
      const itemIds = [...this.#running.keys()].map(({ itemId }) => itemId);
      await recoverItems(store, this.#queue, itemIds);
    }
    while (!this.#stopping.signal.aborted && this.#hasRoom()) {
      const claim = await claimItem(store, this.#queue);
      if (!claim) return;
      const run = new AbortController();
      setMaxListeners(0, run.signal);
      this.#running.set(claim, run);
      if (!this.#stopping.signal.aborted) void this.#run(claim, run.signal);
    }
  }

  #hasRoom(): boolean {
    const withModel = [...this.#running.keys()].filter(({ settings }) => settings.model).length;
    return this.#running.size - Math.min(withModel, EXTRA_MODEL_PROBLEMS) <= this.#context.sandbox.stats().workers;
  }

  async #run(claim: Claim, signal: AbortSignal): Promise<void> {
    const { store, sandbox, log } = this.#context;
    const names = { job: claim.jobId, problem: formatProblemRef(claim.ref), attempt: claim.attempt };
    try {
      // The search and its grammars load only in a process that has something to evolve.
      const { evolveItem } = await import("./evolve-item.js");
      await evolveItem(claim, { store, sandbox, signal, queue: this.#queue, chat: await this.#chats.chatFor(claim) });
      log.debug(names, "evolved");
    } catch (error) {
      if (signal.aborted) return;
      log.warn({ ...names, err: error }, "evolve failed");
      // If this fails too, `recoverItems` finds the problem.
      await outlastOutage(signal, () => this.#recordFailure(claim, error)).catch(() => {});
    } finally {
      this.#running.delete(claim);
      if (![...this.#running.keys()].some(({ jobId }) => jobId === claim.jobId)) this.#chats.forget(claim.jobId);
      this.#wakeUp.ring();
    }
  }

  #recordFailure(claim: Claim, error: unknown): Promise<void> {
    const { store } = this.#context;
    const code = error instanceof NearmissError ? error.code : "internal";
    const message = messageOf(error).slice(0, 2000);
    if (STOPS_JOB.includes(code)) return store.transaction((tx) => stopJob(tx, this.#queue, claim.jobId, message));
    return failAttempt(store, this.#queue, { ...claim, owner: store.owner }, message, NO_RETRY.includes(code));
  }
}
