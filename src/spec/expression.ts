import { checkPrimeSync } from "node:crypto";
import { isDeepStrictEqual } from "node:util";

export type Operator = "+" | "-" | "*" | "/" | "^" | "%" | "min" | "max" | "abs" | "gcd" | "prime" | "sum" | "len";

export interface Reference {
  kind: "variable";
  /** `|s|` is the length of the text `s`. */
  name: string;
  /** As written, before it is resolved to `back` or `at`. */
  subscript?: string;
  /** Reads the element this many places earlier. */
  back?: number;
  /** Reads one fixed element. Negative counts from the end. */
  at?: number;
}

export type Expression =
  | { kind: "number"; value: bigint; places?: number }
  | Reference
  /** The `i` of `p_i < i`: the place in the innermost loop, counted from 0. */
  | { kind: "position" }
  | { kind: "apply"; operator: Operator; operands: Expression[] };

export type Interval = readonly [low: bigint, high: bigint];

/** Stands for a missing bound. It stays far above `LARGEST` under any arithmetic that a constraint does. */
export const UNBOUNDED = 10n ** 400n;
/** Larger stated bounds, such as 10^100000, are cut to this. */
export const LARGEST = 10n ** 300n;

export const constant = (value: bigint | number): Expression => ({ kind: "number", value: BigInt(value) });
export const variable = (name: string): Reference => ({ kind: "variable", name });
export const apply = (operator: Operator, ...operands: Expression[]): Expression => ({
  kind: "apply",
  operator,
  operands,
});
export const lengthName = (name: string): string => `|${name}|`;

const isBelow = (a: bigint, b: bigint): boolean => a < b;
export const extremes = (values: readonly bigint[]): Interval | undefined =>
  values.length
    ? [values.reduce((a, b) => (isBelow(b, a) ? b : a)), values.reduce((a, b) => (isBelow(a, b) ? b : a))]
    : undefined;
export const least = (...values: bigint[]): bigint => values.reduce((a, b) => (isBelow(b, a) ? b : a));
export const most = (...values: bigint[]): bigint => values.reduce((a, b) => (isBelow(a, b) ? b : a));
export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);
export const clamp = (value: bigint, [low, high]: Interval): bigint =>
  value < low ? low : value > high ? high : value;

/** `n - 1` as `n` and -1. */
export function offsetOf(expression: Expression): [Expression, number] {
  const [inner, added] = expression.kind === "apply" && /^[+-]$/.test(expression.operator) ? expression.operands : [];
  if (!inner || added?.kind !== "number" || added.places || magnitude(added.value) > 1000n) return [expression, 0];
  return [inner, Number(added.value) * (expression.kind === "apply" && expression.operator === "+" ? 1 : -1)];
}

export function plus(expression: Expression, offset: number): Expression {
  if (expression.kind === "number" && !expression.places) return constant(expression.value + BigInt(offset));
  const [inner, added] = offsetOf(expression);
  if (added) return plus(inner, added + offset);
  return offset ? apply(offset > 0 ? "+" : "-", expression, constant(Math.abs(offset))) : expression;
}

export function referencesIn(expression: Expression): Reference[] {
  if (expression.kind === "apply") return expression.operands.flatMap(referencesIn);
  return expression.kind === "variable" ? [expression] : [];
}

export function substitute(expression: Expression, replace: (reference: Reference) => Expression): Expression {
  if (expression.kind === "variable") return replace(expression);
  if (expression.kind !== "apply") return expression;
  return { ...expression, operands: expression.operands.map((operand) => substitute(operand, replace)) };
}

export const sameExpression = (a: Expression, b: Expression): boolean => isDeepStrictEqual(a, b);

export type Lookup = (leaf: Reference | { kind: "position" }) => Interval | undefined;

/** Bounds an expression, given bounds on its variables. An inexact quotient gives the two integers around it. */
export function evaluate(expression: Expression, lookup: Lookup): Interval | undefined {
  if (expression.kind === "number") return [expression.value, expression.value];
  if (expression.kind !== "apply") return lookup(expression);
  const operands = expression.operands.map((operand) => evaluate(operand, lookup));
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  const [low, high] = operands[0] as Interval;
  if (expression.operator === "abs") return [most(low, -high, 0n), most(-low, high)];
  if (expression.operator === "prime")
    return low === high ? exact(low > 1n && checkPrimeSync(low) ? 1n : 0n) : [0n, 1n];
  return operands.reduce((left, right) => combine(expression.operator, left, right));
}

export function constantValue(expression: Expression): bigint | undefined {
  return evaluate(expression, () => undefined)?.[0];
}

const exact = (value: bigint): Interval => [value, value];
const hull = (values: bigint[]): Interval => [least(...values), most(...values)];
const floorDivide = (a: bigint, b: bigint): bigint => a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);
const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? magnitude(a) : gcd(b, a % b));

function power(base: bigint, exponent: bigint): bigint {
  if (exponent < 0n) return 0n;
  if (magnitude(base) <= 1n) return base ** least(exponent, 2n + (exponent % 2n));
  if (exponent > LARGEST || magnitude(base) > LARGEST) return UNBOUNDED;
  return least(base ** least(exponent, 1000n), LARGEST);
}

function combine(operator: Operator, [a, b]: Interval, [c, d]: Interval): Interval {
  const known = a === b && c === d;
  switch (operator) {
    case "+":
      return [a + c, b + d];
    case "-":
      return [a - d, b - c];
    case "*":
      return hull([a * c, a * d, b * c, b * d]);
    case "/":
      if (c <= 0n && d >= 0n) return [-UNBOUNDED, UNBOUNDED];
      return hull([a, b].flatMap((x) => [c, d].flatMap((y) => [floorDivide(x, y), -floorDivide(-x, y)])));
    case "^":
      return hull([power(a, c), power(a, d), power(b, c), power(b, d), ...(a < 0n && b > 0n ? [0n] : [])]);
    case "%":
      return known && c !== 0n ? exact(a - c * floorDivide(a, c)) : [0n, UNBOUNDED];
    case "min":
      return [least(a, c), least(b, d)];
    case "max":
      return [most(a, c), most(b, d)];
    default:
      return known ? exact(gcd(a, c)) : [0n, UNBOUNDED];
  }
}
