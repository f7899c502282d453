import { z } from "zod";
import { isPython } from "../domain/languages/index.js";
import type { Problem } from "../domain/problem.js";
import { isStdio } from "../domain/problem.js";
import { columnReader, hasColumns, idColumn, jsonColumn, solutionIn } from "./columns.js";
import { plainJson } from "./containers/plain-json.js";
import { invalid, type Row } from "./containers/row.js";
import { isExact, jsonCalls, noteLostRules, numericId, stdioOf } from "./expressible.js";
import type { Draft, Format, ReadContext, WriteContext } from "./format.js";
import { Inexpressible } from "./format.js";
import {
  answersOf,
  callTests,
  inputOutputSchema,
  looksWrapped,
  pairsOf,
  stdioTests,
  unwrapped,
} from "./input-output.js";
import { pythonSolutions } from "./python-solutions.js";
import { limitsInProse } from "./source-limits.js";

const appsColumns = z.object({
  problem_id: idColumn.optional(),
  id: idColumn.optional(),
  question: z.string(),
  input_output: jsonColumn(inputOutputSchema.optional()),
  solutions: jsonColumn(z.array(z.string()).optional()).optional(),
  starter_code: z.string().optional(),
});

async function readApps(columns: z.infer<typeof appsColumns>, context: ReadContext, row: Row): Promise<Draft> {
  const { question: statement, input_output: given, starter_code: starter } = columns;
  if (!given?.inputs.length) throw invalid("input_output: the row has no tests");
  const pairs = pairsOf(given.inputs, given.outputs, "input_output");
  const references = (columns.solutions ?? []).flatMap((code) => solutionIn("python", code, "correct", context));
  const solutions = await pythonSolutions(references, context);
  const problem = { id: columns.problem_id ?? columns.id, statement, solutions, ...limitsInProse(row, context) };
  const prompt = starter?.trim() ? starter : undefined;
  if (!given.fn_name) {
    return { ...problem, tests: stdioTests(pairs, "input_output"), extra: prompt ? { starter_code: prompt } : {} };
  }
  const calls = callTests(pairs, "input_output");
  // Codewars rows wrap each answer in a list, and LeetCode rows do not. A reference has the last word.
  const leetCode = /leetcode/i.test(`${row.url} ${row.source}`) || /^class Solution\b/m.test(prompt ?? "");
  const tests = !leetCode && looksWrapped(calls) ? unwrapped(calls) : calls;
  return { ...problem, entry_point: given.fn_name, prompt, tests };
}

function inputOutputOf(problem: Problem, context: WriteContext): Row {
  if (isStdio(problem)) {
    const tests = stdioOf(problem);
    return { inputs: tests.map(({ input }) => input), outputs: tests.map(({ output }) => output) };
  }
  // Compared exactly, such a test would reject right answers.
  const exact = problem.tests.filter((test) => !("allow" in test));
  if (exact.length < problem.tests.length) context.caveat("tests that allow an answer in several forms are left out");
  const calls = exact.length ? jsonCalls({ ...problem, tests: exact }) : undefined;
  if (!calls)
    throw new Inexpressible(
      "the format holds only calls with JSON values: no scripts, tuples, sets or keyword arguments",
    );
  if (!calls.every(isExact)) context.caveat("a tuple will equal a list, and floats get a tolerance");
  return { fn_name: problem.entry_point ?? "", inputs: calls.map(({ args }) => args), outputs: answersOf(calls) };
}

export const apps: Format = {
  name: "apps",
  reader: columnReader(appsColumns, (row) => hasColumns(row, "question", "input_output"), readApps),
  writer: {
    needsPublicColumn: true,
    write(problem, context) {
      const input_output = plainJson(inputOutputOf(problem, context));
      noteLostRules(problem, context, "limits", "compare");
      const references = problem.solutions.filter(({ label, language }) => label === "correct" && isPython(language));
      return {
        problem_id: numericId(problem.id),
        question: problem.statement ?? "",
        solutions: JSON.stringify(references.map(({ code }) => code)),
        input_output,
        starter_code: problem.prompt ?? problem.extra?.starter_code ?? "",
      };
    },
  },
};
