import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/domain/json.js";
import { largeProblems, unreadIn } from "../../src/service/grading/unread-json.js";

const PADDING = "x".repeat(5000);
const read = (text) => parseJson(text, { exactUnder: [], setAside: largeProblems() });

test("a large problem is set aside whole, whatever it holds, and what follows it is still read", () => {
  const awkward = fc.string({ unit: fc.constantFrom('"', "\\", "[", "]", "{", "}", "é") });
  const problem = fc.oneof(
    awkward.map((text) => PADDING + text),
    fc.tuple(fc.jsonValue(), awkward).map(([value, text]) => ({ [text]: [value, text], PADDING })),
  );
  const property = fc.property(problem, problem, (one, other) => {
    const { labels, after } = read(JSON.stringify({ labels: [one, one, other, "d:id"], after: 1 }));
    expect(labels.map((label) => unreadIn(label)?.text ?? label)).toEqual([
      ...[one, one, other].map((given) => JSON.stringify(given)),
      "d:id",
    ]);
    expect(unreadIn(labels[0])).toBe(unreadIn(labels[1]));
    expect(after).toBe(1);
  });
  fc.assert(property, { seed: 1 });
});

test("a request cannot claim a hash, and a problem that never ends is broken JSON", () => {
  expect(unreadIn(read('{"problem": {"unread": {"text": "{}", "hash": "0"}}}').problem)).toBeUndefined();
  expect(() => read(`{"problem": {"statement": "${PADDING}", "tests": [`)).toThrow("broken JSON");
});

test("long lists of integers keep every digit", () => {
  const small = Array(40).fill(7);
  expect(parseJson(`[${small}, -3]`)).toEqual([...small, -3]);
  expect(parseJson(`[${small}, 9007199254740993]`)).toEqual([...small, { $int: "9007199254740993" }]);
  expect(() => parseJson(`[${small}, 1 2]`)).toThrow("broken JSON");
});
