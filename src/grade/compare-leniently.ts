import type { Allowance } from "../domain/test.js";
import { float, toNumber, type Value, view } from "../domain/value.js";
import { sameValue, type ValueComparison } from "./compare-values.js";

function isTruthy(value: Value): boolean {
  const seen = view(value);
  if (seen.kind === "dict") return seen.entries.length > 0;
  if ("items" in seen) return seen.items.length > 0;
  return "value" in seen ? Boolean(seen.value) : seen.kind !== "none";
}

/** Text that sorts equal values together: `1` with `1.0`, a tuple with a list, and floats that nearly agree. */
function sortKey(value: Value): string {
  const seen = view(value);
  if ("items" in seen) return `[${seen.items.map(sortKey)}]`;
  if (seen.kind === "dict") return `{${seen.entries.map(sortKey).sort()}}`;
  if (seen.kind === "float")
    return String(Number.isInteger(seen.value) ? BigInt(seen.value) : Number(seen.value.toPrecision(9)));
  return JSON.stringify(typeof value === "boolean" ? Number(value) : value);
}

function inFixedOrder(items: Value[], distinct = false): Value[] {
  const keyed = items.map((item): [string, Value] => [sortKey(item), item]);
  return (distinct ? [...new Map(keyed)] : keyed)
    .sort(([a], [b]) => Number(a > b) - Number(a < b))
    .map(([, item]) => item);
}

function itemsOf(value: Value): Value[] | undefined {
  const seen = view(value);
  return "items" in seen ? seen.items : undefined;
}

/** The value less all that the allowance lets differ. A text counts as a list only where a text is expected. */
function relaxed(value: Value, allow: Allowance, text: boolean): Value {
  const items = text && typeof value === "string" ? [...value] : itemsOf(value);
  if (!items || !(allow.any_order || allow.any_inner_order)) return value;
  const rows = items.map((item) => {
    const inner = allow.any_inner_order ? itemsOf(item) : undefined;
    return inner ? inFixedOrder(inner) : item;
  });
  return allow.any_order ? inFixedOrder(rows, allow.repeats) : rows;
}

/** Whether a call's result is the expected one, in all but what its test allows. */
export function sameLeniently(actual: Value, expected: Value, allow: Allowance, comparison: ValueComparison): boolean {
  if (allow.truthy && typeof expected === "boolean") return isTruthy(actual) === expected;
  // A result of another length is refused before the cost of sorting it.
  if (
    !allow.repeats &&
    (itemsOf(actual)?.length ?? 0) > (typeof expected === "string" ? expected : (itemsOf(expected) ?? [])).length
  ) {
    return false;
  }
  const number = allow.tolerance ? toNumber(expected) : undefined;
  const text = typeof expected === "string";
  const wanted = number === undefined ? relaxed(expected, allow, text) : float(number);
  const tolerance = allow.tolerance ?? comparison.tolerance;
  return sameValue(relaxed(actual, allow, text), wanted, { language: comparison.language, tolerance });
}
