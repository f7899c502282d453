/** What the rules leave open for a variable, given bounds on the others. */
import {
  constantValue,
  evaluate,
  extremes,
  type Interval,
  LARGEST,
  type Lookup,
  least,
  magnitude,
  most,
  referencesIn,
  UNBOUNDED,
} from "./expression.js";
import {
  type Comparison,
  depthOf,
  type Format,
  propertiesOf,
  type Rule,
  rangeName,
  referencesOf,
  rulesOf,
  type Variable,
  variableOf,
  wordsIn,
} from "./model.js";

const BOUNDED = LARGEST * 10n ** 30n;

export const isBounded = (end: bigint | undefined): boolean => end !== undefined && magnitude(end) <= BOUNDED;

/** The comparisons that hold for every element, with no "or" about them. */
export function plainComparisons(rules: readonly Rule[]): Comparison[] {
  return rulesOf(rules, "holds").flatMap(({ any, some }) => (any.length === 1 && !some ? any : []));
}

function isPossible({ left, relation, right }: Comparison, lookup: Lookup): boolean {
  const [a, b] = [evaluate(left, lookup), evaluate(right, lookup)];
  if (!a || !b || relation === "≠") return true;
  return relation === "<" ? a[0] < b[1] : a[0] <= b[1] && (relation === "≤" || b[0] <= a[1]);
}

/** Cuts off the ends of a variable's range where a comparison cannot hold. The result may be empty. */
export function narrow(range: Interval, name: string, comparison: Comparison, lookup: Lookup): Interval {
  const { left, relation, right } = comparison;
  const isIt = (leaf: Parameters<Lookup>[0] | Comparison["left"]): boolean =>
    leaf.kind === "variable" && leaf.name === name && !leaf.back && leaf.at === undefined;
  if (relation === "≠") return range;
  const [low, high] = range;
  const other = isIt(left) ? right : isIt(right) ? left : undefined;
  if (other && !referencesIn(other).some(isIt)) {
    const limits = evaluate(other, lookup);
    if (!limits) return range;
    const gap = relation === "<" ? 1n : 0n;
    return [
      other === left || relation === "=" ? most(low, limits[0] + gap) : low,
      other === right || relation === "=" ? least(high, limits[1] - gap) : high,
    ];
  }
  const allows = (part: Interval): boolean => isPossible(comparison, (leaf) => (isIt(leaf) ? part : lookup(leaf)));
  const edge = (end: bigint, far: bigint): bigint => {
    const reaches = (point: bigint): boolean => allows(end < far ? [end, point] : [point, end]);
    if (reaches(end)) return end;
    let [outside, inside] = [end, far];
    while (magnitude(inside - outside) > 1n) {
      const middle = (inside + outside) / 2n;
      if (reaches(middle)) inside = middle;
      else outside = middle;
    }
    return inside;
  };
  return low < high ? [edge(low, high), edge(high, low)] : range;
}

/** The few values that a variable may take, where its type or a rule lists them. */
export function optionsOf(one: Variable, rules: readonly Rule[]): string[] | undefined {
  const listed = propertiesOf(rules, "one_of", one.name).map(({ args }) =>
    args.map((arg) => (typeof arg === "string" ? arg : String(constantValue(arg)))),
  );
  const [first, ...others] = one.options ? [one.options, ...listed] : listed;
  return first?.filter((option) => others.every((list) => list.includes(option)));
}

export function statedRanges(format: Format, rules: readonly Rule[]): Map<string, Interval> {
  const ranges = new Map<string, Interval>();
  for (const one of format.variables.values()) {
    const sizes = (optionsOf(one, rules) ?? []).flatMap((value) =>
      one.kind === "text" ? [BigInt(value.length)] : /^-?\d+$/.test(value) ? [BigInt(value)] : [],
    );
    const open: Interval = [one.kind === "text" ? BigInt(format.stdin) : -UNBOUNDED, UNBOUNDED];
    ranges.set(rangeName(one), extremes(sizes) ?? open);
  }
  const zero = { kind: "number", value: 0n } as const;
  const comparisons: Comparison[] = [
    ...plainComparisons(rules),
    ...[...new Set(wordsIn(format.layout).flatMap(({ loops }) => loops))].map(
      ({ count }): Comparison => ({ left: zero, relation: "≤", right: count }),
    ),
    ...rulesOf(rules, "total").flatMap(({ of, relation, bound }): Comparison[] =>
      relation === "≥" ? [] : [{ left: of, relation: "≤", right: bound }],
    ),
  ];
  const lookup: Lookup = (leaf) => (leaf.kind === "position" ? [0n, UNBOUNDED] : ranges.get(leaf.name));
  // A few passes carry a bound along any chain that a statement writes.
  for (let pass = 0; pass < 4; pass++) {
    for (const comparison of pass % 2 ? comparisons.toReversed() : comparisons) {
      for (const { name, back, at } of referencesOf(comparison)) {
        const range = ranges.get(name);
        // A rule between neighbours says nothing of the first element.
        if (!range || back || at !== undefined || referencesOf(comparison).some((other) => other.back)) continue;
        // Nor do the elements of an array that may be empty say anything of what is outside it.
        const inner = referencesOf(comparison).flatMap(
          (other) => variableOf(format, other.name)?.loops.slice(depthOf(format, name)) ?? [],
        );
        if (inner.some(({ count }) => (evaluate(count, lookup)?.[0] ?? 0n) <= 0n)) continue;
        const narrowed = narrow(range, name, comparison, lookup);
        if (narrowed[0] <= narrowed[1]) ranges.set(name, narrowed);
      }
    }
  }
  return ranges;
}

/** The least and the greatest value, or length, in the given tests. */
export function seenRange({ seen }: Variable): Interval {
  return extremes(seen.map((value) => (typeof value === "string" ? BigInt(value.length) : value))) ?? [1n, 1n];
}

/** Where no rule sets a bound, generation goes only a little past the given tests. */
export function workingRanges(format: Format, stated: Map<string, Interval>): Map<string, Interval> {
  const ranges = new Map<string, Interval>();
  for (const one of format.variables.values()) {
    const [low, high] = stated.get(rangeName(one)) as Interval;
    const [smallest, greatest] = seenRange(one);
    const reach = most(2n * greatest, -2n * smallest, 10n);
    const floor = isBounded(low) ? low : least(-reach, high);
    const ceiling = isBounded(high) ? high : most(floor + reach, reach);
    const padded: Interval = [most(floor, 0n), least(ceiling, 10n ** BigInt(one.width ?? 0) - 1n)];
    ranges.set(rangeName(one), one.width ? padded : [floor, ceiling]);
  }
  return ranges;
}
