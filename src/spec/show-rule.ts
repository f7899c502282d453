/** Writes a rule in the notation that parse-rule.ts reads. */
import { type Expression, magnitude, type Reference } from "./expression.js";
import { type Comparison, casesAround, type Format, type Rule, variableOf } from "./model.js";

const SIGNS = { "≤": "<=", "<": "<", "=": "==", "≠": "!=", "≥": ">=" };

/** The indices of a value that lies inside so many lists. */
export const indicesOf = (depth: number): string =>
  [..."ijklmpqrst".slice(0, Math.max(0, depth))].map((letter) => `[${letter}]`).join("");

/** Statements have names such as `x'`, which rules cannot. */
export const safeName = (name: string): string => name.replace(/[^\p{L}\w.]/gu, "_");

export function showDecimal(value: bigint, places = 0): string {
  const digits = String(magnitude(value)).padStart(places + 1, "0");
  return (value < 0n ? "-" : "") + (places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits);
}

function showReference(format: Format, { name, back, at }: Reference): string {
  const one = variableOf(format, name);
  if (!one) return name;
  const moved = Boolean(back) || at !== undefined;
  const plain = one.name.startsWith("len(")
    ? one.name
    : safeName(one.name) + indicesOf(Math.max(Number(moved), one.loops.length - casesAround(one)));
  const shown = moved
    ? plain.replace(/\[(\w)\](\)?)$/, (_, letter, end) => `[${at ?? `${letter}-${back}`}]${end}`)
    : plain;
  return name === one.name ? shown : `len(${shown})`;
}

export function showExpression(format: Format, expression: Expression, nested = false): string {
  if (expression.kind === "number") return showDecimal(expression.value, expression.places);
  if (expression.kind === "position") return format.variables.has("i") ? "position" : "i";
  if (expression.kind === "variable") return showReference(format, expression);
  const { operator, operands } = expression;
  if (operator.length > 1) return `${operator}(${operands.map((one) => showExpression(format, one)).join(", ")})`;
  const parts = operands.map((operand) => showExpression(format, operand, true));
  if (operator === "^") return parts.map((part) => (/^-|\^/.test(part) ? `(${part})` : part)).join("^");
  const text = parts.join(` ${operator} `).replace(/^0 - /, "-");
  return nested ? `(${text})` : text;
}

export function showRule(format: Format, rule: Rule): string {
  const show = (expression: Expression): string => showExpression(format, expression);
  if (rule.kind === "total") return `sum(${show(rule.of)}) ${SIGNS[rule.relation]} ${show(rule.bound)}`;
  if (rule.kind === "holds") {
    const shown = ({ left, relation, right }: Comparison): string => `${show(left)} ${SIGNS[relation]} ${show(right)}`;
    const text = rule.any.map(shown).join(" or ");
    return rule.some ? `some(${text})` : text;
  }
  const columns = rule.names.map((name) => {
    const one = format.variables.get(name);
    return safeName(name) + indicesOf(rule.depth - (one ? casesAround(one) : 0));
  });
  const args = rule.args.map((arg) => (typeof arg === "string" ? JSON.stringify(arg) : show(arg)));
  return `${rule.property}(${[...columns, ...args].join(", ")})`;
}
