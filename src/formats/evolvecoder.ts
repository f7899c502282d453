import { z } from "zod";
import { columnReader, hasColumns, idColumn, jsonColumn } from "./columns.js";
import { invalid } from "./containers/row.js";
import type { Format } from "./format.js";
import { assertTests } from "./scripts.js";

const asserts = jsonColumn(z.array(z.string()).optional()).optional();
const columns = z.object({ id: idColumn.optional(), question: z.string(), tests: asserts, filtered_tests: asserts });

/** A list of strings, or JSON text of one. A `nearmiss` row's tests are objects. */
function holdsAsserts(tests: unknown): boolean {
  return typeof tests === "string" ? /^\s*\[\s*"/.test(tests) : Array.isArray(tests) && typeof tests[0] === "string";
}

export const evolvecoder: Format = {
  name: "evolvecoder",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "question") && (holdsAsserts(row.tests) || holdsAsserts(row.filtered_tests)),
    ({ id, question, tests, filtered_tests }, context) => {
      // An empty list is a verdict too: the filter trusted none of the tests.
      const given = filtered_tests ?? tests;
      if (!given) throw invalid("tests: missing (or filtered_tests)");
      if (given.length === 0) throw invalid(`${filtered_tests ? "filtered_tests" : "tests"}: the row has no tests`);
      // A repeat would count twice in the reward.
      const scripts = new Set(given.map((script) => script.trim()));
      context.leaveOut("repeated tests", given.length - scripts.size);
      context.leaveOut(
        "tests that filtered_tests lacks",
        tests?.filter((script) => !scripts.has(script.trim())).length ?? 0,
      );
      return { id, statement: question, ...assertTests([...scripts], question) };
    },
  ),
};
