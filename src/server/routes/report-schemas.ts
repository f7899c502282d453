// Evolve's report and the audit, for the OpenAPI document. Each is checked against its type.
import { z } from "zod";
import { evolveReportSchema, flagSchema, outcomeSchema } from "../../domain/evolve-report.js";
import { evolveSettingsSchema } from "../../domain/evolve-settings.js";
import { languageSchema } from "../../domain/program.js";
import type { AuditEvent, AuditTotals } from "../../service/audit/audit-dataset.js";
import type { Misjudged } from "../../service/audit/audit-problem.js";
import type { KeptAudit } from "../../service/audit/kept-audit.js";
import { referenceFailureSchema } from "../../service/check-references.js";
import type { ReportView } from "../../service/show-problem.js";

export function counts<const Name extends string>(...names: Name[]): Record<Name, z.ZodInt> {
  return Object.fromEntries(names.map((name) => [name, z.int()])) as Record<Name, z.ZodInt>;
}

function change<Figure extends z.ZodType>(figure: Figure): z.ZodObject<{ before: Figure; after: Figure }> {
  return z.object({ before: figure, after: figure });
}

export const outcomeSoFarSchema = z.enum([...outcomeSchema.options, "not_evolved"]);

const texts = z.array(z.string());

export const reportViewSchema: z.ZodType<ReportView | { report: null }> = z.union([
  z.object({
    report: evolveReportSchema,
    settings: evolveSettingsSchema,
    ...counts("base", "version"),
    tells_passes: z
      .boolean()
      .describe("False for a report that is too old to tell a pass from a test that was not run"),
    untried: z.array(z.int()).describe("Positions of the tests that nothing has been run on as they now stand"),
    created_at: z.iso.datetime(),
  }),
  z.object({ report: z.null() }),
]);

const rate = z.object({
  ...counts("count", "total"),
  share: z.number().nullable(),
  interval: z.tuple([z.number(), z.number()]).nullable(),
  mean: z.number().nullable().optional(),
});

const scores = z.object({
  solutions: z.int(),
  right_kept: change(rate),
  wrong_caught: change(rate),
  near_correct_caught: rate,
  pass_at_1: change(rate),
  pass_at_1_by_round: z.array(rate),
});

const figures = z.object({
  tests: z.object(counts("before", "after", "added", "removed")),
  unseen: scores,
  in_sample: scores.extend({ mutation_score: change(rate), signature_diversity: change(rate) }),
});

export const auditTotalsSchema: z.ZodType<AuditTotals> = figures.extend({
  solutions_from: z.enum(["given", "stored"]),
  ...counts("problems", "errors"),
  outcomes: z.partialRecord(outcomeSoFarSchema, z.int()),
  flags: z.record(z.string(), z.int()),
  created_at: z.iso.datetime(),
});

const problemAudit = figures.extend({
  id: z.string(),
  versions: change(z.int()),
  outcome: outcomeSoFarSchema,
  flags: z.array(flagSchema),
  right_rejected: texts,
  wrong_accepted: texts,
  reference_failure: referenceFailureSchema.nullable(),
  error: z.string().nullable(),
});

export const keptAuditSchema: z.ZodType<KeptAudit> = z.object({
  totals: auditTotalsSchema.nullable(),
  current: z.boolean().describe("No suite has changed since"),
  problems: z.array(problemAudit.extend({ latest: z.int().describe("The problem's latest version now") })),
});

export const misjudgedSchema: z.ZodType<Misjudged> = z.object({
  id: z.string(),
  label: z.enum(["correct", "wrong"]),
  language: languageSchema,
  code: z.string(),
});

export const auditEventSchema: z.ZodType<AuditEvent> = z.union([
  z.object({ ...counts("done", "total"), problem: problemAudit }),
  z.object({ totals: auditTotalsSchema }),
]);
