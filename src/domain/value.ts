/**
 * An argument or result of a call. It is always safe for `JSON.stringify` and `JSON.parse`, because what JSON would
 * lose is held in a one-key object whose key starts with `$`. The same form crosses the jail's wall and is stored.
 * A bare number is an integer if it is whole and a float if it is not.
 */
export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

/** A value with its tag read, for code that must tell the kinds apart. */
export type View =
  | { kind: "none" }
  | { kind: "bool"; value: boolean }
  | { kind: "int"; value: bigint }
  | { kind: "float"; value: number }
  | { kind: "str"; value: string }
  /** Base64. */
  | { kind: "bytes"; value: string }
  | { kind: "complex"; real: number; imag: number }
  | { kind: SequenceKind; items: Value[] }
  | { kind: "dict"; entries: [Value, Value][] }
  /** Anything that is not plain data, by the name of its type. It equals nothing. */
  | { kind: "object"; type: string };

export type SequenceKind = "list" | "tuple" | "set" | "frozenset";
export type Kind = View["kind"];

export function int(value: bigint | number): Value {
  const rounded = Number(value);
  return Number.isSafeInteger(rounded) ? rounded + 0 : { $int: BigInt(value).toString() };
}

export function float(value: number): Value {
  if (!Number.isFinite(value)) return { $float: String(value) };
  if (!Number.isInteger(value)) return value;
  const digits = Object.is(value, -0) ? "-0" : String(value);
  return { $float: digits.includes("e") ? digits : `${digits}.0` };
}

export function sequence(kind: SequenceKind, items: Value[]): Value {
  return kind === "list" ? items : { [`$${kind}`]: items };
}

/** JavaScript objects reorder keys made of digits, and a `$` key would read as a tag. */
const AWKWARD_KEY = /^(?:\$|\d+$|__proto__$)/;

export function dict(entries: [Value, Value][]): Value {
  const plain = entries.every(([key]) => typeof key === "string" && !AWKWARD_KEY.test(key));
  return plain ? Object.fromEntries(entries) : { $dict: entries };
}

const FLOAT_TEXT = /^(?:NaN|-?Infinity|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/** Reads a tag and its payload, or gives undefined where they are not a well-formed pair. */
export function readTag(tag: string, payload: Value | undefined): View | undefined {
  if (typeof payload === "string") {
    if (tag === "$int" && /^-?\d+$/.test(payload)) return { kind: "int", value: BigInt(payload) };
    if (tag === "$float" && FLOAT_TEXT.test(payload)) return { kind: "float", value: Number(payload) };
    if (tag === "$bytes" && /^[A-Za-z0-9+/]*={0,2}$/.test(payload)) return { kind: "bytes", value: payload };
    if (tag === "$object") return { kind: "object", type: payload };
  }
  if (!Array.isArray(payload)) return undefined;
  if (tag === "$tuple") return { kind: "tuple", items: payload };
  if (tag === "$set") return { kind: "set", items: payload };
  if (tag === "$frozenset") return { kind: "frozenset", items: payload };
  if (tag === "$dict" && payload.every((pair) => Array.isArray(pair) && pair.length === 2)) {
    return { kind: "dict", entries: payload as [Value, Value][] };
  }
  if (tag === "$complex") {
    const [real, imag] = payload.map(toNumber);
    if (payload.length === 2 && real !== undefined && imag !== undefined) return { kind: "complex", real, imag };
  }
  return undefined;
}

export function view(value: Value): View {
  if (value === null) return { kind: "none" };
  if (typeof value === "boolean") return { kind: "bool", value };
  if (typeof value === "string") return { kind: "str", value };
  if (typeof value === "number") {
    return Number.isSafeInteger(value) ? { kind: "int", value: BigInt(value) } : { kind: "float", value };
  }
  if (Array.isArray(value)) return { kind: "list", items: value };
  const entries = Object.entries(value);
  const only = entries.length === 1 ? entries[0] : undefined;
  return (only?.[0].startsWith("$") ? readTag(...only) : undefined) ?? { kind: "dict", entries };
}

/** The nearest double of an integer or a float; undefined for any other kind. */
export function toNumber(value: Value): number | undefined {
  if (typeof value === "number") return value;
  const seen = view(value);
  return seen.kind === "int" || seen.kind === "float" ? Number(seen.value) : undefined;
}

/** The values directly inside a container, keys included. */
export function childrenOf(seen: View): Value[] {
  if (seen.kind === "dict") return seen.entries.flat(1);
  return "items" in seen ? seen.items : [];
}

/** Whether the value, or any value inside it, passes the test. */
export function contains(value: Value, test: (seen: View) => boolean): boolean {
  const seen = view(value);
  return test(seen) || childrenOf(seen).some((child) => contains(child, test));
}
