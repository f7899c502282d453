import { NearmissError } from "../domain/errors.js";
import type { GradeOptions, GradeReply, Submission, SuiteOptions, TestResult } from "../domain/grading.js";
import { PROFILES } from "../domain/languages/index.js";
import { DEFAULT_MAX_TIMEOUTS } from "../domain/limits.js";
import { isStdio, type Suite } from "../domain/problem.js";
import type { Language, Program } from "../domain/program.js";
import { showInput, type Test } from "../domain/test.js";
import type { Verdict } from "../domain/verdict.js";
import type { Outcome, RunOptions, Sandbox } from "../sandbox/run.js";
import { askedSuite } from "./asked-suite.js";
import { executedLines, linesWithin } from "./executed-lines.js";
import { extractCode, extractContextOf } from "./extract-code.js";
import { hardCodedTest } from "./hard-coded.js";
import { caseOf, judgeTests, limitsOf } from "./judge.js";
import { missingModule } from "./missing-module.js";
import { withPrompt } from "./prompt.js";
import { replyOf } from "./reply.js";
import { cutToSize, showValue } from "./show.js";

function checkLanguage(suite: Suite, language: Language): void {
  const { functions, title } = PROFILES[language];
  if (!functions && !isStdio(suite)) {
    throw new NearmissError("invalid_input", `language: ${title} solutions run only on stdio problems`);
  }
  const scripts = suite.language ?? "python";
  if (language !== scripts && suite.tests.some((test) => "script" in test)) {
    throw new NearmissError("invalid_input", `language: this problem's script tests are ${scripts}, not ${language}`);
  }
}

/** The program in a submission, or undefined if it holds no code. */
export function programOf(suite: Suite, submission: Submission): Program | undefined {
  const { code, completion } = submission;
  const context = extractContextOf(suite, submission);
  const { language } = context;
  if ((code === undefined) === (completion === undefined)) {
    throw new NearmissError("invalid_input", "give one of code and completion");
  }
  checkLanguage(suite, language);
  const found = code ?? extractCode(completion ?? "", context);
  return found?.trim() ? { language, code: found } : undefined;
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

async function runTests(
  sandbox: Sandbox,
  suite: Suite,
  tests: Test[],
  program: Program,
  options: SuiteOptions,
  runOptions?: RunOptions,
): Promise<TestResult[]> {
  const { language } = program;
  const details = options.details || options.only === "public";
  const request = {
    program,
    entryPoint: suite.entry_point,
    prompt: suite.prompt,
    cases: tests.map(caseOf),
    limits: limitsOf(suite),
    maxTimeouts: options.max_timeouts ?? DEFAULT_MAX_TIMEOUTS,
    stopOnFailure: options.stop_at_first_failure,
    stderr: details,
  };
  const outcomes = await sandbox.run(request, runOptions);
  const judged = await judgeTests(sandbox, { ...suite, language }, tests, outcomes, runOptions);
  return judged.map(({ verdict, checkerCrashed }, at) => {
    const outcome = outcomes[at] as Outcome;
    const result: TestResult = { verdict, cpu_ms: Math.round(outcome.cpuMs * 1000) / 1000 };
    const missing = missingModule(outcome, program.code);
    if (missing) result.missing_module = missing;
    if (checkerCrashed) result.checker_crashed = true;
    const explain = details && verdict !== "accepted" && verdict !== "skipped";
    return explain ? { ...result, ...detailsOf(tests[at] as Test, outcome, language) } : result;
  });
}

function unrun(tests: Test[], verdict: Verdict): TestResult[] {
  return tests.map(() => ({ verdict, cpu_ms: 0 }));
}

/** The jail cannot see a wrong answer, so tests go in batches that double: at most half of the work is wasted. */
async function untilFailure(tests: Test[], run: (batch: Test[]) => Promise<TestResult[]>): Promise<TestResult[]> {
  const results: TestResult[] = [];
  while (results.length < tests.length) {
    for (const result of await run(tests.slice(results.length, 2 * results.length + 1))) {
      results.push(result);
      if (result.verdict !== "accepted") return results.concat(unrun(tests.slice(results.length), "skipped"));
    }
  }
  return results;
}

/** One result for each test of a prepared suite. With no program, each is `no_code`. */
export async function runSuite(
  sandbox: Sandbox,
  prepared: Suite,
  program: Program | undefined,
  options: SuiteOptions = {},
  runOptions?: RunOptions,
): Promise<TestResult[]> {
  const suite = askedSuite(prepared, options);
  const { tests } = suite;
  if (!program) return unrun(tests, "no_code");
  checkLanguage(suite, program.language);
  const whole = withPrompt(program, suite);
  const run = (batch: Test[]): Promise<TestResult[]> => runTests(sandbox, suite, batch, whole, options, runOptions);
  const results = await (options.stop_at_first_failure ? untilFailure(tests, run) : run(tests));

  const hardCoded = await hardCodedTest(tests, program, results, (some, changed) =>
    runTests(sandbox, suite, some, withPrompt(changed, suite), { max_timeouts: 1 }, runOptions),
  );
  if (hardCoded !== undefined) (results[hardCoded] as TestResult).signal ??= "hard_coded";
  const lines = options.coverage && (await executedLines(sandbox, suite, whole, results, runOptions));
  if (lines) (results[0] as TestResult).executed_lines = linesWithin(lines, whole.code, program.code);
  return results;
}

/** Grades a submission on a prepared suite. `speed_bonus` needs a reference's time: see `cpuMsOf`. */
export async function gradeSolution(
  sandbox: Sandbox,
  suite: Suite,
  submission: Submission,
  options: GradeOptions & { referenceCpuMs?: number } = {},
  runOptions?: RunOptions,
): Promise<GradeReply> {
  const results = await runSuite(sandbox, suite, programOf(suite, submission), options, runOptions);
  return replyOf(suite, results, { ...options, ...submission }, options.referenceCpuMs);
}
