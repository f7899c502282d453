/** A model's rules, sorted by the variable that has to mind them while an input is written. */
import { referencesIn } from "../expression.js";
import { type Comparison, depthOf, type Model, type RuleOf, rulesOf, type Variable, wordsIn } from "../model.js";
import { isRangeRule } from "../rules/describe-rules.js";
import { plainComparisons, rangeName } from "../rules/ranges.js";
import { referencesOf } from "../rules/resolve-names.js";

export interface VariablePlan {
  variable: Variable;
  /** The name of its number: its own, or its length's. */
  measure: string;
  /** It decides how long the input is. */
  isSize: boolean;
  /** These cut its range. */
  bounds: Comparison[];
  /** These are tried on a value; one of each list must hold. */
  checks: Comparison[][];
  /** The tuples that end with it. */
  distinct: string[][];
  totals: RuleOf<"total">[];
  options: string[] | undefined;
  alphabet: string[];
}

export interface Plan {
  model: Model;
  variables: Map<string, VariablePlan>;
  /** One for each list of edges, with all that the rules ask of it. `ordered` is `u ≤ v`. */
  graphs: (RuleOf<"graph"> & { ordered: boolean })[];
}

function graphsOf(model: Model): Plan["graphs"] {
  return rulesOf(model.rules, "graph").map((graph) => {
    const between = plainComparisons(model.rules).filter(
      ({ left, right }) =>
        left.kind === "variable" && left.name === graph.from && right.kind === "variable" && right.name === graph.to,
    );
    const noRepeats =
      graph.noRepeats ||
      rulesOf(model.rules, "distinct").some(({ names }) => names.join() === `${graph.from},${graph.to}`);
    const noLoops = graph.noLoops || between.some(({ relation }) => relation === "<" || relation === "≠");
    const ordered = between.some(({ relation }) => relation === "<" || relation === "≤");
    return { ...graph, noRepeats, noLoops, ordered, directed: graph.directed && !ordered };
  });
}

export function planOf(model: Model): Plan {
  const order = [...model.variables.keys()];
  const lastOf = (names: string[]): string | undefined =>
    order.findLast((name) => names.includes(name) || names.includes(`|${name}|`));
  const formulas = rulesOf(model.rules, "holds").filter((rule) => !rule.some && !isRangeRule(rule));
  const plain = plainComparisons(formulas);
  const sizes = new Set(
    wordsIn(model.layout).flatMap(({ loops }) =>
      loops.flatMap(({ count }) => referencesIn(count).map(({ name }) => name)),
    ),
  );
  for (const comparison of plain.filter(({ relation }) => relation === "=")) {
    const names = referencesOf(comparison).map(({ name }) => name);
    if (names.some((name) => name.startsWith("|"))) for (const name of names) sizes.add(name);
  }

  const variables = new Map<string, VariablePlan>();
  for (const variable of model.variables.values()) {
    const { name, kind, seen, loops } = variable;
    const measure = rangeName(variable);
    const concerns = (comparison: Comparison): boolean => {
      const references = referencesOf(comparison);
      return (
        references.some((one) => one.name === measure && !one.back) &&
        references.every((one) => depthOf(model, one.name) - Number(one.at !== undefined) <= loops.length)
      );
    };
    const stated = rulesOf(model.rules, "alphabet").find((rule) => rule.name === name)?.characters;
    variables.set(name, {
      variable,
      measure,
      isSize: kind === "text" || sizes.has(name),
      bounds: plain.filter((one) => concerns(one) && one.relation !== "≠" && !isArithmetic(one)),
      checks: formulas
        .filter(
          ({ any }) =>
            (any.length > 1 || any.some((one) => one.relation === "≠" || isArithmetic(one))) &&
            lastOf(any.flatMap(referencesOf).map((one) => one.name)) === name,
        )
        .map(({ any }) => any),
      distinct: rulesOf(model.rules, "distinct").flatMap(({ names }) => (lastOf(names) === name ? [names] : [])),
      totals: rulesOf(model.rules, "total").filter(
        (rule) => rule.relation !== "≥" && referencesIn(rule.of).some((one) => one.name === measure),
      ),
      options: rulesOf(model.rules, "one-of").find((rule) => rule.name === name)?.values,
      alphabet: kind === "text" ? [...new Set(stated ?? (seen.join("") || "a"))] : [],
    });
  }
  return { model, variables, graphs: graphsOf(model) };
}

/** Divisibility and primes leave holes in a range; they do not cut it. */
export function isArithmetic({ left }: Comparison): boolean {
  return left.kind === "apply" && ["%", "gcd", "prime"].includes(left.operator);
}
