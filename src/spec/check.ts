import { constantValue, type Expression, evaluate, extremes, type Reference, referencesIn } from "./expression.js";
import {
  type Comparison,
  depthOf,
  type Format,
  type Path,
  type Rule,
  type RuleOf,
  referencesOf,
  type Values,
} from "./model.js";
import { propertyHolds } from "./properties/apply-property.js";
import { lookupIn, pathsOf, readReference, scalarsIn } from "./values.js";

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
function arraysOf(format: Format, values: Values, name: string): Path[] {
  return pathsOf(values, name, Math.max(0, depthOf(format, name) - 1));
}

/** The variable that a rule holds to a constant bound, if that is all that the rule does. */
export function boundedBy(rule: Rule): string | undefined {
  const [only, ...others] = rule.kind === "holds" && !rule.some ? rule.any : [];
  if (!only || others.length || only.relation === "≠") return undefined;
  const [side, limit] = only.left.kind === "variable" ? [only.left, only.right] : [only.right, only.left];
  const plain = side.kind === "variable" && side.at === undefined && !side.back;
  return plain && constantValue(limit) !== undefined ? side.name : undefined;
}

function formulaHolds(format: Format, rule: RuleOf<"holds">, values: Values): boolean {
  const { any, some } = rule;
  const bounded = boundedBy(rule);
  // A long column keeps a bound if its two extremes do.
  if (bounded) {
    const ends = extremes(scalarsIn(values.get(bounded)) as bigint[]) ?? [];
    return ends.every((end) => comparisonHolds(any[0] as Comparison, new Map([[bounded, end]]), []));
  }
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

export function ruleHolds(format: Format, rule: Rule, values: Values): boolean {
  if (rule.kind === "holds") return formulaHolds(format, rule, values);
  return rule.kind === "total" ? totalHolds(format, rule, values) : propertyHolds(format, rule, values);
}
