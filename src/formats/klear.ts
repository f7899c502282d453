import { z } from "zod";
import { isStdio } from "../domain/problem.js";
import { valueSchema } from "../domain/test.js";
import { columnReader, hasColumns, idColumn, jsonColumn } from "./columns.js";
import type { Format } from "./format.js";
import { solutionsColumn, solutionsIn, suiteIn } from "./given-tests.js";
import { limitsInProse } from "./source-limits.js";

const groundTruth = z.object({ input_output: valueSchema, fn_name: z.string().nullish() });

// `input_generator` stays in `extra`: each prints a whole list of inputs, where ours take a seed.
const columns = z.object({
  custom_id: idColumn.optional(),
  question: z.string(),
  starter_code: z.string().optional(),
  solutions: solutionsColumn.optional(),
  checker: z.union([z.string().transform((code) => [code]), z.array(z.string())]).default([]),
  reward: jsonColumn(z.object({ ground_truth: jsonColumn(groundTruth) })),
});

/** Klear-CodeTest. */
export const klear: Format = {
  name: "klear",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "question", "reward") && typeof row.reward !== "number",
    async ({ custom_id, question, starter_code, solutions, checker, reward }, context, row) => {
      const { input_output, fn_name } = reward.ground_truth;
      const task = { statement: question, entryPoint: fn_name || undefined, starter: starter_code };
      const suite = await suiteIn(input_output, "reward.ground_truth.input_output", task);
      // Where there are several, the last is the repaired one.
      const code = checker.findLast((text) => text.trim());
      const usable = code !== undefined && isStdio(suite);
      if (code && !usable) context.leaveOut("checkers of calls, which take them as text");
      return {
        ...suite,
        id: custom_id,
        statement: question,
        ...limitsInProse({ time_limit: row["time-limit"] ?? null, memory_limit: row["memory-limit"] ?? null }, context),
        solutions: await solutionsIn(solutions, "correct", context),
        checker: usable ? { language: "python", code, convention: "klear" } : undefined,
        extra: code && !usable ? { checker: code } : undefined,
      };
    },
  ),
};
