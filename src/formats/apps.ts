import { z } from "zod";
import type { Solution } from "../domain/program.js";
import { askReference } from "./ask-reference.js";
import { columnReader, hasColumns, idColumn, jsonColumn, solutionIn } from "./columns.js";
import { invalid, type Row } from "./containers/row.js";
import type { Draft, Format, ReadContext } from "./format.js";
import { callTests, inputOutputSchema, pairsOf, stdioTests } from "./input-output.js";
import { isPython2 } from "./python-version.js";

export const appsColumns = z.object({
  problem_id: idColumn.optional(),
  id: idColumn.optional(),
  question: z.string(),
  input_output: jsonColumn(inputOutputSchema.optional()),
  solutions: jsonColumn(z.array(z.string()).optional()).optional(),
  starter_code: z.string().optional(),
});

export async function readApps(columns: z.infer<typeof appsColumns>, context: ReadContext, row: Row): Promise<Draft> {
  const { question: statement, input_output: given, starter_code: starter } = columns;
  if (!given?.inputs.length) throw invalid("input_output: the row has no tests");
  const pairs = pairsOf(given.inputs, given.outputs, "input_output");
  const solutions: Solution[] = [];
  for (const code of columns.solutions ?? []) {
    solutions.push(...solutionIn((await isPython2(code)) ? "Python 2" : "python", code, "correct", context));
  }
  const problem = { id: columns.problem_id ?? columns.id, statement, solutions };
  const prompt = starter?.trim() ? starter : undefined;
  if (!given.fn_name) {
    return { ...problem, tests: stdioTests(pairs, "input_output"), extra: prompt ? { starter_code: prompt } : {} };
  }
  const suite = { entry_point: given.fn_name, prompt, tests: callTests(pairs, "input_output") };
  const leetCode = /leetcode/i.test(`${row.url} ${row.source}`) || /^class Solution\b/m.test(prompt ?? "");
  return { ...problem, ...suite, tests: await askReference(suite, solutions, !leetCode, context.sandbox) };
}

export const apps: Format = {
  name: "apps",
  reader: columnReader(appsColumns, (row) => hasColumns(row, "question", "input_output"), readApps),
};
