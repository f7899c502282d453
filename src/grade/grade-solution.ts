import { NearmissError } from "../domain/errors.js";
import type { Submission, SuiteOptions, TestResult } from "../domain/grading.js";
import { PROFILES } from "../domain/languages/index.js";
import { isStdio, type Suite } from "../domain/problem.js";
import type { Language, Program } from "../domain/program.js";
import type { Test } from "../domain/test.js";
import type { Verdict } from "../domain/verdict.js";
import type { RunOptions, Sandbox } from "../sandbox/run.js";
import { askedSuite } from "./asked-suite.js";
import { executedLines, linesWithin } from "./executed-lines.js";
import { extractCode, extractContextOf } from "./extract-code.js";
import { hardCodedTest } from "./hard-coded.js";
import { withPrompt } from "./prompt.js";
import { testRunner } from "./run-tests.js";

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
  const run = testRunner(sandbox, suite, whole, options, runOptions);
  const results = await (options.stop_at_first_failure ? untilFailure(tests, run) : run(tests));

  const hardCoded = await hardCodedTest(tests, program, results, (some, changed) =>
    testRunner(sandbox, suite, withPrompt(changed, suite), { max_timeouts: 1 }, runOptions)(some),
  );
  if (hardCoded !== undefined) (results[hardCoded] as TestResult).signal ??= "hard_coded";
  const lines = options.coverage && (await executedLines(sandbox, suite, whole, results, runOptions));
  if (lines) (results[0] as TestResult).executed_lines = linesWithin(lines, whole.code, program.code);
  return results;
}
