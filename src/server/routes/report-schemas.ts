// Evolve's report and the audit, for the OpenAPI document. Each is checked against its type.
import { z } from "zod";
import { type EvolveReport, FLAG_BLOCKS, type Flag } from "../../domain/evolve-report.js";
import { evolveSettingsSchema } from "../../domain/evolve-settings.js";
import { languageSchema } from "../../domain/program.js";
import type { AuditEvent, AuditTotals } from "../../service/audit/audit-dataset.js";
import type { ReportView } from "../../service/show-problem.js";

export function counts<const Name extends string>(...names: Name[]): Record<Name, z.ZodInt> {
  return Object.fromEntries(names.map((name) => [name, z.int()])) as Record<Name, z.ZodInt>;
}

function change<Figure extends z.ZodType>(figure: Figure): z.ZodObject<{ before: Figure; after: Figure }> {
  return z.object({ before: figure, after: figure });
}

export const outcomeSchema = z.enum(["hardened", "extended", "pruned", "unchanged", "flagged"]);
export const outcomeSoFarSchema = z.enum([...outcomeSchema.options, "not_evolved"]);
export const flagSchema = z.object({ kind: z.enum(Object.keys(FLAG_BLOCKS) as Flag["kind"][]), message: z.string() });
export const proposerSchema = z.object({
  name: z.string(),
  ...counts("proposed", "admitted", "kept", "kills", "tokens"),
});

const texts = z.array(z.string());
const program = z.object({ id: z.string(), language: languageSchema, code: z.string() });

const fault = program.extend({
  origin: z.enum(["wrong", "unlabelled", "graded", "mutant", "model"]),
  operator: z.string().optional(),
  copies: z.int().optional(),
  parent: z.string().optional(),
  caught_in: z.int().nullable(),
  killed_by: z.array(z.int()),
  exposed_by: z.object({ input: z.string(), expected: z.string(), output: z.string() }).optional(),
});

const dispute = z.object({
  between: z.enum(["references", "rollouts"]),
  input: z.string(),
  sides: z.array(z.object({ output: z.string(), solutions: texts })),
  count: z.int(),
  kept: z.boolean(),
});

const evolveReport: z.ZodType<EvolveReport> = z.object({
  outcome: outcomeSchema,
  flags: z.array(flagSchema),
  ...counts("tests_before", "tests_after", "tests_removed", "signatures_before", "signatures_after", "runs"),
  references: z.array(program.extend({ voted: z.boolean() })),
  faults: z.array(fault),
  held_out: texts,
  rounds: z.array(
    z.object({ ...counts("round", "proposed", "admitted", "new_kills", "alive"), pass_at_1: z.number().nullable() }),
  ),
  proposers: z.array(proposerSchema),
  disputes: z.array(dispute),
  input_model: texts,
});

export const reportViewSchema: z.ZodType<ReportView | { report: null }> = z.union([
  z.object({
    report: evolveReport,
    settings: evolveSettingsSchema,
    ...counts("base", "version"),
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
  error: z.string().nullable(),
});

export const auditEventSchema: z.ZodType<AuditEvent> = z.union([
  z.object({ ...counts("done", "total"), problem: problemAudit }),
  z.object({ totals: auditTotalsSchema }),
]);
