import { NearmissError } from "../../domain/errors.js";
import type { Problem } from "../../domain/problem.js";
import { toNumber, type Value } from "../../domain/value.js";
import { columnAt } from "../../formats/columns.js";

const CONDITION = /^(.+?)\s*(!=|>=|<=|=|>|<)\s*(.*)$/s;
const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'/g;

const ORDERS: Record<string, (value: number, bound: number) => boolean> = {
  ">=": (value, bound) => value >= bound,
  "<=": (value, bound) => value <= bound,
  ">": (value, bound) => value > bound,
  "<": (value, bound) => value < bound,
};

/** A cell's items as text. Lists of tags are often JSON, or Python's spelling of a list, inside a string. */
function itemsOf(value: Value): string[] {
  if (Array.isArray(value)) return value.flatMap(itemsOf);
  if (typeof value !== "string") return [String(toNumber(value) ?? value)];
  return /^\[\s*["'\]]/.test(value) ? [...value.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? "") : [value];
}

function holds(items: string[], operator: string, wanted: string): boolean {
  // ISO dates are in order as text.
  const gap = (item: string): number =>
    Number.isNaN(Number(wanted))
      ? Number(item > wanted) - Number(item < wanted)
      : Number(item.trim() || Number.NaN) - Number(wanted);
  const order = ORDERS[operator];
  if (order) return items.some((item) => order(gap(item), 0));
  return items.some((item) => item.toLowerCase() === wanted.toLowerCase()) === (operator === "=");
}

/**
 * Says why conditions such as `difficulty=Hard` leave a problem out, if they do. All must hold, except that of several
 * `=` on one column, one is enough.
 */
export function columnFilter(texts: string[]): (problem: Problem) => string | undefined {
  const conditions = texts.map((text) => {
    const [, column, operator, wanted] = CONDITION.exec(text.trim()) ?? [];
    if (column && operator && wanted) return { column, operator, wanted };
    throw new NearmissError("bad_request", "where: give COLUMN=VALUE, or one of != < <= > >= in place of =");
  });
  return ({ id, extra }) => {
    for (const condition of conditions) {
      const { column, operator } = condition;
      const value = columnAt({ id, ...extra }, column);
      if (value === undefined) return `no column ${column}`;
      const choices =
        operator === "=" ? conditions.filter((it) => it.column === column && it.operator === "=") : [condition];
      if (choices.some(({ wanted }) => holds(itemsOf(value), operator, wanted))) continue;
      return `not ${choices.map(({ wanted }) => column + operator + wanted).join(" or ")}`;
    }
    return undefined;
  };
}
