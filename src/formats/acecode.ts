import { z } from "zod";
import { isPython } from "../domain/languages/index.js";
import { extractCode } from "../grade/extract-code.js";
import { columnReader, hasColumns, idColumn, jsonColumn, solutionIn } from "./columns.js";
import { noteLostRules } from "./expressible.js";
import type { Format } from "./format.js";
import { standaloneTests } from "./python-tests.js";
import { assertTests } from "./scripts.js";
import { taskText } from "./task-text.js";

const columns = z.object({
  id: idColumn.optional(),
  question: z.string(),
  test_cases: jsonColumn(z.array(z.string())),
  inferences: z.array(z.object({ completion: z.string().nullish() })).default([]),
});

export const acecode: Format = {
  name: "acecode",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "question", "test_cases"),
    (row, context) => {
      const suite = assertTests(row.test_cases, row.question);
      // Unlabelled whatever their pass rate: passing weak tests does not make them right.
      const solutions = row.inferences.flatMap(({ completion }) => {
        const code = extractCode(completion ?? "", { language: "python", entryPoint: suite.entry_point });
        if (code === undefined) context.leaveOut("completions with no code");
        return solutionIn("python", code, undefined, context);
      });
      return { id: row.id, statement: row.question, ...suite, solutions };
    },
  ),
  writer: {
    needsPublicColumn: true,
    sample: { inferences: [{ completion_id: 0, completion: "" }] },
    write(problem, context) {
      const test_cases = standaloneTests(problem, context);
      noteLostRules(problem, context, "limits");
      const inferences = problem.solutions
        .filter(({ language }) => isPython(language))
        .map(({ code }, at) => ({ completion_id: at, completion: code }));
      return { id: problem.id, question: taskText(problem), test_cases, inferences };
    },
  },
};
