import type { Operator } from "../operator.js";
import { arithmetic, modulus, sign } from "./arithmetic.js";
import { assumption } from "./assumptions.js";
import { boundary, comparison, loopBound, offByOne } from "./boundaries.js";
import { collection, slice } from "./collections.js";
import { droppedCondition, logic, specialCase } from "./conditions.js";
import { constant, droppedElement, initialValue } from "./literals.js";
import { extremum, order } from "./order.js";
import { overflow, rounding } from "./rounding.js";
import { controlFlow, droppedStatement } from "./statements.js";
import { regex, text } from "./text.js";
import { wrongVariable } from "./variables.js";

/** Where two make the same mutant, either may name it. */
export const OPERATORS: readonly Operator[] = [
  boundary,
  comparison,
  loopBound,
  offByOne,
  specialCase,
  droppedCondition,
  logic,
  droppedStatement,
  controlFlow,
  rounding,
  overflow,
  arithmetic,
  sign,
  modulus,
  order,
  extremum,
  text,
  regex,
  collection,
  slice,
  constant,
  initialValue,
  droppedElement,
  wrongVariable,
  assumption,
];
