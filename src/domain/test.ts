import { z } from "zod";
import { pythonArguments } from "./python-literal.js";
import type { Value } from "./value.js";

/** `parseJson` has already checked the form, so this only demands that a value is there. */
export const valueSchema = z.any().refine((value) => value !== undefined, "a value is required") as z.ZodType<Value>;

export const provenanceSchema = z.object({
  /** 0 for a given test. */
  round: z.int().min(0),
  proposer: z.string(),
  /** Ids of the pool's faults that fail this test. */
  kills: z.array(z.string()),
  /** Why the input is believed legal. */
  legal: z.array(z.string()),
});
export type Provenance = z.infer<typeof provenanceSchema>;

/** What is said about a test. None of it decides the test's verdict, or its identity. */
const notes = {
  /** The policy may see this test: in the statement, or in feedback. */
  public: z.boolean().optional(),
  cluster: z.int().min(0).optional(),
  provenance: provenanceSchema.optional(),
};

export const stdioTestSchema = z.object({ input: z.string(), output: z.string(), ...notes });

/** In what a right result may differ from the expected one. */
export const allowanceSchema = z.strictObject({
  any_order: z.boolean().optional(),
  any_inner_order: z.boolean().optional(),
  /** With `any_order`: an item may come more than once, as where the result is read as a set. */
  repeats: z.boolean().optional(),
  /** Where a boolean is expected, any result with that truth passes. */
  truthy: z.boolean().optional(),
  /** In place of the suite's tolerance. */
  tolerance: z.number().positive().optional(),
});
export type Allowance = z.infer<typeof allowanceSchema>;

export const callTestSchema = z.object({
  args: z.array(valueSchema),
  kwargs: z.record(z.string(), valueSchema).optional(),
  expected: valueSchema,
  /** Other results that pass, where the source's way of writing an answer has several readings. */
  also: z.array(valueSchema).optional(),
  /**
   * Absent: a tuple equals a list, and expected floats get a tolerance. `typed`: the tolerance alone.
   * `python`: Python's own `==`, as in the assert that the test came from.
   */
  match: z.enum(["typed", "python"]).optional(),
  allow: allowanceSchema.optional(),
  ...notes,
});

export const scriptTestSchema = z.object({
  script: z.string(),
  /** Which of the script's `parts` this test is. Tests that share a script get their verdicts from one run of it. */
  part: z.string().optional(),
  /** All the tests that the script holds: `line 7` for a check on a line, or the name that its runner gives one. */
  parts: z.array(z.string()).optional(),
  ...notes,
});

export type StdioTest = z.infer<typeof stdioTestSchema>;
export type CallTest = z.infer<typeof callTestSchema>;
export type ScriptTest = z.infer<typeof scriptTestSchema>;
export type Test = StdioTest | CallTest | ScriptTest;

export const testSchema = z.union([stdioTestSchema, callTestSchema, scriptTestSchema], {
  error: "a test needs input and output (strings), or args (a list) and expected, or script (a string)",
});

export type StdioInput = Pick<StdioTest, "input">;
export type CallInput = Pick<CallTest, "args" | "kwargs">;
/** What a solution is given: a test less its answer. */
export type Input = StdioInput | CallInput;

export function inputOf(test: Input): Input {
  if ("input" in test) return { input: test.input };
  return test.kwargs ? { args: test.args, kwargs: test.kwargs } : { args: test.args };
}

/** A test's input as text, for people and models. */
export function showInput(test: Input | ScriptTest): string {
  if ("script" in test) return test.part ? `${test.part} of:\n${test.script}` : test.script;
  return "input" in test ? test.input : pythonArguments(test.args, test.kwargs);
}

/** The test less its notes: all that decides its verdict. */
export function bareTest(test: Test): Test {
  const { public: _public, cluster: _cluster, provenance: _provenance, ...bare } = test;
  return bare;
}
