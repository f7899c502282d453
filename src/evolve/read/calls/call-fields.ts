/** The types of a call's arguments, from the given calls, the type hints, and the names that a statement gives to columns. */
import type { Field } from "../../../domain/spec.js";
import { childrenOf, type Kind, type Value, type View, view } from "../../../domain/value.js";
import { ABSENT } from "../../../spec/wire/call.js";
import type { Hint, Parameter } from "./signature.js";

const MAX_DEPTH = 4;
const MAX_RECORD = 6;
const [FEWEST_PLACES, MOST_PLACES] = [3, 6];
const STAND_INS: Partial<Record<Kind, Value>> = { int: 1, float: 0.5, str: "a", bool: true, none: null, list: [] };

/** For a list of rows, what the statement calls its columns; or their number alone. */
export type Columns = (list: string) => (string | undefined)[] | undefined;

const family = ({ kind }: View): string => (kind === "float" || kind === "int" ? "number" : kind);
const placesIn = (value: number): number =>
  (/\.(\d+)$/.exec(String(value))?.[1] ?? (/e-/.test(String(value)) ? "123456" : "")).length;

function numberField(views: View[], hint: Hint | undefined): Field {
  const floats = views.flatMap((seen) => (seen.kind === "float" ? [seen.value] : []));
  if (!floats.length && hint?.kinds[0] !== "float") return { type: "int" };
  if (!floats.every(Number.isFinite)) return { type: "given" };
  const places = floats.reduce((most, value) => Math.min(MOST_PLACES, Math.max(most, placesIn(value))), FEWEST_PLACES);
  return { type: floats.length === views.length || hint?.kinds[0] === "float" ? "float" : "number", places };
}

/** Rows of one width are records if they are named or declared so, differ in kind by column, or are short tuples in a list. */
function isRecord(rows: View[][], kind: Kind, depth: number, declared: boolean): boolean {
  const width = rows[0]?.length ?? 0;
  if (!width || width > MAX_RECORD || rows.some((row) => row.length !== width)) return false;
  const mixed = new Set(rows[0]?.map(family)).size > 1 && new Set(rows.map((row) => row.map(family).join())).size === 1;
  const scalars = rows.every((row) => row.every((seen) => !childrenOf(seen).length));
  return (
    declared ||
    (mixed && rows.length > 1 && (scalars || depth > 0)) ||
    (kind === "tuple" && depth > 0 && rows.length > 3)
  );
}

interface Place {
  hint?: Hint;
  depth: number;
  /** The names of its fields, should it be a record; or else of its rows' fields. */
  columns?: (string | undefined)[];
}

function dictField(views: View[], { hint, depth }: Place): Field {
  const dicts = views.map((seen) => (seen.kind === "dict" ? seen.entries : []));
  const keys = dicts[0]?.map(([key]) => key) ?? [];
  const kinds = new Set(dicts[0]?.map(([, value]) => family(view(value))));
  const fixed =
    dicts.length > 1 &&
    (kinds.size > 1 || depth > 0) &&
    keys.length > 0 &&
    keys.every((key) => typeof key === "string");
  if (fixed && dicts.every((entries) => entries.map(([key]) => key).join() === keys.join())) {
    const fields = keys.map((key, at) => ({
      ...fieldFor(
        dicts.map((entries) => entries[at]?.[1] ?? null),
        { depth: depth + 1 },
      ),
      text: key as string,
    }));
    return { type: "record", as: "dict", fields };
  }
  const entries = dicts.flat();
  return {
    type: "map",
    key: fieldFor(entries.length ? entries.map(([key]) => key) : ["a"], { depth: depth + 1 }),
    of: fieldFor(
      entries.map(([, value]) => value),
      { hint: hint?.item, depth: depth + 1 },
    ),
  };
}

function oneKind(values: Value[], place: Place): Field {
  const views = values.map(view);
  const { kind } = views[0] as View;
  const { hint, depth, columns } = place;
  if (kind === "int" || kind === "float") return numberField(views, hint);
  if (kind === "bool" || kind === "none") return { type: kind };
  if (kind === "str") return { type: "text" };
  if (depth >= MAX_DEPTH || kind === "bytes" || kind === "complex" || kind === "object") return { type: "given" };
  if (kind === "dict") return dictField(views, place);
  const as = kind === "list" ? undefined : kind;
  const rows = views.map(childrenOf);
  const flat = rows.every((row) => row.every((item) => !childrenOf(view(item)).length));
  const named = (depth > 0 || (flat && columns?.every(Boolean) === true)) && columns?.length === rows[0]?.length;
  if (
    !kind.endsWith("set") &&
    isRecord(
      rows.map((row) => row.map(view)),
      kind,
      depth,
      named || Boolean(hint?.record),
    )
  ) {
    const fields = (rows[0] ?? []).map((_, at) => ({
      name: named ? columns?.[at] : undefined,
      ...fieldFor(
        rows.map((row) => row[at] ?? null),
        { depth: depth + 1 },
      ),
    }));
    return { type: "record", as, fields };
  }
  return {
    type: "list",
    as,
    of: fieldFor(rows.flat(), { hint: hint?.item, depth: depth + 1, columns: depth ? undefined : columns }),
  };
}

function fieldFor(values: Value[], place: Place): Field {
  const { hint } = place;
  const families = new Map<string, Value[]>();
  for (const value of values) {
    const own = family(view(value));
    if (!families.get(own)?.push(value)) families.set(own, [value]);
  }
  // `Any` lets in the simple kinds that the examples lack, and a hint stands in for examples where there are none.
  const lacking =
    hint?.kinds.length === 0 ? (Object.keys(STAND_INS) as Kind[]) : families.size ? [] : [hint?.kinds[0] ?? "int"];
  for (const kind of lacking) {
    const standIn = STAND_INS[kind] === undefined ? [] : STAND_INS[kind];
    const own = family(view(standIn));
    if (!families.has(own) || kind === "float") families.set(own, [...(families.get(own) ?? []), standIn]);
  }
  const options = [...families].map(
    ([tag, members]) => [tag, oneKind(members, families.size > 1 ? { depth: place.depth } : place)] as const,
  );
  return options.length === 1 ? (options[0]?.[1] as Field) : { type: "union", options: Object.fromEntries(options) };
}

/** Methods share a column where they name a parameter alike, so that one operation often meets what another left. */
function operationsField(methods: Record<string, Parameter[]>, operations: Value[][], taken: Set<string>): Field {
  const types = new Map<string, string>();
  const options = Object.entries(methods).map(([method, parameters]): [string, Field] => {
    const calls = operations.flatMap(([name, args]) => (name === method ? [args as Value[]] : []));
    const fields = parameters.map(({ name }, at): Field => {
      const field = fieldFor(
        calls.flatMap((args) => args.slice(at, at + 1)),
        { depth: 1 },
      );
      const shared = !taken.has(name) && !field.of && (types.get(name) ?? field.type) === field.type;
      if (shared) types.set(name, field.type);
      return { ...field, name: shared ? name : `${method}_${name}` };
    });
    return [method, { type: "record", fields }];
  });
  const union: Field = { type: "union", on: "operation", options: Object.fromEntries(options) };
  return { type: "list", of: { type: "record", fields: [{ name: "operation", type: "text" }, union] } };
}

function objectField(parameter: Parameter | undefined, values: Value[], taken: Set<string>): Field | undefined {
  if (parameter?.methods) return operationsField(parameter.methods, (values as Value[][][]).flat(), taken);
  if (parameter?.nodes?.kind !== "tree") return undefined;
  const tree: Field = {
    type: "tree",
    of: fieldFor(
      ((values as unknown[]).flat(2) as Value[]).filter((value) => value !== null),
      { depth: 1 },
    ),
  };
  return parameter.nodes.many ? { type: "list", of: tree } : tree;
}

export function callFields(calls: Value[][], parameters: Parameter[], columnsOf: Columns): Field[] {
  const count = calls.reduce((most, args) => Math.max(most, args.length), 0);
  const names = Array.from({ length: count }, (_, at) => {
    const name = parameters[at]?.name ?? "";
    return /^[A-Za-z_]\w*$/.test(name) && !/^(?:and|or)$/.test(name) ? name : `argument${at + 1}`;
  });
  const taken = new Set(names);
  /** Two lists may call their columns alike. */
  function unused(name: string | undefined): string | undefined {
    let free = name;
    for (let copy = 2; free && taken.has(free); copy++) free = `${name}${copy}`;
    if (free) taken.add(free);
    return free;
  }
  return names.map((name, at) => {
    const values = calls.flatMap((args) => args.slice(at, at + 1));
    const special = objectField(parameters[at], values, taken);
    const field =
      special ?? fieldFor(values, { hint: parameters[at]?.hint, depth: 0, columns: columnsOf(name)?.map(unused) });
    const optional: Field = { type: "union", options: { present: field, [ABSENT]: { type: "none" } } };
    return { name, ...(values.length < calls.length ? optional : field) };
  });
}
