// Replies of the dataset, problem and job routes, for the OpenAPI document. Each is checked against its type.
import { z } from "zod";
import { flagSchema, outcomeSchema, proposerSchema } from "../../domain/evolve-report.js";
import { evolveSettingsSchema } from "../../domain/evolve-settings.js";
import { problemSchema } from "../../domain/problem.js";
import { languageSchema, solutionSchema } from "../../domain/program.js";
import { provenanceSchema } from "../../domain/test.js";
import type { VersionDiff } from "../../service/diff-versions.js";
import type { LiveReport } from "../../service/live-report.js";
import type { ProblemView } from "../../service/show-problem.js";
import type { DatasetDescription } from "../../store/datasets.js";
import { ITEM_STATES, JOB_STATES, type Job, type JobItem } from "../../store/job-records.js";
import { auditTotalsSchema, counts } from "./report-schemas.js";

const time = z.iso.datetime();
const nullableText = z.string().nullable();

const figures = {
  ...counts("solutions", "tests_before", "tests_after", "faults", "faults_caught"),
  ...counts("wrong", "wrong_caught", "right", "right_kept", "graded", "accepted"),
  in_sample: z.boolean(),
};

export const datasetSummarySchema = z.object({
  name: z.string(),
  created_at: time,
  ...counts("problems", "evolved", "hardened", "flagged", "to_review", "always_solved", "never_solved"),
  ...figures,
});

export const datasetSchema: z.ZodType<DatasetDescription> = datasetSummarySchema.extend({
  sources: z.array(z.string()),
  settings: z.array(z.object({ settings: evolveSettingsSchema, problems: z.int() })),
  outcomes: z.record(z.string(), z.int()),
  flags: z.record(z.string(), z.int()),
  audit: auditTotalsSchema.nullable(),
});

export const problemSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  ...counts("original", "imported", "latest"),
  outcome: outcomeSchema.nullable(),
  hardened: z.boolean(),
  flags: z.array(flagSchema.shape.kind),
  settings: evolveSettingsSchema.nullable(),
  ...figures,
  pass_rate: z.number().nullable(),
});

const testView = z.object({
  id: z.string(),
  kind: z.enum(["stdio", "call", "script"]),
  input: z.string(),
  expected: nullableText,
  cut: z.boolean(),
  public: z.boolean(),
  cluster: z.int().nullable(),
  provenance: provenanceSchema.nullable(),
});

const origin = z.enum(["import", "evolve", "curator"]);

export const problemViewSchema: z.ZodType<ProblemView> = problemSchema.omit({ extra: true }).extend({
  dataset: z.string(),
  version: z.int(),
  summary: problemSummarySchema,
  versions: z.array(z.object({ ...counts("version", "tests"), origin, note: nullableText, created_at: time })),
  tests: z.array(testView),
  disabled_tests: z.array(testView.extend({ reason: nullableText })),
  solutions: z.array(solutionSchema.extend({ id: z.string() })),
});

export const versionDiffSchema: z.ZodType<VersionDiff> = z.object({
  ...counts("from", "to", "kept"),
  added: z.array(testView),
  removed: z.array(testView),
  changed: z.array(z.object({ field: z.string(), from: z.unknown(), to: z.unknown() })),
});

export const suspectTestSchema = z.object({
  problem_id: z.string(),
  test: testView,
  ...counts("version", "failures", "accepted"),
});

export const liveReportSchema: z.ZodType<LiveReport> = z.object({
  versions: z.array(
    z.object({
      ...counts("version", "graded", "accepted"),
      mean_pass_rate: z.number(),
      sole_failures: z.array(z.object(counts("test", "failures"))),
    }),
  ),
  suspect_tests: z.array(suspectTestSchema),
  rollouts: z.array(
    z.object({ id: z.string(), language: languageSchema, code: z.string(), ...counts("version", "passed", "total") }),
  ),
});

const gains = counts("tests_before", "tests_after", "faults", "caught_before", "caught_after");

export const jobSchema: z.ZodType<Job> = z.object({
  id: z.int(),
  dataset: z.string(),
  state: z.enum(JOB_STATES),
  error: nullableText,
  settings: evolveSettingsSchema,
  problems: z.object(counts("total", ...ITEM_STATES)),
  totals: z.object({
    ...gains,
    outcomes: z.partialRecord(outcomeSchema, z.int()),
    exposed_rollouts: z.int(),
    rounds: z.array(z.object(counts("round", "proposed", "admitted", "new_kills"))),
    proposers: z.array(proposerSchema),
  }),
  tokens: z.int(),
  created_at: time,
  finished_at: time.nullable(),
});

export const jobItemSchema: z.ZodType<JobItem> = z.object({
  id: z.string(),
  state: z.enum(ITEM_STATES),
  attempts: z.int(),
  error: nullableText,
  result: z
    .object({
      ...gains,
      outcome: outcomeSchema,
      version: z.int(),
      flags: z.array(flagSchema),
      exposed_rollouts: z.array(z.string()),
      open_prompts: z
        .array(
          z.object({
            custom_id: z.string(),
            method: z.literal("POST"),
            url: z.literal("/v1/chat/completions"),
            body: z.any(),
          }),
        )
        .optional(),
    })
    .nullable(),
});
