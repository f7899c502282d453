import { messageOf, NearmissError } from "../../domain/errors.js";
import { type GradeReply, suiteOptionValues, type TestResult } from "../../domain/grading.js";
import { contentHash } from "../../domain/hash.js";
import type { Program } from "../../domain/program.js";
import { programOf, runSuite } from "../../grade/grade-solution.js";
import { replyOf } from "../../grade/reply.js";
import type { Admission } from "./admission.js";
import type { GradeRequest } from "./grade-request.js";
import type { GraderParts } from "./grader-parts.js";
import { EMPTY_RUN, type RunCodeReply, type RunCodeRequest, runCode } from "./run-code.js";
import type { LoadedSuite, SuiteAddress } from "./suite-cache.js";
import { VerdictCache } from "./verdict-cache.js";

/** What a caller may do. */
export interface Rights {
  /** Whether it may see what stored tests hold. */
  readsTests: boolean;
  /** The size of each problem's sample of rollouts; 0 keeps none. */
  keepRollouts: number;
}

/** One admitted submission, as plain data that can go to another thread. */
export interface Job extends Rights {
  request: GradeRequest;
  address: SuiteAddress;
}

/** The same code is running, or has been run, on this thread. */
export interface Twin {
  thread: number;
  key: string;
}

/** What one thread does for the others, and for itself. */
export interface RunnerCalls {
  /** Grades a job, unless it has a twin whose verdicts are not yet here. */
  attempt(job: Job, signal: AbortSignal): Promise<GradeReply | { twin: Twin }>;
  /** Waits for this thread's run of a key, if it has one, and says whether the verdicts were kept. */
  settled(key: string): Promise<boolean>;
  grade(job: Job, signal: AbortSignal): Promise<GradeReply>;
  runCode(request: RunCodeRequest, signal: AbortSignal): Promise<RunCodeReply>;
}

/** A job that is ready to run. */
interface Work extends Job {
  loaded: LoadedSuite;
  program: Program | undefined;
  referenceCpuMs: number | undefined;
  /** In the verdict cache. Absent where the cache is not to be used. */
  key: string | undefined;
}

/** A checker's own error may quote the test that it failed on. */
export function hideTestData(error: unknown, loaded: LoadedSuite, { readsTests }: Rights): unknown {
  const revealing = error instanceof NearmissError && error.code === "checker_failed" && loaded.ref && !readsTests;
  return revealing ? new NearmissError("checker_failed", "the problem's checker or validator failed") : error;
}

/** Runs solutions on this thread: the suite, the verdict cache, the jail, the reward, and the record of it. */
export class SolutionRunner implements RunnerCalls {
  readonly #parts: GraderParts;
  readonly #admission: Admission;
  readonly #verdicts: VerdictCache | undefined;

  /** With 0 megabytes there is no verdict cache. */
  constructor(parts: GraderParts, admission: Admission, verdictCacheMb: number) {
    this.#parts = parts;
    this.#admission = admission;
    this.#verdicts = verdictCacheMb > 0 ? new VerdictCache(verdictCacheMb) : undefined;
  }

  async attempt(job: Job, signal: AbortSignal): Promise<GradeReply | { twin: Twin }> {
    const work = await this.#prepare(job);
    return this.#admission.inLine<GradeReply | { twin: Twin }>(async () => {
      const twin = this.#twinOf(work);
      return twin ? { twin } : this.#run(work, signal);
    }, signal);
  }

  async settled(key: string): Promise<boolean> {
    await this.#verdicts?.running(key);
    return this.#verdicts?.has(key) ?? false;
  }

  async grade(job: Job, signal: AbortSignal): Promise<GradeReply> {
    const work = await this.#prepare(job);
    const { directory, counts } = this.#parts;
    return this.#admission.inLine(() => {
      if (work.key) directory.claim(work.key, counts.thread, true);
      return this.#run(work, signal);
    }, signal);
  }

  runCode(request: RunCodeRequest, signal: AbortSignal): Promise<RunCodeReply> {
    const { sandbox, log } = this.#parts;
    return this.#admission
      .inLine(() => runCode(sandbox, request, signal), signal)
      .catch((error: unknown): RunCodeReply => {
        signal.throwIfAborted();
        log.error({ err: error }, "run_code failed");
        return { ...EMPTY_RUN, status: "SandboxError", message: messageOf(error) };
      });
  }

  #twinOf({ key }: Work): Twin | undefined {
    if (!key || this.#verdicts?.has(key)) return undefined;
    const { directory, counts } = this.#parts;
    const thread = directory.claim(key, counts.thread, false);
    return thread !== counts.thread || this.#verdicts?.running(key) ? { thread, key } : undefined;
  }

  async #prepare(job: Job): Promise<Work> {
    const { request, address } = job;
    const loaded = await this.#parts.suites.load(address);
    if (request.details && !request.only && loaded.ref && !job.readsTests) {
      throw new NearmissError("forbidden", "details: a grade-only token cannot see a stored problem's tests");
    }
    const program = programOf(loaded.suite, request);
    // Asked for every solution, so that a problem with no reference fails alike for right and wrong ones.
    const referenceCpuMs = request.speed_bonus
      ? await this.#parts.referenceTime({ address, language: program?.language ?? "python" }).catch((error) => {
          throw hideTestData(error, loaded, job);
        })
      : undefined;
    const cacheable = this.#verdicts && program && request.cache !== false;
    const key = cacheable ? contentHash([loaded.hash, program, suiteOptionValues(request)]) : undefined;
    const audited = request.reward === "corrected" && !request.error_rates && loaded.ref;
    const error_rates = audited ? await this.#parts.auditedRates(audited) : request.error_rates;
    return { ...job, request: { ...request, error_rates }, loaded, program, referenceCpuMs, key };
  }

  async #run(work: Work, signal: AbortSignal): Promise<GradeReply> {
    const { request, loaded, program, key } = work;
    const { suite, ref } = loaded;
    const kept = key ? this.#verdicts?.get(key) : undefined;
    const reply = replyOf(suite, kept ?? (await this.#runSuite(work, signal)), request, work.referenceCpuMs);
    // A run that stops at its first failure, or leaves tests out, says nothing true about pass rates.
    if (ref && request.record !== false && !request.stop_at_first_failure && !request.only) {
      this.#parts.recorder.record(ref, program, reply, work.keepRollouts);
    }
    return { ...reply, suite: ref?.version ?? null, cached: kept !== undefined };
  }

  async #runSuite(work: Work, signal: AbortSignal): Promise<TestResult[]> {
    const { request, loaded, program, key } = work;
    const run = runSuite(this.#parts.sandbox, loaded.suite, program, request, { signal });
    try {
      return await (key && this.#verdicts ? this.#verdicts.fill(key, run) : run);
    } catch (error) {
      throw hideTestData(error, loaded, work);
    }
  }
}
