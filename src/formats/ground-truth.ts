import { z } from "zod";
import { checkShape } from "../domain/check-shape.js";
import { NearmissError } from "../domain/errors.js";
import { isPython, LANGUAGES, type Language, languageNamed } from "../domain/languages/index.js";
import { DEFAULT_TIME_MS } from "../domain/limits.js";
import { type InlineProblem, inlineProblemSchema } from "../domain/problem.js";
import { valueSchema } from "../domain/test.js";
import type { Value } from "../domain/value.js";
import { compareFromStatement } from "../grade/statement-compare.js";
import { fieldsOf, jsonColumn, numberColumn, packedValue } from "./columns.js";
import { invalid, type Row } from "./containers/row.js";
import { definedNames } from "./entry-point.js";
import type { Draft } from "./format.js";
import { expectsDecimals, inputOutputSchema, type Pair, pairsOf, stdioTests } from "./input-output.js";
import { isPickledText } from "./pickled-text.js";
import { rowCalls } from "./row-calls.js";
import { assertTests, checkScript } from "./scripts.js";

const SHAPES = "{inputs, outputs}, [{input, output}], {test_cases}, {assert_case}, {functional} or {test_code}";

/** What the graders that are made for these rows allow: verl's, LiveCodeBench's, SkyRL's and rllm's. */
const ROW_TIME_MS = 6000;
const ROW_TOLERANCE = 1e-5;

const scripts = z.union([z.string().transform((script) => [script]), z.array(z.string())]);

const caseSchema = z.object({
  input: valueSchema,
  output: valueSchema,
  fn_name: z.string().nullish(),
  testtype: z.string().nullish(),
  type: z.string().nullish(),
  metadata: jsonColumn(z.object({ func_name: z.string().nullish() }).optional()).optional(),
});

/** What our exports add to these shapes, and other graders ignore. */
const settingsSchema = z.object({
  entry_point: z.string().optional(),
  prompt: z.string().optional(),
  compare: jsonColumn(inlineProblemSchema.shape.compare).optional(),
  time_limit_ms: inlineProblemSchema.shape.time_limit_ms,
  memory_limit_mb: inlineProblemSchema.shape.memory_limit_mb,
});

// Built once, since zod compiles a schema on its first use.
const casesSchema = z.array(caseSchema);
const marksSchema = z.object({ public: z.array(numberColumn).default([]) });

function languageOf({ language: name }: Row): Language | undefined {
  if (typeof name !== "string" || !name.trim()) return undefined;
  const language = languageNamed(name);
  if (!language) throw invalid(`language: ${JSON.stringify(name.slice(0, 40))} is not one of ${LANGUAGES.join(", ")}`);
  return language;
}

function callSuite(entryPoint: string, pairs: Pair[], row: Row): Draft {
  // Our exports name the entry point, and their keys are as they are written.
  const tests = rowCalls(pairs, isPython(languageOf(row)) && !row.entry_point);
  const { also } = checkShape(z.object({ also: jsonColumn(z.array(z.array(valueSchema)).optional()).optional() }), row);
  return {
    entry_point: entryPoint,
    tests: tests.map((test, at) => (also?.[at]?.length ? { ...test, also: also[at] } : test)),
  };
}

function fromCases(given: Value[], row: Row = {}): Draft {
  if (given.every((item) => typeof item === "string")) return assertTests(given);
  const cases = checkShape(casesSchema, given);
  const [first] = cases;
  if (first?.type === "assert") return assertTests(cases.map(({ input }) => String(input)));
  const name = first?.fn_name || first?.metadata?.func_name || row.fn_name;
  if (name && typeof name === "string") return callSuite(name, cases, row);
  if (/^function/.test(first?.testtype ?? first?.type ?? ""))
    throw invalid("fn_name: missing, and the tests are calls");
  return { tests: stdioTests(cases, "tests") };
}

/** LeetCode rows: `entry_point` is like `Solution().twoSum`, and solutions count on the classes in `import_prefix`. */
function fromCheck(row: Row): Draft {
  const schema = z.object({
    import_prefix: z.string().default(""),
    test_code: z.string(),
    entry_point: z.string().optional(),
  });
  const { import_prefix: prefix, test_code: test, entry_point: call } = checkShape(schema, row);
  if (!call) return assertTests([test], "", prefix);
  const name = call.split(".").at(-1) as string;
  const script = checkScript(test, name);
  if (definedNames(prefix).size === 0) return { entry_point: name, tests: [{ script: `${prefix}\n${script}` }] };
  return { entry_point: name, prompt: `${prefix}\n\ndef ${name}():\n    pass\n`, tests: [{ script }] };
}

function fromFields(row: Row): Draft {
  const script = ["assert_case", "functional", "pytest"].find((name) => name in row);
  if (script) return assertTests(checkShape(z.object({ [script]: scripts }), row)[script] ?? []);
  if ("test_code" in row) return fromCheck(row);
  if ("test_cases" in row) {
    const { test_cases } = checkShape(z.object({ test_cases: jsonColumn(z.array(valueSchema)) }), row);
    return fromCases(test_cases, row);
  }
  if (!("inputs" in row)) throw invalid(`expected one of ${SHAPES}`);
  const { inputs, outputs, fn_name } = checkShape(inputOutputSchema, row);
  const pairs = pairsOf(inputs, outputs, "inputs");
  return fn_name ? callSuite(fn_name, pairs, row) : { tests: stdioTests(pairs, "tests") };
}

function draftOf(given: Value): Draft {
  if (typeof given === "string" && !/^\s*[[{"]/.test(given) && !isPickledText(given)) {
    throw invalid(`expected tests, found ${JSON.stringify(given.slice(0, 60))}`);
  }
  const value = checkShape(packedValue, given);
  if (Array.isArray(value)) return fromCases(value);
  const row = fieldsOf(value);
  if (!row) throw invalid(`expected one of ${SHAPES}`);
  const draft = fromFields(row);
  const settings = checkShape(settingsSchema, "test_code" in row ? {} : row);
  const language = languageOf(row);
  const shown = new Set(checkShape(marksSchema, row).public);
  const tests = draft.tests.map((test, at) => (shown.has(at) ? { ...test, public: true } : test));
  return { ...draft, tests, ...settings, ...(!isPython(language) && { language }) };
}

/** A row is judged no more harshly than by its own grader, unless it or its statement sets the terms. */
function withRowDefaults({ compare, time_limit_ms = ROW_TIME_MS, ...draft }: Draft, statement = ""): Draft {
  const lenient = !compare && expectsDecimals(draft.tests) && !compareFromStatement(statement).float_tolerance;
  const rules = lenient ? { float_tolerance: ROW_TOLERANCE } : (compare ?? {});
  return {
    ...draft,
    ...(Object.keys(rules).length > 0 && { compare: rules }),
    ...(time_limit_ms !== DEFAULT_TIME_MS && { time_limit_ms }),
  };
}

/**
 * The problem in a verl `ground_truth` or an open-r1 `verification_info`, given as an object or as JSON text.
 * Errors start with `field`. The problem is not yet prepared.
 */
export function problemFromGroundTruth(value: Value, field = "ground_truth", statement?: string): InlineProblem {
  try {
    return checkShape(inlineProblemSchema, {
      ...withRowDefaults(draftOf(value), statement),
      ...(statement !== undefined && { statement }),
    });
  } catch (error) {
    throw error instanceof NearmissError ? invalid(`${field}: ${error.message}`) : error;
  }
}
