/** The reader against validators that know nothing of it: whatever it proposes without grave doubt must be legal. */
import { expect, it } from "vitest";
import { createRandom } from "../../../src/domain/random.js";
import { buildInputSpace } from "../../../src/evolve/build-input-space.js";

const within = (value, low, high) => Number.isInteger(value) && value >= low && value <= high;
const all = (items, low, high) => items.every((item) => within(item, low, high));
const rising = (items) => items.every((item, at) => !at || items[at - 1] < item);
const countsOf = (items) => [...new Set(items)].map((value) => items.filter((item) => item === value).length);

function reachesAll(vertices, edges) {
  const reached = new Set([0]);
  for (const vertex of reached) for (const [a, b] of edges) if (a === vertex || b === vertex) reached.add(a).add(b);
  return reached.size === vertices;
}

const CALLS = [
  {
    signature: "n, pipes",
    statement: `A plant has n tanks. You are given pipes, where pipes[i] = [u_i, v_i, flow_i] joins two tanks.
      Constraints:\n2 <= n <= 40\npipes.length == n - 1\n0 <= u_i < v_i < n\n1 <= flow_i <= 9\npipes represents a valid tree.`,
    given: [
      [
        3,
        [
          [0, 1, 4],
          [1, 2, 9],
        ],
      ],
    ],
    legal: (n, pipes) =>
      within(n, 2, 40) &&
      pipes.length === n - 1 &&
      reachesAll(n, pipes) &&
      pipes.every(([u, v, flow]) => u >= 0 && u < v && v < n && within(flow, 1, 9)),
  },
  {
    signature: "socks",
    statement:
      "Given a list socks in which every size appears twice except for one, find the odd sock.\nConstraints:\n1 <= socks.length <= 99\n30 <= socks[i] <= 48",
    given: [[[40, 31, 40]], [[35, 36, 37, 36, 35]]],
    legal: (socks) => all(socks, 30, 48) && /^12*$/.test(countsOf(socks).sort().join("")),
  },
  {
    signature: "opens, closes, day",
    statement: `A shop keeps several hours.\nConstraints:\nn == opens.length == closes.length\n1 <= n <= 50\n0 <= opens[i] < closes[i] <= day <= 1000\ncloses[i] < opens[i + 1]`,
    given: [[[1, 5], [3, 8], 9]],
    legal: (opens, closes, day) =>
      opens.length > 0 &&
      opens.length === closes.length &&
      day <= 1000 &&
      all(closes, 0, day) &&
      rising([-1, ...opens.flatMap((at, row) => [at, closes[row]])]),
  },
  {
    signature: "row_1, width",
    statement:
      "You are given a string row_1.\nConstraints:\n1 <= width <= 6\n1 <= row_1.length <= 60\nrow_1.length is divisible by width.\nrow_1[i] is either 'x' or '.'.",
    given: [["x..x", 2]],
    legal: (row, width) => within(width, 1, 6) && /^[x.]{1,60}$/.test(row) && row.length % width === 0,
  },
  {
    signature: "shelf, wanted",
    statement:
      "Constraints:\n1 <= shelf.length <= 30\n-5 <= shelf[i] <= 500\nshelf is sorted in strictly increasing order.\nwanted is in shelf.",
    given: [
      [[2, 7, 9], 7],
      [[4], 4],
    ],
    legal: (shelf, wanted) => all(shelf, -5, 500) && rising(shelf) && shelf.includes(wanted),
  },
  {
    signature: "ranks, count",
    statement: "Sum the ranks. The ranks are a permutation.",
    given: [
      [[2, 1, 3], 3],
      [[4, 2, 1, 3], 4],
      [[1, 3, 5, 4, 2], 5],
    ],
    legal: (ranks, count) => ranks.length === count && all(ranks, 1, count) && new Set(ranks).size === count,
  },
];

const STDIN = [
  {
    statement:
      "Input\nThe first line contains n and k (1 ≤ k ≤ n ≤ 30). The second line contains n distinct integers a_1, ..., a_n (1 ≤ a_i ≤ 40).",
    given: ["3 2\n5 1 9\n"],
    legal: ([[n, k], items]) =>
      within(n, 1, 30) && within(k, 1, n) && all(items, 1, 40) && new Set(items).size === n && items.length === n,
  },
  {
    statement:
      "Input\nThe first line contains n (2 ≤ n ≤ 20). Each of the next n - 1 lines contains two integers u and v (0 ≤ u, v < n). The edges form a tree.",
    given: ["3\n0 1\n2 1\n"],
    legal: ([[n], ...edges]) =>
      within(n, 2, 20) && edges.length === n - 1 && all(edges.flat(), 0, n - 1) && reachesAll(n, edges),
  },
];

async function believed(problem, given) {
  const space = await buildInputSpace(
    { id: "p", entry_point: "f", solutions: [], tests: given, ...problem },
    [],
    given,
  );
  const context = { round: 1, count: 12, random: createRandom(1), parents: given };
  const inputs = (await Promise.all(space.proposers.map((proposer) => proposer.propose(context)))).flat();
  const trusted = inputs.filter((input) => Object.values(space.assess(input).doubts).every((doubt) => doubt <= 0.7));
  expect(trusted.length, space.description.join("\n")).toBeGreaterThan(20);
  return trusted;
}

it.each(CALLS)("proposes only legal calls of f($signature)", async ({ signature, statement, given, legal }) => {
  const inputs = await believed(
    { statement, prompt: `def f(${signature}):\n    pass` },
    given.map((args) => ({ args })),
  );
  expect(inputs.filter(({ args }) => !legal(...args))).toEqual([]);
});

it.each(STDIN)("proposes only legal stdin like $given", async ({ statement, given, legal }) => {
  const inputs = await believed(
    { statement },
    given.map((input) => ({ input })),
  );
  const numbers = (input) =>
    input
      .trim()
      .split("\n")
      .map((line) => line.split(" ").map(Number));
  expect(inputs.filter(({ input }) => !legal(numbers(input)))).toEqual([]);
});
