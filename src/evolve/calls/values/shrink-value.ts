import { dict, float, int, sequence, type Value, view } from "../../../domain/value.js";

/** Halves first, then single parts. */
function cuts<Part>(parts: Part[]): Part[][] {
  const half = parts.length >> 1;
  const singles = parts
    .slice(0, 8)
    .map((_, at) => parts.toSpliced(Math.floor((at * parts.length) / Math.min(8, parts.length)), 1));
  return [...(half > 1 ? [parts.slice(0, half), parts.slice(half)] : []), ...singles];
}

/** Simpler values, the boldest first. */
export function shrinkValue(value: Value): Value[] {
  const seen = view(value);
  if (seen.kind === "int")
    return seen.value > 9n || seen.value < -9n ? [seen.value % 10n, seen.value / 10n, seen.value / 2n].map(int) : [];
  if (seen.kind === "float") return String(seen.value).length > 3 ? [float(Number((seen.value % 10).toFixed(1)))] : [];
  if (seen.kind === "str") {
    const byWords = seen.value.includes(" ") ? cuts(seen.value.split(" ")).map((words) => words.join(" ")) : [];
    return [...byWords, ...cuts([...seen.value]).map((characters) => characters.join(""))];
  }
  if (seen.kind === "dict") return cuts(seen.entries).map(dict);
  if (!("items" in seen)) return [];
  const { items, kind } = seen;
  const inner = kind === "list" || kind === "tuple" ? items.slice(0, 8) : [];
  const simpler = inner.flatMap((item, at) =>
    shrinkValue(item)
      .slice(0, 2)
      .map((smaller) => items.with(at, smaller)),
  );
  return [...cuts(items), ...simpler].map((shape) => sequence(kind, shape));
}
