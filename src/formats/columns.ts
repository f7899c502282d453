import { z } from "zod";
import { checkShape } from "../domain/check-shape.js";
import { messageOf } from "../domain/errors.js";
import { type ParseOptions, parseJson } from "../domain/json.js";
import { languageNamed } from "../domain/languages/index.js";
import type { Solution } from "../domain/program.js";
import { valueSchema } from "../domain/test.js";
import { toNumber, type Value, view } from "../domain/value.js";
import { invalid, type Row, type SourceRow } from "./containers/row.js";
import type { Draft, ReadContext, Reader } from "./format.js";
import { isPickledText, readPickledText } from "./pickled-text.js";

/** Other tools' JSON has no tags. */
const FOREIGN: ParseOptions = { tags: false };

/** An object's fields, less the nulls that data frames write for what a row lacks. */
export function fieldsOf(value: Value): Row | undefined {
  const seen = view(value);
  if (seen.kind !== "dict") return undefined;
  return Object.fromEntries(seen.entries.filter(([, item]) => item !== null));
}

export function parseRow(source: SourceRow, options: ParseOptions = FOREIGN): Row {
  if ("error" in source) throw invalid(source.error);
  const row = fieldsOf("row" in source ? source.row : parseJson(source.json, options));
  if (!row) throw invalid("a row must be a JSON object");
  return row;
}

export function hasColumns(row: Row, ...names: string[]): boolean {
  return names.every((name) => name in row);
}

/** A string, or a number that stands for one: `7` and `7.0` are both "7". */
export const idColumn = z.preprocess((value) => {
  if (value === undefined) return value;
  const seen = view(value as Value);
  return seen.kind === "int" || seen.kind === "float" ? String(seen.value) : value;
}, z.string().min(1));

export const numberColumn = z.preprocess(
  // Every cell of a CSV file is text.
  (value) => (typeof value === "string" && value.trim() ? Number(value) : value && (toNumber(value as Value) ?? value)),
  z.number(),
);

/** A column that holds its value either as it is or as JSON in a string, perhaps packed. An empty string is no value. */
export function jsonColumn<Schema extends z.ZodType>(schema: Schema, options = FOREIGN): z.ZodType<z.output<Schema>> {
  return z.preprocess((value, context) => {
    if (typeof value !== "string") return value ?? undefined;
    try {
      const text = isPickledText(value) ? readPickledText(value) : value;
      return text.trim() ? (parseJson(text, options) ?? undefined) : undefined;
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
      return z.NEVER;
    }
  }, schema) as z.ZodType<z.output<Schema>>;
}

/** Rows that passed through two tools are often JSON of JSON. */
export const packedValue = jsonColumn(jsonColumn(valueSchema));

/** A column's value, or by a path such as `meta.tags` a field inside one, which may be JSON text. */
export function columnAt(row: Row, path: string): Value | undefined {
  if (Object.hasOwn(row, path)) return row[path];
  const [, name = "", rest] = /^([^.]+)\.(.+)$/s.exec(path) ?? [];
  if (!rest || !Object.hasOwn(row, name)) return undefined;
  const inner = fieldsOf(packedValue.safeParse(row[name]).data ?? null);
  return inner && columnAt(inner, rest);
}

/** A reader that checks the columns in `schema`, and keeps all the others as the problem's `extra`. */
export function columnReader<Columns>(
  schema: z.ZodType<Columns> & Pick<z.ZodObject, "shape">,
  recognises: Reader["recognises"],
  read: (columns: Columns, context: ReadContext, row: Row) => Draft | Promise<Draft>,
): Reader {
  const columns = Object.keys(schema.shape);
  return {
    columns,
    recognises,
    async read(row, context) {
      const draft = await read(checkShape(schema, row), context, row);
      const others = Object.entries(row).filter(([name]) => !columns.includes(name));
      const extra = { ...Object.fromEntries(others), ...draft.extra };
      return Object.keys(extra).length > 0 ? { ...draft, extra } : draft;
    },
  };
}

/** The solution as a list of one, or of none where it is blank or cannot be run. */
export function solutionIn(
  name: string,
  code: string | undefined,
  label: Solution["label"],
  context: ReadContext,
): Solution[] {
  if (!code?.trim()) return [];
  const language = languageNamed(name);
  if (language) return [label ? { language, code, label } : { language, code }];
  context.leaveOut(`solutions in ${name.slice(0, 40)}`);
  return [];
}
