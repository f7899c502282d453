import { z } from "zod";
import { describeIssue } from "../../domain/check-shape.js";
import { NearmissError } from "../../domain/errors.js";
import { isStdio, type Problem } from "../../domain/problem.js";
import {
  type CallTest,
  callTestSchema,
  type Input,
  inputOf,
  type StdioTest,
  stdioTestSchema,
  valueSchema,
} from "../../domain/test.js";
import { prepareProblem } from "../../grade/prepare-problem.js";

const stdioProposal = stdioTestSchema.pick({ input: true }).extend({ output: z.string().optional() });
const callProposal = callTestSchema.pick({ args: true, kwargs: true }).extend({ expected: valueSchema.optional() });
const scriptProposal = z.object({ script: z.string().max(100_000) });

export const proposedTestSchema = z.union([stdioProposal, callProposal, scriptProposal]);

/** One input, with the answer that its writer claims, if any. */
export interface ProposedTest {
  input: Input;
  claim?: StdioTest | CallTest;
}

/** A script could read the solution or its clock, so only asserts that become plain calls count. */
async function fromScript(problem: Problem, script: string): Promise<ProposedTest[] | string> {
  try {
    const { tests } = await prepareProblem({ ...problem, tests: [{ script }] } as Problem);
    const calls = tests.filter((test) => "args" in test);
    if (calls.length < tests.length) return "a script must be asserts that compare a call on literals with a literal";
    return calls.map((claim) => ({ input: inputOf(claim), claim }));
  } catch (error) {
    if (error instanceof NearmissError && error.code === "invalid_input") return error.message.replace("tests[0].", "");
    throw error;
  }
}

/** The proposals in one test, or why it is malformed. A model wrote it, so that is a result and not an error. */
export async function proposalsOf(problem: Problem, given: unknown): Promise<ProposedTest[] | string> {
  const script = scriptProposal.safeParse(given);
  if (script.success && !isStdio(problem)) return fromScript(problem, script.data.script);
  const parsed = (isStdio(problem) ? stdioProposal : callProposal).safeParse(given);
  if (!parsed.success) return describeIssue(parsed.error);
  const test = parsed.data;
  const answer = "input" in test ? test.output : test.expected;
  return [{ input: inputOf(test), claim: answer === undefined ? undefined : (test as StdioTest | CallTest) }];
}
