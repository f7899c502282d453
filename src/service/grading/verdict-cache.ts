import { LRUCache } from "lru-cache";
import type { TestResult } from "../../domain/grading.js";

const MB = 1024 * 1024;
const ENTRY_BYTES = 300;

/** The results of recent runs, by a hash of all that decides them. A time-out may be the machine's doing: none is kept. */
export class VerdictCache {
  /** As JSON: the collector lets the heap grow to several times what is live, so each byte kept counts several times. */
  readonly #kept: LRUCache<string, string>;
  readonly #running = new Map<string, Promise<unknown>>();

  constructor(megabytes: number) {
    this.#kept = new LRUCache({
      maxSize: megabytes * MB,
      sizeCalculation: (json) => ENTRY_BYTES + Buffer.byteLength(json),
    });
  }

  has(key: string): boolean {
    return this.#kept.has(key);
  }

  get(key: string): TestResult[] | undefined {
    const json = this.#kept.get(key);
    return json === undefined ? undefined : (JSON.parse(json) as TestResult[]);
  }

  /** Resolves when the run under way for this key has ended, however it ends. Undefined where there is none. */
  running(key: string): Promise<unknown> | undefined {
    return this.#running.get(key);
  }

  async fill(key: string, run: Promise<TestResult[]>): Promise<TestResult[]> {
    const filled = run
      .then((results) => {
        if (!results.some((result) => result.verdict === "time_limit")) this.#kept.set(key, JSON.stringify(results));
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
