import { isPython } from "../domain/languages/index.js";
import { isStdio, type Problem } from "../domain/problem.js";
import type { CallTest, StdioTest } from "../domain/test.js";
import { contains, type Value, type View } from "../domain/value.js";
import { compareFromStatement } from "../grade/statement-compare.js";
import { Inexpressible, type WriteContext } from "./format.js";

// What the writers share: whether a problem fits a format, and what it loses there.

/** Without its checker, a problem with several right answers would reject right solutions. */
export function refuseChecker(problem: Problem): void {
  if (problem.checker) throw new Inexpressible("the format has no place for a checker");
}

export function stdioOf(problem: Problem): StdioTest[] {
  refuseChecker(problem);
  if (!isStdio(problem)) throw new Inexpressible("the format holds only stdio tests");
  return problem.tests as StdioTest[];
}

function isBeyondJson(seen: View): boolean {
  if (seen.kind === "dict") return seen.entries.some(([key]) => typeof key !== "string");
  return !["none", "bool", "int", "float", "str", "list"].includes(seen.kind);
}

/** The tests, if all are calls whose values JSON can hold. */
export function jsonCalls(problem: Problem): CallTest[] | undefined {
  refuseChecker(problem);
  const fits = problem.tests.every(
    (test) =>
      "args" in test &&
      Object.keys(test.kwargs ?? {}).length === 0 &&
      !contains([test.args, test.expected], isBeyondJson),
  );
  return fits ? (problem.tests as CallTest[]) : undefined;
}

/** Whether a call grades the same when it is read back from plain JSON. */
export function isExact({ match, expected }: CallTest): boolean {
  return !match || !contains(expected, ({ kind }) => kind === "list" || (kind === "float" && match === "python"));
}

function hasOwnComparison({ compare, statement }: Problem): boolean {
  const named = compareFromStatement(statement ?? "");
  const { mode = "tokens", float_tolerance = named.float_tolerance, ignore_case = named.ignore_case } = compare ?? {};
  return mode !== "tokens" || float_tolerance !== named.float_tolerance || !ignore_case !== !named.ignore_case;
}

/** Reports the rules of the suite that the format has no column for. */
export function noteLostRules(problem: Problem, context: WriteContext, ...rules: ("limits" | "compare")[]): void {
  if (!isPython(problem.language)) context.caveat(`the problem's language, ${problem.language}, is not kept`);
  if (problem.interpreter) context.caveat(`the problem's interpreter, ${problem.interpreter}, is not kept`);
  if (rules.includes("limits") && (problem.time_limit_ms || problem.memory_limit_mb)) {
    context.caveat("the time and memory limits are not kept");
  }
  if (rules.includes("compare") && Object.keys(problem.compare ?? {}).length > 0) {
    const where = hasOwnComparison(problem) ? "are not kept" : "stand only in the statement";
    context.caveat(`the comparison rules (tolerance, case, whitespace) ${where}`);
  }
}

/** For formats whose ids are numbers. */
export function numericId(id: string): Value {
  return /^(?:0|[1-9]\d{0,14})$/.test(id) ? Number(id) : id;
}
