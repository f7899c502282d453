import type { Logger } from "pino";
import { messageOf } from "../../domain/errors.js";
import type { GradeReply } from "../../domain/grading.js";
import { formatProblemRef, type ProblemRef } from "../../domain/problem-ref.js";
import type { Program } from "../../domain/program.js";
import type { LiveCounts } from "../../store/live-counts.js";
import type { Rollout } from "../../store/rollouts.js";

const FLUSH_MS = 10_000;
const MAX_ROLLOUT_CHARACTERS = 64 * 1024;
/** While the database is slow, what exceeds these is left out: statistics never hold up or outgrow the grading. */
const MAX_PENDING_CHARACTERS = 16 * 1024 * 1024;
const MAX_PENDING_PROBLEMS = 20_000;

/** What is to be written for one suite version. It is plain data, since it may go to another thread. */
export interface Pending {
  counts: LiveCounts & { soleFailures: Map<number, number> };
  rollouts: Rollout[];
  cap: number;
}

/** Counts graded rollouts and samples the best of them in memory, and writes both in the background. */
export class Recorder {
  readonly #write: (batch: Pending[]) => Promise<void>;
  readonly #log: Logger;
  #pending = new Map<string, Pending>();
  #characters = 0;
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> | undefined;

  constructor(write: (batch: Pending[]) => Promise<void>, log: Logger) {
    this.#write = write;
    this.#log = log;
  }

  /** `cap` is the size of the problem's sample; 0 keeps no code. */
  record(ref: Required<ProblemRef>, program: Program | undefined, reply: GradeReply, cap: number): void {
    const pending = this.#pendingFor(ref);
    if (!pending) return;
    const { counts } = pending;
    const { passed, total, tests } = reply;
    counts.graded++;
    counts.passRateSum += passed / total;
    if (passed === total) counts.accepted++;
    if (passed === total - 1 && passed > 0) {
      const position = tests.findIndex((test) => test.verdict !== "accepted");
      counts.soleFailures.set(position, (counts.soleFailures.get(position) ?? 0) + 1);
    }
    if (program && cap > 0 && passed > 0) {
      pending.cap = cap;
      this.#sample(pending, { language: program.language, code: program.code, version: ref.version, passed, total });
    }
    this.#timer ??= setTimeout(() => void this.flush(), FLUSH_MS).unref();
  }

  /** Resolves once all that was recorded before has been written, or has failed to be. */
  async flush(): Promise<void> {
    while (this.#writing) await this.#writing;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#pending.size === 0) return;
    const batch = [...this.#pending.values()];
    this.#pending = new Map();
    this.#characters = 0;
    this.#writing = this.#write(batch)
      .catch((error: unknown) => this.#log.warn(`live statistics were lost: ${messageOf(error)}`))
      .finally(() => {
        this.#writing = undefined;
      });
    await this.#writing;
  }

  #pendingFor(ref: Required<ProblemRef>): Pending | undefined {
    const key = formatProblemRef(ref);
    if (!this.#pending.has(key) && this.#pending.size < MAX_PENDING_PROBLEMS) {
      const counts = { ...ref, graded: 0, accepted: 0, passRateSum: 0, soleFailures: new Map<number, number>() };
      this.#pending.set(key, { counts, rollouts: [], cap: 0 });
    }
    return this.#pending.get(key);
  }

  #sample({ rollouts, cap }: Pending, rollout: Rollout): void {
    const { length } = rollout.code;
    if (length > MAX_ROLLOUT_CHARACTERS || this.#characters + length > MAX_PENDING_CHARACTERS) return;
    if (rollouts.some(({ code, language }) => code === rollout.code && language === rollout.language)) return;
    this.#characters += length;
    rollouts.push(rollout);
    rollouts.sort((one, other) => other.passed - one.passed);
    for (const dropped of rollouts.splice(cap)) this.#characters -= dropped.code.length;
  }
}
