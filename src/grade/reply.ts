import type { GradeOptions, GradeReply, Submission, TestResult } from "../domain/grading.js";
import type { Suite } from "../domain/problem.js";
import { askedSuite } from "./asked-suite.js";
import { linesWithin } from "./executed-lines.js";
import { codeSpan, extractCode, extractContextOf } from "./extract-code.js";
import { feedbackOf } from "./feedback.js";
import { rewardOf, signalsOf, verdictOf } from "./rewards.js";

function countsOf(results: TestResult[]): Pick<GradeReply, "passed" | "total"> {
  return { passed: results.filter((result) => result.verdict === "accepted").length, total: results.length };
}

function reported(result: TestResult): GradeReply["tests"][number] {
  if (!result.missing_module && !result.executed_lines) return result;
  const { missing_module: _module, executed_lines: _lines, ...rest } = result;
  return rest;
}

/** The executed lines as the caller can use them: counted in its own completion, where the code stands there. */
function coverageOf(suite: Suite, request: Submission, lines?: number[]): Partial<GradeReply> {
  const { completion = "" } = request;
  const context = extractContextOf(suite, request);
  const code = extractCode(completion, context);
  const span = code && codeSpan(completion, context);
  if (!code || !span) return { executed_lines: lines ?? null, code_span: null };
  const codePoints = (end: number): number => [...completion.slice(0, end)].length;
  return {
    executed_lines: lines ? linesWithin(lines, code, completion.slice(...span)) : null,
    code_span: [codePoints(span[0]), codePoints(span[1])],
  };
}

/** The reply for a suite's results. The caller fills in `suite` and `cached`. */
export function replyOf(
  whole: Suite,
  results: TestResult[],
  request: GradeOptions & Submission = {},
  referenceCpuMs?: number,
): GradeReply {
  const suite = askedSuite(whole, request);
  const reply: GradeReply = {
    reward: rewardOf(suite.tests, results, request, referenceCpuMs),
    verdict: verdictOf(results),
    ...countsOf(results),
    suite: null,
    tests: results.map(reported),
    signals: signalsOf(results),
  };
  const shown = results.filter((_, at) => suite.tests[at]?.public);
  if (shown.length > 0) reply.public = countsOf(shown);
  if (request.only) reply.feedback = feedbackOf(suite, results);
  if (request.details && request.completion)
    reply.code = extractCode(request.completion, extractContextOf(suite, request));
  if (request.coverage) Object.assign(reply, coverageOf(suite, request, results[0]?.executed_lines));
  const missing = results.find((result) => result.missing_module)?.missing_module;
  if (missing) reply.missing_module = missing;
  if (results.some((result) => result.checker_crashed)) reply.checker_crashed = true;
  return reply;
}
