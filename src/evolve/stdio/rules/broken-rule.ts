import type { Interval } from "../expression.js";
import type { Model, Values } from "../model.js";
import { scalarsIn } from "../values.js";
import { ruleHolds } from "./check-rules.js";
import { describeRule, isRangeRule } from "./describe-rules.js";

/** The first rule that an input breaks, in words. Ranges go first, as the cheapest to check. */
export function brokenRule(model: Model, values: Values): string | undefined {
  for (const name of model.stated.keys()) {
    const [low, high] = model.stated.get(name) as Interval;
    if (scalarsIn(values.get(name)).some((value) => (value as bigint) < low || (value as bigint) > high))
      return `the range of ${name}`;
  }
  const broken = model.rules.find((rule) => !isRangeRule(rule) && !ruleHolds(model, rule, values));
  return broken && describeRule(broken);
}
