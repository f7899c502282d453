import { z } from "zod";
import { INTERPRETERS } from "./languages/index.js";
import { LIMITS } from "./limits.js";
import { languageSchema, programSchema, solutionSchema } from "./program.js";
import { specSchema } from "./spec.js";
import { type Test, testSchema, valueSchema } from "./test.js";

export const compareSchema = z.object({
  mode: z.enum(["tokens", "lines", "exact"]).optional(),
  float_tolerance: z.number().min(0).optional(),
  /** The tolerance does not grow with the expected value. */
  absolute: z.boolean().optional(),
  ignore_case: z.boolean().optional(),
});
export type Compare = z.infer<typeof compareSchema>;

function ofOneFamily(tests: Test[]): boolean {
  return new Set(tests.map((test) => "input" in test)).size <= 1;
}

/** All that decides a reward. A stored suite version never changes. */
export const suiteSchema = z.object({
  entry_point: z.string().min(1).optional(),
  /** Code that a bare function body continues. Its helpers are visible to scripts. */
  prompt: z.string().optional(),
  /** The language of `prompt` and of script tests. Default: python. */
  language: languageSchema.optional(),
  tests: z
    .array(testSchema)
    .min(1, "a suite needs at least one test")
    .max(LIMITS.testsPerSuite)
    .refine(ofOneFamily, "a problem has stdio tests, or call and script tests, never both"),
  compare: compareSchema.optional(),
  checker: programSchema.optional(),
  time_limit_ms: z.number().positive().max(LIMITS.timeMs).optional(),
  memory_limit_mb: z.number().positive().max(LIMITS.memoryMb).optional(),
  /** Runs the solutions that are in its language, in place of the usual one. Only on stdio problems. */
  interpreter: z.enum(INTERPRETERS).optional(),
});
export type Suite = z.infer<typeof suiteSchema>;

/** A problem as a user writes it: inline in a request, or as a row. */
export const inlineProblemSchema = z.object({
  id: z.string().min(1).optional(),
  statement: z.string().optional(),
  ...suiteSchema.shape,
  solutions: z.array(solutionSchema).default([]),
  /** Which inputs are legal. Default: what evolve reads from the statement, the signature and the tests. */
  spec: specSchema.optional(),
  /** Defines `validate(input)`, which says whether an input is legal. */
  validator: programSchema.optional(),
  /** Defines `generate(seed)`, which returns one input. */
  generator: programSchema.optional(),
  /** The source row's other columns, kept for export. */
  extra: z.record(z.string(), valueSchema).optional(),
});
export type InlineProblem = z.infer<typeof inlineProblemSchema>;

export const problemSchema = inlineProblemSchema.extend({ id: z.string().min(1) });
export type Problem = z.infer<typeof problemSchema>;

const SUITE_KEYS = Object.keys(suiteSchema.shape) as (keyof Suite)[];

/** The suite's fields alone, in a fixed order, so that equal suites have equal hashes. */
export function suiteOf(problem: Suite): Suite {
  const present = SUITE_KEYS.filter((key) => problem[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, problem[key]])) as Suite;
}

export function isStdio(suite: Pick<Suite, "tests">): boolean {
  return suite.tests.some((test) => "input" in test);
}
