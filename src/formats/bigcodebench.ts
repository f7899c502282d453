import { z } from "zod";
import { columnReader, hasColumns, idColumn, solutionIn } from "./columns.js";
import type { Format } from "./format.js";

const columns = z.object({
  task_id: idColumn.optional(),
  complete_prompt: z.string(),
  instruct_prompt: z.string().optional(),
  code_prompt: z.string().optional(),
  canonical_solution: z.string().optional(),
  entry_point: z.string().min(1),
  test: z.string(),
});

export const bigcodebench: Format = {
  name: "bigcodebench",
  reader: {
    repeats: ["doc_struct"],
    ...columnReader(
      columns,
      (row) => hasColumns(row, "complete_prompt", "test"),
      ({ task_id, complete_prompt, instruct_prompt, code_prompt, canonical_solution, entry_point, test }, context) => ({
        id: task_id,
        statement: instruct_prompt || complete_prompt,
        entry_point,
        prompt: complete_prompt,
        tests: [{ script: test }],
        solutions: solutionIn("python", canonical_solution && complete_prompt + canonical_solution, "correct", context),
        extra: instruct_prompt && code_prompt ? { starter_code: code_prompt } : undefined,
      }),
    ),
  },
};
