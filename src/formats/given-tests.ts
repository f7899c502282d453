import { z } from "zod";
import { describeIssue } from "../domain/check-shape.js";
import { isStdio } from "../domain/problem.js";
import type { Solution } from "../domain/program.js";
import { testSchema } from "../domain/test.js";
import type { Value } from "../domain/value.js";
import { extractCode } from "../grade/extract-code.js";
import { fieldsOf, jsonColumn, packedValue, solutionIn } from "./columns.js";
import { invalid, type Row } from "./containers/row.js";
import { definedNames } from "./entry-point.js";
import type { Draft, ReadContext } from "./format.js";
import { problemFromGroundTruth } from "./ground-truth.js";
import { pythonSolutions } from "./python-solutions.js";
import { fromPythonDict } from "./python-source.js";
import { assertTests, checkScript } from "./scripts.js";

// Columns that hold tests or solutions in whatever shape their source had.

export interface Task {
  statement?: string;
  entryPoint?: string;
  /** A stub, which also names the function where nothing else does. */
  starter?: string;
  /** Code that defines the function. */
  reference?: string;
}

const INPUT_NAMES = ["input", "stdin", "in"];
const OUTPUT_NAMES = ["output", "stdout", "out", "expected", "expected_output", "answer"];

const ourTests = z.array(testSchema);

function checkColumn<Shape>(schema: z.ZodType<Shape>, value: Value, field: string): Shape {
  const result = schema.safeParse(value);
  if (!result.success) throw invalid(`${field}: ${describeIssue(result.error)}`);
  return result.data;
}

function isScript(value: Value): value is string {
  return typeof value === "string" && !/^\s*[[{"]/.test(value) && /\b(?:assert\w*|expect)\b/.test(value);
}

function isOurTest(item: Value): boolean {
  const fields = fieldsOf(item) ?? {};
  return "args" in fields || "script" in fields;
}

/** The method that a LeetCode stub opens. */
function methodIn(starter = ""): string | undefined {
  const body = starter.split(/^class Solution\b.*/m)[1];
  return body === undefined ? undefined : [...definedNames(body)].find((name) => !name.startsWith("_"));
}

/** The two sides of a test, or of parallel lists of them, under any of their usual names. */
function sidesOf(item: Value): { input: Value; output: Value } | undefined {
  const fields: Partial<Row> | undefined =
    Array.isArray(item) && item.length === 2 ? { input: item[0], output: item[1] } : fieldsOf(item);
  const [input, output] = [INPUT_NAMES, OUTPUT_NAMES].map((names) =>
    names.map((name) => fields?.[name]).find((it) => it !== undefined),
  );
  return input === undefined || output === undefined ? undefined : { input, output };
}

async function testsIn(given: Value, field: string, task: Task): Promise<Draft> {
  const { statement, starter, reference, entryPoint = methodIn(starter) } = task;
  if (isScript(given)) return assertTests([checkScript(given, entryPoint ?? "candidate")], reference ?? starter);
  const value = checkColumn(packedValue, await fromPythonDict(given, field), field);
  if (!Array.isArray(value)) {
    const sides = sidesOf(value);
    const fields = sides ? { inputs: sides.input, outputs: sides.output, ...fieldsOf(value) } : fieldsOf(value);
    return problemFromGroundTruth(
      fields ? { ...(entryPoint && { fn_name: entryPoint }), ...fields } : value,
      field,
      statement,
    );
  }
  if (value.some(isOurTest)) {
    return { tests: checkColumn(ourTests, value, field) };
  }
  if (value.every((item) => typeof item === "string")) return assertTests(value, reference ?? starter);
  const areCalls = entryPoint && !/^stdin/.test(String(fieldsOf(value[0] ?? null)?.testtype));
  const cases = value.map((item) => {
    const sides = sidesOf(item);
    return sides ? { ...fieldsOf(item), ...sides } : item;
  });
  return problemFromGroundTruth(areCalls ? { test_cases: cases, fn_name: entryPoint } : cases, field, statement);
}

/** The suite in a column: a script, asserts, our own tests, or any shape of a trainer's ground truth. */
export async function suiteIn(given: Value, field: string, task: Task): Promise<Draft> {
  const suite = await testsIn(given, field, task);
  if (isStdio(suite)) return suite;
  const prompt = suite.prompt ?? (task.starter?.trim() ? task.starter : undefined);
  return { ...suite, prompt, entry_point: task.entryPoint ?? methodIn(prompt) ?? suite.entry_point };
}

const solution = z.union([
  z.string().transform((code) => ({ code, language: undefined, label: undefined })),
  z.object({ code: z.string(), language: z.string().nullish(), label: z.enum(["correct", "wrong"]).nullish() }),
]);

/** One program or a list of them, each as text, as a model's reply, or as `{code, language, label}`. */
export const solutionsColumn = z.preprocess(
  (value) => (typeof value === "string" && !/^\s*\[\s*[{"\]]/.test(value) ? [value] : value),
  jsonColumn(z.array(solution).optional()),
);

export async function solutionsIn(
  given: z.output<typeof solutionsColumn>,
  label: Solution["label"],
  context: ReadContext,
  language: Solution["language"] = "python",
): Promise<Solution[]> {
  const solutions: Solution[] = [];
  for (const item of given ?? []) {
    const code = (/^```/m.test(item.code) && extractCode(item.code, { language })) || item.code;
    const found = solutionIn(item.language ?? language, code, item.label ?? label, context);
    solutions.push(...(await pythonSolutions(found, context)));
  }
  return solutions;
}
