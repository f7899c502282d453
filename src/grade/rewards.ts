import { NearmissError } from "../domain/errors.js";
import type { GradeOptions, RewardName, TestResult } from "../domain/grading.js";
import type { Test } from "../domain/test.js";
import { type Signal, signalSchema, type Verdict } from "../domain/verdict.js";

/** Added to both CPU times, so that timer noise on a quick suite does not move the speed bonus. */
const CPU_NOISE_MS = 10;

type Clustered = Pick<Test, "cluster">;
type Formula = (passes: boolean[], tests: Clustered[], options: GradeOptions) => number;

function passRate(passes: boolean[]): number {
  return passes.filter(Boolean).length / passes.length;
}

const FORMULAS: Record<RewardName, Formula> = {
  pass_rate: passRate,
  binary: (passes) => (passes.every(Boolean) ? 1 : 0),
  stepwise(passes, _tests, { stepwise }) {
    const rate = passRate(passes);
    if (rate === 1) return stepwise?.all ?? 1.1;
    return rate === 0 ? (stepwise?.none ?? -0.1) : (stepwise?.scale ?? 0.1) * rate;
  },
  cluster(passes, tests) {
    const clusters = new Map<number, boolean[]>();
    passes.forEach((passed, at) => {
      const key = tests[at]?.cluster ?? -1 - at;
      const members = clusters.get(key) ?? [];
      members.push(passed);
      clusters.set(key, members);
    });
    return [...clusters.values()].reduce((sum, members) => sum + passRate(members), 0) / clusters.size;
  },
  corrected(passes, _tests, { error_rates: rates }) {
    if (!rates) throw new NearmissError("invalid_input", "error_rates: the corrected reward needs them");
    return (Number(passes.every(Boolean)) - rates.false_positive) / (1 - rates.false_positive - rates.false_negative);
  },
};

/** `accepted`, or the verdict of the first test that failed. */
export function verdictOf(results: TestResult[]): Verdict {
  return results.find((result) => result.verdict !== "accepted")?.verdict ?? "accepted";
}

export function signalsOf(results: TestResult[]): Signal[] {
  return signalSchema.options.filter((signal) => results.some((result) => result.signal === signal));
}

export function cpuMsOf(results: TestResult[]): number {
  return results.reduce((sum, result) => sum + result.cpu_ms, 0);
}

/** The share of the speed bonus: a half at the reference's speed, nearer 1 when faster and nearer 0 when slower. */
function speedShare(cpuMs: number, referenceCpuMs: number): number {
  return (referenceCpuMs + CPU_NOISE_MS) / (referenceCpuMs + cpuMs + 2 * CPU_NOISE_MS);
}

/** The reward for a suite's results. `referenceCpuMs` is a reference's time on the whole suite, for `speed_bonus`. */
export function rewardOf(
  tests: Clustered[],
  results: TestResult[],
  options: GradeOptions = {},
  referenceCpuMs?: number,
): number {
  const passes = results.map((result) => result.verdict === "accepted");
  let reward = FORMULAS[options.reward ?? "pass_rate"](passes, tests, options);
  for (const signal of signalsOf(results)) reward -= options.penalties?.[signal] ?? 0;
  const verdict = verdictOf(results);
  if (verdict !== "accepted") return verdict === "skipped" ? reward : reward - (options.penalties?.[verdict] ?? 0);
  if (!options.speed_bonus) return reward;
  if (referenceCpuMs === undefined) {
    throw new NearmissError("invalid_input", "speed_bonus: the problem needs a correct solution that passes its tests");
  }
  return reward + options.speed_bonus * speedShare(cpuMsOf(results), referenceCpuMs);
}
