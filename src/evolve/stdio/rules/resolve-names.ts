/** Ties the names in a formula to the format's variables. */
import {
  apply,
  constant,
  type Expression,
  lengthName,
  plus,
  type Reference,
  referencesIn,
  substitute,
  variable,
} from "../expression.js";
import { type Comparison, type Format, type Loop, variableOf } from "../model.js";
import { splitName } from "../statement/math.js";

export const INDEX_LETTER = /^[ijk]$/;

/** The variables that a name stands for: `x` or `x_i` covers `x_1` and `x_2` where those are read one by one. */
export function variablesNamed(format: Format, written: string): string[] {
  const { base, subscript = "" } = splitName(written);
  const names = [...format.variables.keys()];
  const exact = [`${base}_${subscript}`, `${base}_${subscript.split(",").at(-1)}`, base].find((name) =>
    names.includes(name),
  );
  if (exact) return [exact];
  const family = /^\d+$/.test(subscript) ? [] : names.filter((name) => name.startsWith(`${base}_`));
  return family.length
    ? family
    : names.filter((name) => name.toLowerCase() === base.toLowerCase() && base !== "A" && base !== "a");
}

export const writtenName = ({ name, subscript }: Reference): string => (subscript ? `${name}_${subscript}` : name);

export function innermostLoop(format: Format, name: string): Loop | undefined {
  return variableOf(format, name)?.loops.at(-1);
}

function resolveReference(format: Format, reference: Reference, member: number): Reference | undefined {
  const names = variablesNamed(format, writtenName(reference));
  const name = names[member] ?? names[0];
  const index = reference.subscript?.split(",").at(-1);
  if (!name) return undefined;
  if (index === undefined || name.includes("_")) return variable(name);
  const around = innermostLoop(format, name);
  if (!around) return format.variables.get(name)?.kind === "number" ? variable(name) : undefined;
  if (/^\d+$/.test(index)) return { ...variable(name), at: Number(index) - around.first };
  if (around.count.kind === "variable" && around.count.name === index) return { ...variable(name), at: -1 };
  const [, letter, offset] = /^([a-z])([+-]\d)?$/.exec(index) ?? [];
  return letter ? { ...variable(name), back: -Number(offset ?? 0) } : undefined;
}

function resolveExpression(
  format: Format,
  expression: Expression,
  member: number,
  first: number | undefined,
): Expression | undefined {
  if (expression.kind === "variable") {
    const resolved = resolveReference(format, expression, member);
    if (resolved || first === undefined || expression.name !== "i") return resolved;
    return plus({ kind: "position" }, first);
  }
  if (expression.kind !== "apply") return expression;
  const operands = expression.operands.map((operand) => resolveExpression(format, operand, member, first));
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  const [inner] = operands;
  const [written] = expression.operands;
  if ((expression.operator === "abs" || expression.operator === "len") && inner?.kind === "variable") {
    const one = format.variables.get(inner.name);
    const around = one?.loops.find((candidate) => !candidate.cases);
    const whole = written?.kind === "variable" && !written.subscript && around?.body.length === 1;
    // Bars round an array that holds negative numbers are an absolute value.
    const signed = expression.operator === "abs" && one?.seen.some((value) => typeof value !== "bigint" || value < 0n);
    if (whole && !signed) return around.count;
    const row = expression.operator === "len" && one?.loops[1];
    if (row) return row.count;
    if (one?.kind === "text") return { ...inner, name: lengthName(inner.name) };
  }
  if (expression.operator === "len") return undefined;
  return { ...expression, operands };
}

export function referencesOf({ left, right }: Comparison): Reference[] {
  return [...referencesIn(left), ...referencesIn(right)];
}

/** One comparison for each member of a family of names; nothing if a name is not the input's. */
export function resolveComparison(format: Format, written: Comparison): Comparison[] | undefined {
  const named = referencesOf(written).map((reference) => variablesNamed(format, writtenName(reference)));
  const first = named
    .flat()
    .map((name) => innermostLoop(format, name)?.first)
    .find((start) => start !== undefined);
  const resolved = Array.from({ length: Math.max(1, ...named.map((names) => names.length)) }, (_, member) => {
    const [left, right] = [written.left, written.right].map((side) => resolveExpression(format, side, member, first));
    return left && right && inWholeNumbers(format, lookingBack({ ...written, left, right }));
  });
  return resolved.every((one) => one !== undefined) ? resolved : undefined;
}

/** Rewrites `a_i < a_{i+1}` as `a_{i-1} < a_i`, so that it can be kept while an array is written. */
function lookingBack(comparison: Comparison): Comparison {
  const ahead = Math.min(0, ...referencesOf(comparison).map((reference) => reference.back ?? 0));
  const shift = (side: Expression): Expression =>
    substitute(side, ({ back, ...rest }) =>
      back === undefined || back === ahead ? rest : { ...rest, back: back - ahead },
    );
  return { ...comparison, left: shift(comparison.left), right: shift(comparison.right) };
}

/** Decimals are held scaled, so both sides are brought to one scale. Arithmetic on them is not followed. */
function inWholeNumbers(format: Format, comparison: Comparison): Comparison | undefined {
  const sides = [comparison.left, comparison.right];
  const references = referencesOf(comparison);
  const texts = references.filter(({ name }) => format.variables.get(name)?.kind === "text");
  if (texts.length)
    return texts.length === 2 && sides.every((side) => side.kind === "variable") && /[=≠]/.test(comparison.relation)
      ? comparison
      : undefined;
  const placesOf = (side: Expression): number[] => {
    if (side.kind === "apply") return side.operands.flatMap(placesOf);
    return [
      side.kind === "variable"
        ? (format.variables.get(side.name)?.places ?? 0)
        : side.kind === "number"
          ? (side.places ?? 0)
          : 0,
    ];
  };
  const places = sides.map((side) => Math.max(...placesOf(side)));
  const scale = Math.max(...places);
  if (!scale) return comparison;
  if (sides.some((side, index) => places[index] && placesOf(side).length > 1)) return undefined;
  const [left, right] = sides.map((side, index) => {
    const missing = scale - (places[index] as number);
    return missing ? apply("*", side, constant(10n ** BigInt(missing))) : side;
  });
  return { ...comparison, left: left as Expression, right: right as Expression };
}
