/** Takes a property's items out of an input's columns, and puts them back. */
import type { Random } from "../../domain/random.js";
import { evaluate, lengthName } from "../expression.js";
import type { Format, Loop, Nested, Path, RuleOf, Scalar, Values, Variable } from "../model.js";
import { lookupIn, nestedAt, pathsOf, scalarsIn, setValue } from "../values.js";
import { PROPERTIES } from "./index.js";
import type { Property, Subject } from "./property.js";

type PropertyRule = RuleOf<"property">;

const propertyOf = (rule: PropertyRule): Property => PROPERTIES[rule.property] as Property;
const leadOf = (format: Format, { names }: PropertyRule): Variable =>
  format.variables.get(names[0] as string) as Variable;

/** Whether the property sees the characters of texts. */
export function readsCharacters(format: Format, rule: PropertyRule): boolean {
  const { kind, loops } = leadOf(format, rule);
  const levels = { values: -1, items: 0, rows: 1 }[propertyOf(rule).reads];
  return (
    kind === "text" &&
    rule.names.every((name) => format.variables.get(name)?.loops.length === loops.length) &&
    loops.length - rule.depth <= levels
  );
}

/** Where the property is asked. An empty list has no values, so the loops' own counts say where one is. */
function scopesOf(format: Format, rule: PropertyRule, values: Values): Path[] {
  const turnsOf = (around: Loop, path: Path): number =>
    Number(evaluate(around.count, lookupIn(values, path))?.[0] ?? -1);
  const { name, loops } = leadOf(format, rule);
  if (rule.depth === loops.length) return pathsOf(values, name);
  let scopes: Path[] = [[]];
  for (const around of loops.slice(0, rule.depth))
    scopes = scopes.flatMap((path) => Array.from({ length: turnsOf(around, path) }, (_, turn) => [...path, turn]));
  return scopes.filter((path) => turnsOf(loops[rule.depth] as Loop, path) >= 0);
}

function subjectAt(format: Format, rule: PropertyRule, values: Values, scope: Path): Subject {
  const split = readsCharacters(format, rule);
  const itemsOf = (held: Nested): Scalar[] => (split ? scalarsIn(held).join("").split("") : scalarsIn(held));
  const columns = rule.names.map((name) => itemsOf(nestedAt(values, name, scope)));
  const lead = nestedAt(values, rule.names[0] as string, scope);
  const args = rule.args.map((arg) =>
    typeof arg === "string" ? arg : (evaluate(arg, lookupIn(values, scope))?.[0] ?? 0n),
  );
  return {
    items: columns[0] as Scalar[],
    columns,
    width: itemsOf(Array.isArray(lead) ? lead[0] : lead).length || 1,
    args,
  };
}

export function propertyHolds(format: Format, rule: PropertyRule, values: Values): boolean {
  const { holds } = propertyOf(rule);
  return scopesOf(format, rule, values).every((scope) => holds(subjectAt(format, rule, values, scope)));
}

function putBack(values: Values, name: string, scope: Path, items: Scalar[], split: boolean): void {
  let used = 0;
  for (const path of pathsOf(values, name, undefined, scope)) {
    const count = split ? String(nestedAt(values, name, path)).length : 1;
    const value = split ? items.slice(used, used + count).join("") : items[used];
    used += count;
    setValue(values, name, path, value);
    if (typeof value === "string") setValue(values, lengthName(name), path, BigInt(value.length));
  }
}

/** Puts whole rows in an order, so that each keeps its other columns; but for those in `apart`. */
function moveRows(
  format: Format,
  rule: PropertyRule,
  values: Values,
  scope: Path,
  order: number[],
  apart: string[],
): void {
  const { name, loops } = leadOf(format, rule);
  const moving = [...format.variables.values()].filter(
    (one) => one.name === name || (one.loops.includes(loops.at(-1) as Loop) && !apart.includes(one.name)),
  );
  for (const column of moving.flatMap((one) => [one.name, lengthName(one.name)])) {
    const held = nestedAt(values, column, scope);
    if (Array.isArray(held))
      setValue(
        values,
        column,
        scope,
        order.map((row) => held[row]),
      );
  }
}

export interface Mender {
  random: Random;
  fresh(scope: Path): Scalar;
  /** Columns that have an order of their own. */
  ordered: string[];
}

export function mendProperty(format: Format, rule: PropertyRule, values: Values, mender: Mender): void {
  const { holds, mend, arrange } = propertyOf(rule);
  const split = readsCharacters(format, rule);
  for (const scope of scopesOf(format, rule, values)) {
    const subject = subjectAt(format, rule, values, scope);
    if (!subject.items.length || holds(subject)) continue;
    const order = arrange?.(subject);
    // The options of a union leave holes in a column, and then its rows cannot move together.
    const rows = nestedAt(values, rule.names[0] as string, scope);
    if (
      order &&
      Array.isArray(rows) &&
      rows.length === order.length &&
      rule.depth === leadOf(format, rule).loops.length - 1
    ) {
      moveRows(format, rule, values, scope, order, mender.ordered);
      continue;
    }
    if (order) subject.columns[0] = order.map((at) => subject.items[at] as Scalar);
    mend?.({ ...subject, random: mender.random, fresh: () => mender.fresh(scope) });
    for (const [at, name] of rule.names.entries()) putBack(values, name, scope, subject.columns[at] ?? [], split);
  }
}
