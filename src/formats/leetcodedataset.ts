import { z } from "zod";
import { extractCode } from "../grade/extract-code.js";
import { columnReader, hasColumns, idColumn, jsonColumn, solutionIn } from "./columns.js";
import type { Row } from "./containers/row.js";
import type { Format } from "./format.js";
import { checkScript } from "./scripts.js";
import { helpersUsedBy, starterIn } from "./starter-code.js";

const columns = z.object({
  task_id: idColumn.optional(),
  problem_description: z.string().optional(),
  /** Imports and helpers, where HumanEval has the task. */
  prompt: z.string().default(""),
  completion: z.string().optional(),
  /** A model's reply, which nobody has judged. */
  response: z.string().optional(),
  entry_point: z.string().min(1),
  test: z.string(),
});

const textColumns = z.object({
  query: z.string().optional(),
  starter_code: z.string().optional(),
  meta: jsonColumn(
    z.object({ question_title: z.string().nullish(), lang_code: z.string().nullish() }).optional(),
  ).optional(),
});

/** Before version 0.3, `query` lacks the examples and constraints, and the whole statement is `meta.question_title`. */
function textsOf(row: Row): { statement?: string; starter?: string } {
  const { query, starter_code, meta } = textColumns.safeParse(row).data ?? {};
  const title = meta?.question_title ?? "";
  return {
    statement: title.includes("\n") ? title : query,
    starter: starter_code || meta?.lang_code || starterIn(query),
  };
}

export const leetcodedataset: Format = {
  name: "leetcodedataset",
  reader: {
    repeats: ["query", "input_output", "meta", "starter_code"],
    ...columnReader(
      columns,
      (row) =>
        hasColumns(row, "test", "entry_point") &&
        !("canonical_solution" in row) &&
        ["problem_description", "query", "completion"].some((name) => name in row),
      (given, context, row) => {
        const { statement, starter = "" } = textsOf(row);
        const entryPoint = given.entry_point.split(".").at(-1) as string;
        const script = checkScript(given.test, "candidate");
        const helpers = helpersUsedBy(script, given.prompt);
        const reply = extractCode(given.response ?? "", { language: "python", entryPoint });
        return {
          id: given.task_id,
          statement: given.problem_description || statement,
          entry_point: entryPoint,
          prompt: [helpers, starter].filter(Boolean).join("\n\n\n") || undefined,
          tests: [{ script }],
          solutions: [
            ...solutionIn("python", given.completion, "correct", context),
            ...solutionIn("python", reply, undefined, context),
          ],
          extra: starter ? { starter_code: starter } : undefined,
        };
      },
    ),
  },
};
