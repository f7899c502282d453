/** Finds the two columns of an input that are the ends of edges. */

import { ruleHolds } from "../../../spec/check.js";
import { comparison } from "../../../spec/comparisons.js";
import { type Expression, plus, referencesIn, sameExpression, variable } from "../../../spec/expression.js";
import { depthOf, isColumn, namesIn, type Rule, type Variable } from "../../../spec/model.js";
import { plainComparisons, statedRanges } from "../../../spec/ranges.js";
import type { InferredFormat } from "../format/infer-format.js";
import { isNumber } from "./phrase.js";

export interface EdgeList {
  ends: [string, string];
  weight?: string;
  vertices: Expression;
  /** The number of the first vertex. */
  first: number;
  count: Expression;
  /** Every given input has one edge fewer than it has vertices. */
  oneShort: boolean;
  /** Both ends count up to the same stated limit, so they surely number things. */
  numbered: boolean;
}

/** The greatest value that a column may have, as a formula; through other columns if need be: the `n` of `u < v ≤ n`. */
export function ceilingOf(
  format: InferredFormat,
  rules: readonly Rule[],
  name: string,
  hops = 2,
): Expression | undefined {
  for (const { left, relation, right } of plainComparisons(rules)) {
    const [above] = referencesIn(right);
    if (left.kind !== "variable" || left.name !== name || left.back || !above || !/[<≤]/.test(relation)) continue;
    if (depthOf(format, above.name) < depthOf(format, name)) return plus(right, -Number(relation === "<"));
    const further = hops ? ceilingOf(format, rules, above.name, hops - 1) : undefined;
    if (further) return further;
  }
  return undefined;
}

/** The first two columns side by side that count up to the same limit, or else the first two of any table. */
export function edgeList(format: InferredFormat, rules: readonly Rule[]): EdgeList | undefined {
  const numbers = [...format.variables.values()].filter((one) => isNumber(one) && !one.places);
  const sideBySide = numbers.flatMap((from, index) => {
    const to = numbers[index + 1];
    return to && isColumn(from) && from.loops.at(-1) === to.loops.at(-1) ? [{ from, to }] : [];
  });
  const ceiling = (one: Variable): Expression | undefined => ceilingOf(format, rules, one.name);
  const shared = sideBySide.find(({ from, to }) => {
    const [a, b] = [ceiling(from), ceiling(to)];
    return a && b && sameExpression(a, b);
  });
  const { from, to } = shared ?? sideBySide[0] ?? {};
  const rows = from?.loops.at(-1);
  if (!from || !to || !rows) return undefined;
  const lowest = statedRanges(format, rules).get(from.name)?.[0];
  const first = lowest === 0n || [...from.seen, ...to.seen].includes(0n) ? 0 : 1;
  const outside = numbers.find((one) => one.loops.length === from.loops.length - 1);
  const top = ceiling(from);
  const vertices = top ? plus(top, 1 - first) : outside && variable(outside.name);
  if (!vertices) return undefined;
  const short: Rule = { kind: "holds", any: [comparison(rows.count, "=", plus(vertices, -1))] };
  return {
    ends: [from.name, to.name],
    weight: namesIn(rows.body).find((name) => name !== from.name && name !== to.name),
    vertices,
    first,
    count: rows.count,
    numbered: shared !== undefined,
    oneShort: format.samples.every((values) => ruleHolds(format, short, values)),
  };
}
