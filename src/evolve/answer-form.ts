import { isPython } from "../domain/languages/index.js";
import type { Problem, Suite } from "../domain/problem.js";
import { pythonArguments, pythonLiteral } from "../domain/python-literal.js";
import type { CallTest, Input, Test } from "../domain/test.js";
import { toNumber, view } from "../domain/value.js";
import { DEFAULT_CALL_TOLERANCE } from "../grade/compare-values.js";
import type { Outcome } from "../sandbox/run.js";

/** How the given tests compare answers. A new test must be no stricter, or it would reject right solutions. */
export interface AnswerForm {
  /** The test that expects this outcome of this input. */
  test(input: Input, outcome: Outcome): Test;
  /** Removes from an outcome what the given tests ignore. */
  normalise(outcome: Outcome): Outcome;
  /** The suite by whose rules the search compares. */
  judging(suite: Suite): Suite;
  /** The new test as it enters the suite. */
  publish(test: Test): Test;
}

const TOLERANCE = /(?:\babs\(.*\)\s*<=?|(?:rel|abs)(?:_tol)?\s*=)\s*(\d*\.?\d+(?:e-?\d+)?)/g;

function scriptsOf(problem: Problem): string[] {
  if (!isPython(problem.language)) return [];
  return problem.tests.flatMap((test) => ("script" in test ? [test.script] : []));
}

/** `set` or `sorted`, where most given tests pass the result through it before they compare. */
function unorderedBy(problem: Problem): string | undefined {
  const name = (problem.entry_point ?? "").replace(/\W/g, "");
  return ["set", "sorted"].find((wrapper) => {
    const wrapped = new RegExp(`\\b${wrapper}\\(\\s*(?:candidate|${name})\\(`);
    return scriptsOf(problem).filter((script) => wrapped.test(script)).length * 2 >= problem.tests.length;
  });
}

/** The widest tolerance that the scripts use, where it is wider than a call test's. */
function scriptTolerance(problem: Problem): number | undefined {
  const named = scriptsOf(problem).flatMap((script) =>
    [...script.matchAll(TOLERANCE)].map((found) => Number(found[1])),
  );
  const widest = named.reduce((most, tolerance) => (tolerance < 1 ? Math.max(most, tolerance) : most), 0);
  return widest > (problem.compare?.float_tolerance ?? DEFAULT_CALL_TOLERANCE) ? widest : undefined;
}

function inFixedOrder(outcome: Outcome, distinct: boolean): Outcome {
  const seen = outcome.value === undefined ? undefined : view(outcome.value);
  if (!seen || !("items" in seen)) return outcome;
  const texts = seen.items.map((item) => JSON.stringify(item)).sort();
  return { ...outcome, value: (distinct ? [...new Set(texts)] : texts).map((text) => JSON.parse(text)) };
}

export function answerForm(problem: Problem): AnswerForm {
  const wrapper = unorderedBy(problem);
  const tolerance = scriptTolerance(problem);
  const typed = problem.tests.some((test) => "match" in test && test.match);

  function asScript(test: CallTest): string | undefined {
    const call = `${problem.entry_point}(${pythonArguments(test.args, test.kwargs)})`;
    const expected = pythonLiteral(test.expected);
    if (wrapper) return `assert ${wrapper}(${call}) == ${wrapper}(${expected})`;
    const number = toNumber(test.expected);
    if (tolerance === undefined || number === undefined) return undefined;
    return `assert abs(${call} - ${expected}) <= ${tolerance} * max(1, abs(${expected}))`;
  }

  return {
    test(input, outcome) {
      if ("input" in input) return { input: input.input, output: outcome.stdout ?? "" };
      return { ...input, expected: outcome.value ?? null, ...(typed && { match: "typed" }) };
    },
    normalise: (outcome) => (wrapper ? inFixedOrder(outcome, wrapper === "set") : outcome),
    judging: (suite) => (tolerance ? { ...suite, compare: { ...suite.compare, float_tolerance: tolerance } } : suite),
    publish(test) {
      const script = "args" in test ? asScript(test) : undefined;
      return script ? { script } : test;
    },
  };
}
