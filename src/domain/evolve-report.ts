import { z } from "zod";
import { FLAG_BLOCKS, type Flag } from "./flags.js";
import { languageSchema } from "./program.js";

export type { Flag };

export const flagSchema = z.object({ kind: z.enum(Object.keys(FLAG_BLOCKS) as Flag["kind"][]), message: z.string() });

const texts = z.array(z.string());
const positions = z.array(z.int());
const program = z.object({ id: z.string(), language: languageSchema, code: z.string() });

/** A row of the kill matrix. */
const faultSchema = program.extend({
  origin: z.enum(["wrong", "unlabelled", "graded", "mutant", "model"]),
  operator: z.string().optional().describe("The mutation operator, for a mutant"),
  copies: z.int().optional().describe("How many mutants behave as this one, itself included. Absent: one"),
  parent: z.string().optional().describe("The id of the solution that a mutant was made from"),
  caught_in: z.int().nullable().describe("The round that first caught it: 0 for the given tests, null where none did"),
  killed_by: positions.describe("Positions of the tests that it fails in the suite that evolve left"),
  not_run: positions.optional().describe("Positions of the tests that it was not run on. It passes all the others"),
  exposed_by: z
    .object({ input: z.string(), expected: z.string(), output: z.string() })
    .optional()
    .describe("The smallest known input that exposes it, as text cut to size"),
});
export type FaultReport = z.infer<typeof faultSchema>;
export type FaultOrigin = FaultReport["origin"];

/** An input on which trusted solutions disagree. */
const disputeSchema = z.object({
  between: z.enum(["references", "rollouts"]),
  input: z.string().describe("The smallest such input, as text cut to size"),
  sides: z.array(z.object({ output: z.string(), solutions: texts })).describe("The reference's side comes first"),
  count: z.int().describe("How many inputs split the solutions in this way"),
  kept: z.boolean().describe("Such inputs could become tests: they are surely legal, and others back the reference"),
});
export type Dispute = z.infer<typeof disputeSchema>;

const roundSchema = z.object({
  round: z.int().describe("Round 0 is the given suite"),
  proposed: z.int(),
  admitted: z.int(),
  new_kills: z.int(),
  alive: z.int(),
  pass_at_1: z.number().nullable().describe("The share of the unlabelled solutions that pass every test so far"),
});
export type RoundReport = z.infer<typeof roundSchema>;

export const proposerSchema = z.object({
  name: z.string(),
  proposed: z.int(),
  admitted: z.int(),
  kept: z.int().describe("Tests of the new suite that came from it"),
  kills: z.int().describe("Faults that it was the first to catch"),
  tokens: z.int(),
});
export type ProposerReport = z.infer<typeof proposerSchema>;

export const outcomeSchema = z
  .enum(["hardened", "extended", "needs_review", "pruned", "unchanged", "flagged"])
  .describe(
    "hardened: the new suite catches a fault that the old one let through. extended: no known fault shows a gain. needs_review: it has new tests, and a flag names a doubt",
  );

/** What evolve did to one problem. Every figure in it is in-sample. */
export const evolveReportSchema = z.object({
  outcome: outcomeSchema,
  flags: z.array(flagSchema),
  tests_before: z.int(),
  tests_after: z.int(),
  tests_removed: z.int().describe("Given tests that were dropped"),
  signatures_before: z.int().describe("Distinct signatures among the tests"),
  signatures_after: z.int(),
  references: z.array(program.extend({ voted: z.boolean() })),
  references_failing: z.int().optional().describe("Solutions labelled correct that were seen to fail the suite"),
  faults: z.array(faultSchema),
  held_out: texts.describe("Ids of the solutions that holdout hid"),
  rounds: z.array(roundSchema),
  proposers: z.array(proposerSchema),
  disputes: z.array(disputeSchema),
  input_model: texts.describe("What evolve believes about legal inputs, a line for each variable or rule"),
  runs: z.int().describe("Runs of one solution on one input"),
});
export type EvolveReport = z.infer<typeof evolveReportSchema>;
