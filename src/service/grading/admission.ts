import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { NearmissError } from "../../domain/errors.js";
import type { SharedCounts } from "../../sandbox/shared-counts.js";

const WIDEN_MS = 100;

export interface AdmissionLimits {
  maxBatch: number;
  maxWaitingRequests: number;
  maxWaitingItems: number;
}

/** The two queues that an admitted request's items go through. A step rejects, unrun, once the client has gone. */
export interface Turns {
  /** Takes a few of the request's items at a time. Waiting on the database here holds nobody else up. */
  own<Result>(step: () => Promise<Result>): Promise<Result>;
  /** This thread's line for the sandbox, which all requests share. */
  shared<Result>(step: () => Promise<Result>): Promise<Result>;
}

/** A queue of steps that each keep a worker busy. It widens while solutions sleep, since those keep none busy. */
class Line {
  readonly #queue: PQueue;
  readonly #lanes: number;
  readonly #sleepers: () => number;
  #widening: NodeJS.Timeout | undefined;

  constructor(workers: number, sleepers: () => number) {
    // More steps than workers, so that one is always ready while the answers of others are compared.
    this.#lanes = 2 * workers + 1;
    this.#queue = new PQueue({ concurrency: this.#lanes });
    this.#sleepers = sleepers;
  }

  add<Result>(step: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const result = this.#queue.add(() => (signal.aborted ? Promise.reject(signal.reason) : step()));
    if (this.#queue.size > 0) this.#widening ??= setInterval(() => this.#widen(), WIDEN_MS);
    return result;
  }

  #widen(): void {
    this.#queue.concurrency = this.#lanes + this.#sleepers();
    if (this.#queue.size > 0) return;
    clearInterval(this.#widening);
    this.#widening = undefined;
  }
}

/**
 * The bounded queue in front of the sandbox. A request is taken or refused whole, by the counts of all threads. Each has
 * only a few steps in the shared lines at a time, so requests take turns, and a single solution never waits for a whole
 * batch.
 */
export class Admission {
  readonly #limits: AdmissionLimits;
  readonly #workers: number;
  readonly #counts: SharedCounts;
  readonly #line: Line;

  constructor(limits: AdmissionLimits, workers: number, counts: SharedCounts) {
    this.#limits = limits;
    this.#workers = workers;
    this.#counts = counts;
    this.#line = new Line(counts.thread === 0 ? workers : counts.shareOf(workers), () => counts.get("sleeping"));
  }

  /** What has been admitted and not yet answered. */
  get open(): { requests: number; items: number } {
    return { requests: this.#counts.total("requests"), items: this.#counts.total("items") };
  }

  /** `Turns.shared`, for a step of a request that any thread has admitted. */
  inLine<Result>(step: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return this.#line.add(step, signal);
  }

  async admit<Result>(items: number, signal: AbortSignal, work: (turns: Turns) => Promise<Result>): Promise<Result> {
    const { maxBatch } = this.#limits;
    const counts = this.#counts;
    if (items > maxBatch) {
      throw new NearmissError("too_large", `${items} items are over the limit of ${maxBatch} (NEARMISS_MAX_BATCH)`);
    }
    signal.throwIfAborted();
    setMaxListeners(0, signal);
    const own = items > 1 ? new Line(this.#workers, () => counts.total("sleeping")) : undefined;
    this.#enter(items);
    try {
      return await work({
        own: (step) => (own ? own.add(step, signal) : step()),
        shared: (step) => this.inLine(step, signal),
      });
    } finally {
      counts.add("requests", -1);
      counts.add("items", -items);
    }
  }

  #enter(items: number): void {
    const { maxWaitingRequests, maxWaitingItems } = this.#limits;
    if (this.#counts.take("requests", 1, maxWaitingRequests)) {
      if (this.#counts.take("items", items, Math.max(items, maxWaitingItems))) return;
      this.#counts.add("requests", -1);
    }
    throw new NearmissError("overloaded", "the grading queue is full: try again shortly");
  }
}
