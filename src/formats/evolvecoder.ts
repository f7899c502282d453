import { z } from "zod";
import { columnReader, hasColumns, idColumn, jsonColumn } from "./columns.js";
import type { Format } from "./format.js";
import { assertTests } from "./scripts.js";

const columns = z.object({ id: idColumn.optional(), question: z.string(), tests: jsonColumn(z.array(z.string())) });

/** A list of strings, or JSON text of one. A `nearmiss` row's tests are objects. */
function holdsAsserts(tests: unknown): boolean {
  return typeof tests === "string" ? /^\s*\[\s*"/.test(tests) : Array.isArray(tests) && typeof tests[0] === "string";
}

export const evolvecoder: Format = {
  name: "evolvecoder",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "question") && holdsAsserts(row.tests),
    (row, context) => {
      // A repeat would count twice in the reward.
      const asserts = [...new Set(row.tests.map((script) => script.trim()))];
      context.leaveOut("repeated tests", row.tests.length - asserts.length);
      return { id: row.id, statement: row.question, ...assertTests(asserts, row.question) };
    },
  ),
};
