import { NearmissError } from "../domain/errors.js";
import { DEFAULT_MEMORY_MB, DEFAULT_OUTPUT_BYTES, DEFAULT_TIME_MS } from "../domain/limits.js";
import type { Suite } from "../domain/problem.js";
import type { Language, Program } from "../domain/program.js";
import { inputOf, type Test } from "../domain/test.js";
import type { Verdict } from "../domain/verdict.js";
import type { Case, Limits, Outcome, RunOptions, Sandbox } from "../sandbox/run.js";
import { sameOutput } from "./compare-output.js";
import { sameValue } from "./compare-values.js";
import { type Answer, runChecker } from "./helper-programs.js";

/** How answers are judged. `language` is that of the solution, where it differs from the suite's. */
export type Judging = Pick<Suite, "compare" | "checker" | "language">;

export function limitsOf(suite: Pick<Suite, "time_limit_ms" | "memory_limit_mb">): Limits {
  return {
    cpuMs: suite.time_limit_ms ?? DEFAULT_TIME_MS,
    memoryMb: suite.memory_limit_mb ?? DEFAULT_MEMORY_MB,
    outputBytes: DEFAULT_OUTPUT_BYTES,
  };
}

/** The part of a test that may enter the jail. */
export function caseOf(test: Test): Case {
  if (!("script" in test)) return inputOf(test);
  return test.beside ? { script: test.script, beside: true } : { script: test.script };
}

function matches(test: Test, outcome: Outcome, compare: Suite["compare"], language?: Language): boolean {
  if ("script" in test) return true;
  if ("input" in test) return sameOutput(outcome.stdout ?? "", test.output, compare);
  if (outcome.loose && test.match === "python") return false;
  const comparison = { match: test.match, tolerance: compare?.float_tolerance, language };
  return outcome.value !== undefined && sameValue(outcome.value, test.expected, comparison);
}

function answerOf(test: Test, outcome: Outcome): Answer | undefined {
  if (outcome.status !== "ok" || "script" in test) return undefined;
  if ("input" in test) return { test, output: outcome.stdout ?? "", expected: test.output };
  const { value } = outcome;
  const plainData = value !== undefined && !JSON.stringify(value).includes('{"$object":');
  return plainData ? { test, output: value, expected: test.expected } : undefined;
}

/**
 * The answers that a checker accepts. Checkers often throw on output that they cannot parse, and a solution must not
 * be able to turn its wrong answer into an error. So the checker is blamed only if it also fails on the expected output.
 */
async function acceptedAnswers(
  sandbox: Sandbox,
  checker: Program,
  answers: Answer[],
  runOptions?: RunOptions,
): Promise<Set<Answer>> {
  const rulings = await runChecker(sandbox, checker, answers, runOptions);
  const undecided = answers.filter((_, at) => typeof rulings[at] !== "boolean");
  const controls = undecided.map((answer) => ({ ...answer, output: answer.expected }));
  const failure = (await runChecker(sandbox, checker, controls, runOptions)).find((ruling) => ruling !== true);
  if (failure !== undefined) {
    const reason = failure ? failure.fault : "it returned false";
    throw new NearmissError("checker_failed", `the checker does not return true for a test's own answer: ${reason}`);
  }
  return new Set(answers.filter((_, at) => rulings[at] === true));
}

/** One verdict for each test, from its outcome: by comparison, or by the checker in one batch. */
export async function judgeOutcomes(
  sandbox: Sandbox,
  suite: Judging,
  tests: Test[],
  outcomes: Outcome[],
  runOptions?: RunOptions,
): Promise<Verdict[]> {
  if (outcomes.length !== tests.length) {
    throw new NearmissError("internal", `the sandbox gave ${outcomes.length} outcomes for ${tests.length} tests`);
  }
  const { checker } = suite;
  const answers = checker ? tests.map((test, at) => answerOf(test, outcomes[at] as Outcome)) : [];
  const asked = answers.filter((answer) => answer !== undefined);
  const accepted = checker && (await acceptedAnswers(sandbox, checker, asked, runOptions));
  return tests.map((test, at) => {
    const outcome = outcomes[at] as Outcome;
    if (outcome.status !== "ok") return outcome.status === "failed" ? "wrong_answer" : outcome.status;
    const right =
      accepted && !("script" in test)
        ? accepted.has(answers[at] as Answer)
        : matches(test, outcome, suite.compare, suite.language);
    return right ? "accepted" : "wrong_answer";
  });
}
