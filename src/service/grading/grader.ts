import { checkShape } from "../../domain/check-shape.js";
import { NearmissError } from "../../domain/errors.js";
import { type GradeReply, suiteOptionValues, type TestResult } from "../../domain/grading.js";
import { contentHash } from "../../domain/hash.js";
import type { Program } from "../../domain/program.js";
import { programOf, runSuite } from "../../grade/grade-solution.js";
import { replyOf } from "../../grade/reply.js";
import type { Service } from "../service.js";
import { Admission, type AdmissionLimits, type Turns } from "./admission.js";
import { type GradeRequest, gradeRequestSchema } from "./grade-request.js";
import { Recorder } from "./recorder.js";
import { referenceTimes } from "./reference-times.js";
import { type LoadedSuite, SuiteCache, type SuiteLoader } from "./suite-cache.js";
import { VerdictCache } from "./verdict-cache.js";

export interface GraderSettings extends AdmissionLimits {
  suiteCacheMb: number;
  /** 0 turns the verdict cache off. */
  verdictCacheMb: number;
}

/** The terms on which one request is graded. */
export interface Terms {
  /** Aborts when the client has gone. */
  signal: AbortSignal;
  /** Whether the caller may see what stored tests hold. */
  readsTests: boolean;
  /** The size of each problem's sample of rollouts; 0 keeps none. */
  keepRollouts: number;
}

export type GradeResult = GradeReply | Error;

/** A submission that is ready to run. */
interface Work {
  request: GradeRequest;
  loaded: LoadedSuite;
  program: Program | undefined;
  referenceCpuMs: number | undefined;
  /** In the verdict cache. Absent where the cache is not to be used. */
  key: string | undefined;
}

/** A checker's own error may quote the test that it failed on. */
export function hideTestData(error: unknown, loaded: LoadedSuite, terms: Terms): unknown {
  const revealing =
    error instanceof NearmissError && error.code === "checker_failed" && loaded.ref && !terms.readsTests;
  return revealing ? new NearmissError("checker_failed", "the problem's checker or validator failed") : error;
}

/** Grades submissions: admission, suites, the verdict cache, the jail, the reward, and the record of it. */
export class Grader {
  readonly admission: Admission;
  readonly suites: SuiteCache;
  readonly recorder: Recorder;
  readonly #service: Service;
  readonly #verdicts: VerdictCache | undefined;
  readonly #referenceTime: ReturnType<typeof referenceTimes>;
  readonly #onResult: (result: GradeResult, ms: number) => void;

  /** `onResult` hears of each submission, with its time from admission to result. */
  constructor(service: Service, settings: GraderSettings, onResult: (result: GradeResult, ms: number) => void) {
    this.admission = new Admission(settings, service.sandbox.stats().workers);
    this.suites = new SuiteCache(service.store, settings.suiteCacheMb);
    this.recorder = new Recorder(service);
    this.#service = service;
    this.#verdicts = settings.verdictCacheMb > 0 ? new VerdictCache(settings.verdictCacheMb) : undefined;
    this.#referenceTime = referenceTimes(service.sandbox);
    this.#onResult = onResult;
  }

  /** A reply or an error for each item, in order. It throws only where the batch is refused whole. */
  gradeEach(items: unknown[], terms: Terms): Promise<GradeResult[]> {
    const start = performance.now();
    const load = this.suites.loader();
    return this.admission.admit(items.length, terms.signal, (turns) =>
      Promise.all(
        items.map(async (item) => {
          const result = await this.#grade(item, load, turns, terms).catch((error: Error) => error);
          if (!terms.signal.aborted) this.#onResult(result, performance.now() - start);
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

  async #grade(item: unknown, load: SuiteLoader, { own, shared }: Turns, terms: Terms): Promise<GradeReply> {
    const first = await own(async () => {
      const work = await this.#prepare(checkShape(gradeRequestSchema, item), load, terms);
      return shared<GradeReply | { work: Work; twin: Promise<unknown> }>(async () => {
        const twin = work.key && this.#verdicts?.running(work.key);
        return twin ? { work, twin } : this.#run(work, terms);
      });
    });
    if (!("twin" in first)) return first;
    // The same code is already running. Waiting for it out of line leaves the workers to other solutions.
    await first.twin;
    return own(() => shared(() => this.#run(first.work, terms)));
  }

  async #prepare(request: GradeRequest, load: SuiteLoader, terms: Terms): Promise<Work> {
    const loaded = await load(request);
    if (request.details && !request.only && loaded.ref && !terms.readsTests) {
      throw new NearmissError("forbidden", "details: a grade-only token cannot see a stored problem's tests");
    }
    const program = programOf(loaded.suite, request);
    // Asked for every solution, so that a problem with no reference fails alike for right and wrong ones.
    const referenceCpuMs = request.speed_bonus
      ? await this.#referenceTime(loaded, program?.language ?? "python").catch((error: unknown) => {
          throw hideTestData(error, loaded, terms);
        })
      : undefined;
    const cacheable = this.#verdicts && program && request.cache !== false;
    const key = cacheable ? contentHash([loaded.hash, program, suiteOptionValues(request)]) : undefined;
    return { request, loaded, program, referenceCpuMs, key };
  }

  async #run(work: Work, terms: Terms): Promise<GradeReply> {
    const { request, loaded, program, key } = work;
    const { suite, ref } = loaded;
    const kept = key ? this.#verdicts?.get(key) : undefined;
    const reply = replyOf(suite, kept ?? (await this.#runSuite(work, terms)), request, work.referenceCpuMs);
    // A run that stops at its first failure, or leaves tests out, says nothing true about pass rates.
    if (ref && request.record !== false && !request.stop_at_first_failure && !request.only) {
      this.recorder.record(ref, program, reply, terms.keepRollouts);
    }
    return { ...reply, suite: ref?.version ?? null, cached: kept !== undefined };
  }

  async #runSuite({ request, loaded, program, key }: Work, terms: Terms): Promise<TestResult[]> {
    const run = runSuite(this.#service.sandbox, loaded.suite, program, request, { signal: terms.signal });
    try {
      return await (key && this.#verdicts ? this.#verdicts.fill(key, run) : run);
    } catch (error) {
      throw hideTestData(error, loaded, terms);
    }
  }
}
