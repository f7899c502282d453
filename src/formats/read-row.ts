import type { Problem } from "../domain/problem.js";
import { checkProblem } from "./check-problem.js";
import { parseRow } from "./columns.js";
import { invalid, type Row, type SourceRow } from "./containers/row.js";
import { detectFormat, nearestFormat, type Readable, readableFormat } from "./detect.js";
import type { ReadContext } from "./format.js";
import { type ColumnField, PUBLIC_COLUMN } from "./names.js";
import { mappedFields, withFields } from "./table.js";
import { unusedColumns, withFoundStatement } from "./unused-columns.js";

export interface RowOptions {
  /** Default: detected for each file, from its first row that any format recognises. */
  format?: string;
  /** The column to read each of these fields from. */
  columns?: Partial<Record<ColumnField, string>>;
}

export interface ReadRow {
  problem: Problem;
  format: string;
  /** Which tests are public, where an export of ours said so. */
  marks?: boolean[];
}

const TEST_FIELDS = ["tests", "public_tests", "inputs"];

function without(row: Row, names: string[]): Row {
  return Object.fromEntries(Object.entries(row).filter(([name]) => !names.includes(name)));
}

/** A reader of the rows of one file, which all have the format of the first. */
export function rowReader({
  format,
  columns = {},
}: RowOptions): (given: SourceRow, context: ReadContext) => Promise<ReadRow> {
  const name = format ?? (TEST_FIELDS.some((field) => field in columns) ? "table" : undefined);
  let known: Readable | undefined = name ? readableFormat(name) : undefined;
  const mapped = Object.values(columns);

  return async (given, context) => {
    const parsedAs = known?.reader.json;
    let whole = parseRow(given, parsedAs);
    const withMapped = (): Row => ({ ...whole, ...mappedFields(whole, columns) });
    known ??= detectFormat(whole) ?? detectFormat(withMapped());
    const { name, reader } = known ?? nearestFormat(whole);
    if (reader.json !== parsedAs) whole = parseRow(given, reader.json);
    // The container's generators hold on to `given`, and a large row's text should not outlive its parsing.
    if ("json" in given) given.json = "";

    const fields = mappedFields(whole, columns);
    for (const field of ["id", ...TEST_FIELDS] as const) {
      const column = columns[field as ColumnField];
      if (column && field !== "public_tests" && !(field in fields)) {
        const names = Object.keys(whole).slice(0, 12).join(", ");
        throw invalid(`${column}: missing (the ${field}); the row has ${names}`);
      }
    }
    const consumed = mapped.filter((column) => !reader.columns.includes(column));
    const row = without(whole, [...consumed, PUBLIC_COLUMN]);
    let draft = await reader.read(name === "table" ? { ...row, ...fields } : row, context);
    if (name !== "table" && mapped.length > 0) draft = await withFields(draft, fields, context);
    draft = withFoundStatement(draft, row, reader, context);
    for (const [column, holds] of unusedColumns(row, reader, draft.statement)) {
      context.unused(`${column.slice(0, 60)} (${holds})`);
    }
    for (const [field, column] of Object.entries(columns)) {
      if (!(field in fields)) context.leaveOut(`the ${field}, where the row has no ${column}`);
    }
    const marks = whole[PUBLIC_COLUMN];
    return {
      problem: checkProblem(draft, context),
      format: name,
      marks: Array.isArray(marks) ? marks.map(Boolean) : undefined,
    };
  };
}
