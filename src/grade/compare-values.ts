import { PROFILES } from "../domain/languages/index.js";
import { LIMITS } from "../domain/limits.js";
import type { Language } from "../domain/program.js";
import type { CallTest } from "../domain/test.js";
import { type Value, type View, view } from "../domain/value.js";

export const DEFAULT_CALL_TOLERANCE = 1e-6;

export interface ValueComparison {
  match?: CallTest["match"];
  /** For expected floats, absolute or relative. Default: 1e-6. It never applies under `match: "python"`. */
  tolerance?: number;
  /** The tolerance does not grow with the expected value. */
  absolute?: boolean;
  /** Of the solution. JavaScript has no tuples, its keys are strings, and its booleans are not numbers. */
  language?: Language;
}

interface Rules {
  tolerance: number;
  absolute?: boolean;
  tupleIsList: boolean;
  javascript: boolean;
}

type Numeric = bigint | number;
type Entry = [Value, Value];

/** Beyond this many items that only the tolerance could pair, a set is unequal: pairing them is quadratic. */
const MAX_LOOSE_ITEMS = 1000;
/** Longer digits are compared as text only, since reading them as a bigint takes more than linear time. */
const MAX_PARSED_DIGITS = 400;

/** Two right programs may differ by this share of a large number through rounding alone. */
const ROUNDING = 1e-12;

/** Whether `actual` is within the tolerance of `expected`. Unless it is absolute, it is relative above 1. */
export function isNear(actual: number, expected: number, tolerance: number, absolute = false): boolean {
  const relative = absolute ? Math.min(tolerance, ROUNDING) : tolerance;
  return Number.isFinite(expected) && Math.abs(actual - expected) <= Math.max(tolerance, relative * Math.abs(expected));
}

function isBigInt(value: Value): value is { $int: Value } {
  return typeof value === "object" && value !== null && "$int" in value;
}

function hugeDigits(value: Value): string | undefined {
  const digits = isBigInt(value) ? value.$int : undefined;
  const huge = typeof digits === "string" && digits.length > MAX_PARSED_DIGITS;
  return huge && Object.keys(value as object).length === 1 ? digits : undefined;
}

function numeric(seen: View): Numeric | undefined {
  if (seen.kind === "int" || seen.kind === "float") return seen.value;
  if (seen.kind === "bool") return BigInt(seen.value);
  return seen.kind === "complex" && seen.imag === 0 ? seen.real : undefined;
}

function exactText(value: Numeric): string {
  return String(typeof value === "number" && Number.isInteger(value) ? BigInt(value) : value);
}

function sameFloat(actual: number, expected: number, rules: Rules): boolean {
  return (
    actual === expected || Object.is(actual, expected) || isNear(actual, expected, rules.tolerance, rules.absolute)
  );
}

/** Text that is the same for exactly equal keys, or undefined for what equals nothing. */
function keyText(value: Value, rules: Rules, depth: number): string | undefined {
  if (depth > LIMITS.nesting) return undefined;
  const huge = hugeDigits(value);
  if (huge !== undefined) return JSON.stringify([huge]);
  const seen = view(value);
  const number = numeric(seen);
  if (number !== undefined) return rules.javascript && depth === 0 ? `"${exactText(number)}"` : exactText(number);
  if (seen.kind === "object" || seen.kind === "dict") return undefined;
  if (!("items" in seen)) return JSON.stringify(value);
  const items = seen.items.map((item) => keyText(item, rules, depth + 1));
  if (items.includes(undefined)) return undefined;
  if (seen.kind === "set" || seen.kind === "frozenset") return `{${items.sort()}}`;
  return seen.kind === "list" || rules.tupleIsList ? `[${items}]` : `(${items})`;
}

/** Pairs entries by exact key first, and the rest by search. */
function sameEntries(actual: Entry[], expected: Entry[], rules: Rules, depth: number): boolean {
  if (actual.length !== expected.length) return false;
  const byKey = new Map<string, Entry>();
  const spare: Entry[] = [];
  for (const entry of actual) {
    const key = keyText(entry[0], rules, 0);
    if (key === undefined || byKey.has(key)) spare.push(entry);
    else byKey.set(key, entry);
  }
  const unpaired: Entry[] = [];
  for (const entry of expected) {
    const key = keyText(entry[0], rules, 0) ?? "";
    const found = byKey.get(key);
    if (!found) unpaired.push(entry);
    else if (!same(found[1], entry[1], rules, depth)) return false;
    byKey.delete(key);
  }
  if (unpaired.length > MAX_LOOSE_ITEMS) return false;
  spare.push(...byKey.values());
  return unpaired.every((entry) => {
    const at = spare.findIndex((candidate) => sameItems(candidate, entry, rules, depth));
    return at >= 0 && spare.splice(at, 1).length > 0;
  });
}

function sameItems(actual: Value[], expected: Value[], rules: Rules, depth: number): boolean {
  if (actual.length !== expected.length) return false;
  for (let at = 0; at < expected.length; at++) {
    if (!same(actual[at] as Value, expected[at] as Value, rules, depth)) return false;
  }
  return true;
}

function sameViews(got: View, wanted: View, rules: Rules, depth: number): boolean {
  switch (wanted.kind) {
    case "bool":
    case "int":
    case "float": {
      const number = numeric(got);
      if (number === undefined || (rules.javascript && (got.kind === "bool") !== (wanted.kind === "bool")))
        return false;
      if (exactText(number) === exactText(numeric(wanted) as Numeric)) return true;
      return (
        wanted.kind === "float" &&
        rules.tolerance > 0 &&
        isNear(Number(number), wanted.value, rules.tolerance, rules.absolute)
      );
    }
    case "complex": {
      const [real, imag] = got.kind === "complex" ? [got.real, got.imag] : [numeric(got), 0];
      return real !== undefined && sameFloat(Number(real), wanted.real, rules) && sameFloat(imag, wanted.imag, rules);
    }
    case "bytes":
      return got.kind === "bytes" && got.value === wanted.value;
    case "list":
    case "tuple":
      if (got.kind !== "list" && got.kind !== "tuple") return false;
      return (rules.tupleIsList || got.kind === wanted.kind) && sameItems(got.items, wanted.items, rules, depth);
    case "set":
    case "frozenset": {
      if (got.kind !== "set" && got.kind !== "frozenset") return false;
      const keyed = (items: Value[]): Entry[] => items.map((item) => [item, null]);
      return sameEntries(keyed(got.items), keyed(wanted.items), { ...rules, javascript: false }, depth);
    }
    case "dict":
      return got.kind === "dict" && sameEntries(got.entries, wanted.entries, rules, depth);
    default:
      return false;
  }
}

function same(actual: Value, expected: Value, rules: Rules, depth: number): boolean {
  if (typeof expected !== "object" || expected === null) {
    if (actual === expected) return true;
    if (typeof expected === "string" || expected === null) return false;
    if (typeof actual === "number" && typeof expected === "number") {
      return !Number.isSafeInteger(expected) && isNear(actual, expected, rules.tolerance, rules.absolute);
    }
  }
  if (depth > LIMITS.nesting) return false;
  if (Array.isArray(actual) && Array.isArray(expected)) return sameItems(actual, expected, rules, depth + 1);
  const huge = hugeDigits(actual);
  if (huge !== undefined) return huge === hugeDigits(expected);
  return sameViews(view(actual), view(expected), rules, depth + 1);
}

/**
 * Whether a call's result is the expected one. Numbers compare as in Python, so `1`, `1.0` and `True` are equal, but
 * NaN equals NaN. Only expected floats get the tolerance. Anything that is not plain data equals nothing.
 */
export function sameValue(actual: Value, expected: Value, comparison: ValueComparison = {}): boolean {
  const { match, absolute, language = "python" } = comparison;
  const javascript = PROFILES[language].functions?.jsonValues ?? false;
  const tolerance = match === "python" ? 0 : (comparison.tolerance ?? DEFAULT_CALL_TOLERANCE);
  // In JavaScript such a test came from `===`, which tells a BigInt from a number.
  if (javascript && match === "python" && typeof expected === "number" && isBigInt(actual)) return false;
  return same(actual, expected, { tolerance, absolute, tupleIsList: javascript || match === undefined, javascript }, 0);
}
