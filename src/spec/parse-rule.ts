/** Reads the notation of claims: `1 <= k <= len(nums)`, `distinct(u, v)`. */
import { NearmissError } from "../domain/errors.js";
import { comparison, hasSum, inWholeNumbers, lookingBack, type Sign, totalRule } from "./comparisons.js";
import { apply, constant, type Expression, lengthName, type Operator, type Reference, variable } from "./expression.js";
import { type Comparison, casesAround, type Format, type Rule, type Variable } from "./model.js";
import { PROPERTIES } from "./properties/index.js";

const TOKEN = /\d+(?:\.\d+)?|"(?:[^"\\]|\\.)*"|[\p{L}_][\p{L}\w.]*|[<>=!]=|\*\*|\S/gu;
const SIGNS: Record<string, Sign> = { "<=": "≤", "<": "<", ">=": "≥", ">": ">", "==": "=", "!=": "≠" };
/** With the fewest and the most operands that each takes. */
const FUNCTIONS: Record<string, [number, number]> = {
  min: [2, 9],
  max: [2, 9],
  gcd: [2, 9],
  abs: [1, 1],
  prime: [1, 1],
  sum: [1, 1],
};
const MAX_ALTERNATIVES = 64;

function fail(message: string): never {
  throw new NearmissError("invalid_input", message);
}

function parserOf(format: Format, text: string): { rules(): Rule[]; formula(): Expression } {
  const tokens: string[] = text.match(TOKEN) ?? [];
  let at = 0;
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens[at] ?? "") ? tokens[at++] : undefined;
  const expected = (what: string): never => fail(`expected ${what}, and found ${tokens[at] ?? "the end"}`);
  const demand = (wanted: string): string => take(wanted) ?? expected(wanted);

  function separated<Item>(separator: string, read: (place: number) => Item): Item[] {
    const items = [read(0)];
    while (take(separator)) items.push(read(items.length));
    return items;
  }

  function indexed(): { name: string; indices: string[] } {
    const name = /^[\p{L}_]/u.test(tokens[at] ?? "") ? (tokens[at++] as string) : expected("a name");
    const indices: string[] = [];
    while (take("[")) {
      const end = tokens.indexOf("]", at);
      if (end < 0) fail(`${name}[ is not closed`);
      indices.push(tokens.slice(at, end).join(""));
      at = end + 1;
    }
    if (indices.slice(0, -1).some((index) => !/^[a-z]$/.test(index)) || new Set(indices).size < indices.length)
      fail(`only the last index of ${name} may be other than a letter of its own`);
    return { name, indices };
  }

  function known(name: string): Variable {
    const names = [...format.variables.values()].filter(({ hidden }) => !hidden).map((one) => one.name);
    return format.variables.get(name) ?? fail(`no value is named ${name}; there are ${names.join(", ")}`);
  }

  function placed(reference: Reference, index: string | undefined): Reference {
    if (index === undefined || /^[ijklm]$/.test(index)) return reference;
    if (/^-?\d+$/.test(index)) return { ...reference, at: Number(index) };
    const offset = /^[a-z]([+-]\d)$/.exec(index)?.[1];
    return offset ? { ...reference, back: -Number(offset) } : fail(`an index is i, i-1, i+1 or a number, not ${index}`);
  }

  function length(): Expression {
    const { name, indices } = indexed();
    const listed = format.lengths?.get(name)?.[indices.length];
    if (listed) return listed.kind === "variable" ? placed(listed, indices.at(-1)) : listed;
    const one = known(name);
    if (one.kind === "text") return placed(variable(lengthName(name)), indices.at(-1));
    return one.loops[casesAround(one) + indices.length]?.count ?? fail(`${name} has no length at that depth`);
  }

  function call(name: string): Expression {
    at += 2;
    const operands = name === "len" ? [length()] : separated(",", sum);
    demand(")");
    if (name === "len") return operands[0] as Expression;
    const [fewest, most] = Object.hasOwn(FUNCTIONS, name) ? (FUNCTIONS[name] ?? []) : [];
    if (fewest === undefined || most === undefined)
      fail(`${name} is no function or property; the properties are ${Object.keys(PROPERTIES).join(", ")}`);
    if (operands.length < fewest || operands.length > most) fail(`${name} takes ${fewest} to ${most} operands`);
    return apply(name as Operator, ...operands);
  }

  function atom(): Expression {
    const token = tokens[at] ?? "";
    const [, whole, fraction] = /^(\d+)(?:\.(\d+))?$/.exec(token) ?? [];
    if (whole) {
      at++;
      return fraction
        ? { kind: "number", value: BigInt(whole + fraction), places: fraction.length }
        : constant(BigInt(whole));
    }
    if (take("(")) {
      const inner = sum();
      demand(")");
      return inner;
    }
    if (tokens[at + 1] === "(") return call(token);
    if (!format.variables.has(token) && take("i", "position")) return { kind: "position" };
    const { name, indices } = indexed();
    if (indices.length > known(name).loops.length) fail(`${name} has too many indices`);
    return placed(variable(name), indices.at(-1));
  }

  function factor(): Expression {
    if (take("-")) {
      const operand = factor();
      return operand.kind === "number" ? { ...operand, value: -operand.value } : apply("-", constant(0), operand);
    }
    const base = atom();
    return take("^", "**") ? apply("^", base, factor()) : base;
  }

  function leftToRight(operand: () => Expression, ...operators: string[]): Expression {
    let left = operand();
    for (let sign = take(...operators); sign; sign = take(...operators))
      left = apply(sign as Operator, left, operand());
    return left;
  }

  const sum = (): Expression => leftToRight(() => leftToRight(factor, "*", "/", "%"), "+", "-");

  function chain(): Comparison[] {
    const comparisons: Comparison[] = [];
    let left = sum();
    for (let sign = take(...Object.keys(SIGNS)); sign; sign = take(...Object.keys(SIGNS))) {
      const right = sum();
      const written = lookingBack(format, comparison(left, SIGNS[sign] as Sign, right));
      comparisons.push(inWholeNumbers(format, written) ?? fail("texts have only == and !=, and decimals no / or ^"));
      left = right;
    }
    return comparisons.length ? comparisons : expected("a comparison");
  }

  function formulaRules(some: boolean): Rule[] {
    let clauses: Comparison[][] = [[]];
    for (const option of separated("or", () => separated("and", chain).flat())) {
      clauses = clauses.flatMap((clause) => option.map((one) => [...clause, one]));
      if (clauses.length > MAX_ALTERNATIVES) fail("it has too many alternatives");
    }
    if (some && clauses.length > 1) fail("some(...) takes single comparisons, joined by or");
    return clauses.map((any) => {
      if (!any.some(({ left, right }) => hasSum(left) || hasSum(right))) return { kind: "holds", any, some };
      const total = any.length === 1 && !some ? totalRule(format, any[0] as Comparison) : undefined;
      return total ?? fail("a sum must be one whole side of <=, <, ==, > or >=");
    });
  }

  function propertyRule(property: string): Rule {
    const { columns, usage, takes } = PROPERTIES[property] ?? fail("no such property");
    const names: string[] = [];
    const args: (Expression | string)[] = [];
    let depth = Number.POSITIVE_INFINITY;
    separated(",", (place) => {
      if (place >= columns) return args.push(tokens[at]?.startsWith('"') ? JSON.parse(tokens[at++] as string) : sum());
      const { name, indices } = indexed();
      depth = Math.min(depth, known(name).loops.length, casesAround(known(name)) + indices.length);
      return names.push(name);
    });
    const kinds = [
      ...names.map((name) => known(name).kind),
      ...args.map((arg) => (typeof arg === "string" ? "text" : "number")),
    ];
    if (!takes.test(kinds.map((kind) => kind[0]).join(""))) fail(`write it as ${usage}`);
    const rule: Rule = { kind: "property", property, names, depth, args };
    PROPERTIES[property]?.prepare?.(args.filter((arg) => typeof arg === "string"));
    return rule;
  }

  function rules(): Rule[] {
    const [first = "", second] = tokens;
    if (second !== "(" || (first !== "some" && !Object.hasOwn(PROPERTIES, first))) return formulaRules(false);
    at += 2;
    const inner = first === "some" ? formulaRules(true) : [propertyRule(first)];
    demand(")");
    return inner;
  }

  const whole =
    <Result>(read: () => Result) =>
    (): Result => {
      const result = read();
      return at === tokens.length ? result : expected("the end");
    };
  return { rules: whole(rules), formula: whole(sum) };
}

/** A chain of comparisons gives several rules. Throws where the text is no rule of this format. */
export const parseRule = (format: Format, text: string): Rule[] => parserOf(format, text).rules();

export const parseFormula = (format: Format, text: string): Expression => parserOf(format, text).formula();
