/** Some of a model's rules, sorted by the variable that has to mind them while an input is written. */
import { boundedBy } from "../check.js";
import { comparison } from "../comparisons.js";
import type { CompiledClaim, Model } from "../compile-spec.js";
import { type Interval, plus, referencesIn, type variable } from "../expression.js";
import {
  type Comparison,
  type Loop,
  type Node,
  namesIn,
  propertiesOf,
  type Rule,
  type RuleOf,
  rangeName,
  referencesOf,
  rulesOf,
  type Variable,
  wordsIn,
} from "../model.js";
import { charactersOf, span } from "../properties/characters.js";
import { PROPERTIES } from "../properties/index.js";
import { optionsOf, plainComparisons, statedRanges, workingRanges } from "../ranges.js";

/** What a text with no alphabet may be made of. */
const ANY_CHARACTER = `${span("a", "z")}${span(" ", "~")}\t\néÉñßΩж中`;

export interface VariablePlan {
  variable: Variable;
  /** The name of its number: its own, or its length's. */
  measure: string;
  /** It decides how long the input is. */
  isSize: boolean;
  /** These cut its range. */
  bounds: Comparison[];
  /** It must stay above something in the row before, so it has to leave room for the rows to come. */
  climbs: boolean;
  /** These are tried on a value; one of each list must hold. */
  checks: Comparison[][];
  /** The tuples that end with it. */
  distinct: string[][];
  totals: RuleOf<"total">[];
  options: string[] | undefined;
  alphabet: string[];
  /** A property rewrites it afterwards, so any value will do until then. */
  mended: boolean;
}

export interface Plan {
  model: Model;
  claims: CompiledClaim[];
  rules: Rule[];
  /** The layout in the order in which it is written. */
  order: Node[];
  ranges: Map<string, Interval>;
  variables: Map<string, VariablePlan>;
  /** For each size, those that must equal it or move with it, and itself. */
  tied: Map<string, Set<string>>;
  /** In the order in which they are mended. */
  properties: RuleOf<"property">[];
}

/** Divisibility and primes leave holes in a range; they do not cut it. */
export function isArithmetic({ left }: Comparison): boolean {
  return left.kind === "apply" && ["%", "gcd", "prime"].includes(left.operator);
}

const isBare = (side: Comparison["left"]): side is ReturnType<typeof variable> =>
  side.kind === "variable" && !side.back && side.at === undefined;

/** From `l < r` and `r <= n` follows `l < n`, which is needed when `l` is written before `r`. */
function withImplied(comparisons: Comparison[]): Comparison[] {
  const orders = comparisons.filter(({ relation }) => relation === "≤" || relation === "<");
  const implied = orders.flatMap((lower) => {
    const { right } = lower;
    const uppers = isBare(right) ? orders.filter(({ left }) => isBare(left) && left.name === right.name) : [];
    return uppers.map((upper) =>
      comparison(lower.left, upper.relation, plus(upper.right, -Number(lower.relation === "<"))),
    );
  });
  return [...comparisons, ...implied];
}

function tiedSizes(model: Model, rules: Rule[]): Plan["tied"] {
  const counts = wordsIn(model.layout).flatMap(({ loops }) => loops.flatMap(({ count }) => referencesIn(count)));
  const vertices = propertiesOf(rules, "graph").flatMap(({ args: [count = ""] }) =>
    typeof count === "string" ? [] : referencesIn(count),
  );
  const texts = [...model.variables.values()].filter(({ kind }) => kind === "text").map(rangeName);
  const tied = new Map(
    [...[...counts, ...vertices].map(({ name }) => name), ...texts].map((name) => [name, new Set([name])]),
  );
  for (const equation of plainComparisons(rules).filter((one) => one.relation === "=" && !isArithmetic(one))) {
    const names = referencesOf(equation).map(({ name }) => name);
    if (!names.some((name) => tied.has(name))) continue;
    const group = new Set(names.flatMap((name) => [...(tied.get(name) ?? [name])]));
    for (const name of group) tied.set(name, group);
  }
  return tied;
}

/** Sizes come first, and lists of one length are written side by side, so that rules between them can be kept. */
function orderOf({ layout }: Model, plain: Comparison[], tied: Plan["tied"]): Node[] {
  const isSize = (node: Node): boolean =>
    node.kind === "word" && namesIn([node]).some((name) => name.startsWith("len(") || tied.has(name));
  const counter = ({ count }: Loop): string => (count.kind === "variable" ? count.name : "");
  const equal = (a: string, b: string): boolean =>
    a === b ||
    plain.some(
      ({ left, relation, right }) =>
        relation === "=" &&
        isBare(left) &&
        isBare(right) &&
        [a, b].sort().join() === [left.name, right.name].sort().join(),
    );
  const related = (a: Loop, b: Loop): boolean =>
    plain.some((one) =>
      [a, b].every((around) => referencesOf(one).some(({ name }) => namesIn(around.body).includes(name))),
    );
  const order = layout.filter(isSize);
  for (const node of layout.filter((one) => !isSize(one))) {
    const twin = order.findIndex(
      (other) =>
        other.kind === "loop" &&
        node.kind === "loop" &&
        counter(node) &&
        equal(counter(node), counter(other)) &&
        related(node, other),
    );
    if (twin < 0) order.push(node);
    else order[twin] = { ...(order[twin] as Loop), body: [...(order[twin] as Loop).body, ...(node as Loop).body] };
  }
  return order;
}

/** A list of edges is mended once, for all that the rules ask of it. */
function withMergedGraphs(rules: Rule[]): RuleOf<"property">[] {
  const graphs = new Map<string, RuleOf<"property">>();
  for (const rule of propertiesOf(rules, "graph")) {
    const ends = rule.names.join();
    const between = plainComparisons(rules).filter(
      (one) =>
        referencesOf(one)
          .map(({ name }) => name)
          .join() === ends,
    );
    const implied = [
      ...(between.some(({ relation }) => relation === "<" || relation === "≠") ? ["no_loops"] : []),
      ...(propertiesOf(rules, "distinct").some(({ names }) => names.join() === ends) ? ["no_repeats"] : []),
    ];
    graphs.set(ends, { ...rule, args: [...(graphs.get(ends) ?? rule).args, ...rule.args.slice(2), ...implied] });
  }
  return [...rulesOf(rules, "property").filter(({ property }) => property !== "graph"), ...graphs.values()];
}

function alphabetOf(model: Model, { name, seen }: Variable, rules: Rule[]): string[] {
  const sets = (property: string): ReadonlySet<string>[] =>
    propertiesOf(rules, property, name).map(({ args }) => charactersOf(String(args[0])));
  const [allowed, lacking] = [sets("alphabet"), sets("lacks")];
  const spaces =
    !model.stdin || wordsIn(model.layout).some(({ word }) => word.spaces && namesIn([word]).includes(name));
  const known =
    allowed[0] ??
    new Set(
      ANY_CHARACTER +
        seen
          .slice(0, 200)
          .join("")
          .replace(/[\ud800-\udfff]/g, ""),
    );
  const alphabet = [...known].filter(
    (one) =>
      allowed.every((set) => set.has(one)) &&
      !lacking.some((set) => set.has(one)) &&
      (!model.stdin || /\S/.test(one) || (spaces && one === " ")),
  );
  return alphabet.length ? alphabet : ["a"];
}

export function planOf(model: Model, claims: CompiledClaim[]): Plan {
  const rules = claims.flatMap((claim) => claim.rules);
  const formulas = rulesOf(rules, "holds").filter((rule) => !rule.some && !boundedBy(rule));
  const plain = withImplied(plainComparisons(formulas));
  const tied = tiedSizes(model, rules);
  const order = orderOf(model, plain, tied);
  const names = namesIn(order);
  const lastOf = (among: string[]): string | undefined =>
    names.findLast((name) => among.includes(name) || among.includes(`|${name}|`));
  const ranks = Object.keys(PROPERTIES);
  const properties = withMergedGraphs(rules).sort((a, b) => ranks.indexOf(a.property) - ranks.indexOf(b.property));
  const rewritten = properties.flatMap(({ property, names }) =>
    property === "graph" ? names : PROPERTIES[property]?.confines ? names.slice(0, 1) : [],
  );

  const climbing = plain
    .filter(({ left, relation }) => /[<≤]/.test(relation) && left.kind === "variable" && left.back)
    .flatMap((bound) => referencesOf(bound).map(({ name }) => name));

  const variables = new Map<string, VariablePlan>();
  for (const one of model.variables.values()) {
    const { name, kind, loops } = one;
    const measure = rangeName(one);
    const bounds = plain.filter(
      (bound) =>
        bound.relation !== "≠" &&
        !isArithmetic(bound) &&
        referencesOf(bound).some((own) => own.name === measure && !own.back),
    );
    const isCheck = ({ any }: RuleOf<"holds">): boolean =>
      (any.length > 1 || any.some((option) => option.relation === "≠" || isArithmetic(option))) &&
      lastOf(any.flatMap(referencesOf).map((own) => own.name)) === name;
    const options = optionsOf(one, rules);
    variables.set(name, {
      variable: one,
      measure,
      isSize: tied.has(measure),
      bounds,
      climbs: climbing.includes(measure),
      checks: formulas.filter(isCheck).map(({ any }) => any),
      distinct: propertiesOf(rules, "distinct").flatMap((rule) =>
        lastOf(rule.names) === name && rule.depth === loops.length - 1 ? [rule.names] : [],
      ),
      totals: rulesOf(rules, "total").filter(
        (rule) => rule.relation !== "≥" && referencesIn(rule.of).some((own) => own.name === measure),
      ),
      options,
      alphabet: kind === "text" ? alphabetOf(model, one, rules) : [],
      mended: !options && rewritten.includes(name),
    });
  }
  return {
    model,
    claims,
    rules,
    order,
    ranges: workingRanges(model, statedRanges(model, rules)),
    variables,
    tied,
    properties,
  };
}
