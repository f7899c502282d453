import { checkShape } from "../../domain/check-shape.js";
import type { GradeReply } from "../../domain/grading.js";
import { Admission, type AdmissionLimits, type Turns } from "./admission.js";
import { Dispatcher } from "./dispatcher.js";
import { gradeRequestSchema } from "./grade-request.js";
import type { Rollout } from "./graded.js";
import type { GraderParts } from "./grader-parts.js";
import type { RunCodeReply, RunCodeRequest } from "./run-code.js";
import { type Job, type Rights, type RunnerCalls, SolutionRunner } from "./solution-runner.js";
import type { SuiteCache, SuiteLocator } from "./suite-cache.js";

export interface GraderSettings extends AdmissionLimits {
  /** 0 turns the verdict cache off. */
  verdictCacheMb: number;
}

/** The terms on which one request is graded. */
export interface Terms extends Rights {
  /** Aborts when the client has gone. */
  signal: AbortSignal;
}

export type GradeResult = GradeReply | Error;

export interface GraderHooks {
  /** Hears of each submission, with its time from admission to result, and whether it belongs in the live figures. */
  onResult?(result: GradeResult, ms: number, recorded: boolean, rollout?: Rollout): void;
  /** The runner of another thread. */
  runnerAt?(thread: number): RunnerCalls;
}

/** Takes requests on one thread: admits them, finds their suites, and has each solution run on a thread with room. */
export class Grader {
  readonly admission: Admission;
  readonly suites: SuiteCache;
  readonly runner: SolutionRunner;
  readonly #dispatcher: Dispatcher;
  readonly #hooks: GraderHooks;

  constructor(parts: GraderParts, settings: GraderSettings, hooks: GraderHooks = {}) {
    const { counts } = parts;
    const { workers } = parts.sandbox.stats();
    this.admission = new Admission(settings, workers, counts);
    this.suites = parts.suites;
    this.runner = new SolutionRunner(parts, this.admission, settings.verdictCacheMb);
    this.#dispatcher = new Dispatcher(workers, counts, (thread) =>
      thread === counts.thread || !hooks.runnerAt ? this.runner : hooks.runnerAt(thread),
    );
    this.#hooks = hooks;
  }

  /** A reply or an error for each item, in order. It throws only where the batch is refused whole. */
  gradeEach(items: unknown[], terms: Terms): Promise<GradeResult[]> {
    const start = performance.now();
    const locate = this.suites.locator();
    return this.admission.admit(items.length, terms.signal, (turns) =>
      Promise.all(
        items.map(async (item) => {
          const { result, rollout } = await this.#grade(item, locate, turns, terms);
          const recorded = (item as { record?: unknown } | null)?.record !== false;
          if (!terms.signal.aborted) this.#hooks.onResult?.(result, performance.now() - start, recorded, rollout);
          return result;
        }),
      ),
    );
  }

  /** For protocols with no place for one item's error: the first error fails them all. */
  async gradeAll(items: unknown[], terms: Terms): Promise<GradeReply[]> {
    return (await this.gradeEach(items, terms)).map((result) => {
      if (result instanceof Error) throw result;
      return result;
    });
  }

  runCode(request: RunCodeRequest, signal: AbortSignal): Promise<RunCodeReply> {
    const dispatcher = this.#dispatcher;
    return this.admission.admit(1, signal, () =>
      dispatcher.assign(dispatcher.choose(), (runner) => runner.runCode(request, signal)),
    );
  }

  async #grade(
    item: unknown,
    locate: SuiteLocator,
    { own }: Turns,
    { signal, ...rights }: Terms,
  ): Promise<{ result: GradeResult; rollout?: Rollout }> {
    const dispatcher = this.#dispatcher;
    try {
      const { job, first } = await own(async () => {
        const { problem, ground_truth, verification_info, ...request } = checkShape(gradeRequestSchema, item);
        const address = await locate({ problem, ground_truth, verification_info, suite: request.suite });
        const job: Job = { request, address, ...rights };
        const thread = dispatcher.choose(address.hash);
        return { job, first: await dispatcher.assign(thread, (runner) => runner.attempt(job, signal)) };
      });
      const { hash } = job.address;
      const { group = "", only, record, stop_at_first_failure: cutShort = false } = job.request;
      const rollout = only || record === false ? undefined : { group: hash + group, cutShort };
      if (!("twin" in first)) return { result: first, rollout };
      // Waiting for the same code's run out of line leaves the workers to other solutions.
      const { thread, key } = first.twin;
      const kept = await dispatcher.runnerAt(thread).settled(key);
      const result = await own(() =>
        dispatcher.assign(kept ? thread : dispatcher.choose(hash), (runner) => runner.grade(job, signal)),
      );
      return { result, rollout };
    } catch (error) {
      return { result: error as Error };
    }
  }
}
