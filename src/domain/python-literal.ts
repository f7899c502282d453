import { type Value, type View, view } from "./value.js";

/** Python refuses longer integers in source code and in JSON. */
export const MAX_INT_DIGITS = 4300;

export function isOverlongInt(seen: View): boolean {
  return seen.kind === "int" && !Number.isFinite(Number(seen.value)) && String(seen.value).length > MAX_INT_DIGITS;
}

function floatLiteral(value: number): string {
  if (Number.isNaN(value)) return 'float("nan")';
  if (!Number.isFinite(value)) return value > 0 ? 'float("inf")' : 'float("-inf")';
  const digits = Object.is(value, -0) ? "-0" : String(value);
  return /[.e]/.test(digits) ? digits : `${digits}.0`;
}

/** Python source for a value. It is also how values are shown to people and to models. */
export function pythonLiteral(value: Value): string {
  const seen = view(value);
  const list = (items: Value[]): string => items.map(pythonLiteral).join(", ");
  switch (seen.kind) {
    case "none":
      return "None";
    case "bool":
      return seen.value ? "True" : "False";
    case "int":
      return seen.value.toString();
    case "float":
      return floatLiteral(seen.value);
    case "str":
      return JSON.stringify(seen.value);
    case "bytes":
      return `b"${Buffer.from(seen.value, "base64").toString("hex").replace(/../g, "\\x$&")}"`;
    case "complex":
      return `complex(${floatLiteral(seen.real)}, ${floatLiteral(seen.imag)})`;
    case "list":
      return `[${list(seen.items)}]`;
    case "tuple":
      return `(${list(seen.items)}${seen.items.length === 1 ? "," : ""})`;
    case "set":
      return seen.items.length ? `{${list(seen.items)}}` : "set()";
    case "frozenset":
      return `frozenset([${list(seen.items)}])`;
    case "dict":
      return `{${seen.entries.map(([key, item]) => `${pythonLiteral(key)}: ${pythonLiteral(item)}`).join(", ")}}`;
    case "object":
      return `<${seen.type}>`;
  }
}

/** The arguments of a call, as they stand between its brackets. */
export function pythonArguments(args: Value[], kwargs: Record<string, Value> = {}): string {
  const named = Object.entries(kwargs).map(([name, value]) => `${name}=${pythonLiteral(value)}`);
  return [...args.map(pythonLiteral), ...named].join(", ");
}
