import { z } from "zod";
import type { Test } from "../domain/test.js";
import { columnReader, hasColumns, idColumn, jsonColumn } from "./columns.js";
import { invalid } from "./containers/row.js";
import type { Format } from "./format.js";
import { callTests, type Pair, stdioTests } from "./input-output.js";
import { asPublic } from "./readings/mark-examples.js";

const cases = jsonColumn(
  z.array(z.object({ input: z.string(), output: z.string(), testtype: z.string().nullish() })).optional(),
).optional();

const columns = z.object({
  question_id: idColumn.optional(),
  question_content: z.string(),
  starter_code: z.string().optional(),
  public_test_cases: cases,
  private_test_cases: cases,
  metadata: jsonColumn(z.object({ func_name: z.string().nullish() }).optional()).optional(),
});

export const livecodebench: Format = {
  name: "livecodebench",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "question_content"),
    (row) => {
      const name = row.metadata?.func_name || undefined;
      const fields = ["public_test_cases", "private_test_cases"] as const;
      const problem = { id: row.question_id, statement: row.question_content };
      const read = (tests: (pairs: Pair[], field: string) => Test[]): Test[] => [
        ...asPublic(tests(row.public_test_cases ?? [], "public_test_cases")),
        ...tests(row.private_test_cases ?? [], "private_test_cases"),
      ];
      if (!name) {
        if (fields.some((field) => row[field]?.some(({ testtype }) => testtype === "functional"))) {
          throw invalid("metadata.func_name: missing, and the tests are functional");
        }
        return { ...problem, tests: read(stdioTests) };
      }
      return { ...problem, entry_point: name, prompt: row.starter_code || undefined, tests: read(callTests) };
    },
  ),
};
