import type { SharedCounts } from "../../sandbox/shared-counts.js";
import type { RunnerCalls } from "./solution-runner.js";

function numberOf(hash: string): number {
  let number = 0;
  for (let at = 0; at < hash.length; at++) number = (31 * number + hash.charCodeAt(at)) >>> 0;
  return number;
}

/**
 * Chooses the thread that runs a solution. A suite has a home thread, whose caches then hold it. When that has more than
 * its share of the work, the solution goes to the next thread that has not.
 */
export class Dispatcher {
  readonly runnerAt: (thread: number) => RunnerCalls;
  readonly #counts: SharedCounts;
  readonly #share: number;

  constructor(workers: number, counts: SharedCounts, runnerAt: (thread: number) => RunnerCalls) {
    this.runnerAt = runnerAt;
    this.#counts = counts;
    this.#share = counts.shareOf(workers);
  }

  /** `hash` is that of the suite, where there is one. */
  choose(hash?: string): number {
    const counts = this.#counts;
    const graders = counts.threads - 1;
    if (graders === 0) return 0;
    const home = hash ? numberOf(hash) : Math.floor(Math.random() * graders);
    const room = Math.max(this.#share, counts.shareOf(counts.total("assigned") + 1 - counts.total("sleeping")));
    const threadAt = (step: number): number => 1 + ((home + step) % graders);
    for (let step = 0; step < graders; step++) {
      const thread = threadAt(step);
      if (counts.get("assigned", thread) - counts.get("sleeping", thread) < room) return thread;
    }
    return threadAt(0);
  }

  /** Counts as that thread's load until it ends. */
  async assign<Result>(thread: number, call: (runner: RunnerCalls) => Promise<Result>): Promise<Result> {
    this.#counts.add("assigned", 1, thread);
    try {
      return await call(this.runnerAt(thread));
    } finally {
      this.#counts.add("assigned", -1, thread);
    }
  }
}
