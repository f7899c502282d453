import type { SchemaElement } from "hyparquet-writer";
import { toNumber, type Value, view } from "../../domain/value.js";
import { plainJson } from "./plain-json.js";

/** The type of a column, found from its cells. Where they disagree it is `text`, and other cells become JSON. */
export type ColumnType =
  | { kind: "unknown" | "bool" | "int" | "float" | "text" }
  | { kind: "list"; item: ColumnType }
  | { kind: "struct"; fields: Map<string, ColumnType> };

const UNKNOWN: ColumnType = { kind: "unknown" };
const TEXT: ColumnType = { kind: "text" };
/** An object with more keys than this is a map in disguise. */
const MAX_FIELDS = 100;

export function widenFields(fields: Map<string, ColumnType>, entries: [Value, Value][]): void {
  for (const [key, item] of entries) fields.set(key as string, widen(fields.get(key as string) ?? UNKNOWN, item));
}

/** The type that holds both what `type` held and the value. It may change `type` in place. */
function widen(type: ColumnType, value: Value): ColumnType {
  if (type.kind === "text" || value === null) return type;
  const seen = view(value);
  const fresh = type.kind === "unknown";
  if (seen.kind === "list" && (fresh || type.kind === "list")) {
    return { kind: "list", item: seen.items.reduce(widen, type.kind === "list" ? type.item : UNKNOWN) };
  }
  if (seen.kind === "dict" && (fresh || type.kind === "struct")) {
    const fields = type.kind === "struct" ? type.fields : new Map<string, ColumnType>();
    if (seen.entries.some(([key]) => typeof key !== "string" || key === "" || key === "__proto__")) return TEXT;
    widenFields(fields, seen.entries);
    return fields.size > MAX_FIELDS ? TEXT : { kind: "struct", fields };
  }
  if (seen.kind === "bool") return fresh || type.kind === "bool" ? { kind: "bool" } : TEXT;
  if (!fresh && type.kind !== "int" && type.kind !== "float") return TEXT;
  if (seen.kind === "float") return { kind: "float" };
  if (seen.kind !== "int" || BigInt.asIntN(64, seen.value) !== seen.value) return TEXT;
  return fresh ? { kind: "int" } : type;
}

export function schemaOf(name: string, type: ColumnType): SchemaElement[] {
  const element = { name, repetition_type: "OPTIONAL" } as const;
  if (type.kind === "list") {
    return [
      { ...element, converted_type: "LIST", num_children: 1 },
      { name: "list", repetition_type: "REPEATED", num_children: 1 },
      ...schemaOf("element", type.item),
    ];
  }
  if (type.kind === "struct" && type.fields.size > 0) {
    return [{ ...element, num_children: type.fields.size }, ...[...type.fields].flatMap((field) => schemaOf(...field))];
  }
  if (type.kind === "bool") return [{ ...element, type: "BOOLEAN" }];
  if (type.kind === "int") return [{ ...element, type: "INT64" }];
  if (type.kind === "float") return [{ ...element, type: "DOUBLE" }];
  return [{ ...element, type: "BYTE_ARRAY", converted_type: "UTF8" }];
}

/** A value in the form that the Parquet writer takes for its column. */
export function cellOf(value: Value | undefined, type: ColumnType): unknown {
  if (value === null || value === undefined) return null;
  const seen = view(value);
  if (type.kind === "list" && seen.kind === "list") return seen.items.map((item) => cellOf(item, type.item));
  if (type.kind === "struct" && type.fields.size > 0 && seen.kind === "dict") {
    const given = new Map(seen.entries);
    return Object.fromEntries([...type.fields].map(([name, field]) => [name, cellOf(given.get(name), field)]));
  }
  if (type.kind === "int" && seen.kind === "int") return seen.value;
  if (type.kind === "float") return toNumber(value);
  return type.kind === "bool" || typeof value === "string" ? value : plainJson(value);
}
