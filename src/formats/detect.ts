import { invalid, type Row } from "./containers/row.js";
import type { Format, Reader } from "./format.js";
import { FORMATS } from "./registry.js";
import { unusedColumns } from "./unused-columns.js";

export type Readable = Format & { reader: Reader };

const READABLE = FORMATS.filter((format): format is Readable => format.reader !== undefined);

export function readableFormat(name: string): Readable {
  const format = READABLE.find((candidate) => candidate.name === name);
  if (!format) throw invalid(`format: ${name} is not one of ${READABLE.map((known) => known.name).join(", ")}`);
  return format;
}

/** Of the formats that recognise a row, the first that leaves none of its tests unread, or else the first. */
export function detectFormat(row: Row): Readable | undefined {
  const fitting = READABLE.filter(({ reader }) => reader.recognises(row));
  // A table has no rules of its own, so it never takes a row from a format that has.
  const accounts = ({ name, reader }: Readable): boolean =>
    name !== "table" && !unusedColumns(row, reader).some(([, holds]) => holds === "tests");
  return fitting.length > 1 ? (fitting.find(accounts) ?? fitting[0]) : fitting[0];
}

function isSolution(row: Row): boolean {
  const hasAny = (...names: string[]): boolean => names.some((name) => name in row);
  return hasAny("problem_id", "task_id") && hasAny("code", "solution", "completion") && !hasAny("text", "prompt");
}

/** For a row that none recognises, the format that has most of its columns, whose reader will name what it lacks. */
export function nearestFormat(row: Row): Readable {
  if (isSolution(row)) throw invalid("this is a solution, not a problem: give the file with --solutions");
  const names = Object.keys(row);
  const shared = ({ reader }: Readable): number => names.filter((name) => reader.columns.includes(name)).length;
  const own = readableFormat("nearmiss");
  const others = READABLE.filter(({ name }) => name !== "nearmiss" && name !== "table");
  // Among equals ours wins, and then the later, which is the plainer.
  const other = others.reduce((best, format) => (shared(format) >= shared(best) ? format : best));
  const nearest = shared(own) >= shared(other) ? own : other;
  if (names.length > 0 && shared(nearest) >= Math.min(2, names.length)) return nearest;
  const shown = names.slice(0, 12).map((name) => name.slice(0, 40));
  throw invalid(`no known format has these columns: ${shown.join(", ") || "(none)"} (name them with --column)`);
}
