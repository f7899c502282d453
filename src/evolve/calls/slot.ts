import { type Kind, type Value, type View, view } from "../../domain/value.js";
import type { Hint, Parameter } from "./signature.js";

/** Something that all the given examples of a slot share. */
export interface Rule {
  /** What an input that breaks it is like, such as `negative`. */
  trait: string;
  /** The chance that such an input is illegal. `FORBIDDEN` where the statement says so. */
  doubt: number;
  /** An input that breaks it is bigger than the given ones. */
  larger?: boolean;
  /** Validators seldom think of it. */
  overlooked?: boolean;
  breaks(seen: View): boolean;
}

export const FORBIDDEN = 1;

export interface Range {
  low?: bigint;
  high?: bigint;
}

/** A place in a call that holds a value: an argument, the items of one, a field of a record. */
export interface Slot {
  name: string;
  /** 0 for an argument. */
  depth: number;
  /** It is one of many items, not an argument or a field of one. */
  repeated: boolean;
  examples: Value[];
  /** The kinds of the examples, or with none the declared kind. */
  kinds: Kind[];
  hint?: Hint;
  item?: Slot;
  key?: Slot;
  /** Of a record, by position or by key. */
  fields?: Map<string, Slot>;
  /** Bounds that the statement gives for the value, and for its length. */
  range: Range;
  length: Range;
  rules: Rule[];
}

const MAX_DEPTH = 5;
const MAX_EXAMPLES = 400;

export const isNumeric = (slot: Slot): boolean => slot.kinds.includes("int") || slot.kinds.includes("float");

export const itemsOf = (seen: View): Value[] => ("items" in seen ? seen.items : []);

export function lengthOf(seen: View): number | undefined {
  if (seen.kind === "str") return seen.value.length;
  if (seen.kind === "dict") return seen.entries.length;
  return "items" in seen ? seen.items.length : undefined;
}

const family = (value: Value): string => view(value).kind.replace("float", "int");

/** Each example as (field, value) pairs, where all have the same fields, and these are declared or differ in kind. */
function recordsOf(views: View[], declared = false): [string, Value][][] | undefined {
  const records = views.map((seen): [string, Value][] =>
    seen.kind === "dict"
      ? seen.entries.map(([key, value]) => [JSON.stringify(key), value])
      : itemsOf(seen).map((item, at) => [`${at}`, item]),
  );
  const shapes = new Set(records.map((record) => record.map(([field, value]) => `${field} ${family(value)}`).join()));
  const mixed = new Set(records[0]?.map(([, value]) => family(value))).size > 1;
  return shapes.size === 1 && (declared || (mixed && records.length >= 2)) ? records : undefined;
}

function makeSlot(name: string, depth: number, all: Value[], hint?: Hint): Slot {
  const examples = all.slice(0, MAX_EXAMPLES);
  const views = examples.map(view);
  const kinds = views.length ? [...new Set(views.map(({ kind }) => kind))] : [hint?.kinds[0] ?? "int"];
  const slot: Slot = {
    name,
    depth,
    repeated: /\[[i-m]\]| key/.test(name),
    examples,
    kinds,
    hint,
    range: {},
    length: {},
    rules: [],
  };
  if (depth >= MAX_DEPTH) return slot;

  const records = recordsOf(views, hint?.record);
  if (records) {
    const fields = (records[0] ?? []).map(([field], at): [string, Slot] => {
      const values = records.map((record) => record[at]?.[1] ?? null);
      return [field, makeSlot(`${name}[${field}]`, depth + 1, values, hint?.item)];
    });
    return { ...slot, fields: new Map(fields) };
  }
  const entries = views.flatMap((seen) => (seen.kind === "dict" ? seen.entries : []));
  if (kinds.includes("dict"))
    slot.key = makeSlot(
      `${name} key`,
      depth + 1,
      entries.map(([key]) => key),
      { kinds: ["str"] },
    );
  if (kinds.some((kind) => ["list", "tuple", "set", "frozenset", "dict"].includes(kind))) {
    const items = [...views.flatMap(itemsOf), ...entries.map(([, value]) => value)];
    slot.item = makeSlot(`${name}[${"ijklm"[depth]}]`, depth + 1, items, hint?.item);
  }
  return slot;
}

/** One slot for each argument that some known call passes. */
export function argumentSlots(calls: Value[][], parameters: Parameter[]): Slot[] {
  const count = calls.reduce((most, args) => Math.max(most, args.length), 0);
  return Array.from({ length: count }, (_, at) => {
    const examples = calls.flatMap((args) => args.slice(at, at + 1));
    return makeSlot(parameters[at]?.name ?? `argument ${at + 1}`, 0, examples, parameters[at]?.hint);
  });
}

export function withInnerSlots(slots: Slot[]): Slot[] {
  return slots.flatMap((slot) => {
    const inner = [slot.key ?? [], slot.item ?? [], [...(slot.fields?.values() ?? [])]].flat();
    return [slot, ...withInnerSlots(inner)];
  });
}

/** The slot of the item at a position, or of the value under a key. */
export function slotAt(slot: Slot, place: number | Value, byKey = false): Slot | undefined {
  return slot.fields?.get(byKey ? JSON.stringify(place) : `${place}`) ?? slot.item;
}

/** Calls `visit` for the value and for everything inside it, each with its slot. */
export function walk(slot: Slot | undefined, value: Value, visit: (slot: Slot, seen: View) => void): void {
  if (!slot) return;
  const seen = view(value);
  visit(slot, seen);
  for (const [at, item] of itemsOf(seen).entries()) walk(slotAt(slot, at), item, visit);
  if (seen.kind !== "dict") return;
  for (const [key, item] of seen.entries) {
    walk(slot.key, key, visit);
    walk(slotAt(slot, key, true), item, visit);
  }
}
