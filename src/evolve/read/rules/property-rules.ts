/** Rules that name a property, by how much of their columns they take in at once. */
import { constant, type Expression } from "../../../spec/expression.js";
import { casesAround, type Format, type Rule, type Variable } from "../../../spec/model.js";

type Operand = Expression | string | number | bigint;

const atDepth =
  (depthOf: (one: Variable) => number) =>
  (format: Format, property: string, names: string[], ...operands: Operand[]): Rule => {
    const one = format.variables.get(names[0] as string);
    const args = operands.map((arg) => (typeof arg === "number" || typeof arg === "bigint" ? constant(arg) : arg));
    return { kind: "property", property, names, depth: one ? depthOf(one) : 0, args };
  };

/** All the values of one case. */
export const ofWhole = atDepth(casesAround);
/** Each innermost list. */
export const ofLists = atDepth((one) => Math.max(casesAround(one), one.loops.length - 1));
/** The characters of each text. */
export const ofEach = atDepth((one) => one.loops.length);
