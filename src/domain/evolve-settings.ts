import { z } from "zod";

/** All that decides what evolve makes of a problem: the same problem and settings give the same suite. */
export const evolveSettingsSchema = z.object({
  /** The most rounds of search. 0 only clusters and prunes. */
  rounds: z.int().min(0).max(100).default(6),
  max_tests: z.int().min(1).max(10_000).default(40),
  seed: z.int().default(0),
  /** Default: the method's own. `random` is the baseline that the benchmark compares against. */
  selection: z.enum(["cover", "kmeans", "per-pattern", "random"]).optional(),
  /** Off admits every input that a reference answers. It exists to measure what the checks are worth. */
  validity: z.boolean().default(true),
  /** The share of each problem's solutions that evolve does not see, so that `audit` can score on them. */
  holdout: z.number().min(0).max(0.9).default(0),
  /** Start from the imported tests, and not from the latest suite. */
  restart: z.boolean().optional(),
  method: z.enum(["default", "robusttests", "evolvecoder"]).default("default"),
  model: z.string().min(1).optional(),
  /** Call no endpoint: a problem whose replies are not stored is left as it is, and its result lists `open_prompts`. */
  batch: z.boolean().optional(),
  job_tokens: z.int().positive().optional(),
  problem_tokens: z.int().positive().optional(),
  /** The longest reply to ask for, reasoning included. Default: 8192. */
  reply_tokens: z.int().positive().optional(),
  /** How many solutions to sample where a problem has too few. Default: the method's own. */
  samples: z.int().min(3).max(64).optional(),
  /** Texts to use in place of the shipped prompts, by name. */
  prompts: z.record(z.string(), z.string().max(100_000)).optional(),
});
export type EvolveSettings = z.infer<typeof evolveSettingsSchema>;

const MODEL_SETTINGS = ["batch", "job_tokens", "problem_tokens", "reply_tokens", "samples", "prompts"] as const;

/** A setting that was given although it needs a model and there is none. */
export function settingWithoutModel(settings: EvolveSettings): string | undefined {
  if (settings.model) return undefined;
  return settings.method === "default" ? MODEL_SETTINGS.find((name) => settings[name]) : "method";
}
