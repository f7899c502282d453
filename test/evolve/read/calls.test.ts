import { describe, expect, it } from "vitest";
import { createRandom } from "../../../src/domain/random.js";
import { float, sequence } from "../../../src/domain/value.js";
import { buildInputSpace } from "../../../src/evolve/build-input-space.js";

function spaceOf(signature, statement, calls) {
  const references = [{ language: "python", code: `def f(${signature}):\n    return 0\n` }];
  const problem = { id: "p", statement, entry_point: "f", tests: [], solutions: [] };
  return buildInputSpace(
    problem,
    references,
    calls.map((args) => ({ args })),
  );
}

function doubt(space, args) {
  return Math.max(0, ...Object.values(space.assess({ args }).doubts ?? { illegal: 1 }));
}

async function proposals(space, seeds, seed = 1) {
  const context = { round: 1, count: 25, random: createRandom(seed), parents: seeds.map((args) => ({ args })) };
  return (await Promise.all(space.proposers.map((proposer) => proposer.propose(context)))).flat();
}

describe("what a statement rules out", () => {
  it.each([
    ["n", "Given a positive integer n, count its steps.", [[4], [9]], [0], [1]],
    ["xs", "You get a non-empty list.", [[[1, 2]]], [[]], [[1]]],
    ["xs", "Take a list of non-negative integers.", [[[1, 2]]], [[1, -2]], [[0, 2]]],
    ["xs", "Given a list of distinct integers, pair them.", [[[3, 1]]], [[2, 2]], [[2, 5]]],
    ["xs", "Given a sorted list, find its middle.", [[[1, 4, 6]]], [[4, 1]], [[1, 1]]],
    ["xs", "Take a list with at least three items.", [[[5, 1, 4, 2]]], [[1, 2]], [[1, 2, 9]]],
    [
      "a, b",
      "The two lists have the same length.",
      [[[1], [2]]],
      [[1], []],
      [
        [1, 3],
        [2, 2],
      ],
    ],
    ["s", "The text contains only lowercase letters.", [["hello"]], ["Hello"], ["zq"]],
    ["xs, k", "Constraints: 1 <= k <= len(xs) <= 50", [[[7, 8, 9], 2]], [[7], 2], [[7], 1]],
    ["xs, k", "Constraints: 1 <= k <= len(xs) <= 50", [[[7, 8, 9], 2]], [[7], 0], [[7, 7], 2]],
    ["nums", "- `-10^4 <= nums[i] <= 10**4`\n- 2 ≤ nums.length ≤ 99", [[[1, 2, 3]]], [[1, 10001]], [[-10000, 10000]]],
    ["nums", "- `-10^4 <= nums[i] <= 10**4`\n- 2 ≤ nums.length ≤ 99", [[[1, 2, 3]]], [[1]], [[1, 1]]],
    ["grid", "1 <= grid[i].length <= 3", [[[[1, 2]]]], [[[1, 2, 3, 4]]], [[[1, 2, 3]]]],
    ["n", "Return the n-th tally. 1 <= n <= 60.", [[7]], [61], [60]],
    ["n", "Count the ways to seat n guests (2 ≤ n ≤ 9).", [[7]], [1], [2]],
    ["xs", "Find the middle of a sorted list.", [[[1, 4, 6]], [[2, 3]], [[5, 9, 7]]], [[4, 1]], [[1, 1]]],
    ["floor", "floor is between 2 and 40.", [[7]], [41], [2]],
    ["width", "The width is less than 12.", [[7]], [12], [11]],
  ])("%s: %s", async (signature, statement, calls, illegal, legal) => {
    const space = await spaceOf(signature, statement, calls);
    expect(space.assess({ args: illegal }).standing).toBe("illegal");
    expect(space.assess({ args: legal }).standing).not.toBe("illegal");
  });

  it("binds new inputs by a constraint that a given call breaks, and says so", async () => {
    const space = await spaceOf("n", "Constraints: 5 <= n <= 90.", [[3], [8], [20]]);
    expect(space.assess({ args: [4] }).standing).toBe("illegal");
    expect(space.conflicts).toEqual([expect.stringContaining('"3" breaks claims[0], 5 <= n')]);
  });

  it("calls a constraint unread where most given calls break it", async () => {
    const space = await spaceOf("n", "Constraints: 5 <= n <= 90.", [[3], [4], [20]]);
    expect(space.spec.unread).toEqual([{ quote: "Constraints: 5 <= n <= 90.", keeps: ["n"] }]);
    expect(space.proposers).toEqual([]);
  });

  it("does not take a condition for a constraint", async () => {
    const space = await spaceOf("n", "Return 0 if n < 100.", [[3], [8]]);
    expect(space.assess({ args: [100] }).standing).not.toBe("illegal");
  });
});

describe("what the given calls share", () => {
  it.each([
    [
      "a count that matches a length",
      "xs, n",
      [
        [[4, 1], 2],
        [[9, 2, 5], 3],
      ],
      [[1, 2, 3], 2],
      [[4], 1],
    ],
    ["a small alphabet", "s", [["0110"], ["100101"], ["1"]], ["012"], ["000"]],
    ["balanced brackets", "s", [["(a)"], ["(b(c))"], ["()d"], ["(e)(f)"]], ["(a"], ["((a))"]],
    ["marks in fixed places", "s", [["#1a2b3c"], ["#ff00aa"], ["#09c4b1"]], ["#12"], ["#ab12cf"]],
    ["one character", "mark", [["a"], ["7"]], ["ab"], ["b"]],
    ["a form", "s", [["10:45"], ["3:15"], ["23:59"]], ["1045"], ["7:31"]],
    [
      "a grid",
      "grid",
      [
        [
          [
            [1, 2],
            [3, 9],
          ],
        ],
        [
          [
            [5, 1, 2],
            [1, 8, 3],
          ],
        ],
        [[[4], [2]]],
        [
          [
            [4, 1],
            [2, 2],
            [0, 7],
          ],
        ],
        [[[3], [1]]],
      ],
      [[[1, 2], [3]]],
      [
        [
          [2, 1],
          [1, 3],
        ],
      ],
    ],
    ["the declared type", "n: int", [[3], [5]], [2.5], [4]],
  ])("%s", async (_, signature, calls, strange, alike) => {
    const space = await spaceOf(signature, "", calls);
    expect(doubt(space, strange)).toBeGreaterThan(0.7);
    expect(doubt(space, alike)).toBeLessThan(0.3);
  });

  it("changes only what an unread sentence leaves alone", async () => {
    const seeds = [
      ["ab+", 2],
      ["c-", 5],
    ];
    const space = await spaceOf("s, k", "Constraints:\ns is a tidy recipe.\n1 <= k <= 900", seeds);
    const inputs = await proposals(space, seeds);
    expect(space.unread).toEqual(["s is a tidy recipe."]);
    expect(new Set(inputs.map(({ args }) => args[0]))).toEqual(new Set(["ab+", "c-"]));
    expect(inputs.length).toBeGreaterThan(20);
  });

  it("gives up a trait that is always refused", async () => {
    const seeds = [[[3, 8, 5]]];
    const space = await spaceOf("xs", "", seeds);
    for (let n = 1; n <= 8; n++) space.learn(space.assess({ args: [[3, -n, 5]] }), true);
    const inputs = await proposals(space, seeds);
    expect(inputs.length).toBeGreaterThan(100);
    expect(JSON.stringify(inputs)).not.toContain("-");
  });

  it("describes each argument and claim to the curator", async () => {
    const space = await spaceOf("prices", "Given a non-empty list, add it up.", [[[3, 4]]]);
    expect(space.description.slice(0, 2)).toEqual(["prices: list of int", "len(prices) >= 1 (statement)"]);
  });
});

describe("proposals", () => {
  const seeds = [
    [[sequence("tuple", ["ann", 3]), sequence("tuple", ["bo", 14])], { tea: float(2), jam: 1.5 }, 1],
    [[sequence("tuple", ["cy", 8])], { oat: 0.25 }, 1],
  ];
  const build = () => spaceOf("rows, prices, k", "1 <= k <= len(rows)", seeds);

  it("are many, new, legal and the same for the same seed", async () => {
    const space = await build();
    const inputs = await proposals(space, seeds);
    expect(new Set(inputs.map((input) => JSON.stringify(input))).size).toBeGreaterThan(120);
    expect(inputs.filter((input) => space.assess(input).standing === "illegal")).toEqual([]);
    expect(await proposals(await build(), seeds)).toEqual(inputs);
    expect(await proposals(await build(), seeds, 2)).not.toEqual(inputs);
  });

  it("reach the boundaries that the given calls lack", async () => {
    const inputs = await proposals(await spaceOf("xs", "", [[[3, 8, 5]]]), [[[3, 8, 5]]]);
    expect(inputs).toEqual(expect.arrayContaining([{ args: [[]] }, { args: [[3]] }, { args: [[-1]] }]));
  });

  it("shrink to shorter inputs, and grow to a stated size", async () => {
    const space = await spaceOf("xs", "1 <= len(xs) <= 5000", [[[3, 8, 5]]]);
    expect(space.shrink({ args: [[3, 800]] })).toEqual(
      expect.arrayContaining([{ args: [[800]] }, { args: [[3, 400]] }]),
    );
    expect(space.costlyShapes[0].build(createRandom(1)).args[0]).toHaveLength(5000);
  });
});
