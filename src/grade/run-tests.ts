import type { SuiteOptions, TestResult } from "../domain/grading.js";
import { DEFAULT_MAX_TIMEOUTS, LIMITS } from "../domain/limits.js";
import type { Suite } from "../domain/problem.js";
import type { Language, Program } from "../domain/program.js";
import { showInput, type Test } from "../domain/test.js";
import { isSpent, wallMsOf } from "../sandbox/outcomes.js";
import type { Case, Outcome, RunOptions, Sandbox } from "../sandbox/run.js";
import { answerRoom } from "./answer-room.js";
import { caseOf, type Judgement, judgeTests, limitsOf } from "./judge.js";
import { missingModule } from "./missing-module.js";
import { cutToSize, showValue } from "./show.js";

/** Answers are judged and dropped each time that about this much of them has gathered. */
const HELD_BYTES = 32 * 1024 * 1024;

/** A test keeps one case, so that a runner can keep what it makes of a large one. */
const cases = new WeakMap<Test, Case>();

function keptCaseOf(test: Test): Case {
  if (!cases.has(test)) cases.set(test, caseOf(test));
  return cases.get(test) as Case;
}

function detailsOf(test: Test, outcome: Outcome, language: Language): Partial<TestResult> {
  const error = [...new Set([outcome.stderr?.trim(), outcome.error?.trim()])].filter(Boolean).join("\n");
  const details: Partial<TestResult> = { input: cutToSize(showInput(test)) };
  if ("output" in test) details.expected = cutToSize(test.output);
  if ("expected" in test) details.expected = showValue(test.expected, language);
  if (outcome.value !== undefined) details.output = showValue(outcome.value, language);
  else if (outcome.stdout !== undefined) details.output = cutToSize(outcome.stdout);
  if (error) details.error = cutToSize(error);
  return details;
}

function resultOf(test: Test, outcome: Outcome, judged: Judgement, program: Program, details: boolean): TestResult {
  const { verdict } = judged;
  const result: TestResult = { verdict, cpu_ms: Math.round(outcome.cpuMs * 1000) / 1000 };
  const missing = missingModule(outcome, program.code);
  if (missing) result.missing_module = missing;
  if (outcome.tampered) result.signal = "tampering";
  if (judged.checkerCrashed) result.checker_crashed = true;
  const explain = details && verdict !== "accepted" && verdict !== "skipped";
  return explain ? { ...result, ...detailsOf(test, outcome, program.language) } : result;
}

/** Gives a function that runs a program on any of a suite's tests. All its calls share one solution's allowance of time. */
export function testRunner(
  sandbox: Sandbox,
  suite: Suite,
  program: Program,
  options: SuiteOptions,
  runOptions?: RunOptions,
): (tests: Test[]) => Promise<TestResult[]> {
  const details = options.details || options.only === "public";
  const { maxParts, outputBytes } = answerRoom(suite);
  const limits = { ...limitsOf(suite), outputBytes };
  const allowance = {
    cpuMs: LIMITS.solutionCpuMs,
    sleepMs: Math.max(LIMITS.solutionSleepMs, DEFAULT_MAX_TIMEOUTS * wallMsOf(limits)),
  };
  const { entry_point: entryPoint, prompt, interpreter } = suite;
  const stopOnFailure = options.stop_at_first_failure;
  const request = {
    program,
    entryPoint,
    prompt,
    interpreter,
    limits,
    stopOnFailure,
    stderr: details,
    maxParts,
    allowance,
  };
  let timeoutsLeft = options.max_timeouts ?? DEFAULT_MAX_TIMEOUTS;

  /** Runs tests until the jail stops, which it also does when it holds enough answers. */
  async function runSlice(tests: Test[]): Promise<TestResult[]> {
    const slice = { ...request, cases: tests.map(keptCaseOf), maxTimeouts: timeoutsLeft, heldBytes: HELD_BYTES };
    const outcomes = await sandbox.run(slice, runOptions);
    timeoutsLeft -= outcomes.filter(({ status }) => status === "time_limit").length;
    const judged = await judgeTests(sandbox, { ...suite, language: program.language }, tests, outcomes, runOptions);
    return judged.map((one, at) => resultOf(tests[at] as Test, outcomes[at] as Outcome, one, program, details));
  }

  return async (tests) => {
    const results = tests.map((): TestResult => ({ verdict: "skipped", cpu_ms: 0 }));
    for (let pending = [...tests.keys()]; pending.length > 0 && timeoutsLeft > 0; ) {
      if (isSpent(allowance)) {
        results[pending[0] as number] = { verdict: "time_limit", cpu_ms: 0 };
        break;
      }
      const slice = await runSlice(pending.map((index) => tests[index] as Test));
      for (const [at, index] of pending.entries()) results[index] = slice[at] as TestResult;
      const unrun = pending.filter((_, at) => slice[at]?.verdict === "skipped");
      if (unrun.length === pending.length) break;
      if (stopOnFailure && slice.some(({ verdict }) => verdict !== "accepted" && verdict !== "skipped")) break;
      pending = unrun;
    }
    return results;
  };
}
