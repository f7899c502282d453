import { NearmissError } from "../../domain/errors.js";
import { isPython } from "../../domain/languages/index.js";
import type { Problem } from "../../domain/problem.js";
import type { Solution } from "../../domain/program.js";
import type { CallTest, Test } from "../../domain/test.js";
import { runSuite } from "../../grade/grade-solution.js";
import { prepareProblem } from "../../grade/prepare-problem.js";
import type { Sandbox } from "../../sandbox/run.js";
import { Inexpressible, type ReadContext } from "../format.js";
import { withNodeHelpers } from "./node-helpers.js";
import { guessedAnnotations, needsScripts, readingFor } from "./script-readings.js";
import { type Annotations, annotationsOf } from "./signature.js";
import { valueReadings } from "./value-readings.js";

// JSON has no tuples, linked lists or trees, and cannot say that a function works in place. The references settle it.

const REFERENCES_ASKED = 3;
const TESTS_TRIED = 12;

type Reading = (tests: CallTest[]) => Test[];

/** The ways to read the tests, the likeliest first. */
async function readingsOf(problem: Problem, tests: CallTest[], reference?: Solution): Promise<Reading[]> {
  const plain = valueReadings(tests);
  if (!isPython(problem.language)) return plain;
  const asScripts = (annotations: Annotations): Reading => {
    return (given) => given.map(readingFor(annotations));
  };
  for (const code of [problem.prompt, reference?.code]) {
    const annotations = code && /Node|None/.test(code) && (await annotationsOf(code, problem.entry_point ?? ""));
    if (annotations && needsScripts(annotations, tests)) return [asScripts(annotations), ...plain];
  }
  const first = tests[0]?.args ?? [];
  const guesses = reference && first.length > 0 ? guessedAnnotations(reference.code, first.length) : [];
  return [...plain, ...guesses.map(asScripts)];
}

/** The tests on which the readings differ most, since those that all read alike tell nothing. */
function tellingTests(tests: CallTest[], readings: Reading[]): CallTest[] {
  if (tests.length <= TESTS_TRIED) return tests;
  const variety = (test: CallTest): number => new Set(readings.map((read) => JSON.stringify(read([test])))).size;
  const scored = tests.slice(0, 10 * TESTS_TRIED).map((test) => ({ test, variety: variety(test) }));
  return scored
    .sort((a, b) => b.variety - a.variety)
    .slice(0, TESTS_TRIED)
    .map(({ test }) => test);
}

/** How many of the tests a reference passes, or undefined where it cannot say, whatever the reading. */
async function passes(sandbox: Sandbox, problem: Problem, reference: Solution): Promise<number | undefined> {
  const suite = await prepareProblem(withNodeHelpers(problem));
  const results = await runSuite(sandbox, suite, reference, { max_timeouts: 1 }, { priority: "evolve" });
  if (["compile_error", "time_limit"].includes(results[0]?.verdict ?? "")) return undefined;
  return results.filter(({ verdict }) => verdict === "accepted").length;
}

async function bestReading(
  sandbox: Sandbox,
  problem: Problem,
  readings: Reading[],
  references: Solution[],
): Promise<Reading> {
  const tried = tellingTests(problem.tests as CallTest[], readings);
  let best = { reading: readings[0] as Reading, passed: 0 };
  for (const reference of references) {
    for (const reading of readings) {
      const passed = await passes(sandbox, { ...problem, tests: reading(tried) }, reference);
      if (passed === undefined) break;
      if (passed === tried.length) return reading;
      // Another reading must win on most tests, since a wrong one can pass a few by chance.
      const counts = reading === readings[0] || 2 * passed > tried.length;
      if (counts && passed > best.passed) best = { reading, passed };
    }
  }
  return best.reading;
}

/** The problem with its JSON calls read as its references pass them most. With none to ask, as its stub suggests. */
export async function askReference(problem: Problem, context: ReadContext): Promise<Problem> {
  const tests = problem.tests.filter((test): test is CallTest => "args" in test && !test.match);
  if (tests.length < problem.tests.length || !problem.entry_point || problem.checker) return problem;
  const references = problem.solutions
    .filter(({ label, language }) => label === "correct" && language === (problem.language ?? "python"))
    .slice(0, REFERENCES_ASKED);
  try {
    const readings = await readingsOf(problem, tests, references[0]);
    const canAsk = references.length > 0 && context.sandbox;
    const read = (canAsk ? await bestReading(canAsk, problem, readings, references) : (readings[0] as Reading))(tests);
    if (read.some((test) => "script" in test)) context.adjust("problems read as linked lists, trees or work in place");
    else if (read !== tests) context.adjust("problems whose values were read as their reference takes them");
    return { ...problem, tests: read };
  } catch (error) {
    throw error instanceof Inexpressible ? new NearmissError("invalid_input", `tests: ${error.message}`) : error;
  }
}
