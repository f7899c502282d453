import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import type { GraderParts } from "../../service/grading/grader-parts.js";
import type { RunnerCalls } from "../../service/grading/solution-runner.js";
import type { Change } from "../../store/store.js";
import type { Settings } from "../settings.js";
import type { MainCalls, SharedPort, ThreadCalls, ThreadData } from "./calls.js";
import { Link } from "./link.js";

interface Thread {
  worker: Worker;
  calls: ThreadCalls;
  runner: RunnerCalls;
}

/** For each of `count` threads, its ports to all the others. */
function joinAll(count: number): Map<number, MessagePort>[] {
  const ports = Array.from({ length: count }, () => new Map<number, MessagePort>());
  for (let one = 0; one < count; one++) {
    for (let other = 0; other < one; other++) {
      const { port1, port2 } = new MessageChannel();
      ports[one]?.set(other, port1);
      ports[other]?.set(one, port2);
    }
  }
  return ports;
}

/**
 * The threads that grade beside the main one, as it sees them. A small machine has none. They start when first needed,
 * so a command that grades nothing pays nothing. An uncaught error on one ends the process, as on the main thread.
 */
export class GradingThreads {
  readonly #parts: GraderParts;
  readonly #settings: Settings;
  readonly #answers: MainCalls;
  #threads: Thread[] | undefined;

  constructor(parts: GraderParts, settings: Settings, answers: MainCalls) {
    this.#parts = parts;
    this.#settings = settings;
    this.#answers = answers;
  }

  runnerAt(thread: number): RunnerCalls {
    return (this.#started()[thread - 1] as Thread).runner;
  }

  /** Has each take its part of a port's connections. */
  async listen(port: SharedPort): Promise<void> {
    this.#started();
    await this.#each((calls) => calls.listen(port));
  }

  changed(change: Change): void {
    void this.#each((calls) => calls.changed(change));
  }

  collectFigures(): Promise<void> {
    return this.#each((calls) => calls.sendFigures());
  }

  collectRecords(): Promise<void> {
    return this.#each((calls) => calls.sendRecords());
  }

  drain(deadline: AbortSignal): Promise<void> {
    return this.#each((calls) => calls.drain(undefined, deadline));
  }

  async close(): Promise<void> {
    await this.#each((calls) => calls.close());
    await Promise.all((this.#threads ?? []).map(({ worker }) => worker.terminate()));
    this.#threads = [];
  }

  async #each(call: (calls: ThreadCalls) => Promise<void>): Promise<void> {
    await Promise.all((this.#threads ?? []).map(({ calls }) => call(calls)));
  }

  #started(): Thread[] {
    if (!this.#threads) {
      const [own, ...others] = joinAll(this.#parts.counts.threads);
      this.#threads = others.map((runners, at) => this.#start(at + 1, runners, own?.get(at + 1) as MessagePort));
    }
    return this.#threads;
  }

  #start(thread: number, runners: Map<number, MessagePort>, toRunner: MessagePort): Thread {
    const { counts, directory } = this.#parts;
    const { port1, port2: main } = new MessageChannel();
    const memory = { counts: counts.memory, directory: directory.memory };
    const workerData: ThreadData = { thread, settings: this.#settings, ...memory, main, runners };
    const transferList = [main, ...runners.values()];
    return {
      worker: new Worker(new URL("./thread.js", import.meta.url), { workerData, transferList }),
      calls: new Link<ThreadCalls>(port1, this.#answers).remote,
      runner: new Link<RunnerCalls>(toRunner, {}).remote,
    };
  }
}
