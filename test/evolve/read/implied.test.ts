import { describe, expect, it } from "vitest";
import { buildInputSpace } from "../../../src/evolve/build-input-space.js";

/** How sure the space is that each call is illegal. The signature names the parameters. */
async function doubtsOf(signature, statement, given, calls) {
  const references = [{ language: "python", code: `def f(${signature}):\n    return 0\n` }];
  const problem = { id: "p", statement, entry_point: "f", tests: [], solutions: [] };
  const inputs = JSON.parse(given).map((args) => ({ args }));
  const space = await buildInputSpace(problem, references, inputs);
  return calls.map((call) => Math.max(0, ...Object.values(space.assess({ args: JSON.parse(call) }).doubts ?? [1])));
}

describe("a constraint on something that is worked out from the values", () => {
  const bounded = (constraint) => `Constraints:\n1 <= xs.length <= 9\n${constraint}`;

  it.each([
    ["The absolute values of xs are distinct.", "[[[1, -2, 5]]]", "[[1, -1]]"],
    ["The squares of xs are sorted in ascending order.", "[[[1, 2, 5]]]", "[[-5, 1]]"],
    ["The most frequent element is unique.", "[[[1]], [[3]]]", "[[1, 2]]"],
    ["The lengths of xs are distinct.", '[[["a", "bc"]]]', '[["ab", "cd"]]'],
    ["xs is sorted by length.", '[[["a", "bc"]]]', '[["ab", "b"]]'],
  ])("is not taken for one on the values: %s", async (constraint, given, illegal) => {
    expect(await doubtsOf("xs", bounded(constraint), given, [illegal])).toEqual([1]);
  });

  it("is still read where it is on the values", async () => {
    const statement = bounded("All the values of xs are distinct.");
    expect(await doubtsOf("xs", statement, "[[[1, 2, 5]]]", ["[[1, 1]]", "[[2, 5]]"])).toEqual([1, 0]);
  });
});

describe("a promise that is made by naming a kind of value", () => {
  it.each([
    ["n", "Given a perfect square n, return its side.", "[[4], [81]]", "[5]"],
    ["s, t", "You are given s and a subsequence t of s. Return the cost.", '[["abc", "ac"]]', '["abc", "ca"]'],
  ])("is unread: %s: %s", async (signature, statement, given, illegal) => {
    expect(await doubtsOf(signature, statement, given, [illegal])).toEqual([1]);
  });

  it.each([
    ["a, b, c", "Find the area of a triangle from its sides.", "[[3, 4, 5], [5, 5, 6]]", "[2, 2, 5]", "[4, 4, 5]"],
    ["n", "Turn a binary number into a decimal one.", "[[100], [1011]]", "[120]", "[110]"],
    ["n, r", "Count the ways to choose r items out of n.", "[[5, 2], [4, 4]]", "[2, 4]", "[4, 2]"],
    ["xs", "Continue the arithmetic progression.", "[[[1, 3, 5]], [[9, 6, 3]]]", "[[1, 2, 4]]", "[[2, 4, 6]]"],
    ["xs", "Find the missing number.", "[[[1, 3]], [[4, 2, 1]]]", "[[1, 4]]", "[[3, 2]]"],
    ["xs", "Return the top share.", "[[[50, 50]], [[10, 20, 70]], [[100]]]", "[[1, 2]]", "[[40, 60]]"],
    ["xs", "Count the valleys.", "[[[0, -1, 0, 1]], [[0, 1, 2, 1, 0, -1, 0]]]", "[[0, 2]]", "[[0, 1, 0]]"],
  ])("is kept where the given calls keep it: %s: %s", async (signature, statement, given, illegal, legal) => {
    const [broken, kept] = await doubtsOf(signature, statement, given, [illegal, legal]);
    expect(broken).toBeGreaterThan(0.7);
    expect(kept).toBeLessThan(0.7);
  });
});
