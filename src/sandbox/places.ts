import type { SharedCounts } from "./shared-counts.js";

export type Priority = "grade" | "evolve";

/** On each thread. A sleeper still has its processes and its memory, so only this many may give their places up. */
const MAX_SLEEPERS = 16;
const STUCK_MS = 500;
const WAITING = { grade: "gradeWaiting", evolve: "evolveWaiting" } as const;

/** The right to use one core. */
export interface Place {
  /** Lends the place to another run, or takes it back at once, even if too many then run for a while. */
  setSleeping(sleeping: boolean): void;
  leave(): void;
}

/** Keeps the runs of all a server's threads to one number. Waiting grades start before waiting evolve work. */
export class Places {
  readonly #size: number;
  readonly #counts: SharedCounts;
  /** In the order of arrival. Calling one starts its run. */
  readonly #waiting = { grade: new Set<() => void>(), evolve: new Set<() => void>() };
  #progressed = false;

  constructor(size: number, counts: SharedCounts) {
    this.#size = size;
    this.#counts = counts;
    if (counts.threads > 1) void counts.onRing(() => this.#fill());
    if (counts.thread > 0) setInterval(() => this.#watchProgress(), STUCK_MS).unref();
  }

  /** Rejects with the signal's reason if that aborts before a place is free. */
  take(priority: Priority, signal?: AbortSignal): Promise<Place> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const waiting = this.#waiting[priority];
      const stopWaiting = (): void => {
        waiting.delete(start);
        this.#counts.add(WAITING[priority], -1);
        signal?.removeEventListener("abort", drop);
      };
      const start = (): void => {
        stopWaiting();
        resolve(this.#occupy(priority));
      };
      const drop = (): void => {
        stopWaiting();
        reject(signal?.reason);
        this.#fill();
      };
      waiting.add(start);
      this.#counts.add(WAITING[priority], 1);
      this.#fill();
      if (waiting.has(start)) signal?.addEventListener("abort", drop);
    });
  }

  #occupy(priority: Priority): Place {
    const counts = this.#counts;
    let asleep = false;
    if (priority === "evolve") counts.add("evolving", 1);
    return {
      setSleeping: (sleeping) => {
        if (sleeping === asleep || priority === "evolve") return;
        if (sleeping && counts.get("sleeping") >= MAX_SLEEPERS) return;
        asleep = sleeping;
        counts.add("sleeping", sleeping ? 1 : -1);
        counts.add("running", sleeping ? -1 : 1);
        this.#fill();
      },
      leave: () => {
        this.#progressed = true;
        counts.set("stuck", 0);
        counts.add(asleep ? "sleeping" : "running", -1);
        if (priority === "evolve") counts.add("evolving", -1);
        this.#fill();
      },
    };
  }

  /** Gives out the free places: here, or by ringing the thread whose turn it is. */
  #fill(): void {
    const counts = this.#counts;
    for (;;) {
      const priority = counts.total("gradeWaiting") > 0 ? "grade" : "evolve";
      // While evolve holds places, one more is allowed, so grading never waits for evolve's work to end.
      const limit = this.#size + (priority === "grade" ? Math.min(1, counts.total("evolving")) : 0);
      const thread = counts.total("running") < limit ? this.#nextThread(priority) : undefined;
      if (thread === undefined) return;
      if (thread !== counts.thread) {
        counts.ring(thread);
        return;
      }
      const [start] = this.#waiting[priority];
      if (counts.take("running", 1, limit)) start?.();
    }
  }

  /** A thread keeps its own share of the places, which its warm workers serve. Otherwise the one with fewest goes first. */
  #nextThread(priority: Priority): number | undefined {
    const counts = this.#counts;
    const share = counts.shareOf(this.#size);
    if (this.#waiting[priority].size > 0 && counts.get("running") < share) return counts.thread;
    let next: number | undefined;
    for (let thread = 0; thread < counts.threads; thread++) {
      const running = counts.get("running", thread);
      const mayRun = running < share || thread === 0 || counts.get("stuck", thread) > 0;
      if (!mayRun || counts.get(WAITING[priority], thread) === 0) continue;
      if (next === undefined || running < counts.get("running", next)) next = thread;
    }
    return next;
  }

  /** A place beyond the thread's share costs a new worker, so it is taken only by runs that wait behind slow ones. */
  #watchProgress(): void {
    const waitsHere = this.#waiting.grade.size > 0;
    this.#counts.set("stuck", waitsHere && !this.#progressed ? 1 : 0);
    this.#progressed = false;
    if (waitsHere) this.#fill();
  }
}
