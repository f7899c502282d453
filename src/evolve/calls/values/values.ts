import { dict, float, int, type Kind, type SequenceKind, sequence, type Value, view } from "../../../domain/value.js";
import { roundRobin } from "../../select/column.js";
import { compareItems } from "../rules/collections.js";
import { STRAY_KINDS, takesAnything } from "../rules/kinds.js";
import { isNumeric, itemsOf, lengthOf, type Slot, slotAt } from "../slot.js";
import { edgeIntegers, freshFloat, freshInteger, mutateNumber } from "./numbers.js";
import type { Style } from "./style.js";
import { edgeTexts, freshText, mutateText } from "./texts.js";

const STRAYS: Partial<Record<Kind, Value[]>> = {
  str: ["a", "", "5", "-1.5"],
  list: [[], [1], [1, "a"]],
  dict: [{}, { a: 1 }],
};

const isLikely = (slot: Slot, trait: string): boolean =>
  slot.rules.some((rule) => rule.trait.startsWith(trait) && rule.doubt > 0.5);
const distinct = (items: Value[]): Value[] => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];

/** Builds a sequence, and mends it where the slot probably has to be distinct or sorted. */
export function collect(slot: Slot, kind: SequenceKind, items: Value[]): Value {
  const unordered = kind === "set" || kind === "frozenset";
  const kept = unordered || isLikely(slot, "has a repeat") ? distinct(items) : items;
  return sequence(kind, unordered || isLikely(slot, "not in order") ? kept.toSorted(compareItems) : kept);
}

function freshLength(slot: Slot, { random }: Style): number {
  const given = slot.examples.length ? (lengthOf(view(random.pick(slot.examples))) ?? 3) : 3;
  if (isLikely(slot, "not of length")) return given;
  const usual = Math.min(given, 40);
  const long = slot.depth || slot.item?.item ? random.int(3, 7) : random.int(8, 30);
  const length = random.weighted([
    [4, random.int(1, 4)],
    [3, random.int(3, 8)],
    [2, usual],
    [1, long],
    [0.3, 0],
  ]);
  return Math.min(Number(slot.length.high ?? length), Math.max(Number(slot.length.low ?? 0), length));
}

function freshItems(slot: Slot, item: Slot, style: Style, length: number): Value[] {
  const { random } = style;
  const square = isLikely(slot, "not square");
  const width = square
    ? length
    : isLikely(slot, "has rows of unequal")
      ? Math.max(1, freshLength(item, style))
      : undefined;
  const from = [0, 1].find((start) => isLikely(slot, `not a permutation from ${start}`));
  if (from !== undefined) {
    const cells = random.shuffled(Array.from({ length: length * (width ?? 1) }, (_, at) => at + from));
    return width ? Array.from({ length }, (_, row) => cells.slice(row * width, (row + 1) * width)) : cells;
  }
  const items = Array.from({ length }, () => freshValue(item, style, width));
  const arrange = random.weighted<() => Value[]>([
    [12, () => items],
    [1, () => items.toSorted(compareItems)],
    [1, () => items.toSorted(compareItems).reverse()],
    [1, () => items.map((_, at) => items[Math.min(at, length - 1 - at)] ?? null)],
    [1.5, () => items.map(() => random.pick(items.slice(0, 3)))],
  ]);
  return arrange();
}

function freshKind(slot: Slot, { random, stray }: Style): Kind {
  if (takesAnything(slot) && random.chance(0.5)) return random.pick(STRAY_KINDS);
  if (isNumeric(slot) && random.chance(stray))
    return random.pick(["int", "float", "float", "float", "bool", "str"] as const);
  return slot.examples.length ? view(random.pick(slot.examples)).kind : random.pick(slot.kinds);
}

/** A new value for a slot. `length` fixes the number of its items or characters. */
export function freshValue(slot: Slot, style: Style, length?: number): Value {
  const { random } = style;
  const example = slot.examples.length ? random.pick(slot.examples) : undefined;
  const closed = isLikely(slot, "not one of the given");
  // Items that are words or records often come from a small vocabulary.
  const reused = slot.repeated && !isNumeric(slot) && (style.scale === "given" || style.scale === "tiny") ? 0.9 : 0.08;
  if (example !== undefined && length === undefined && (closed || random.chance(reused))) return example;

  const kind = freshKind(slot, style);
  if (kind === "int") return int(freshInteger(slot, style));
  if (kind === "float") return freshFloat(slot, style);
  if (kind === "bool") return random.chance(0.5);
  if (kind === "none") return null;
  if (!slot.kinds.includes(kind)) return random.pick(STRAYS[kind] ?? [null]);
  if (kind === "str") return freshText(slot, style, length ?? freshLength(slot, style));
  const { item, key } = slot;
  if (slot.fields && (kind === "list" || kind === "tuple")) {
    return sequence(
      kind,
      [...slot.fields.values()].map((field) => freshValue(field, style)),
    );
  }
  if (!item) return example === undefined ? null : mutateValue(slot, example, style);
  const items = freshItems(slot, item, style, length ?? freshLength(slot, style));
  if (key && kind === "dict") return dictOf(items.map((value) => [freshValue(key, style), value]));
  return kind === "list" || kind === "tuple" || kind === "set" || kind === "frozenset"
    ? collect(slot, kind, items)
    : (example ?? null);
}

function dictOf(entries: [Value, Value][]): Value {
  const hashable = entries.filter(([key]) => !["list", "dict", "set"].includes(view(key).kind));
  return dict([...new Map(hashable.map((entry) => [JSON.stringify(entry[0]), entry])).values()]);
}

function mutateItems(slot: Slot, items: Value[], style: Style): Value[] {
  const { random } = style;
  const [at, other] = [random.int(0, items.length - 1), random.int(0, items.length - 1)];
  const [inner, one] = [slotAt(slot, at), items[at]];
  if (!inner) return items;
  if (one === undefined) return [freshValue(inner, style)];
  const changed = (): Value[] => items.with(at, mutateValue(inner, one, style));
  if (slot.fields) return changed();
  const gap = random.pick([0, items.length, at]);
  const borrowed = itemsOf(view(random.pick(slot.examples.length ? slot.examples : [items])));
  const edits: [number, () => Value[]][] = [
    [6, changed],
    [3, () => items.toSpliced(gap, 0, freshValue(inner, style, inner.item ? lengthOf(view(one)) : undefined))],
    [2, () => items.toSpliced(gap, 0, one)],
    [1.5, () => items.toSpliced(gap, 0, mutateValue(inner, one, style))],
    [3, () => items.toSpliced(at, 1)],
    [1.5, () => items.with(at, items[other] ?? null).with(other, one)],
    [1, () => items.with(other, one)],
    [1, () => random.pick([items.slice(0, at + 1), items.slice(at)])],
    [1, () => [...items.slice(at), ...items.slice(0, at)]],
    [1.5, () => random.pick([items.toReversed(), items.toSorted(compareItems), random.shuffled(items)])],
    [1, () => [...items, ...random.pick([borrowed, items, items.toReversed()])]],
    [1, () => items.map((item) => mutateValue(inner, item, style))],
    [0.5, () => items.map((item) => (typeof item === "number" ? 0 - Math.abs(item) : item))],
  ];
  return random.weighted(edits)();
}

/** The value with one small change. */
export function mutateValue(slot: Slot, value: Value, style: Style): Value {
  const { random } = style;
  const seen = view(value);
  if (seen.kind === "int" || seen.kind === "float") {
    if (random.chance(style.stray))
      return random.chance(0.4) ? float(Number(seen.value)) : freshValue(slot, { ...style, stray: 1 });
    return isLikely(slot, "not one of the given") ? freshValue(slot, style) : mutateNumber(slot, seen, style);
  }
  if (seen.kind === "str") return mutateText(slot, seen.value, style);
  if (seen.kind === "bool") return !seen.value;
  if ("items" in seen) return collect(slot, seen.kind, mutateItems(slot, seen.items, style));
  if (seen.kind !== "dict") return slot.examples.length ? random.pick(slot.examples) : value;

  const at = random.int(0, seen.entries.length - 1);
  const [key, item] = seen.entries[at] ?? [];
  const inner = slotAt(slot, key ?? null, true);
  if (!inner) return value;
  if (slot.key && (key === undefined || random.chance(0.4))) {
    const newKey =
      key === undefined || random.chance(0.5) ? freshValue(slot.key, style) : mutateValue(slot.key, key, style);
    return dictOf(
      seen.entries.toSpliced(random.int(0, seen.entries.length), random.int(0, 1), [newKey, freshValue(inner, style)]),
    );
  }
  const kept: [Value, Value][] =
    slot.key && random.chance(0.3) ? [] : [[key ?? null, mutateValue(inner, item ?? null, style)]];
  return dictOf(seen.entries.toSpliced(at, 1, ...kept));
}

/** Values at the edges of a slot, made from one known value. */
export function edgeValues(slot: Slot, value: Value, style: Style): Value[] {
  const seen = view(value);
  if (seen.kind === "int")
    return edgeIntegers(slot, style)
      .map(int)
      .toSpliced(6, 0, 2.5, float(Number(seen.value)), true);
  if (seen.kind === "float") return [0, 1, -1, 0.5, -0.5, 1e-7, -seen.value, 1e6 + 0.5].map(float);
  if (seen.kind === "str") return edgeTexts(slot, seen.value);
  if (seen.kind === "dict") return [{}, dict(seen.entries.slice(0, 1))];
  if (!("items" in seen)) return [];
  const { items, kind } = seen;
  const [first, inner] = [items[0], slotAt(slot, 0)];
  if (first === undefined || !inner) return [];
  if (slot.fields) {
    const changed = items.map((item, at) =>
      edgeValues(slotAt(slot, at) ?? inner, item, style).map((edge) => items.with(at, edge)),
    );
    return roundRobin(changed, 200).map((shape) => sequence(kind, shape));
  }
  const edges = edgeValues(inner, first, style);
  const shapes = [
    [],
    [first],
    [first, first],
    items.slice(0, 2),
    items.map(() => first),
    items.toReversed(),
    [...items, ...items],
  ];
  const around = edges.flatMap((edge, at) => [
    items.with(at % items.length, edge),
    ...(at < 6 ? [[edge], [edge, edge], [edge, edge, edge]] : []),
  ]);
  return [...shapes, ...around].map((shape) => collect(slot, kind, shape));
}
