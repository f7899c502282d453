import {
  constant,
  type Expression,
  evaluate,
  type Interval,
  type Lookup,
  referencesIn,
  substitute,
  variable,
} from "../expression.js";
import type { Comparison, Model, Path, RuleOf, Values } from "../model.js";
import { narrow } from "../rules/ranges.js";
import { referencesOf } from "../rules/resolve-names.js";
import { lookupIn } from "../values.js";
import type { VariablePlan } from "./plan.js";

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

export function slotRanges(model: Model, values: Values): SlotRanges {
  const spent = new Map<string, bigint>();
  const keyOf = (rule: RuleOf<"total">, path: Path): string =>
    `${model.rules.indexOf(rule)} ${path.slice(0, rule.depth)}`;
  const anyValue: Lookup = (leaf) => (leaf.kind === "variable" && !leaf.back ? model.ranges.get(leaf.name) : undefined);

  /** What is left of a sum, once the later turns have their least. */
  function budget(rule: RuleOf<"total">, { path, turns }: Slot, lookup: Lookup): Comparison {
    const later = BigInt(turns - (path.at(-1) ?? 0) - 1);
    const reserved = later * (evaluate(rule.of, anyValue)?.[0] ?? 0n);
    const left = (evaluate(rule.bound, lookup)?.[1] ?? 0n) - (spent.get(keyOf(rule, path)) ?? 0n) - reserved;
    return { left: rule.of, relation: rule.relation === "=" && !later ? "=" : "≤", right: constant(left) };
  }

  return {
    rangeOf(slot) {
      const { measure, bounds, totals } = slot.plan;
      let range = model.ranges.get(measure) as Interval;
      if (!bounds.length && !totals.length) return range;
      const written = lookupIn(values, slot.path);
      const lookup: Lookup = (leaf) => written(leaf) ?? anyValue(leaf);
      for (const bound of bounds) range = narrow(range, measure, atThisTurn(bound, slot), lookup);
      for (const rule of totals) range = narrow(range, measure, budget(rule, slot, lookup), lookup);
      return range;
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
