import { DEFAULT_TIME_MS } from "../domain/limits.js";
import { isStdio, type Problem } from "../domain/problem.js";
import type { CallTest } from "../domain/test.js";
import { plainJson } from "./containers/plain-json.js";
import type { Row } from "./containers/row.js";
import { isExact, jsonCalls, stdioOf } from "./expressible.js";
import { Inexpressible, type WriteContext } from "./format.js";
import { expectsDecimals } from "./input-output.js";
import { standaloneTests, writtenTests } from "./python-tests.js";

type Carried =
  { kind: "stdio" | "calls"; inputs: string[]; outputs: string[] } | { kind: "asserts"; asserts: string[] };

/** A call's arguments are one JSON value a line, as verl's grader reads them. */
function callTexts(calls: CallTest[]): Carried {
  const inputs = calls.map(({ args }) => args.map(plainJson).join("\n"));
  return { kind: "calls", inputs, outputs: calls.map(({ expected }) => plainJson(expected)) };
}

function carried(problem: Problem, context: WriteContext): Carried {
  try {
    if (isStdio(problem)) {
      const tests = stdioOf(problem);
      return { kind: "stdio", inputs: tests.map(({ input }) => input), outputs: tests.map(({ output }) => output) };
    }
    const calls = jsonCalls(problem);
    const fit = calls?.every((test) => isExact(test) && !test.allow && test.args.length > 0);
    return calls && fit ? callTexts(calls) : { kind: "asserts", asserts: standaloneTests(problem, context) };
  } catch (error) {
    throw error instanceof Inexpressible ? new Inexpressible(`${error.message} (use --carry reference)`) : error;
  }
}

/** The rest of the suite, under keys that `problemFromGroundTruth` reads and other graders ignore. */
function settingsOf(problem: Problem, tests: Carried, context: WriteContext): Row {
  const { entry_point, prompt, language, time_limit_ms, memory_limit_mb } = problem;
  // Asserts spell their tolerance out.
  const compare = tests.kind !== "asserts" && problem.compare ? JSON.stringify(problem.compare) : undefined;
  if (compare) context.caveat("only nearmiss reads the comparison rules (tolerance, case, whitespace)");
  if (time_limit_ms || memory_limit_mb) context.caveat("only nearmiss reads the time and memory limits");
  const others = problem.tests.map((test) => ("args" in test && test.also) || []);
  const shown = writtenTests(problem).flatMap((test, at) => (test.public ? at : []));
  const settings = Object.entries({
    ...{ entry_point, prompt, language, memory_limit_mb },
    // A row that is silent on these two is judged more leniently than the suite.
    time_limit_ms: time_limit_ms ?? DEFAULT_TIME_MS,
    compare: compare ?? (expectsDecimals(problem.tests) ? "{}" : undefined),
    also: tests.kind === "calls" && others.flat().length > 0 ? plainJson(others) : undefined,
    public: shown.length > 0 ? shown : undefined,
  });
  return Object.fromEntries(settings.flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])));
}

/** verl's `ground_truth`, as JSON text. */
export function groundTruthOf(problem: Problem, context: WriteContext): string {
  const tests = carried(problem, context);
  const settings = settingsOf(problem, tests, context);
  if (tests.kind === "asserts") return plainJson({ assert_case: tests.asserts, ...settings });
  const name: Row = tests.kind === "calls" ? { fn_name: problem.entry_point ?? "" } : {};
  return plainJson({ inputs: tests.inputs, outputs: tests.outputs, ...name, ...settings });
}

/** open-r1's `verification_info`. */
export function verificationInfoOf(problem: Problem, context: WriteContext): Row {
  const tests = carried(problem, context);
  if (tests.kind !== "stdio") context.caveat("open-r1's own reward runs only stdio tests: grade these with nearmiss");
  const test_cases: Row[] =
    tests.kind === "asserts"
      ? tests.asserts.map((input) => ({ input, output: "", type: "assert", fn_name: null }))
      : tests.inputs.map((input, at) => ({
          input,
          output: tests.outputs[at] ?? "",
          type: tests.kind === "stdio" ? "stdin_stdout" : "function_call",
          fn_name: tests.kind === "stdio" ? null : (problem.entry_point ?? ""),
        }));
  return { language: problem.language ?? "python", test_cases, ...settingsOf(problem, tests, context) };
}
