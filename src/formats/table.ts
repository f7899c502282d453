import { z } from "zod";
import { checkShape } from "../domain/check-shape.js";
import { isPython, languageNamed } from "../domain/languages/index.js";
import type { Program } from "../domain/program.js";
import { valueSchema } from "../domain/test.js";
import type { Value } from "../domain/value.js";
import { chatColumn, statementIn } from "./chat.js";
import { columnAt, columnReader, hasColumns, idColumn, jsonColumn, numberColumn } from "./columns.js";
import { invalid, type Row } from "./containers/row.js";
import type { Draft, Format, ReadContext } from "./format.js";
import { solutionsColumn, solutionsIn, suiteIn } from "./given-tests.js";
import { COLUMN_FIELDS, type ColumnField } from "./names.js";
import { asPublic } from "./readings/mark-examples.js";

// Any other table, and the fields that `--column` reads from columns of other names.

const fields = z.object({
  id: idColumn.optional(),
  statement: chatColumn.optional(),
  entry_point: z.string().optional(),
  prompt: z.string().optional(),
  language: z.string().optional(),
  solutions: solutionsColumn.optional(),
  wrong_solutions: solutionsColumn.optional(),
  rollouts: solutionsColumn.optional(),
  checker: z.string().optional(),
  validator: z.string().optional(),
  time_limit_ms: numberColumn.optional(),
  memory_limit_mb: numberColumn.optional(),
});

const columns = fields.extend({
  tests: valueSchema.optional(),
  public_tests: valueSchema.optional(),
  inputs: valueSchema.optional(),
  outputs: valueSchema.optional(),
} satisfies Partial<Record<ColumnField, z.ZodType>>);

const listColumn = jsonColumn(z.array(valueSchema));

const ALIASES: Record<string, ColumnField> = { solution: "solutions", reference: "solutions", starter_code: "prompt" };

/** The column of each field, from texts such as `statement=body`. */
export function parseColumnMap(pairs: string[]): Partial<Record<ColumnField, string>> {
  const entries = pairs.map((pair) => {
    const [, name = "", column] = /^([^=]*)=(.+)$/s.exec(pair) ?? [];
    const field = COLUMN_FIELDS.find((known) => known === (ALIASES[name] ?? name));
    if (field) return [field, column];
    throw invalid(`column: give FIELD=COLUMN, where FIELD is one of ${COLUMN_FIELDS.join(", ")}`);
  });
  return Object.fromEntries(entries);
}

/** The values that a map of columns finds in a row, by field. */
export function mappedFields(row: Row, map: Partial<Record<ColumnField, string>>): Row {
  const found = Object.entries(map).map(([field, column]) => [field, columnAt(row, column)]);
  return Object.fromEntries(found.filter(([, value]) => value !== undefined));
}

function programIn(code: string | undefined): Program | undefined {
  return code?.trim() ? { language: /^\s*#\s*include\b/m.test(code) ? "cpp" : "python", code } : undefined;
}

/** The draft with the fields of a row in place of its own. Solutions are added to its own. */
export async function withFields(draft: Draft, row: Row, context: ReadContext): Promise<Draft> {
  const { language: name, solutions, wrong_solutions, rollouts, ...given } = checkShape(fields, row);
  const language = name ? languageNamed(name) : draft.language;
  if (name && !language) throw invalid(`language: ${name.slice(0, 40)} cannot be run`);
  const changes = {
    ...given,
    statement: statementIn(given.statement),
    language: isPython(language) ? undefined : language,
    checker: programIn(given.checker),
    validator: programIn(given.validator),
    solutions: [
      ...(draft.solutions ?? []),
      ...(await solutionsIn(solutions, "correct", context, language)),
      ...(await solutionsIn(wrong_solutions, "wrong", context, language)),
      ...(await solutionsIn(rollouts, undefined, context, language)),
    ],
  };
  return { ...draft, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value)) };
}

/** Parallel lists, or the one input and output of a row that holds a single test. */
function pairedTests({ inputs, outputs }: z.infer<typeof columns>): Value | undefined {
  if (inputs === undefined) return undefined;
  if (outputs === undefined) throw invalid("outputs: missing");
  const list = (value: Value): Value => listColumn.safeParse(value).data ?? [value];
  return { inputs: list(inputs), outputs: list(outputs) };
}

export const table: Format = {
  name: "table",
  reader: columnReader(
    columns,
    (row) => hasColumns(row, "inputs", "outputs") || (hasColumns(row, "tests") && hasColumns(row, "statement")),
    async (given, context, row) => {
      const task = {
        statement: statementIn(given.statement),
        entryPoint: given.entry_point || undefined,
        starter: given.prompt,
        reference: given.solutions?.[0]?.code,
      };
      const tests = given.tests ?? pairedTests(given);
      const hidden = tests === undefined ? undefined : await suiteIn(tests, "tests", task);
      const shown = given.public_tests ? await suiteIn(given.public_tests, "public_tests", task) : undefined;
      if (!hidden && !shown) throw invalid("tests: missing (or inputs and outputs)");
      const known = new Set(shown?.tests.map((test) => JSON.stringify(test)));
      const others = hidden?.tests.filter((test) => !known.has(JSON.stringify(test))) ?? [];
      return withFields({ ...shown, ...hidden, tests: [...asPublic(shown?.tests ?? []), ...others] }, row, context);
    },
  ),
};
