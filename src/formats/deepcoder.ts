import { z } from "zod";
import { valueSchema } from "../domain/test.js";
import { columnAt, columnReader, idColumn } from "./columns.js";
import type { Format } from "./format.js";
import { solutionsColumn, solutionsIn, suiteIn } from "./given-tests.js";
import { starterIn } from "./starter-code.js";

const columns = z.object({
  id: idColumn.optional(),
  problem: z.string(),
  tests: valueSchema,
  solutions: solutionsColumn.optional(),
  starter_code: z.string().optional(),
});

const OUR_COLUMNS = ["statement", "entry_point", "checker", "validator", "compare"];

export const deepcoder: Format = {
  name: "deepcoder",
  reader: columnReader(
    columns,
    (row) => typeof row.problem === "string" && "tests" in row && !OUR_COLUMNS.some((name) => name in row),
    async ({ id, problem, tests, solutions, starter_code }, context, row) => {
      const name = columnAt(row, "metadata.func_name");
      const task = {
        statement: problem,
        entryPoint: typeof name === "string" && name ? name : undefined,
        starter: starter_code || starterIn(problem),
        reference: solutions?.[0]?.code,
      };
      return {
        id,
        statement: problem,
        ...(await suiteIn(tests, "tests", task)),
        solutions: await solutionsIn(solutions, "correct", context),
      };
    },
  ),
};
