import { NearmissError } from "../domain/errors.js";
import { DEFAULT_MEMORY_MB, DEFAULT_OUTPUT_BYTES, DEFAULT_TIME_MS } from "../domain/limits.js";
import type { Suite } from "../domain/problem.js";
import type { Language, Program } from "../domain/program.js";
import { inputOf, type Test } from "../domain/test.js";
import type { Verdict } from "../domain/verdict.js";
import type { Case, Limits, Outcome, RunOptions, Sandbox } from "../sandbox/run.js";
import { sameLeniently } from "./compare-leniently.js";
import { sameOutput, withUnixLines } from "./compare-output.js";
import { sameValue } from "./compare-values.js";
import { type Answer, type Ruling, runChecker } from "./helper-programs.js";

/** Tidying splits an output into lines, which for a flood would take seconds. */
const MAX_TIDIED = 1024 * 1024;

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
  if ("input" in test) return { input: withUnixLines(test.input) };
  if ("args" in test) return inputOf(test);
  return test.part ? { script: test.script, part: test.part, parts: test.parts } : { script: test.script };
}

function matches(test: Test, outcome: Outcome, compare: Suite["compare"], language?: Language): boolean {
  if ("script" in test) return true;
  if ("input" in test) return sameOutput(outcome.stdout ?? "", test.output, compare);
  if (outcome.loose && test.match === "python") return false;
  const comparison = { match: test.match, tolerance: compare?.float_tolerance, absolute: compare?.absolute, language };
  const { value } = outcome;
  if (value === undefined) return false;
  return [test.expected, ...(test.also ?? [])].some((expected) =>
    test.allow ? sameLeniently(value, expected, test.allow, comparison) : sameValue(value, expected, comparison),
  );
}

function answerOf(test: Test, outcome: Outcome): Answer | undefined {
  if (outcome.status !== "ok" || "script" in test) return undefined;
  if ("input" in test) return { test, output: outcome.stdout ?? "", expected: test.output };
  const { value } = outcome;
  const plainData = value !== undefined && !JSON.stringify(value).includes('{"$object":');
  return plainData ? { test, output: value, expected: test.expected } : undefined;
}

/** What a checker has most likely been tried on: single spaces, no blank lines, and the expected text's own ending. */
function tidied(answer: Answer): Answer {
  const { test, output, expected } = answer;
  if (!("input" in test) || typeof output !== "string" || typeof expected !== "string") return answer;
  if (output.length > 2 * expected.length + MAX_TIDIED) return answer;
  if (sameOutput(output, expected)) return { ...answer, output: expected };
  const lines = output.split("\n").map((line) => line.trim().replace(/\s+/g, " "));
  return { ...answer, output: lines.filter(Boolean).join("\n") + (expected.endsWith("\n") ? "\n" : "") };
}

/**
 * A checker's ruling on each answer. Checkers often throw on output that they cannot
 * parse, and a solution must not be able to turn its wrong answer into an error. So the checker is asked again with
 * the white space tidied, and is blamed only if it also fails on the expected output.
 */
async function rulingsOn(
  sandbox: Sandbox,
  checker: Program,
  answers: Answer[],
  runOptions?: RunOptions,
): Promise<Map<Answer | undefined, Ruling | undefined>> {
  const first = await runChecker(sandbox, checker, answers, runOptions);
  const rulings = new Map(answers.map((answer, at) => [answer, first[at]]));
  const undecided = answers.filter((_, at) => typeof first[at] !== "boolean");
  const controls = undecided.map((answer) => ({ ...answer, output: answer.expected }));
  const failure = (await runChecker(sandbox, checker, controls, runOptions)).find((ruling) => ruling !== true);
  if (failure !== undefined) {
    const reason = failure ? failure.fault : "it returned false";
    throw new NearmissError("checker_failed", `the checker does not return true for a test's own answer: ${reason}`);
  }
  const untidy = undecided.filter((answer) => tidied(answer).output !== answer.output);
  const second = await runChecker(sandbox, checker, untidy.map(tidied), runOptions);
  for (const [at, answer] of untidy.entries()) rulings.set(answer, second[at]);
  return rulings;
}

export interface Judgement {
  verdict: Verdict;
  /** The answer counts as wrong, but the checker never said so. */
  checkerCrashed?: boolean;
}

/** One judgement for each test, from its outcome: by comparison, or by the checker in one batch. */
export async function judgeTests(
  sandbox: Sandbox,
  suite: Judging,
  tests: Test[],
  outcomes: Outcome[],
  runOptions?: RunOptions,
): Promise<Judgement[]> {
  if (outcomes.length !== tests.length) {
    throw new NearmissError("internal", `the sandbox gave ${outcomes.length} outcomes for ${tests.length} tests`);
  }
  const { checker } = suite;
  const answers = checker ? tests.map((test, at) => answerOf(test, outcomes[at] as Outcome)) : [];
  const asked = answers.filter((answer) => answer !== undefined);
  const rulings = checker && (await rulingsOn(sandbox, checker, asked, runOptions));
  return tests.map((test, at) => {
    const outcome = outcomes[at] as Outcome;
    if (outcome.status !== "ok") return { verdict: outcome.status === "failed" ? "wrong_answer" : outcome.status };
    const ruling =
      rulings && !("script" in test) ? rulings.get(answers[at]) : matches(test, outcome, suite.compare, suite.language);
    if (typeof ruling === "object") return { verdict: "wrong_answer", checkerCrashed: true };
    return { verdict: ruling ? "accepted" : "wrong_answer" };
  });
}

/** The verdicts alone. */
export async function judgeOutcomes(...args: Parameters<typeof judgeTests>): Promise<Verdict[]> {
  return (await judgeTests(...args)).map(({ verdict }) => verdict);
}
