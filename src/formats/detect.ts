import { invalid, type Row } from "./containers/row.js";
import type { Format, Reader } from "./format.js";
import { FORMATS } from "./registry.js";

export type Readable = Format & { reader: Reader };

const READABLE = FORMATS.filter((format): format is Readable => format.reader !== undefined);

export function readableFormat(name: string): Readable {
  const format = READABLE.find((candidate) => candidate.name === name);
  if (!format) throw invalid(`format: ${name} is not one of ${READABLE.map((known) => known.name).join(", ")}`);
  return format;
}

export function detectFormat(row: Row): Readable | undefined {
  return READABLE.find(({ reader }) => reader.recognises(row));
}

/** For a row that none recognises, the format that has most of its columns, whose reader will name what it lacks. */
export function nearestFormat(row: Row): Readable {
  const names = Object.keys(row);
  const shared = ({ reader }: Readable): number => names.filter((name) => reader.columns.includes(name)).length;
  const nearest = READABLE.reduce((best, format) => {
    const lead = shared(format) - shared(best);
    return lead > 0 || (lead === 0 && best !== READABLE[0] && format.reader.columns.length < best.reader.columns.length)
      ? format
      : best;
  });
  if (
    ("problem_id" in row || "task_id" in row) &&
    ["code", "solution", "completion"].some((name) => name in row) &&
    !("text" in row || "prompt" in row)
  ) {
    throw invalid("this is a solution, not a problem: give the file with --solutions");
  }
  if (shared(nearest) >= Math.min(2, Math.max(names.length, 1))) return nearest;
  const shown = names.slice(0, 12).map((name) => name.slice(0, 40));
  throw invalid(`no known format has these columns: ${shown.join(", ") || "(none)"}`);
}
