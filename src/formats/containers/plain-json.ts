import { stringifyJson } from "../../domain/json.js";
import { type Value, view } from "../../domain/value.js";

/** JSON for other tools, which know no tags: keys stay keys, and NaN is spelled as Python spells it. */
export function plainJson(value: Value): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const seen = view(value);
  if ("items" in seen) return `[${seen.items.map(plainJson).join(",")}]`;
  if (seen.kind === "float" && !Number.isFinite(seen.value)) return String(seen.value);
  if (seen.kind !== "dict") return stringifyJson(value);
  const entries = seen.entries.filter(([, item]) => item !== undefined);
  const keyText = (key: Value): string => JSON.stringify(typeof key === "string" ? key : plainJson(key));
  return `{${entries.map(([key, item]) => `${keyText(key)}:${plainJson(item)}`).join(",")}}`;
}
