import { isPython } from "../../domain/languages/index.js";
import type { Problem } from "../../domain/problem.js";
import { type CallTest, inputOf } from "../../domain/test.js";
import { contains, type Value } from "../../domain/value.js";
import { limitsOf } from "../../grade/judge.js";
import { withPrompt } from "../../grade/prompt.js";
import type { ReadContext } from "../format.js";
import { calleeOf } from "../python-tests.js";
import { readingFor } from "./script-readings.js";

function firstArgument({ args, kwargs = {} }: CallTest): Value | undefined {
  return [...args, ...Object.values(kwargs)][0];
}

/**
 * Some datasets record only that a function which works in place returns `None`, which an empty function passes.
 * Such tests get what the reference makes of the first argument as their answer.
 */
export async function withInPlaceAnswers(problem: Problem, context: ReadContext): Promise<Problem> {
  const tests = problem.tests.filter((test): test is CallTest => "args" in test && test.expected === null);
  const reference = problem.solutions.find(({ label, language }) => label === "correct" && isPython(language));
  if (tests.length < problem.tests.length || !reference || !context.sandbox) return problem;
  const probe = `
def _changed(*args, **kwargs):
    assert ${calleeOf({ ...problem, prompt: undefined })}(*args, **kwargs) is None
    return [*args, *kwargs.values()][0]
`;
  const outcomes = await context.sandbox.run(
    {
      program: { ...reference, code: `${withPrompt(reference, problem).code}\n${probe}` },
      entryPoint: "_changed",
      cases: tests.map(inputOf),
      limits: limitsOf(problem),
      maxTimeouts: 3,
    },
    { priority: "evolve" },
  );
  const answered = tests.flatMap((test, at) => {
    const expected = outcomes[at]?.value;
    return expected === undefined || contains(expected, ({ kind }) => kind === "object") ? [] : [{ ...test, expected }];
  });
  if (answered.every((test) => JSON.stringify(test.expected) === JSON.stringify(firstArgument(test)))) return problem;
  context.adjust("problems read as linked lists, trees or work in place");
  context.leaveOut("inputs that the reference does not answer", tests.length - answered.length);
  return { ...problem, tests: answered.map(readingFor({ parameters: [], result: "None" })) };
}
