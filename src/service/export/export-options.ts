import { z } from "zod";
import { outcomeSchema } from "../../domain/evolve-report.js";
import { CONTAINERS } from "../../formats/containers/container.js";
import { EXPORT_FORMATS } from "../../formats/names.js";
import { similaritySchema } from "../duplicates/find-duplicates.js";
import { repeatable } from "../repeatable.js";

const share = z.coerce.number().min(0).max(1);
const version = z
  .string()
  .regex(/^\d{1,9}$/)
  .transform(Number);

/** As a query string gives them. */
export const exportOptionsSchema = z.object({
  format: z.enum(EXPORT_FORMATS).default("nearmiss"),
  container: z.enum(CONTAINERS).optional().describe("Default: jsonl, or tar for the folder format"),
  suite: z
    .union([z.enum(["original", "latest"]), version], { error: "give original, latest or a version number" })
    .default("latest"),
  carry: z.enum(["tests", "reference"]).default("tests"),
  only_hardened: z.stringbool().default(false),
  flagged: z
    .enum(["keep", "skip"])
    .optional()
    .describe("Problems that are flagged, or may otherwise give a wrong reward. Default: skip for trainers, else keep"),
  search: z.string().max(1000).optional().describe("Only problems with this text in their id or title"),
  outcome: z.enum([...outcomeSchema.options, "not_evolved"]).optional(),
  flag: z.string().optional().describe("Only problems with this kind of flag, or with `any` all that are flagged"),
  solved: z.enum(["always", "never"]).optional().describe("By the rollouts that the server has graded"),
  min_pass_rate: share.optional(),
  max_pass_rate: share.optional(),
  min_tests: z.coerce.number().int().min(1).optional(),
  where: repeatable.describe(
    "A condition on a source column, such as difficulty=Hard or rating>=1600; may be repeated",
  ),
  dedupe: z.stringbool().optional().describe("Keep only the first of each group of near-duplicates"),
  exclude_overlap: repeatable.describe("Leave out what this other dataset also has; may be repeated"),
  similarity: similaritySchema.optional(),
  split: z.enum(["train", "validation"]).optional(),
  validation_share: share.optional().describe("Default: 0.05"),
  seed: z.coerce.number().int().optional().describe("Of the split. Default: 0"),
  min_chosen: share.optional().describe("The least pass rate of a pair's chosen solution. Default: 0.8"),
  min_margin: share.optional().describe("The least gap between a pair's pass rates. Default: 0.4"),
  max_pairs: z.coerce.number().int().min(1).optional().describe("For each problem. Default: all"),
});
export type ExportOptions = z.infer<typeof exportOptionsSchema>;
