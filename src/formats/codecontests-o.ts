import { z } from "zod";
import { withTestlibPrograms } from "./codecontests-plus.js";
import { columnReader, hasColumns, idColumn, jsonColumn } from "./columns.js";
import type { Format } from "./format.js";

const cornerCase = z.object({ input: z.object({ stdin: z.string() }), output: z.object({ stdout: z.string() }) });

const columns = z.object({
  name: idColumn.optional(),
  description: z.string(),
  corner_cases: jsonColumn(z.array(cornerCase)),
  checker: z.string().optional(),
  generator: z.string().optional(),
});

export const codecontestsO: Format = {
  name: "codecontests-o",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "description", "corner_cases"),
    ({ name, description, corner_cases, ...programs }, context, { commands }) => {
      const tests = corner_cases.map(({ input, output }) => ({ input: input.stdin, output: output.stdout }));
      return withTestlibPrograms({ id: name, statement: description, tests }, programs, commands, context);
    },
  ),
};
