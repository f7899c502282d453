import { z } from "zod";
import { type ParseOptions, stringifyJson, VALUE_KEYS } from "../domain/json.js";
import { inlineProblemSchema } from "../domain/problem.js";
import { solutionSchema } from "../domain/program.js";
import { testSchema } from "../domain/test.js";
import { columnReader, fieldsOf, idColumn, jsonColumn, numberColumn, solutionIn } from "./columns.js";
import type { Row } from "./containers/row.js";
import type { Format, ReadContext } from "./format.js";

const NEARMISS_JSON: ParseOptions = { exactUnder: [...VALUE_KEYS, "id"] };

/** Data frames write null for each field that only other rows have. Only `expected` may really be null. */
function withoutNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key, item]) => item !== null || key === "expected"));
}

const { shape } = inlineProblemSchema;

/** Parquet holds the nested columns as JSON text. */
function nested<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return jsonColumn(z.preprocess(withoutNulls, schema.optional()), NEARMISS_JSON).optional();
}

const givenSolution = solutionSchema.extend({ language: z.string().optional(), code: z.string() });

const columns = inlineProblemSchema.extend({
  id: idColumn.optional(),
  time_limit_ms: numberColumn.pipe(shape.time_limit_ms.unwrap()).optional(),
  memory_limit_mb: numberColumn.pipe(shape.memory_limit_mb.unwrap()).optional(),
  tests: jsonColumn(z.array(z.preprocess(withoutNulls, testSchema)), NEARMISS_JSON),
  solutions: nested(z.array(z.preprocess(withoutNulls, givenSolution))),
  compare: nested(shape.compare),
  checker: nested(shape.checker),
  spec: nested(shape.spec),
  validator: nested(shape.validator),
  generator: nested(shape.generator),
  extra: jsonColumn(shape.extra, {}).optional(),
});

/** A list of objects, or JSON text of one. Other formats' `tests` are strings. */
function holdsTests(tests: unknown): boolean {
  return typeof tests === "string"
    ? /^\s*\[\s*[{\]]/.test(tests)
    : Array.isArray(tests) && typeof tests[0] !== "string";
}

const NESTED_COLUMNS = ["tests", "solutions", "compare", "checker", "spec", "validator", "generator"] as const;

/** Only a row's own columns are kept as `extra`. A misspelt field inside one would be lost, and may change a reward. */
function countUnknownFields(given: Row, read: z.output<typeof columns>, context: ReadContext): void {
  for (const column of NESTED_COLUMNS) {
    const kept = [read[column]].flat();
    for (const [at, item] of [given[column] ?? null].flat().entries()) {
      for (const field of Object.keys(fieldsOf(item) ?? {})) {
        if (!Object.hasOwn(kept[at] ?? {}, field)) context.leaveOut(`unknown field ${column}.${field.slice(0, 40)}`);
      }
    }
  }
}

const COLUMN_ORDER = Object.keys(shape);

export const nearmiss: Format = {
  name: "nearmiss",
  reader: {
    json: NEARMISS_JSON,
    ...columnReader(
      columns,
      (row) => holdsTests(row.tests),
      (row, context, given) => {
        countUnknownFields(given, row, context);
        const solutions = row.solutions?.flatMap(({ language = row.language ?? "python", code, label, source }) =>
          solutionIn(language, code, label, context).map((solution) => (source ? { ...solution, source } : solution)),
        );
        return { ...row, solutions };
      },
    ),
  },
  writer: {
    lossless: true,
    write(problem, { typed }) {
      const fields = problem as Row;
      const present = COLUMN_ORDER.flatMap((name) =>
        fields[name] === undefined ? [] : [[name, fields[name]] as const],
      );
      return Object.fromEntries(
        present.map(([name, value]) => [name, typed && typeof value === "object" ? stringifyJson(value) : value]),
      );
    },
  },
};
