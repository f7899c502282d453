import type { Lookup, Reference } from "./expression.js";
import type { Nested, Path, Scalar, Values } from "./model.js";

/** Follows the path as far as the variable has loops, so a row can read a value from outside its loop. */
export function nestedAt(values: Values, name: string, path: Path): Nested {
  let held = values.get(name);
  for (const turn of path) {
    if (!Array.isArray(held)) break;
    held = held[turn];
  }
  return held;
}

export function valueAt(values: Values, name: string, path: Path): Scalar | undefined {
  const held = nestedAt(values, name, path);
  return Array.isArray(held) ? undefined : held;
}

export function setValue(values: Values, name: string, path: Path, value: Nested): void {
  if (!path.length) {
    values.set(name, value);
    return;
  }
  if (!values.has(name)) values.set(name, []);
  let held = values.get(name) as Nested[];
  for (let level = 0; level < path.length - 1; level++) {
    const turn = path[level] as number;
    held[turn] ??= [];
    held = held[turn] as Nested[];
  }
  held[path.at(-1) as number] = value;
}

/** The paths of a variable's values, or of its arrays where `depth` stops short of them. */
export function pathsOf(values: Values, name: string, depth = Number.POSITIVE_INFINITY, from: Path = []): Path[] {
  const paths: Path[] = [];
  const visit = (held: Nested, path: Path): void => {
    if (held === undefined) return;
    if (!Array.isArray(held) || path.length >= depth) paths.push(path);
    else for (let turn = 0; turn < held.length; turn++) visit(held[turn], [...path, turn]);
  };
  visit(nestedAt(values, name, from), from);
  return paths;
}

export function scalarsIn(held: Nested, found: Scalar[] = []): Scalar[] {
  if (Array.isArray(held)) for (const item of held) scalarsIn(item, found);
  else if (held !== undefined) found.push(held);
  return found;
}

export function readReference(values: Values, reference: Reference, path: Path): Scalar | undefined {
  const { name, back, at } = reference;
  if (back) return valueAt(values, name, [...path.slice(0, -1), (path.at(-1) ?? 0) - back]);
  const held = nestedAt(values, name, path);
  if (!Array.isArray(held)) return held;
  return at === undefined ? undefined : (held.at(at) as Scalar | undefined);
}

export function lookupIn(values: Values, path: Path): Lookup {
  return (leaf) => {
    const value = leaf.kind === "position" ? BigInt(path.at(-1) ?? 0) : readReference(values, leaf, path);
    return typeof value === "bigint" ? [value, value] : undefined;
  };
}

export function compareScalars(a: Scalar, b: Scalar): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
