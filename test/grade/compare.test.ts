import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJson } from "../../src/domain/json.js";
import { sameOutput } from "../../src/grade/compare-output.js";
import { sameValue } from "../../src/grade/compare-values.js";

const SEEDED = { seed: 1, numRuns: 300 };

describe("sameValue", () => {
  it.each([
    ["1", "1.0", {}, true],
    ["true", "1", {}, true],
    ["true", "1", { language: "javascript" }, false],
    ['"1"', "1", {}, false],
    ["null", "0", {}, false],
    ["0.3333333", "0.33333333", {}, true],
    ["0.3333333", "0.33333333", { match: "python", tolerance: 0.1 }, false],
    ["0.33", "0.3333", { tolerance: 0.01 }, true],
    ["1000000000.5", "1000000000.0", {}, true],
    ["1000000001", "1000000000", {}, false],
    ["2.0000001", "2", {}, false],
    ["9007199254740992", "9007199254740993", {}, false],
    ["9007199254740992.0", "9007199254740993", {}, false],
    ["1e22", "10000000000000000000000", {}, true],
    ["NaN", "0.5", {}, false],
    ["NaN", "NaN", {}, true],
    ["1e308", "Infinity", {}, false],
    ['[{"$tuple": [1, 2]}]', "[[1, 2]]", {}, true],
    ["[1, 2]", '{"$tuple": [1, 2]}', { match: "typed" }, false],
    ["[1, 2]", '{"$tuple": [1, 2]}', { match: "typed", language: "javascript" }, true],
    ['{"$set": [2, 1.0]}', '{"$frozenset": [1, 2]}', { match: "python" }, true],
    ['{"$set": [1, 1]}', '{"$set": [1, 2]}', {}, false],
    ['{"$set": [0.30000000000000004]}', '{"$set": [0.3]}', {}, true],
    ['{"$set": [1, 2]}', "[1, 2]", {}, false],
    ['{"b": 2, "a": 1}', '{"a": 1, "b": 2}', {}, true],
    ['{"a": 1, "b": 2}', '{"a": 1}', {}, false],
    ['{"1": 2}', '{"$dict": [[1, 2]]}', { match: "python" }, false],
    ['{"1": 2}', '{"$dict": [[1, 2]]}', { language: "javascript" }, true],

    ['{"$dict": [[1, 2]]}', '{"1": 2}', {}, false],
    ['{"$object": "A"}', '{"$object": "A"}', {}, false],
    ['{"$bytes": "YQ=="}', '"a"', {}, false],
    ['{"$int": "3"}', "3", { match: "python", language: "javascript" }, false],
  ])("%s against %s with %j is %s", (actual, expected, comparison, same) => {
    expect(sameValue(parseJson(actual), parseJson(expected), comparison)).toBe(same);
  });

  it("holds for a value and its copy, and never throws on two strangers", () => {
    const value = fc.json().map((text) => parseJson(text));
    const holds = (a, b) => sameValue(structuredClone(a), a) && typeof sameValue(a, b) === "boolean";
    fc.assert(fc.property(value, value, holds), SEEDED);
  });

  it("survives endless nesting and millions of digits", () => {
    let deep = [];
    for (let level = 0; level < 100_000; level++) deep = [deep];
    expect(sameValue({ $set: [deep] }, { $set: [1] })).toBe(false);
    expect(sameValue({ $int: "7".repeat(20_000_000) }, 7)).toBe(false);
  });
});

describe("sameOutput", () => {
  const near = { float_tolerance: 1e-6 };

  it.each([
    ["1  2 \n\n", "1 2\r\n", {}, true],
    ["1\n", "1\n2\n", {}, false],
    ["1 2 3", "1 2", {}, false],
    ["12", "1 2", {}, false],
    ["1.0", "1", {}, false],
    ["", "\n", {}, true],
    ["yes", "YES", {}, false],
    ["yes", "YES", { ignore_case: true }, true],
    ["0.6666666666", "0.66666667", near, true],
    ["1e-7", "0", near, true],
    ["3", "3.0000000", near, true],
    ["0.6667", "0.66666667", near, false],
    ["1000000001", "1000000000", near, false],
    ["nan", "0.5", near, false],
    ["1e999", "0.5", near, false],
    ["0x10", "16.0", near, false],
    ["a b \r\nc\n\n", "a b\nc", { mode: "lines" }, true],
    ["a\nb", "a b", { mode: "lines" }, false],
    ["a\n b", "a\nb", { mode: "lines" }, false],
    ["a\n\nb", "a\nb", { mode: "lines" }, false],
    ["a\n", "a", { mode: "exact" }, false],
    ["A\n", "a\n", { mode: "exact", ignore_case: true }, true],
  ])("%j against %j with %j is %s", (actual, expected, compare, same) => {
    expect(sameOutput(actual, expected, compare)).toBe(same);
  });

  it("agrees with splitting into words and lines", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "\n"), maxLength: 5 });
    const words = (it) => it.split(/\s+/).filter(Boolean).join();
    const lines = (it) => it.trimEnd().replace(/ +$/gm, "");
    const holds = (a, b) =>
      sameOutput(a, b) === (words(a) === words(b)) && sameOutput(a, b, { mode: "lines" }) === (lines(a) === lines(b));
    fc.assert(fc.property(text, text, holds), { ...SEEDED, numRuns: 3000 });
  });
});
