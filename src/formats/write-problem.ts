import type { Problem } from "../domain/problem.js";
import { contains } from "../domain/value.js";
import { invalid, type Row } from "./containers/row.js";
import { type Format, Inexpressible, type WriteContext, type Writer } from "./format.js";
import { EXPORT_FORMATS, PUBLIC_COLUMN } from "./names.js";
import { FORMATS } from "./registry.js";

export type Writable = Format & { writer: Writer };

export function writableFormat(name: string): Writable {
  const format = FORMATS.find((known): known is Writable => known.name === name && known.writer !== undefined);
  if (!format) throw invalid(`format: ${name} is not one of ${EXPORT_FORMATS.join(", ")}`);
  return format;
}

/** The source's other columns, less those that this format would read as something else. */
function otherColumns({ reader, writer }: Writable, problem: Problem, row: Row): Row {
  if (writer.lossless || writer.files || writer.pairs) return {};
  const free = ([name]: [string, unknown]): boolean => !(name in row) && !reader?.columns.includes(name);
  return Object.fromEntries(Object.entries(problem.extra ?? {}).filter(free));
}

/** A problem as rows of the format, which is one as a rule. Throws `Inexpressible` if it cannot be any. */
export function writeProblem(format: Writable, problem: Problem, context: WriteContext): Row[] {
  const marks: Row = format.writer.needsPublicColumn
    ? { [PUBLIC_COLUMN]: problem.tests.map((test) => test.public ?? false) }
    : {};
  const rows = [format.writer.write(problem, context)]
    .flat()
    .map((own) => ({ ...own, ...otherColumns(format, problem, own), ...marks }));
  // JSON escapes half a surrogate pair; UTF-8 cannot hold one.
  const raw = context.typed || format.writer.files;
  if (raw && contains(rows, (seen) => seen.kind === "str" && /\p{Cs}/u.test(seen.value))) {
    throw new Inexpressible("some text is not valid Unicode, which only JSON can hold");
  }
  return rows;
}
