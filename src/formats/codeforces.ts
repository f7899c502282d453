import { z } from "zod";
import { isPython, languageNamed } from "../domain/languages/index.js";
import type { StdioTest } from "../domain/test.js";
import { toNumber } from "../domain/value.js";
import { columnReader, hasColumns, idColumn, jsonColumn, numberColumn } from "./columns.js";
import { invalid } from "./containers/row.js";
import type { Format } from "./format.js";
import { asPublic } from "./readings/mark-examples.js";
import { limitsWithin } from "./source-limits.js";

/** The judge runs on Windows, where a program never sees the carriage returns. */
const judgeText = z.string().transform((text) => text.replaceAll("\r\n", "\n"));
const cases = jsonColumn(z.array(z.object({ input: judgeText, output: judgeText })).default([])).default([]);

const columns = z.object({
  id: idColumn.optional(),
  description: z.string(),
  input_format: z.string().optional(),
  output_format: z.string().optional(),
  interaction_format: z.string().optional(),
  note: z.string().optional(),
  examples: cases,
  official_tests: cases,
  generated_checker: z.string().optional(),
  time_limit: numberColumn.optional(),
  memory_limit: numberColumn.optional(),
  input_mode: z.string().optional(),
  language: z.string().optional(),
});

function statementOf({ description, input_format, output_format, examples, note }: z.infer<typeof columns>): string {
  const shown = examples.map(({ input, output }) => `Input\n${input.trimEnd()}\n\nOutput\n${output.trimEnd()}`);
  const sections = { Input: input_format, Output: output_format, Examples: shown.join("\n\n"), Note: note };
  const texts = Object.entries(sections).flatMap(([title, text]) => (text?.trim() ? `${title}\n\n${text}` : []));
  return [description, ...texts].join("\n\n");
}

/** open-r1's Codeforces problems. */
export const codeforces: Format = {
  name: "codeforces",
  reader: {
    repeats: ["prompt"],
    ...columnReader(
      columns,
      (row) => hasColumns(row, "official_tests") || hasColumns(row, "contest_id", "examples", "input_format"),
      (row, context, { generated_tests = 0 }) => {
        if (row.interaction_format?.trim()) throw invalid("interaction_format: interactive problems cannot be run");
        if (row.input_mode === "file") context.adjust("problems whose named files became stdin and stdout");
        context.leaveOut("generated tests, which the row only counts", toNumber(generated_tests) ?? 0);
        const isExample = (test: StdioTest): boolean =>
          row.examples.some(({ input }) => input.trim() === test.input.trim());
        const language = languageNamed(row.language ?? "python");
        const code = row.generated_checker ?? "";
        return {
          // The set of prompts has a row for each language.
          id: row.id && !isPython(language) ? `${row.id}/${language}` : row.id,
          statement: statementOf(row),
          language: isPython(language) ? undefined : language,
          tests: [...asPublic(row.examples), ...row.official_tests.filter((test) => !isExample(test))],
          checker: code.trim() ? { language: "python", code, convention: "open-r1" } : undefined,
          ...limitsWithin((row.time_limit ?? 0) * 1000, row.memory_limit, context),
        };
      },
    ),
  },
};
