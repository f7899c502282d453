import { setMaxListeners } from "node:events";
import { NearmissError } from "../domain/errors.js";
import type { Jail } from "./jail.js";
import { type Place, Places } from "./places.js";
import type { RunOptions, SandboxStats } from "./run.js";
import type { SharedCounts } from "./shared-counts.js";
import { supervisedJail } from "./supervised-jail.js";
import { type Host, Supervisor, type SupervisorOptions, WorkerLostError } from "./supervisor.js";

const ATTEMPTS = 3;
const IDLE_MS = 60_000;
const KEPT_WARM = 2;
/** Stopping a run costs its worker, so one that nobody waits for may first have about as long as a worker takes to start. */
const ABANDONED_MS = 200;
/** A run counts as a sleeper for as long as it sleeps this much in each period. */
const SLEEP = { ms: 40, periodMs: 100 };

type Work<Result> = (jail: Jail, host: Host) => Promise<Result>;

export interface UseOptions extends RunOptions {
  /** Hears of the time that the work's processes spend asleep. */
  onSleep?(ms: number): void;
}

/** Lends a place to others while its run mostly sleeps. */
function watchSleep(place: Place): { slept(ms: number): void; stop(): void } {
  let timer: NodeJS.Timeout | undefined;
  let sleptMs = 0;
  return {
    slept(ms) {
      sleptMs += ms;
      timer ??= setInterval(() => {
        place.setSleeping(sleptMs >= SLEEP.ms);
        sleptMs = 0;
      }, SLEEP.periodMs);
    },
    stop: () => clearInterval(timer),
  };
}

/** Lends one thread's workers, which start when first needed and stop when long idle. */
export class Pool {
  readonly #size: number;
  readonly #options: SupervisorOptions;
  readonly #counts: SharedCounts;
  readonly #places: Places;
  readonly #all = new Set<Supervisor>();
  readonly #idle: { worker: Supervisor; since: number }[] = [];
  readonly #sweeper: NodeJS.Timeout;
  #closed = false;

  /** `size` is for all the threads that share `counts`. */
  constructor(size: number, options: SupervisorOptions, counts: SharedCounts) {
    this.#size = size;
    this.#options = options;
    this.#counts = counts;
    this.#places = new Places(size, counts);
    this.#sweeper = setInterval(() => this.#stopIdle(), IDLE_MS).unref();
  }

  /** Runs `work` with a worker to itself, and again with a new one if that worker dies. */
  async use<Result>(work: Work<Result>, { priority = "grade", signal, onSleep }: UseOptions = {}): Promise<Result> {
    // A batch's thousands of runs may share one signal.
    if (signal) setMaxListeners(0, signal);
    const place = await this.#places.take(priority, signal);
    const sleep = watchSleep(place);
    try {
      return await this.#attempt(work, signal, (ms) => {
        sleep.slept(ms);
        onSleep?.(ms);
      });
    } finally {
      sleep.stop();
      place.leave();
    }
  }

  stats(): SandboxStats {
    const counts = this.#counts;
    return {
      workers: this.#size,
      running: counts.total("running"),
      sleeping: counts.total("sleeping"),
      waiting: counts.total("gradeWaiting") + counts.total("evolveWaiting"),
      restarts: counts.total("restarts"),
    };
  }

  /** Work that is running or waiting is rejected. */
  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#sweeper);
    await Promise.all([...this.#all].map((worker) => this.#retire(worker)));
  }

  async #attempt<Result>(
    work: Work<Result>,
    signal: AbortSignal | undefined,
    onSleep: (ms: number) => void,
  ): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      if (this.#closed) throw new NearmissError("unavailable", "the sandbox has been closed");
      const worker = this.#idle.pop()?.worker ?? this.#start();
      worker.onSleep = onSleep;
      let timer: NodeJS.Timeout | undefined;
      const abandon = (): void => {
        timer = setTimeout(() => void this.#retire(worker), ABANDONED_MS);
      };
      signal?.addEventListener("abort", abandon);
      try {
        const host = await worker.host.catch(async (error) => {
          await this.#retire(worker);
          throw error;
        });
        return await work(supervisedJail(worker), host);
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof WorkerLostError)) throw error;
        if (!this.#closed) this.#counts.add("restarts", 1);
        if (attempt >= ATTEMPTS) {
          throw new NearmissError("unavailable", `a worker died ${attempt} times in a row: ${error.message}`);
        }
        // Whatever killed this one may have killed the idle ones' fork servers too.
        await Promise.all(this.#idle.splice(0).map((idle) => this.#retire(idle.worker)));
      } finally {
        signal?.removeEventListener("abort", abandon);
        clearTimeout(timer);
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
