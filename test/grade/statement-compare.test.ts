import { expect, it } from "vitest";
import { compareFromStatement } from "../../src/grade/statement-compare.js";

it.each([
  ["An absolute or relative error of at most $10^{-6}$ is allowed.", 1e-6],
  ["The relative error must not exceed $$$10^{-9}$$$.", 1e-9],
  ["The error of the length may not be over 10 - 4.", 1e-4],
  ["Errors up to 10<sup>−5</sup> are fine.", 1e-5],
  ["Keep the error under 10⁻⁷.", 1e-7],
  ["Results within 1e-5 of the true answer are accepted.", 1e-5],
  ["Use a tolerance of 0.001.", 1e-3],
  ["It is judged correct if it differs by at most \\(5 \\times 10^{-7}\\).", 5e-7],
  ["Give the area with a precision\nof 10^(-3).", 1e-3],
  ["Print at least 8 digits after the decimal point.", 1e-8],
  ["The volume must be accurate to four decimal places.", 1e-4],
  ["Print exactly 2 digits after the decimal point.", undefined],
  ["Each weight lies within 10^{-3} and 10.", undefined],
  ["Print -1 in case of an error. Here 10^{-6} <= p <= 1.", undefined],
  ["Count the errors in the 10-15 lines of the log.", undefined],
  ["Print error if the size is 10 - 2 * k.", undefined],
])("reads %j as the tolerance %d", (statement, tolerance) => {
  expect(compareFromStatement(statement).float_tolerance).toBe(tolerance);
});

it.each([
  ["You may print each letter in any case (upper or lower).", true],
  ["You can output the answer in upper or lower case.", true],
  ["The judge is case-insensitive.", true],
  ['So "yEs", "Yes" and "YES" are all accepted.', true],
  ["Names are compared in a case-insensitive way.", undefined],
  ["The word may be written in any case.", undefined],
  ["Print the sum, which in any case fits in 64 bits.", undefined],
])("reads %j as ignore_case %s", (statement, ignoreCase) => {
  expect(compareFromStatement(statement).ignore_case).toBe(ignoreCase);
});

it.each([
  ["The absolute error may be 10^-4 at most; keep the error under 1e-4.", true],
  ["Give the sum correct to two decimal places.", true],
  ["It is accepted if $|x - y| \\leq 10^{-3}$.", true],
  ["It is accepted if $\\frac{|x - y|}{\\max(1, |y|)} \\leq 10^{-3}$.", undefined],
  ["Print it with 1e-7 relative or absolute precision.", undefined],
  ["Print at least 6 digits after the point. A small relative error is forgiven.", undefined],
])("reads %j as absolute %s", (statement, absolute) => {
  const compare = compareFromStatement(statement);
  expect([compare.float_tolerance > 0, compare.absolute]).toEqual([true, absolute]);
});
