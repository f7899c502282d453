import { appsColumns, readApps } from "./apps.js";
import { columnReader, hasColumns } from "./columns.js";
import type { Format } from "./format.js";
import { limitsWithin } from "./source-limits.js";

const MILLISECONDS: [RegExp, number][] = [
  [/^(?:ms|milli)/, 1],
  [/^(?:s|$)/, 1000],
];
const MEGABYTES: [RegExp, number][] = [
  [/^g/, 1024],
  [/^(?:m|$)/, 1],
  [/^k/, 1 / 1024],
  [/^b/, 2 ** -20],
];

/** The amount in prose such as "1 second" or "0.5 - 2 secs", of which the last number counts. */
function amountIn(prose: unknown, units: [RegExp, number][]): number | undefined {
  const [, digits, unit = ""] =
    /(\d+(?:\.\d+)?)\s*([a-z]*)\D*$/.exec(
      String(prose ?? "")
        .slice(0, 100)
        .toLowerCase(),
    ) ?? [];
  const scale = units.find(([name]) => name.test(unit))?.[1];
  return digits && scale ? Number(digits) * scale : undefined;
}

const MARKS = ["raw_tags", "skill_types", "time_limit", "memory_limit"];

export const taco: Format = {
  name: "taco",
  reader: columnReader(
    appsColumns,
    (row) => hasColumns(row, "question", "input_output") && MARKS.some((name) => name in row),
    async (columns, context, row) => ({
      ...(await readApps(columns, context, row)),
      ...limitsWithin(amountIn(row.time_limit, MILLISECONDS), amountIn(row.memory_limit, MEGABYTES), context),
    }),
  ),
};
