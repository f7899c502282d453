/** An input as the arguments of a call. */
import { dict, float, int, type SequenceKind, sequence, type Value, view } from "../../domain/value.js";
import { evaluate, lengthName } from "../expression.js";
import type { LaidOut, Shape } from "../fields.js";
import type { Path, Scalar, Values } from "../model.js";
import { showDecimal } from "../show-rule.js";
import { lookupIn, setValue, valueAt } from "../values.js";
import { treeLevels, treeRows } from "./trees.js";
import type { Wire } from "./wire.js";

/** The option of a union that stands for an argument which the call leaves out. */
export const ABSENT = "absent";

const kindOf = ({ as }: Shape): SequenceKind => (as === "dict" || as === "word" || !as ? "list" : as);

export function readArguments({ shapes, variables }: LaidOut, args: Value[]): Values | undefined {
  const values: Values = new Map();

  function keep(name: string, path: Path, value: Scalar): boolean {
    setValue(values, name, path, value);
    if (typeof value === "string") setValue(values, lengthName(name), path, BigInt(value.length));
    return true;
  }

  function readRows(shape: Shape, rows: Value[][], path: Path): boolean {
    const { count, length, inner } = shape;
    if (count?.kind === "variable" && length === undefined) keep(count.name, path, BigInt(rows.length));
    else if (!count || evaluate(count, lookupIn(values, path))?.[0] !== BigInt(rows.length)) return false;
    return rows.every((row, turn) => inner.every((part, at) => read(part, row[at], [...path, turn])));
  }

  function readUnion({ on = "", tags = [], inner }: Shape, value: Value | undefined, path: Path): boolean {
    const told = variables.get(on)?.hidden ? undefined : String(valueAt(values, on, path));
    return tags.some((tag, at) => {
      if (told !== undefined && tag !== told) return false;
      const fits = tag === ABSENT ? value === undefined : read(inner[at] as Shape, value, path);
      return fits && (told !== undefined || keep(on, path, tag));
    });
  }

  function read(shape: Shape, value: Value | undefined, path: Path): boolean {
    const { name, type, inner } = shape;
    if (type === "union") return readUnion(shape, value, path);
    if (value === undefined) return false;
    if (type === "given") return keep(name, path, JSON.stringify(value));
    if (type === "literal") return value === shape.text;
    if (type === "tree") {
      const rows = value === null ? [] : Array.isArray(value) ? treeRows(value) : undefined;
      return rows !== undefined && readRows(shape, rows, path);
    }
    const seen = view(value);
    const scale = 10 ** (variables.get(name)?.places ?? 0);
    switch (seen.kind) {
      case "none":
        return type === "none";
      case "bool":
        return type === "bool" && keep(name, path, BigInt(seen.value));
      case "str":
        return type === "text" && keep(name, path, seen.value);
      case "int":
        return ["int", "float", "number"].includes(type) && keep(name, path, seen.value * BigInt(scale));
      case "float": {
        const scaled = Math.round(seen.value * scale);
        return (type === "float" || type === "number") && Number.isFinite(scaled) && keep(name, path, BigInt(scaled));
      }
      case "dict": {
        if (type === "map") return readRows(shape, seen.entries, path);
        const byKey = new Map(seen.entries);
        const sameKeys = type === "record" && shape.as === "dict" && byKey.size === inner.length;
        return sameKeys && inner.every((field) => read(field, byKey.get(field.text ?? field.name), path));
      }
      default: {
        if (!("items" in seen) || seen.kind !== kindOf(shape) || shape.as === "dict") return false;
        const { items } = seen;
        if (type === "list")
          return readRows(
            shape,
            items.map((item) => [item]),
            path,
          );
        return (
          type === "record" && items.length === inner.length && inner.every((one, at) => read(one, items[at], path))
        );
      }
    }
  }

  return args.length <= shapes.length && shapes.every((shape, at) => read(shape, args[at], [])) ? values : undefined;
}

export function writeArguments({ shapes, variables }: LaidOut, values: Values): Value[] | undefined {
  let repeats = false;

  function rowsOf({ count, inner }: Shape, path: Path, unique: boolean): Value[][] {
    const length = Number((count && evaluate(count, lookupIn(values, path))?.[0]) ?? 0n);
    const rows = Array.from({ length }, (_, turn) => inner.map((part) => write(part, [...path, turn])));
    repeats ||= unique && new Set(rows.map(([key]) => JSON.stringify(key))).size < length;
    return rows;
  }

  function write(shape: Shape, path: Path): Value {
    const { name, type, inner, tags, on = "" } = shape;
    if (type === "union")
      return write(inner[Math.max(0, tags?.indexOf(String(valueAt(values, on, path))) ?? 0)] as Shape, path);
    if (type === "tree") return treeLevels(rowsOf(shape, path, false));
    if (type === "map") return dict(rowsOf(shape, path, true) as [Value, Value][]);
    if (type === "list") {
      const items = rowsOf(shape, path, kindOf(shape).endsWith("set")).map(([item = null]) => item);
      return sequence(kindOf(shape), items);
    }
    if (type === "record") {
      if (shape.as === "dict") return dict(inner.map((field) => [field.text ?? field.name, write(field, path)]));
      return sequence(
        kindOf(shape),
        inner.map((field) => write(field, path)),
      );
    }
    const held = valueAt(values, name, path);
    if (type === "literal") return shape.text ?? "";
    if (type === "none" || held === undefined) return null;
    if (typeof held === "string") return type === "given" ? JSON.parse(held) : held;
    if (type !== "float" && type !== "number") return type === "bool" ? held === 1n : int(held);
    const decimal = Number(showDecimal(held, variables.get(name)?.places));
    return type === "number" && Number.isInteger(decimal) ? int(decimal) : float(decimal);
  }

  const absent = shapes.findIndex(({ on }) => on && values.get(on) === ABSENT);
  const args = shapes.slice(0, absent < 0 ? undefined : absent).map((shape) => write(shape, []));
  return repeats ? undefined : args;
}

export function callWire(format: LaidOut): Wire {
  return {
    read: (input) => ("args" in input && !input.kwargs ? readArguments(format, input.args) : undefined),
    write(values) {
      const args = writeArguments(format, values);
      return args && { args };
    },
  };
}
