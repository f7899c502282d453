/** Ties the names in a formula to the format's variables. */
import { inWholeNumbers, lookingBack } from "../../../spec/comparisons.js";
import {
  constantValue,
  type Expression,
  evaluate,
  lengthName,
  offsetOf,
  plus,
  type Reference,
  substitute,
  variable,
} from "../../../spec/expression.js";
import { type Comparison, type Loop, referencesOf, variableOf } from "../../../spec/model.js";
import { lookupIn } from "../../../spec/values.js";
import type { InferredFormat as Format } from "../format/infer-format.js";
import { splitName } from "../statement/math.js";

export const INDEX_LETTER = /^[ijk]$/;

/** The variables that a name stands for: `x` or `x_i` covers `x_1` and `x_2` where those are read one by one. */
export function variablesNamed(format: Format, written: string): string[] {
  const { base, subscript = "" } = splitName(written);
  const spellings = [`${base}_${subscript.split(",").at(-1)}`, `${base}_${subscript[0]}`, base];
  const alias = spellings.map((spelling) => format.aliases?.get(spelling)).find(Boolean);
  if (alias) return alias;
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

export const isName = (format: Format, name: string): boolean =>
  variablesNamed(format, name).length > 0 || Boolean(format.defined?.has(name));

export const writtenName = ({ name, subscript }: Reference): string => (subscript ? `${name}_${subscript}` : name);

export function innermostLoop(format: Format, name: string): Loop | undefined {
  return variableOf(format, name)?.loops.at(-1);
}

function resolveReference(format: Format, reference: Reference, member: number): Reference | undefined {
  const names = variablesNamed(format, writtenName(reference));
  const name = names[member] ?? names[0];
  const index = reference.subscript?.split(",").at(-1);
  if (!name) return undefined;
  // The subscript of `x_1`, and the last one of `edges[i][0]`, choose a variable and not a turn.
  const chosen = format.aliases
    ? format.aliases.has(`${reference.name}_${index}`) && /^\d/.test(index ?? "")
    : name.includes("_");
  if (index === undefined || chosen) return variable(name);
  const around = innermostLoop(format, name);
  if (!around) return format.variables.get(name)?.kind === "number" ? variable(name) : undefined;
  if (/^\d+$/.test(index)) return { ...variable(name), at: Number(index) - around.first };
  if (around.count.kind === "variable" && around.count.name === index) return { ...variable(name), at: -1 };
  const [, letter, offset] = /^([a-z])([+-]\d)?$/.exec(index) ?? [];
  return letter ? { ...variable(name), back: -Number(offset ?? 0) } : undefined;
}

/** The length of a call's list, of its rows, or of its texts. */
function listLength(
  format: Format,
  operator: string,
  written: Expression | undefined,
  member: number,
): Expression | undefined {
  if (!format.lengths || written?.kind !== "variable" || !/^(?:len|abs)$/.test(operator)) return undefined;
  const listed = format.lengths.get(format.aliases?.get(`len ${written.name}`)?.[0] ?? written.name)?.[
    written.subscript?.split(",").length ?? 0
  ];
  if (listed && (operator === "len" || !written.subscript)) return listed;
  const text = resolveReference(format, written, member);
  return text && format.variables.get(text.name)?.kind === "text"
    ? { ...text, name: lengthName(text.name) }
    : undefined;
}

function resolveExpression(
  format: Format,
  expression: Expression,
  member: number,
  first: number | undefined,
): Expression | undefined {
  if (expression.kind === "variable") {
    const defined = expression.subscript ? undefined : format.defined?.get(expression.name);
    const resolved = defined ?? resolveReference(format, expression, member);
    if (resolved || first === undefined || expression.name !== "i") return resolved;
    return plus({ kind: "position" }, first);
  }
  if (expression.kind !== "apply") return expression;
  const listed = listLength(format, expression.operator, expression.operands[0], member);
  if (listed) return listed;
  // The greatest or least of a list is followed only where it is a whole side: see `resolveComparison`.
  if (/^m/.test(expression.operator) && expression.operands.length < 2) return undefined;
  const operands = expression.operands.map((operand) => resolveExpression(format, operand, member, first));
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  const [inner] = operands;
  if (inner && offsetOf(expression)[1]) return plus(inner, offsetOf(expression)[1]);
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

/** `max(a) <= k` says the same of each item. */
function withoutExtreme({ left, relation, right }: Comparison): Comparison {
  const bare = (side: Expression, extreme: string): Expression =>
    side.kind === "apply" && side.operator === extreme && side.operands.length === 1 && /[<≤]/.test(relation)
      ? (side.operands[0] as Expression)
      : side;
  return { left: bare(left, "max"), relation, right: bare(right, "min") };
}

/** `1 <= n + 1` as `0 <= n`, which is a plain bound. */
function withBareSide(one: Comparison): Comparison {
  const [[left, onLeft], [right, onRight]] = [offsetOf(one.left), offsetOf(one.right)];
  if (constantValue(one.left) !== undefined && constantValue(one.right) === undefined)
    return { ...one, left: plus(one.left, -onRight), right };
  return left.kind === "variable" && constantValue(one.right) !== undefined
    ? { ...one, left, right: plus(one.right, -onLeft) }
    : one;
}

/**
 * Values of two lists are compared turn by turn, which is meant only where the lists are equally long. The width of a
 * grid is read from its first row there, and from each row elsewhere.
 */
function alongOnePath(format: Format, one: Comparison): Comparison | undefined {
  const outermost = (references: Reference[]): Loop[] => [
    ...new Set(references.flatMap(({ name }) => variableOf(format, name)?.loops.slice(0, 1) ?? [])),
  ];
  const each = (side: Expression): Expression =>
    substitute(side, (reference) => (reference.name.startsWith("len(") ? variable(reference.name) : reference));
  if (outermost(referencesOf(one)).length < 2) return { ...one, left: each(one.left), right: each(one.right) };
  const lists = outermost(referencesOf(one).filter(({ at }) => at === undefined));
  const equallyLong = format.samples.every(
    (values) => new Set(lists.map(({ count }) => evaluate(count, lookupIn(values, []))?.[0])).size < 2,
  );
  return equallyLong ? one : undefined;
}

/** One comparison for each member of a family of names; nothing if a name is not the input's. */
export function resolveComparison(format: Format, stated: Comparison): Comparison[] | undefined {
  const written = withoutExtreme(stated);
  const named = referencesOf(written).map((reference) => variablesNamed(format, writtenName(reference)));
  const first = named
    .flat()
    .map((name) => innermostLoop(format, name)?.first)
    .find((start) => start !== undefined);
  const resolved = Array.from({ length: Math.max(1, ...named.map((names) => names.length)) }, (_, member) => {
    const [left, right] = [written.left, written.right].map((side) => resolveExpression(format, side, member, first));
    const one = left && right && alongOnePath(format, withBareSide({ ...written, left, right }));
    return one && inWholeNumbers(format, one) && lookingBack(format, one);
  });
  return resolved.every((one) => one !== undefined) ? resolved : undefined;
}
