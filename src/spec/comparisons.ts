/** Brings a comparison as someone wrote it into the form that the engine can keep while it writes an input. */
import { apply, constant, type Expression, referencesIn, substitute } from "./expression.js";
import { type Comparison, depthOf, type Format, type Rule, referencesOf } from "./model.js";

export type Sign = "≤" | "<" | "≥" | ">" | "=" | "≠";

export function comparison(left: Expression, sign: Sign, right: Expression): Comparison {
  if (sign === "≥" || sign === ">") return { left: right, relation: sign === "≥" ? "≤" : "<", right: left };
  return { left, relation: sign, right };
}

export function negation({ left, relation, right }: Comparison): Comparison {
  return comparison(left, ({ "≤": ">", "<": "≥", "=": "≠", "≠": "=" } as const)[relation], right);
}

export const holds = (...any: Comparison[]): Rule => ({ kind: "holds", any });

/** Rewrites `a[i] < a[i+1]` as `a[i-1] < a[i]`. */
export function lookingBack(format: Format, written: Comparison): Comparison {
  const ahead = Math.min(0, ...referencesOf(written).map((reference) => reference.back ?? 0));
  const deepest = Math.max(...referencesOf(written).map(({ name }) => depthOf(format, name)));
  const shift = (side: Expression): Expression =>
    substitute(side, ({ back = 0, ...rest }) =>
      back === ahead || rest.at !== undefined || depthOf(format, rest.name) < deepest
        ? rest
        : { ...rest, back: back - ahead },
    );
  return { ...written, left: shift(written.left), right: shift(written.right) };
}

/** An expression as a whole number that is 10^places times its value. Nothing where decimals meet in a quotient. */
function scaled(format: Format, expression: Expression): { whole: Expression; places: number } | undefined {
  if (expression.kind === "number") return { whole: constant(expression.value), places: expression.places ?? 0 };
  if (expression.kind === "position") return { whole: expression, places: 0 };
  if (expression.kind === "variable")
    return { whole: expression, places: format.variables.get(expression.name)?.places ?? 0 };
  const { operator } = expression;
  const parts = expression.operands.map((operand) => scaled(format, operand));
  if (!parts.every((part) => part !== undefined)) return undefined;
  const places = Math.max(...parts.map((part) => part.places));
  if (!places) return { whole: expression, places };
  if (operator === "*") {
    const product = apply("*", ...parts.map(({ whole }) => whole));
    return { whole: product, places: parts.reduce((sum, part) => sum + part.places, 0) };
  }
  if (!["+", "-", "%", "min", "max", "abs", "sum"].includes(operator)) return undefined;
  return { whole: apply(operator, ...parts.map((part) => raised(part, places))), places };
}

function raised({ whole, places }: { whole: Expression; places: number }, to: number): Expression {
  return places === to ? whole : apply("*", whole, constant(10n ** BigInt(to - places)));
}

/** Decimals are held scaled, so both sides are brought to one scale. Texts can only be equal or unequal. */
export function inWholeNumbers(format: Format, written: Comparison): Comparison | undefined {
  const texts = referencesOf(written).filter(({ name }) => format.variables.get(name)?.kind === "text");
  if (texts.length) {
    const bare = texts.length === 2 && written.left.kind === "variable" && written.right.kind === "variable";
    return bare && /[=≠]/.test(written.relation) ? written : undefined;
  }
  const [left, right] = [scaled(format, written.left), scaled(format, written.right)];
  if (!left || !right) return undefined;
  const places = Math.max(left.places, right.places);
  return { ...written, left: raised(left, places), right: raised(right, places) };
}

export const hasSum = (expression: Expression): boolean =>
  expression.kind === "apply" && (expression.operator === "sum" || expression.operands.some(hasSum));

/** The rule of a comparison that has one sum as a whole side. */
export function totalRule(format: Format, { left, relation, right }: Comparison): Rule | undefined {
  const onLeft = hasSum(left);
  const [sum, limit] = onLeft ? [left, right] : [right, left];
  const of = sum.kind === "apply" && sum.operator === "sum" ? sum.operands[0] : undefined;
  if (!of || relation === "≠" || hasSum(limit)) return undefined;
  const bound = relation === "<" ? apply(onLeft ? "-" : "+", limit, constant(1)) : limit;
  const deepest = (expression: Expression): number =>
    Math.max(0, ...referencesIn(expression).map(({ name }) => depthOf(format, name)));
  // A cap with no variable in it may be meant over all cases, and holds for each one then.
  const depth = onLeft && relation !== "=" ? deepest(bound) : deepest(of) - 1;
  return { kind: "total", of, relation: relation === "=" ? "=" : onLeft ? "≤" : "≥", bound, depth: Math.max(0, depth) };
}
