import { comparison, type Sign } from "../../../spec/comparisons.js";
import { apply, type Expression, variable } from "../../../spec/expression.js";
import { isColumn, type Rule, type Variable } from "../../../spec/model.js";
import type { InferredFormat } from "../format/infer-format.js";
import { parseExpression } from "../statement/math.js";
import type { Statement } from "../statement/sections.js";
import { comparisonRules } from "./chain-rules.js";
import type { Progress } from "./progress.js";
import { isName } from "./resolve-names.js";

/** What a wording is given to work with. */
export interface Phrase extends Pick<Progress, "sentence" | "rest" | "binding"> {
  format: InferredFormat;
  statement: Statement;
  match: RegExpExecArray;
  /** The rules read so far. */
  earlier: readonly Rule[];
  /** The variables that formulas give an upper bound. */
  bounded: ReadonlySet<string>;
  /** Whether every given input keeps a rule. */
  isKept(rule: Rule): boolean;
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

export const isNumber = (one: Variable): boolean => one.kind === "number" && !one.hidden && !one.options;
export const isText = (one: Variable): boolean => one.kind === "text" && !one.hidden && !one.options;

export function operandOf({ format }: Phrase, text: string | undefined): Expression | undefined {
  return parseExpression(text ?? "", 0, (name) => isName(format, name))?.expression;
}

/** The number itself, or a text's length. */
export const measureOf = (one: Variable): Expression =>
  isText(one) ? apply("abs", { ...variable(one.name), ...(isColumn(one) && { subscript: "i" }) }) : variable(one.name);

/** Joins the rules of several parts, all of which must have been understood. */
export function allOf(parts: (Rule[] | undefined)[]): Rule[] | undefined {
  return parts.length && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

export function limit(phrase: Phrase, left: Expression, sign: Sign, right: Expression | undefined): Rule[] | undefined {
  return right && comparisonRules(phrase.format, comparison(left, sign, right));
}

/** A pattern for the whole clause around a cue. */
export function clause(cue: string): RegExp {
  const inside = "(?:(?! and | but )[^,;()])*";
  return new RegExp(String.raw`(?<=^|[,;()]| and | but )${inside}?\b(?:${cue})\b${inside}`, "gi");
}
