import { LRUCache } from "lru-cache";
import type { TestResult } from "../../domain/grading.js";

const MB = 1024 * 1024;
const ENTRY_BYTES = 300;
const RESULT_BYTES = 80;

function sizeOf(results: TestResult[]): number {
  const textLength = ({ input = "", expected = "", output = "", error = "" }: TestResult): number =>
    input.length + expected.length + output.length + error.length;
  return results.reduce((sum, result) => sum + RESULT_BYTES + 2 * textLength(result), ENTRY_BYTES);
}

/** The results of recent runs, by a hash of all that decides them. A time-out may be the machine's doing: none is kept. */
export class VerdictCache {
  readonly #kept: LRUCache<string, TestResult[]>;
  readonly #running = new Map<string, Promise<unknown>>();

  constructor(megabytes: number) {
    this.#kept = new LRUCache({ maxSize: megabytes * MB, sizeCalculation: sizeOf });
  }

  get(key: string): TestResult[] | undefined {
    return this.#kept.get(key);
  }

  /** Resolves when the run under way for this key has ended, however it ends. Undefined where there is none. */
  running(key: string): Promise<unknown> | undefined {
    return this.#running.get(key);
  }

  async fill(key: string, run: Promise<TestResult[]>): Promise<TestResult[]> {
    const filled = run
      .then((results) => {
        if (!results.some((result) => result.verdict === "time_limit")) this.#kept.set(key, results);
        return results;
      })
      .finally(() => this.#running.delete(key));
    this.#running.set(
      key,
      filled.catch(() => undefined),
    );
    return filled;
  }
}
