import { z } from "zod";
import { valueSchema } from "../domain/test.js";
import { extractCode } from "../grade/extract-code.js";
import { chatColumn, chatOf, statementIn } from "./chat.js";
import { columnReader, hasColumns, idColumn, solutionIn } from "./columns.js";
import type { Row } from "./containers/row.js";
import type { Format } from "./format.js";
import { problemFromGroundTruth } from "./ground-truth.js";
import { fromPythonDict } from "./python-source.js";
import { verificationInfoOf } from "./write-ground-truth.js";

const columns = z.object({
  problem_id: idColumn.optional(),
  id: idColumn.optional(),
  problem_statement: z.string().optional(),
  problem: z.string().optional(),
  gold_standard_solution: z.string().optional(),
  verification_info: valueSchema,
});

export const openR1: Format = {
  name: "open-r1",
  reader: {
    repeats: ["prompt", "question"],
    ...columnReader(
      columns,
      (row) => hasColumns(row, "verification_info"),
      async (given, context, row) => {
        const info = await fromPythonDict(given.verification_info, "verification_info");
        const prompt = chatColumn.safeParse(row.prompt ?? row.question).data;
        const statement = given.problem_statement ?? given.problem ?? statementIn(prompt);
        const problem = problemFromGroundTruth(info, "verification_info", statement);
        const language = problem.language ?? "python";
        const reference = extractCode(given.gold_standard_solution ?? "", {
          language,
          entryPoint: problem.entry_point,
        });
        return {
          ...problem,
          id: given.problem_id ?? given.id,
          solutions: solutionIn(language, reference, "correct", context),
        };
      },
    ),
  },
  writer: {
    trainer: true,
    write(problem, context) {
      const statement = statementIn(chatOf(problem)) ?? "";
      const row: Row = { problem_id: problem.id, problem_statement: statement, prompt: statement };
      if (context.reference) return { ...row, ground_truth: context.reference };
      return { ...row, verification_info: verificationInfoOf(problem, context) };
    },
  },
};
