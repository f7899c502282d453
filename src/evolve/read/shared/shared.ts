import type { Model } from "../../../spec/compile-spec.js";
import { type Interval, variable } from "../../../spec/expression.js";
import { casesAround, rangeName, type Variable } from "../../../spec/model.js";
import { indicesOf, showExpression } from "../../../spec/show-rule.js";

/** Something that the given inputs may all share. Only those that they do share become claims. */
export interface Shared {
  rule: string;
  /** The variables that it is about. */
  about: string[];
  /**
   * The chance that an input which breaks it is illegal. For a matter of structure it is a pair: how common such a
   * promise is, and how likely the given inputs were to keep it by luck.
   */
  doubt: number | [prior: number, luck: number];
  /** How a sentence about the input says it. The match is all that the sentence needs to have said. */
  hint?: RegExp;
  /** Words anywhere in the statement that make it likely. */
  sign?: RegExp;
  /** It only limits how large values grow. */
  size?: boolean;
}

/** What the shared claims are drawn from, beside the given inputs. */
export interface Evidence {
  model: Model;
  /** What the statement's rules leave open. */
  stated: Map<string, Interval>;
  /** Variables whose values a stated property settles. */
  confined: Set<string>;
  /** The statement in lower case, less its worked examples. */
  prose: string;
  /** The references' code. */
  code: string;
}

/** One value of a variable, as a rule writes it: `a[i]`. */
export const valueText = (model: Model, one: Variable): string => showExpression(model, variable(one.name));
/** The value itself, or a text's length. */
export const measureText = (model: Model, one: Variable): string => showExpression(model, variable(rangeName(one)));
/** How many lists lie around a variable within one case. */
export const levelsOf = (one: Variable): number => one.loops.length - casesAround(one);
/** Its innermost list: `grid[i]`. */
export const listText = (one: Variable): string => one.name + indicesOf(levelsOf(one) - 1);

/** The chance that so many independent examples keep something by luck. People's examples are not that independent. */
export const luckOf = (each: number, examples: number): number => each ** Math.min(12, examples);

/** Whether the examples seem to have shown every member of their set already: few are seen only once (Good-Turing). */
export function looksClosed(members: string[], most: number): boolean {
  const counts = new Map<string, number>();
  for (const member of members) counts.set(member, (counts.get(member) ?? 0) + 1);
  const once = [...counts.values()].filter((count) => count === 1).length;
  return counts.size <= most && members.length >= Math.max(8, 4 * counts.size) && once <= members.length * 0.06;
}
