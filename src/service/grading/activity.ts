import { z } from "zod";
import type { Verdict } from "../../domain/verdict.js";
import type { Graded } from "./graded.js";
import { TrainingFigures, trainingFiguresSchema } from "./training-figures.js";

const SECONDS = 120;
const LATENCIES = 2048;

export const activitySchema = z.object({
  since: z.string().describe("When this server started"),
  graded: z.int(),
  errors: z.int(),
  cache_hits: z.int(),
  mean_reward: z.number().nullable(),
  verdicts: z.record(z.string(), z.int()),
  per_second: z.array(z.int()).describe(`Solutions graded in each of the last ${SECONDS} seconds, oldest first`),
  latency_ms: z.object({ p50: z.number(), p99: z.number() }).nullable().describe(`Of the last ${LATENCIES} solutions`),
  training: trainingFiguresSchema,
});

/** What this process has graded, for people to watch. */
export class Activity {
  readonly #since = new Date().toISOString();
  readonly #verdicts: Partial<Record<Verdict, number>> = {};
  readonly #seconds = Array.from({ length: SECONDS }, () => ({ second: 0, graded: 0 }));
  readonly #latencies = new Float64Array(LATENCIES);
  readonly #training = new TrainingFigures();
  #graded = 0;
  #errors = 0;
  #cacheHits = 0;
  #rewards = 0;

  addError(): void {
    this.#errors++;
  }

  add(graded: Graded): void {
    const { reply: result, ms, time } = graded;
    this.#training.add(graded);
    this.#latencies[this.#graded++ % LATENCIES] = ms;
    this.#verdicts[result.verdict] = (this.#verdicts[result.verdict] ?? 0) + 1;
    this.#rewards += result.reward;
    if (result.cached) this.#cacheHits++;
    const second = Math.floor(time / 1000);
    this.#seconds[second % SECONDS] = { second, graded: this.#gradedIn(second) + 1 };
  }

  describe(): z.infer<typeof activitySchema> {
    const now = Math.floor(Date.now() / 1000);
    const sorted = this.#latencies.slice(0, this.#graded).sort();
    const quantile = (share: number): number => Math.round(10 * (sorted[Math.floor(share * sorted.length)] ?? 0)) / 10;
    return {
      since: this.#since,
      graded: this.#graded,
      errors: this.#errors,
      cache_hits: this.#cacheHits,
      mean_reward: this.#graded > 0 ? this.#rewards / this.#graded : null,
      verdicts: this.#verdicts,
      per_second: this.#seconds.map((_, at) => this.#gradedIn(now - SECONDS + 1 + at)),
      latency_ms: this.#graded > 0 ? { p50: quantile(0.5), p99: quantile(0.99) } : null,
      training: this.#training.describe(),
    };
  }

  #gradedIn(second: number): number {
    const slot = this.#seconds[second % SECONDS];
    return slot?.second === second ? slot.graded : 0;
  }
}
