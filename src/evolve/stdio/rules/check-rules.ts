import { type Expression, evaluate, type Reference, referencesIn } from "../expression.js";
import {
  type Comparison,
  depthOf,
  type Format,
  type Path,
  type Rule,
  type RuleOf,
  type Scalar,
  type Values,
} from "../model.js";
import { compareScalars, lookupIn, nestedAt, pathsOf, readReference, scalarsIn, valueAt } from "../values.js";
import { type Edge, graphHolds } from "./check-graph.js";
import { referencesOf } from "./resolve-names.js";

/** Nothing where a value is missing, as it is before the first element or in a query of another type. */
export function comparisonHolds(
  { left, relation, right }: Comparison,
  values: Values,
  path: Path,
): boolean | undefined {
  if (left.kind === "variable" && right.kind === "variable" && (relation === "=" || relation === "≠")) {
    const [a, b] = [readReference(values, left, path), readReference(values, right, path)];
    return a === undefined || b === undefined ? undefined : (a === b) === (relation === "=");
  }
  const lookup = lookupIn(values, path);
  const [a, b] = [evaluate(left, lookup), evaluate(right, lookup)];
  if (!a || !b) return undefined;
  // An inexact quotient lies strictly between its two ends.
  if (relation === "≤") return a[1] <= b[0];
  if (relation === "<") return a[0] < b[1];
  return (a[0] === b[0] && a[1] === b[1]) === (relation === "=");
}

/** The variable that a formula is checked along: the one inside the most loops. */
function leadOf(format: Format, references: Reference[]): { name: string; depth: number } {
  const depths = references.map(({ name, at }) => ({ name, depth: depthOf(format, name) - Number(at !== undefined) }));
  return depths.reduce((a, b) => (b.depth > a.depth ? b : a), depths[0] ?? { name: "", depth: 0 });
}

/** The paths of a variable's innermost arrays. */
export function arraysOf(format: Format, values: Values, name: string): Path[] {
  return pathsOf(values, name, Math.max(0, depthOf(format, name) - 1));
}

function formulaHolds(format: Format, { any, some }: RuleOf<"holds">, values: Values): boolean {
  const { name, depth } = leadOf(format, any.flatMap(referencesOf));
  const holdsAt = (path: Path): boolean => any.some((one) => comparisonHolds(one, values, path) !== false);
  if (!some) return pathsOf(values, name, depth).every(holdsAt);
  return arraysOf(format, values, name).every((array) => pathsOf(values, name, depth, array).some(holdsAt));
}

function totalHolds(format: Format, { of, relation, bound, depth }: RuleOf<"total">, values: Values): boolean {
  const { name } = leadOf(format, referencesIn(of));
  const at = (expression: Expression, path: Path): bigint => evaluate(expression, lookupIn(values, path))?.[0] ?? 0n;
  return pathsOf(values, name, depth).every((scope) => {
    const total = pathsOf(values, name, undefined, scope).reduce((sum, path) => sum + at(of, path), 0n);
    return relation === "="
      ? total === at(bound, scope)
      : relation === "≤"
        ? total <= at(bound, scope)
        : total >= at(bound, scope);
  });
}

/** The stretches of text that a count of characters is taken over. */
function stretchesOf(rows: string[], within: RuleOf<"occurs">["within"]): string[] {
  if (within !== "column") return within === "text" ? rows : [rows.join("")];
  return [...(rows[0] ?? "")].map((_, column) => rows.map((row) => row[column] ?? "").join(""));
}

export function edgesAt(values: Values, rule: RuleOf<"graph">, array: Path): Edge[] {
  return pathsOf(values, rule.from, undefined, array).map((path) => ({
    from: Number(valueAt(values, rule.from, path)) - rule.first,
    to: Number(valueAt(values, rule.to, path)) - rule.first,
    weight: rule.weight ? Number(valueAt(values, rule.weight, path)) : 0,
  }));
}

export function ruleHolds(format: Format, rule: Rule, values: Values): boolean {
  const everyValue = (name: string, holds: (text: string) => boolean): boolean =>
    scalarsIn(values.get(name)).every((value) => holds(String(value)));
  const everyArray = (name: string, holds: (items: Scalar[], array: Path) => boolean): boolean =>
    arraysOf(format, values, name).every((array) => holds(scalarsIn(nestedAt(values, name, array)), array));

  switch (rule.kind) {
    case "holds":
      return formulaHolds(format, rule, values);
    case "total":
      return totalHolds(format, rule, values);
    case "one-of":
      return everyValue(rule.name, (text) => rule.values.includes(text));
    case "alphabet":
      return everyValue(rule.name, (text) =>
        [...new Set(text)].every((character) => rule.characters.includes(character)),
      );
    case "no-leading-zero":
      return everyValue(rule.name, (text) => !/^0./.test(text));
    case "distinct-characters":
      return everyValue(rule.name, (text) => new Set(text).size === text.length);
    case "sorted":
      return everyArray(rule.name, (items) =>
        items.every((item, index) => compareScalars(items[index - 1] ?? item, item) !== (rule.descending ? -1 : 1)),
      );
    case "distinct":
      return everyArray(rule.names[0] as string, (items, array) => {
        const columns = rule.names.map((name) => scalarsIn(nestedAt(values, name, array)));
        return new Set(items.map((_, row) => columns.map((column) => column[row]).join(" "))).size === items.length;
      });
    case "occurs":
      return everyArray(rule.name, (rows) =>
        stretchesOf(rows.map(String), rule.within).every((stretch) => {
          const times = stretch.split(rule.characters).length - 1;
          return times >= rule.times[0] && times <= rule.times[1];
        }),
      );
    case "graph": {
      const counted = referencesIn(rule.vertices)[0]?.name ?? "";
      return pathsOf(values, counted).every((scope) => {
        const vertices = Number(evaluate(rule.vertices, lookupIn(values, scope))?.[0]);
        return graphHolds(rule, vertices, edgesAt(values, rule, scope));
      });
    }
  }
}
