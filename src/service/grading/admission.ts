import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { NearmissError } from "../../domain/errors.js";

export interface AdmissionLimits {
  maxBatch: number;
  maxWaitingRequests: number;
  maxWaitingItems: number;
}

/** The two queues that an admitted request's items go through. A step rejects, unrun, once the client has gone. */
export interface Turns {
  /** Takes a few of the request's items at a time. Waiting on the database here holds nobody else up. */
  own<Result>(step: () => Promise<Result>): Promise<Result>;
  /** The line for the sandbox, which all requests share. */
  shared<Result>(step: () => Promise<Result>): Promise<Result>;
}

/**
 * The bounded queue in front of the sandbox. A request is taken or refused whole. Each has only a few steps in the
 * shared line at a time, so requests take turns, and a single solution never waits for a whole batch.
 */
export class Admission {
  readonly #limits: AdmissionLimits;
  readonly #lanes: number;
  readonly #line: PQueue;
  #requests = 0;
  #items = 0;

  constructor(limits: AdmissionLimits, workers: number) {
    this.#limits = limits;
    // More steps than workers, so that one is always ready while the answers of others are compared.
    this.#lanes = 2 * workers + 1;
    this.#line = new PQueue({ concurrency: this.#lanes });
  }

  /** What has been admitted and not yet answered. */
  get open(): { requests: number; items: number } {
    return { requests: this.#requests, items: this.#items };
  }

  async admit<Result>(items: number, signal: AbortSignal, work: (turns: Turns) => Promise<Result>): Promise<Result> {
    const { maxBatch, maxWaitingRequests, maxWaitingItems } = this.#limits;
    if (items > maxBatch) {
      throw new NearmissError("too_large", `${items} items are over the limit of ${maxBatch} (NEARMISS_MAX_BATCH)`);
    }
    if (this.#requests >= maxWaitingRequests || (this.#requests > 0 && this.#items + items > maxWaitingItems)) {
      throw new NearmissError("overloaded", "the grading queue is full: try again shortly");
    }
    signal.throwIfAborted();
    setMaxListeners(0, signal);
    const own = new PQueue({ concurrency: this.#lanes });
    this.#requests++;
    this.#items += items;
    try {
      return await work({
        own: (step) => own.add(() => (signal.aborted ? Promise.reject(signal.reason) : step())),
        shared: (step) => this.#line.add(step, { signal }),
      });
    } finally {
      this.#requests--;
      this.#items -= items;
    }
  }
}
