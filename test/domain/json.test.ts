import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJson, stringifyJson, VALUE_KEYS } from "../../src/domain/json.js";
import { formatProblemRef, parseProblemRef } from "../../src/domain/problem-ref.js";
import { pythonLiteral } from "../../src/domain/python-literal.js";
import { dict, float, int, sequence, view } from "../../src/domain/value.js";

const scalar = fc.oneof(
  fc.constant(null),
  fc.boolean(),
  fc.bigInt().map(int),
  fc.integer().map(int),
  fc.double().map(float),
  fc.string({ unit: "binary" }),
  fc.constantFrom("$int", "7", "__proto__", '{"$int":"5"}', "\0", "\ud800"),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc
      .tuple(fc.constantFrom("list", "tuple", "set"), fc.array(tie("value"), { maxLength: 4 }))
      .map(([kind, items]) => sequence(kind, items)),
    fc
      .uniqueArray(fc.tuple(scalar, tie("value")), { maxLength: 4, selector: ([key]) => JSON.stringify(key) })
      .map(dict),
  ),
}));

describe("JSON with every digit", () => {
  it("reads back whatever it writes", () => {
    fc.assert(
      fc.property(value, (written) => {
        expect(JSON.stringify(parseJson(stringifyJson(written)))).toBe(JSON.stringify(written));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("agrees with JSON.parse outside the keys that hold values", () => {
    fc.assert(
      fc.property(fc.json(), (text) => {
        expect(JSON.stringify(parseJson(text, { exactUnder: [] }))).toBe(JSON.stringify(JSON.parse(text)));
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  it("keeps big integers, whole floats, NaN and the order of numeric keys", () => {
    const read = parseJson('[9007199254740993, 2.0, 1e3, NaN, -Infinity, {"2": 0, "1": 0}]');
    expect(pythonLiteral(read)).toBe('[9007199254740993, 2.0, 1000.0, float("nan"), float("-inf"), {"2": 0, "1": 0}]');
  });

  it("leaves a setting written as 2000.0 a plain number", () => {
    const read = parseJson('{"time_limit_ms": 2000.0, "args": [2.0]}', { exactUnder: VALUE_KEYS });
    expect(read).toEqual({ time_limit_ms: 2000, args: [float(2)] });
  });

  it("reads no tags in other tools' data", () => {
    expect(view(parseJson('{"$tuple": [1]}')).kind).toBe("tuple");
    expect(view(parseJson('{"$tuple": [1]}', { tags: false })).kind).toBe("dict");
  });

  it.each(['{"a":', "[1,]", '"open', "01", "[1] 2", '{"a" 1}', '"a\nb"'])("names the place where %j breaks", (text) => {
    expect(() => parseJson(text)).toThrow(/broken JSON: expected .* at character \d+/);
  });

  it("refuses deep nesting", () => {
    expect(() => parseJson("[".repeat(100_000))).toThrow(/nests deeper/);
  });
});

describe("problem references", () => {
  it.each([
    ["he:a/0", { dataset: "he", id: "a/0" }],
    ["he:a:b@12", { dataset: "he", id: "a:b", version: 12 }],
    ["he:a@1@2", { dataset: "he", id: "a@1", version: 2 }],
    ["he:me@home", { dataset: "he", id: "me@home" }],
  ])("reads and writes %s", (text, ref) => {
    expect(parseProblemRef(text)).toEqual(ref);
    expect(formatProblemRef(ref)).toBe(text);
  });

  it("refuses text with no dataset", () => {
    expect(() => parseProblemRef("two-sum")).toThrow(/DATASET:ID/);
  });
});
