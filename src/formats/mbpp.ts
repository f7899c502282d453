import { z } from "zod";
import { columnReader, hasColumns, idColumn, jsonColumn, solutionIn } from "./columns.js";
import { noteLostRules, numericId } from "./expressible.js";
import type { Format } from "./format.js";
import { loopedTests } from "./mbpp-plus-script.js";
import { calleeOf, helpersOf, pythonTests, referencesOf } from "./python-tests.js";
import { asPublic } from "./readings/mark-examples.js";
import { assertTests } from "./scripts.js";
import { taskText } from "./task-text.js";

const lines = jsonColumn(z.array(z.string()));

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
  /** The tests that MBPP+ adds, as one script. */
  test: z.string().optional(),
});

export const mbpp: Format = {
  name: "mbpp",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "test_list"),
    async (row, context) => {
      const setup = [...row.test_imports, row.test_setup_code].join("\n");
      const { entry_point, tests } = assertTests([...row.test_list, ...row.challenge_test_list], row.code, setup);
      const added = row.test?.trim() ? await loopedTests(row.test, entry_point, row.test_list) : undefined;
      return {
        id: row.task_id,
        statement: row.text ?? row.prompt,
        entry_point,
        // The first assert is the example that prompts for MBPP show.
        tests: [...asPublic(tests.slice(0, 1)), ...tests.slice(1), ...(added?.tests ?? [])],
        compare: added?.tolerance ? { float_tolerance: added.tolerance } : undefined,
        solutions: solutionIn("python", row.code, "correct", context),
      };
    },
  ),
  writer: {
    needsPublicColumn: true,
    write(problem, context) {
      const test_list = pythonTests(problem, calleeOf(problem));
      noteLostRules(problem, context, "limits");
      const [code = ""] = referencesOf(problem, 1);
      const setup = helpersOf(problem);
      context.wrote({ setup, tests: test_list, reference: code });
      return {
        task_id: numericId(problem.id),
        text: taskText(problem),
        code,
        test_setup_code: setup,
        test_list,
        challenge_test_list: [],
      };
    },
  },
};
