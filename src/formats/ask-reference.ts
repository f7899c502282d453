import type { Suite } from "../domain/problem.js";
import type { Solution } from "../domain/program.js";
import type { CallTest } from "../domain/test.js";
import type { Value } from "../domain/value.js";
import { runSuite } from "../grade/grade-solution.js";
import type { Sandbox } from "../sandbox/run.js";
import { looksWrapped, restoreKeys, unwrapped } from "./input-output.js";

// APPS writes calls in several ways and has no flag to say which. The references settle it.

const REFERENCES_ASKED = 3;
const TESTS_TRIED = 12;

function rewrite(tests: CallTest[], change: (value: Value) => Value): CallTest[] {
  return tests.map((test) => ({ ...test, args: test.args.map(change), expected: change(test.expected) }));
}

/** LeetCode strings often kept the quotes that they have on the page. */
function unquote(value: Value): Value {
  if (Array.isArray(value)) return value.map(unquote);
  return typeof value === "string" && /^".*"$/s.test(value) ? value.slice(1, -1) : value;
}

/** The distinct ways to read the tests, the likeliest first. */
function readingsOf(tests: CallTest[], likelyWrapped: boolean): CallTest[][] {
  let readings = [tests];
  if (looksWrapped(tests)) readings = likelyWrapped ? [unwrapped(tests), tests] : [tests, unwrapped(tests)];
  for (const change of [unquote, restoreKeys]) {
    if (JSON.stringify(rewrite(tests, change)) === JSON.stringify(tests)) continue;
    readings = readings.flatMap((reading) => [reading, rewrite(reading, change)]);
  }
  return readings;
}

/** The reading of the suite's tests that the references pass most. With none to ask, it is the likeliest. */
export async function askReference(
  suite: Suite & { tests: CallTest[] },
  references: Solution[],
  likelyWrapped: boolean,
  sandbox: Sandbox | undefined,
): Promise<CallTest[]> {
  const readings = readingsOf(suite.tests, likelyWrapped);
  let best = { tests: readings[0] as CallTest[], passed: 0 };
  if (readings.length === 1 || !sandbox) return best.tests;
  // Tests that every reading takes alike tell nothing.
  const telling = [...suite.tests.keys()]
    .filter((at) => new Set(readings.map((tests) => JSON.stringify(tests[at]))).size === readings.length)
    .slice(0, TESTS_TRIED);
  const tried = telling.length > 0 ? telling : [...suite.tests.keys()];
  for (const reference of references.slice(0, REFERENCES_ASKED)) {
    for (const tests of readings) {
      const sample = { ...suite, tests: tried.map((at) => tests[at] as CallTest) };
      const results = await runSuite(sandbox, sample, reference, { max_timeouts: 1 }, { priority: "evolve" });
      const passed = results.filter(({ verdict }) => verdict === "accepted").length;
      if (passed === tried.length) return tests;
      if (passed > best.passed) best = { tests, passed };
    }
  }
  return best.tests;
}
