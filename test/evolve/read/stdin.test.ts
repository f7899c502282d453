import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { createRandom } from "../../../src/domain/random.js";
import { createSandbox } from "../../../src/sandbox/create-sandbox.js";
import { checkWording, drawn, input, proposals, prose, spaceOf } from "./wording-case.js";

const sandbox = createSandbox({});
afterAll(() => sandbox.close());

const ARRAY = prose(
  "The first line contains n (1 ≤ n ≤ 5000). The second line contains n distinct integers a_1, ..., a_n (1 ≤ a_i ≤ 10^{18}).",
);
const ARRAY_SAMPLES = ["3 / 5 1 9"];
const numbersOf = ({ input: text }: { input: string }): bigint[] => text.trim().split(/\s+/).map(BigInt);

describe("proposers", () => {
  test("a tiny domain is proposed whole", async () => {
    const space = await spaceOf(prose("The only line contains a and b (1 ≤ a < b ≤ 30)."), ["1 2"]);
    expect(new Set((await proposals(space, [], 5)).map((one) => one.input)).size).toBe((30 * 29) / 2);
  });

  test("they reach both bounds, a constant of the story and values past a double", async () => {
    const space = await spaceOf(prose("The only line contains n (1 ≤ n ≤ 10^{18}).", "A crate holds 86400 nails."), [
      "5",
    ]);
    const values = (await proposals(space, ["5"], 60)).flatMap(numbersOf);
    expect(values).toEqual(expect.arrayContaining([1n, 10n ** 18n, 86_400n]));
    expect(values.some((value) => value > 2n ** 53n && value % 2n === 1n)).toBe(true);
  });

  test("the same seed gives the same inputs", async () => {
    const draw = async (seed: number) => proposals(await spaceOf(ARRAY, ARRAY_SAMPLES), ARRAY_SAMPLES, 5, seed);
    expect(await draw(7)).toEqual(await draw(7));
    expect(await draw(7)).not.toEqual(await draw(8));
  });

  test("the largest input has the largest size, and is legal", async () => {
    const space = await spaceOf(ARRAY, ARRAY_SAMPLES);
    const largest = space.costlyShapes[0].build(createRandom(1));
    expect(numbersOf(largest)).toHaveLength(5001);
    expect(space.assess(largest).standing).toBe("stated");
  });

  test("shrinking gives smaller legal inputs, the boldest cut first", async () => {
    const space = await spaceOf(ARRAY, ARRAY_SAMPLES);
    const smaller = space.shrink(input("4 / 1000 20 300 45"));
    expect(smaller[0]).toEqual(input("2 / 1000 20"));
    expect(smaller.filter((one) => space.assess(one).standing !== "stated")).toEqual([]);
  });

  test("a generated graph is connected and simple, whatever the seed", async () => {
    const statement = drawn("N M / u_1 v_1 / \\vdots / u_M v_M", [
      "2 \\le N \\le 9",
      "1 \\le M \\le 36",
      "1 \\le u_i, v_i \\le N",
      "The given graph is simple and connected.",
    ]);
    const space = await spaceOf(statement, ["2 1 / 1 2"]);
    const property = fc.asyncProperty(fc.nat(), async (seed) => {
      for (const graph of await proposals(space, ["3 2 / 1 2 / 2 3"], 2, seed)) {
        const [[vertices] = [], ...edges] = graph.input
          .trim()
          .split("\n")
          .map((line) => line.split(" ").map(Number));
        const reached = new Set([1]);
        for (const vertex of reached)
          for (const edge of edges) if (edge.includes(vertex)) for (const end of edge) reached.add(end);
        expect(reached.size).toBe(vertices);
        expect(new Set(edges.filter(([u, v]) => u !== v).map((edge) => edge.toSorted().join())).size).toBe(
          edges.length,
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 10 });
  });
});

describe("standing", () => {
  test("nothing changes while a guarantee is unread", async () => {
    const space = await spaceOf(
      prose("The only line contains n (1 ≤ n ≤ 10^9). It is guaranteed that the frog gets home."),
      ["5"],
    );
    expect(space.assess(input("6")).standing).toBe("illegal");
    expect(await proposals(space, ["5"], 5)).toEqual([]);
  });

  test("without a bound, only the given tests vouch for a value", async () => {
    const space = await spaceOf(prose("The only line contains an integer n."), ["5", "90"]);
    expect(space.assess(input("40")).standing).toBe("familiar");
    expect(space.assess(input("91")).traits).toEqual(["-90 <= n <= 90"]);
    expect(space.assess(input("-1")).traits).toContain("n >= 0");
  });
});

describe("formats that the statement does not give", () => {
  test("counts are found in the samples", async () => {
    const space = await spaceOf("", ["2 / 3 / 1 2 3 / 1 / 7", "1 / 2 / 4 4"]);
    expect(space.assess(input("1 / 3 / 4 4 1")).standing).not.toBe("illegal");
    expect(space.assess(input("1 / 3 / 4 4")).standing).toBe("illegal");
  });

  test.each([
    ["Python", "n, m = map(int, input().split())\nfor _ in range(m):\n    u, v = map(int, input().split())\n"],
    [
      "C++",
      '#include <cstdio>\nint main() { int n, m, s = 0; scanf("%d %d", &n, &m); while (m--) { int u = 0, v = 0; scanf("%d %d", &u, &v); s += u * v; } printf("%d", s); }',
    ],
  ])("a %s reference settles which number counts the rows", async (_, code) => {
    const space = await spaceOf("", ["2 2 / 1 2 / 2 1"], code, sandbox);
    expect(space.assess(input("2 1 / 1 2")).standing).not.toBe("illegal");
    expect(space.assess(input("1 2 / 1 2")).standing).toBe("illegal");
  });

  test("lists in brackets keep their form and their constraints", () =>
    checkWording({
      statement:
        'Count the matches.\n\nExample 1:\nInput: grid = [[1,0]], s = "ab", k = 2\nOutput: 1\n\nConstraints:\nm == grid.length\n1 <= m <= 3\n1 <= grid[i].length <= 4\n0 <= grid[i][j] <= 9\n1 <= s.length <= 5\ns consists of lowercase English letters.\n1 <= k <= s.length',
      samples: ['[[1,0]] / "ab" / 2', '[[1],[2]] / "c" / 1'],
      legal: ['[[9,9,9,9]] / "zzzzz" / 5'],
      illegal: [
        '[[1],[1],[1],[1]] / "a" / 1',
        '[[10]] / "a" / 1',
        '[[1]] / "a" / 2',
        '[[1]] / "A" / 1',
        "[[1]] / a / 1",
      ],
    }));

  test("a list with no count may have any length", async () => {
    const space = await spaceOf("", ["5 1 9", "7 7", "8 8 8 8 8 2"]);
    expect(space.assess(input("5 5 7 7")).standing).toBe("familiar");
  });

  test("where nothing fits, it says so and proposes nothing", async () => {
    const samples = ["go 30 90 / stop / 4 18 7 2 / end", "go 10 20 / end"];
    const space = await spaceOf("", samples);
    expect(space.unread).toEqual([expect.stringContaining("no layout")]);
    expect(await proposals(space, samples, 20)).toEqual([]);
  });
});

test("no statement or sample makes it throw, or refuse a given test", async () => {
  const words = fc.constantFrom(
    ..."the first line contains n m a_i integers lines ≤ < ( ) , . 1 10^9 distinct tree string of length each next ... sum | \n".split(
      " ",
    ),
  );
  const sample = fc.array(
    fc.array(fc.constantFrom("0", "1", "2", "3", "-4", "ab", "0.5", "1:2"), { minLength: 1, maxLength: 3 }),
    { minLength: 1, maxLength: 4 },
  );
  const property = fc.asyncProperty(fc.array(words, { maxLength: 30, size: "max" }), sample, async (told, lines) => {
    const text = lines.map((line) => line.join(" ")).join(" / ");
    const space = await spaceOf(prose(`The first line contains ${told.join(" ")}`), [text]);
    expect(space.assess(input(text)).standing).not.toBe("illegal");
    for (const one of await proposals(space, [text], 2)) space.shrink(one);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
