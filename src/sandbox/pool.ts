import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { NearmissError } from "../domain/errors.js";
import type { Jail } from "./jail.js";
import type { RunOptions } from "./run.js";
import { supervisedJail } from "./supervised-jail.js";
import { type Host, Supervisor, type SupervisorOptions, WorkerLostError } from "./supervisor.js";

const ATTEMPTS = 3;
const IDLE_MS = 60_000;
const KEPT_WARM = 2;
const PRIORITIES = { evolve: 0, grade: 1 } as const;

/** Lends workers, which start when first needed and stop when long idle. */
export class Pool {
  readonly #size: number;
  readonly #options: SupervisorOptions;
  readonly #queue: PQueue;
  /** Evolve's work passes through this first, so it never holds more than `size` places in the main queue. */
  readonly #evolveGate: PQueue;
  readonly #all = new Set<Supervisor>();
  readonly #idle: { worker: Supervisor; since: number }[] = [];
  readonly #sweeper: NodeJS.Timeout;
  #evolving = 0;
  #restarts = 0;
  #closed = false;

  constructor(size: number, options: SupervisorOptions) {
    this.#size = size;
    this.#options = options;
    this.#queue = new PQueue({ concurrency: size });
    this.#evolveGate = new PQueue({ concurrency: size });
    this.#sweeper = setInterval(() => this.#stopIdle(), IDLE_MS).unref();
  }

  /** Runs `work` with a worker to itself, and again with a new one if that worker dies. */
  use<Result>(work: (jail: Jail, host: Host) => Promise<Result>, options: RunOptions = {}): Promise<Result> {
    const { priority = "grade", signal } = options;
    if (priority === "grade") return enqueue(this.#queue, () => this.#attempt(work), PRIORITIES.grade, signal);
    const evolve = async (): Promise<Result> => {
      this.#countEvolving(1);
      return this.#attempt(work).finally(() => this.#countEvolving(-1));
    };
    return enqueue(this.#evolveGate, () => enqueue(this.#queue, evolve, PRIORITIES.evolve, signal), 0, signal);
  }

  stats(): { workers: number; running: number; waiting: number; restarts: number } {
    const waiting = this.#queue.size + this.#evolveGate.size;
    return { workers: this.#size, running: this.#queue.pending, waiting, restarts: this.#restarts };
  }

  /** Work that is running or waiting is rejected. */
  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#sweeper);
    await Promise.all([...this.#all].map((worker) => this.#retire(worker)));
  }

  /** While evolve holds workers, one more is allowed, so grading never waits for evolve's work to end. */
  #countEvolving(change: number): void {
    this.#evolving += change;
    this.#queue.concurrency = this.#size + Math.min(1, this.#evolving);
  }

  async #attempt<Result>(work: (jail: Jail, host: Host) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      if (this.#closed) throw new NearmissError("unavailable", "the sandbox has been closed");
      const worker = this.#idle.pop()?.worker ?? this.#start();
      try {
        const host = await worker.host.catch(async (error) => {
          await this.#retire(worker);
          throw error;
        });
        return await work(supervisedJail(worker), host);
      } catch (error) {
        if (!(error instanceof WorkerLostError)) throw error;
        if (!this.#closed) this.#restarts++;
        if (attempt >= ATTEMPTS) {
          throw new NearmissError("unavailable", `a worker died ${attempt} times in a row: ${error.message}`);
        }
        // Whatever killed this one may have killed the idle ones' fork servers too.
        await Promise.all(this.#idle.splice(0).map((idle) => this.#retire(idle.worker)));
      } finally {
        if (worker.alive) this.#idle.push({ worker, since: Date.now() });
        else this.#all.delete(worker);
      }
    }
  }

  #start(): Supervisor {
    const worker = new Supervisor(this.#options);
    this.#all.add(worker);
    return worker;
  }

  async #retire(worker: Supervisor): Promise<void> {
    await worker.close();
    this.#all.delete(worker);
  }

  #stopIdle(): void {
    const stale = this.#idle.slice(0, -KEPT_WARM).filter(({ since }) => Date.now() - since > IDLE_MS);
    for (const { worker } of this.#idle.splice(0, stale.length)) void this.#retire(worker);
  }
}

/** p-queue would also free the place of an aborted task that has started, while its worker is still busy. */
function enqueue<Result>(
  queue: PQueue,
  task: () => Promise<Result>,
  priority: number,
  signal: AbortSignal | undefined,
): Promise<Result> {
  if (!signal) return queue.add(task, { priority });
  if (signal.aborted) return Promise.reject(signal.reason);
  const waiting = new AbortController();
  const drop = (): void => waiting.abort(signal.reason);
  // A batch's thousands of runs may share one signal.
  setMaxListeners(0, signal);
  signal.addEventListener("abort", drop, { once: true });
  const started = (): Promise<Result> => {
    signal.removeEventListener("abort", drop);
    return task();
  };
  return queue.add(started, { priority, signal: waiting.signal });
}
