import { z } from "zod";
import { columnReader, hasColumns, idColumn, solutionIn } from "./columns.js";
import { noteLostRules, numericId, taskText } from "./expressible.js";
import type { Format } from "./format.js";
import { calleeOf, helpersOf, pythonTests, referenceOf } from "./python-tests.js";
import { assertTests } from "./scripts.js";

const lines = z.array(z.string());

const columns = z.object({
  task_id: idColumn.optional(),
  text: z.string().optional(),
  /** The sanitized set's name for `text`. */
  prompt: z.string().optional(),
  code: z.string().optional(),
  test_imports: lines.default([]),
  test_setup_code: z.string().default(""),
  test_list: lines,
  challenge_test_list: lines.default([]),
});

export const mbpp: Format = {
  name: "mbpp",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "test_list"),
    (row, context) => {
      const setup = [...row.test_imports, row.test_setup_code].join("\n");
      return {
        id: row.task_id,
        statement: row.text ?? row.prompt,
        ...assertTests([...row.test_list, ...row.challenge_test_list], row.code, setup),
        solutions: solutionIn("python", row.code, "correct", context),
      };
    },
  ),
  writer: {
    write(problem, context) {
      const test_list = pythonTests(problem, calleeOf(problem));
      noteLostRules(problem, context, "limits");
      return {
        task_id: numericId(problem.id),
        text: taskText(problem),
        code: referenceOf(problem) ?? "",
        test_setup_code: helpersOf(problem),
        test_list,
        challenge_test_list: [],
      };
    },
  },
};
