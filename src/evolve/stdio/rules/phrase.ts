import { apply, type Expression, variable } from "../expression.js";
import type { InferredFormat } from "../format/infer-format.js";
import type { Rule, Variable } from "../model.js";
import type { Sign } from "../statement/chains.js";
import { parseExpression } from "../statement/math.js";
import type { Statement } from "../statement/sections.js";
import { comparison, comparisonRules } from "./chain-rules.js";
import type { Progress } from "./progress.js";
import { variablesNamed } from "./resolve-names.js";

/** What a wording is given to work with. */
export interface Phrase extends Pick<Progress, "sentence" | "rest" | "binding"> {
  format: InferredFormat;
  statement: Statement;
  match: RegExpExecArray;
  /** The rules read so far. */
  earlier: readonly Rule[];
  /** The variables that formulas give an upper bound. */
  bounded: ReadonlySet<string>;
}

/** A way of saying something, and the rules that it means. It gives nothing where it turns out not to apply. */
export interface Wording {
  pattern: RegExp;
  read(phrase: Phrase): Rule[] | undefined;
  /** It also counts in the explanation after a dash, where most words restrict nothing. */
  inAsides?: boolean;
}

/** A number or a short formula among words. */
export const OPERAND = String.raw`["']?(-? ?[\w|(][\w^{}|().]*?(?:(?: ?[-+*/] ?|\^)[\w|({][\w^{}|()]*)*)["']?(?=[ ,;:)\]]|\.(?!\d)|$)`;

export const isNumber = (one: Variable): boolean => one.kind === "number";
export const isText = (one: Variable): boolean => one.kind === "text";
/** It repeats within one case. */
export const isColumn = (one: Variable): boolean => one.loops.some((around) => !around.cases);

export function operandOf({ format }: Phrase, text: string | undefined): Expression | undefined {
  return parseExpression(text ?? "", 0, (name) => variablesNamed(format, name).length > 0)?.expression;
}

/** The number itself, or a text's length. */
export const measureOf = (one: Variable): Expression =>
  isText(one) ? apply("abs", variable(one.name)) : variable(one.name);

/** Joins the rules of several parts, all of which must have been understood. */
export function allOf(parts: (Rule[] | undefined)[]): Rule[] | undefined {
  return parts.length && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

export function limit(phrase: Phrase, left: Expression, sign: Sign, right: Expression | undefined): Rule[] | undefined {
  return right && comparisonRules(phrase.format, comparison(left, sign, right));
}
