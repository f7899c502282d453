import {
  constant,
  type Expression,
  evaluate,
  extremes,
  type Interval,
  type Lookup,
  referencesIn,
  substitute,
  variable,
} from "../expression.js";
import { type Comparison, depthOf, type Path, type RuleOf, referencesOf, type Values } from "../model.js";
import { narrow } from "../ranges.js";
import { lookupIn, nestedAt, scalarsIn } from "../values.js";
import type { Plan, VariablePlan } from "./plan.js";

/** The place of one value in an input. */
export interface Slot {
  plan: VariablePlan;
  path: Path;
  /** How many turns its innermost loop has. */
  turns: number;
}

export interface SlotRanges {
  /** What the values written so far leave open. It may be empty. */
  rangeOf(slot: Slot): Interval;
  /** Takes a written value off the sums that cap it. */
  spend(slot: Slot): void;
}

/** A rule about one element, such as `a_1 = 0`, is about this value only when its turn has come. */
function atThisTurn(comparison: Comparison, { plan: { measure }, path, turns }: Slot): Comparison {
  if (referencesOf(comparison).every((one) => one.at === undefined)) return comparison;
  const turn = path.at(-1) ?? 0;
  const here = (side: Expression): Expression =>
    substitute(side, (one) =>
      one.name === measure && (one.at === turn || one.at === turn - turns) ? variable(measure) : one,
    );
  return { ...comparison, left: here(comparison.left), right: here(comparison.right) };
}

export function slotRanges({ model, ranges, rules }: Plan, values: Values): SlotRanges {
  const spent = new Map<string, bigint>();
  const keyOf = (rule: RuleOf<"total">, path: Path): string => `${rules.indexOf(rule)} ${path.slice(0, rule.depth)}`;
  const anyValue: Lookup = (leaf) => (leaf.kind === "variable" && !leaf.back ? ranges.get(leaf.name) : undefined);

  /** A bound by a whole list that is already written, as in `a[i] <= k`, must hold at both of its extremes. */
  function narrowBy(range: Interval, bound: Comparison, { plan, path }: Slot, lookup: Lookup): Interval {
    const inner = referencesOf(bound).find(({ name, at }) => at === undefined && depthOf(model, name) > path.length);
    if (!inner) return narrow(range, plan.measure, bound, lookup);
    const ends = extremes(scalarsIn(nestedAt(values, inner.name, path)) as bigint[]) ?? [];
    const pinned =
      (end: bigint): Lookup =>
      (leaf) =>
        leaf.kind === "variable" && leaf.name === inner.name ? [end, end] : lookup(leaf);
    return ends.reduce((left, end) => narrow(left, plan.measure, bound, pinned(end)), range);
  }

  /** What is left of a sum, once the later turns have their least. */
  function budget(rule: RuleOf<"total">, { path, turns }: Slot, lookup: Lookup): Comparison {
    const later = BigInt(turns - (path.at(-1) ?? 0) - 1);
    const reserved = later * (evaluate(rule.of, anyValue)?.[0] ?? 0n);
    const left = (evaluate(rule.bound, lookup)?.[1] ?? 0n) - (spent.get(keyOf(rule, path)) ?? 0n) - reserved;
    return { left: rule.of, relation: rule.relation === "=" && !later ? "=" : "≤", right: constant(left) };
  }

  return {
    rangeOf(slot) {
      const { measure, bounds, totals, climbs } = slot.plan;
      let range = ranges.get(measure) as Interval;
      if (!bounds.length && !totals.length) return range;
      const written = lookupIn(values, slot.path);
      const lookup: Lookup = (leaf) => written(leaf) ?? anyValue(leaf);
      for (const bound of bounds) range = narrowBy(range, atThisTurn(bound, slot), slot, lookup);
      for (const rule of totals) range = narrow(range, measure, budget(rule, slot, lookup), lookup);
      const [low, high] = range;
      return climbs && low < high ? [low, low + (high - low) / BigInt(slot.turns - (slot.path.at(-1) ?? 0))] : range;
    },
    spend({ plan: { totals, measure }, path }) {
      for (const rule of totals) {
        if (referencesIn(rule.of).at(-1)?.name !== measure) continue;
        const term = evaluate(rule.of, lookupIn(values, path))?.[0] ?? 0n;
        spent.set(keyOf(rule, path), (spent.get(keyOf(rule, path)) ?? 0n) + term);
      }
    },
  };
}
