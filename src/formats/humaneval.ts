import { z } from "zod";
import { columnReader, hasColumns, idColumn, solutionIn } from "./columns.js";
import type { Format } from "./format.js";
import { checkScript } from "./scripts.js";

const columns = z.object({
  task_id: idColumn.optional(),
  prompt: z.string(),
  entry_point: z.string().min(1),
  canonical_solution: z.string().optional(),
  test: z.string(),
});

export const humaneval: Format = {
  name: "humaneval",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "prompt", "test", "entry_point"),
    ({ task_id, prompt, entry_point, canonical_solution, test }, context) => ({
      id: task_id,
      statement: prompt,
      entry_point,
      prompt,
      tests: [{ script: checkScript(test, entry_point) }],
      solutions: solutionIn("python", canonical_solution && prompt + canonical_solution, "correct", context),
    }),
  ),
};
