import { type Interval, showExpression } from "../expression.js";
import { showLayout, showScalar } from "../format/render-input.js";
import type { GraphTraits, Model, Rule, Variable } from "../model.js";
import { isBounded, rangeName } from "./ranges.js";
import { referencesOf } from "./resolve-names.js";

const GRAPH_WORDS: [keyof GraphTraits, string][] = [
  ["directed", "directed"],
  ["noLoops", "no self-loops"],
  ["noRepeats", "no repeated edges"],
  ["connected", "connected"],
  ["acyclic", "no cycles"],
  ["weight", "no negative cycles"],
];

export function describeRule(rule: Rule): string {
  switch (rule.kind) {
    case "holds": {
      const options = rule.any.map(
        ({ left, relation, right }) => `${showExpression(left)} ${relation} ${showExpression(right)}`,
      );
      return options.join(" or ") + (rule.some ? " at least once" : "");
    }
    case "total":
      return `sum of ${showExpression(rule.of)} ${rule.relation} ${showExpression(rule.bound)}`;
    case "distinct":
      return `${rule.names.join(", ")}: distinct`;
    case "sorted":
      return `${rule.name}: ${rule.descending ? "descending" : "ascending"}`;
    case "one-of":
      return `${rule.name}: one of ${rule.values.join(", ")}`;
    case "alphabet":
      return `${rule.name}: characters from ${JSON.stringify(rule.characters)}`;
    case "no-leading-zero":
      return `${rule.name}: no leading zero`;
    case "distinct-characters":
      return `${rule.name}: distinct characters`;
    case "occurs": {
      const amount = rule.times[1] > 1 ? "at least" : rule.times[0] ? "exactly" : "at most";
      return `${rule.name}: ${JSON.stringify(rule.characters)} ${amount} once in each ${rule.within}`;
    }
    case "graph":
      return `${rule.from}, ${rule.to}: edges, ${GRAPH_WORDS.flatMap(([trait, words]) => (rule[trait] ? [words] : [])).join(", ")}`;
  }
}

function describeRange(model: Model, one: Variable): string {
  const show = (end: bigint): string => {
    if (!isBounded(end)) return "?";
    const text = showScalar(end, one.kind === "text" ? { ...one, places: 0 } : one);
    return text.length > 24 ? `about 10^${text.length - Number(text.startsWith("1"))}` : text;
  };
  const [low, high] = model.stated.get(rangeName(one)) as Interval;
  return `${one.name}: ${one.kind === "text" ? "text of length" : one.places ? "decimal" : "integer"} ${show(low)} to ${show(high)}`;
}

/** A bound by a constant, which the variable's range already holds. */
export function isRangeRule(rule: Rule): boolean {
  const [only, ...others] = rule.kind === "holds" && !rule.some ? rule.any : [];
  if (!only || others.length || only.relation === "≠" || /position/.test(describeRule(rule))) return false;
  const [reference, ...more] = referencesOf(only);
  return !more.length && reference?.at === undefined && (only.left === reference || only.right === reference);
}

export function describeModel(model: Model): string[] {
  return [
    `format: ${showLayout(model.layout)}`,
    ...[...model.variables.values()].map((one) => describeRange(model, one)),
    ...model.rules.filter((rule) => !isRangeRule(rule)).map(describeRule),
  ];
}
