import { z } from "zod";
import { checkShape } from "../domain/check-shape.js";
import { type StdioTest, valueSchema } from "../domain/test.js";
import { columnReader, fieldsOf, hasColumns, idColumn, jsonColumn, solutionIn } from "./columns.js";
import { invalid, type Row } from "./containers/row.js";
import { definedNames, entryPointOf } from "./entry-point.js";
import type { Format } from "./format.js";
import { pairsOf, stdioTests } from "./input-output.js";
import { fromPythonDict } from "./python-source.js";

const columns = z.object({
  question_id: idColumn.optional(),
  question: z.string(),
  solution: z.string().optional(),
  test: z.string().optional(),
  test_code: z.string().optional(),
});

/** The other attempts that the dataset made. Each passed or failed tests of its own, so none gets a label. */
function attemptsIn(row: Row): string[] {
  const trials = Object.values(fieldsOf(row.trials ?? null) ?? {});
  return trials.map((trial) => fieldsOf(trial)?.solution_code).filter((code) => typeof code === "string");
}

const judgeColumn = z.object({
  test: jsonColumn(z.object({ stdin: z.array(valueSchema), stdout: z.array(valueSchema) })),
});

/** In the "online_judge" style, the test is a dict of inputs and outputs. */
async function judgeTests(text: string): Promise<StdioTest[]> {
  const { test } = checkShape(judgeColumn, { test: await fromPythonDict(text, "test") });
  return stdioTests(pairsOf(test.stdin, test.stdout, "test"), "test");
}

export const kodcode: Format = {
  name: "kodcode",
  reader: {
    repeats: ["trials"],
    ...columnReader(
      columns,
      (row) => hasColumns(row, "question") && ("test" in row || "test_code" in row),
      async ({ question_id, question, solution, test, test_code }, context, row) => {
        const script = test ?? test_code;
        if (script === undefined) throw invalid("test: missing (or test_code)");
        if (/^\s*\{/.test(script)) {
          const solutions = solutionIn("python", solution, "correct", context);
          return { id: question_id, statement: question, tests: await judgeTests(script), solutions };
        }
        const entry = entryPointOf([script], solution);
        const attempts = [...new Set(attemptsIn(row))].filter((code) => code !== solution);
        const fitting = attempts.filter((code) => !entry || definedNames(code).has(entry));
        context.leaveOut("attempts that name the function otherwise", attempts.length - fitting.length);
        // In the "complete" style the question is a stub that ends with its docstring.
        const isStub =
          entry && definedNames(question).has(entry) && /^(?:def|from|import|class) [\s\S]*"""\s*$/.test(question);
        return {
          id: question_id,
          statement: question,
          entry_point: entry,
          prompt: isStub ? question : undefined,
          tests: [{ script }],
          solutions: [
            ...solutionIn("python", solution, "correct", context),
            ...fitting.flatMap((code) => solutionIn("python", code, undefined, context)),
          ],
        };
      },
    ),
  },
};
