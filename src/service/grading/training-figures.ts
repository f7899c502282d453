import { LRUCache } from "lru-cache";
import { z } from "zod";
import { type Signal, signalSchema } from "../../domain/verdict.js";
import type { Graded } from "./graded.js";

/** A group ends when its problem has not been graded for this long. */
const GROUP_GAP_MS = 60_000;
const MAX_OPEN_GROUPS = 50_000;
/** A policy can invent modules without end, so the one seen longest ago gives way. */
const MAX_MODULES = 100;

const share = z.number().nullable();

export const trainingFiguresSchema = z.object({
  rollouts: z.int().describe("Solutions graded on whole suites, less those sent with record: false"),
  signal_rates: z.record(signalSchema, share).describe("The share of rollouts with each signal"),
  public_pass_rate: share.describe("The mean over rollouts on suites that have both public and hidden tests"),
  hidden_pass_rate: share,
  public_gap: share.describe("The public pass rate less the hidden one"),
  groups: z.int().describe("Sets of two or more rollouts with one problem and `group`, at most a minute apart"),
  uniform_groups: share.describe("The share of groups in which every reward is the same, which teach nothing"),
  missing_modules: z.record(z.string(), z.int()).describe("Rollouts that failed to import each module, most first"),
  checker_crashes: z.int().describe("Rollouts with an answer on which the checker gave no ruling"),
});

interface Group {
  reward: number;
  size: number;
  mixed: boolean;
  time: number;
}

function shareOf(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

/** What a server's grades say about the health of a training run. */
export class TrainingFigures {
  readonly #signals: Record<Signal, number> = { hard_coded: 0, tampering: 0 };
  readonly #passRates = { rollouts: 0, public: 0, hidden: 0 };
  readonly #open = new LRUCache<string, Group>({ max: MAX_OPEN_GROUPS });
  readonly #modules = new LRUCache<string, number>({ max: MAX_MODULES });
  #rollouts = 0;
  #groups = 0;
  #mixedGroups = 0;
  #checkerCrashes = 0;

  add({ reply, rollout, time }: Graded): void {
    if (!rollout) return;
    const { passed, total, public: shown, missing_module: module } = reply;
    this.#rollouts++;
    for (const signal of reply.signals) this.#signals[signal]++;
    if (reply.checker_crashed) this.#checkerCrashes++;
    if (module) this.#modules.set(module, (this.#modules.get(module) ?? 0) + 1);
    if (shown && shown.total < total && !rollout.cutShort) {
      this.#passRates.rollouts++;
      this.#passRates.public += shown.passed / shown.total;
      this.#passRates.hidden += (passed - shown.passed) / (total - shown.total);
    }
    this.#addToGroup(rollout.group, reply.reward, time);
  }

  describe(): z.infer<typeof trainingFiguresSchema> {
    const rates = this.#passRates;
    const { hard_coded, tampering } = this.#signals;
    return {
      rollouts: this.#rollouts,
      signal_rates: { hard_coded: shareOf(hard_coded, this.#rollouts), tampering: shareOf(tampering, this.#rollouts) },
      public_pass_rate: shareOf(rates.public, rates.rollouts),
      hidden_pass_rate: shareOf(rates.hidden, rates.rollouts),
      public_gap: shareOf(rates.public - rates.hidden, rates.rollouts),
      groups: this.#groups,
      uniform_groups: shareOf(this.#groups - this.#mixedGroups, this.#groups),
      missing_modules: Object.fromEntries([...this.#modules.entries()].sort(([, one], [, other]) => other - one)),
      checker_crashes: this.#checkerCrashes,
    };
  }

  #addToGroup(key: string, reward: number, time: number): void {
    const group = this.#open.get(key);
    if (!group || time - group.time > GROUP_GAP_MS) {
      this.#open.set(key, { reward, size: 1, mixed: false, time });
      return;
    }
    group.time = Math.max(group.time, time);
    if (++group.size === 2) this.#groups++;
    if (group.mixed || group.reward === reward) return;
    group.mixed = true;
    this.#mixedGroups++;
  }
}
