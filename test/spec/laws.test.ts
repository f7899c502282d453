/** Laws that hold for every type, property and wire. */
import { describe, expect, it } from "vitest";
import { createRandom } from "../../src/domain/random.js";
import { specSchema } from "../../src/domain/spec.js";
import { showInput } from "../../src/domain/test.js";
import { buildInput } from "../../src/spec/build/build-input.js";
import { keepingSource, mutateValues } from "../../src/spec/build/mutate-values.js";
import { planOf } from "../../src/spec/build/plan.js";
import { randomSource } from "../../src/spec/build/random-source.js";
import { shrinkInput } from "../../src/spec/build/shrink-input.js";
import { SEARCH_STYLES } from "../../src/spec/build/styles.js";
import { brokenClaims, compileSpec } from "../../src/spec/compile-spec.js";
import { PROPERTIES } from "../../src/spec/properties/index.js";

const int = (name?) => ({ name, type: "int" });
const text = (name?) => ({ name, type: "text" });
const list = (name, of = int(), more = {}) => ({ name, type: "list", of, ...more });
const rows = (name, ...fields) => list(name, { type: "record", fields });
const [A, S, GRID] = [list("a"), text("s"), list("g", list(undefined))];
const SQUARE = ["1 <= len(g) <= 5", "len(g[i]) == len(g)"];
const EDGES = [int("n"), rows("e", int("u"), int("v"), int("w"))];

/** Each with an input that breaks its last claim. */
const SPECS = [
  [
    [int("x"), int("y")],
    ["0 <= x < y <= 50", "x + y == 30 or x % 2 == 1"],
    [2, 4],
  ],
  [
    [
      { name: "x", type: "float" },
      { name: "b", type: "bool" },
    ],
    ["-1.5 <= x <= 2"],
    [2.5, true],
  ],
  [
    [A, int("k")],
    ["1 <= len(a)", "0 <= a[i] <= k <= 99", "sum(a[i]) <= 40"],
    [[30, 30], 30],
  ],
  [
    [A, list("b")],
    ["len(a) == len(b)", "0 <= a[i] < b[i] <= 10^6", "b[i] <= a[i+1]"],
    [
      [1, 2],
      [5, 6],
    ],
  ],
  [[{ name: "m", type: "map", key: text(), of: int() }], ["1 <= len(m)", "m[i] != 0"], [{ a: 0 }]],
  [[list("t", { type: "union", options: { int: int(), none: { type: "none" } } })], ["t[i] > 0"], [[null, 0]]],
  [[A], ["one_of(a, 3, 7)"], [[4]]],
  [[A], ["1 <= a[i] <= 10^9", "power_of(a, 2)"], [[6]]],
  [[A], ["sorted(a)", "distinct(a)"], [[1, 1]]],
  [[A], ["descending(a)"], [[1, 2]]],
  [[A], ["distinct(a)", "rotated(a)"], [[1, 3, 2, 4]]],
  [[A], ["mountain(a)"], [[1, 2, 3]]],
  [[S], ["palindrome(s)"], ["ab"]],
  [[A], ["permutation(a, 1)"], [[1, 3]]],
  [
    [A, list("b")],
    ["len(a) == len(b)", "rearranged(b, a)"],
    [
      [1, 1, 2],
      [1, 2, 2],
    ],
  ],
  [[int("x"), A], ["subset(x, a)"], [1, [2]]],
  [[A], ["majority(a)"], [[1, 2]]],
  [[A], ["repeats(a, 2, 1, 1)"], [[1, 2, 3]]],
  [[A], ['half(a, "even")'], [[2, 4]]],
  [[S], ['alphabet(s, "a-c#")', 'occurs(s, "#", 1, 1)'], ["##"]],
  [[S], ['lacks(s, "0-9")', "single_spaces(s)"], ["a  b"]],
  [[S], ['form(s, "9:9 a")', "plain_numbers(s)"], ["01:2 a"]],
  [[S], ['alphabet(s, "0-9")', "no_leading_zero(s)"], ["01"]],
  [[S], ['alphabet(s, "()[]x")', 'balanced(s, "([")'], ["([)]"]],
  [[S], ['words(s, "up", "9")'], ["up down"]],
  [[S], ['date(s, "YYYY-MM-DD", 1900, 2000)'], ["1900-02-29"]],
  [[S], [`grammar(s, "E = N | E '+' E | '(' E ')'; N = [1-9] [0-9]*")`], ["(1+)"]],
  [
    [GRID],
    [...SQUARE, "sorted(g[i])", "sorted_columns(g)"],
    [
      [
        [3, 4],
        [1, 2],
      ],
    ],
  ],
  [
    [GRID],
    [...SQUARE, "descending_columns(g)"],
    [
      [
        [1, 2],
        [3, 4],
      ],
    ],
  ],
  [
    [GRID],
    [...SQUARE, "diagonal(g, 0)", "symmetric(g)"],
    [
      [
        [0, 1],
        [2, 0],
      ],
    ],
  ],
  [[GRID], [...SQUARE, "cell(g, 0, -1, 5)"], [[[0]]]],
  [[GRID], [...SQUARE, "bordered(g, 1)"], [[[0]]]],
  [
    [GRID],
    [...SQUARE, "one_of(g, 0, 1)", "islands(g, 1, 1)"],
    [
      [
        [1, 0],
        [0, 1],
      ],
    ],
  ],
  [
    EDGES,
    ["1 <= n", "len(e) == n - 1", 'graph(u, v, n, 1, "tree")'],
    [
      3,
      [
        [1, 2, 0],
        [2, 1, 0],
      ],
    ],
  ],
  [EDGES, ["1 <= n", "len(e) == n - 1", 'graph(u, v, n, 0, "rooted")'], [2, [[1, 0, 0]]]],
  [
    EDGES,
    ["1 <= n", "len(e) == n - 1", 'graph(u, v, n, 0, "star")'],
    [
      4,
      [
        [0, 1, 0],
        [1, 2, 0],
        [2, 3, 0],
      ],
    ],
  ],
  [
    EDGES,
    ["2 <= n", 'graph(u, v, n, 0, "simple", "directed", "acyclic")'],
    [
      2,
      [
        [0, 1, 0],
        [1, 0, 0],
      ],
    ],
  ],
  ...["polygon(x, y)", 'polygon(x, y, "convex", "clockwise")', "general_position(x, y)"].map((shape) => [
    [rows("p", int("x"), int("y"))],
    ["3 <= len(p) <= 9", "0 <= x[i] <= 999", "0 <= y[i] <= 999", shape],
    [
      [
        [0, 0],
        [4, 4],
        [4, 0],
        [0, 4],
        [2, 2],
      ],
    ],
  ]),
  [
    EDGES,
    ["2 <= n", "graph(u, v, n, 0)", "no_negative_cycle(u, v, w)"],
    [
      2,
      [
        [0, 1, -2],
        [1, 0, 1],
      ],
    ],
  ],
  [[{ name: "t", type: "tree", of: int() }], ["distinct(t)", "sorted(t)"], [[2, 3, 4]]],
  [[list("o", text())], ['one_of(o, "in", "out", "see")', 'stocked(o, "in", "out", "see")'], [["in", "out", "see"]]],
  [[A], ["parents(a)"], [[-1, 2, 1]]],
  [[int("n"), list("a", int(), { length: "n" })], ["1 <= n", "some(a[i] == 0)"], "2\n1 2\n", "2\n0 2\n"],
  [
    [list("p", { type: "record", fields: [int("x"), int("y")] }, { until: "0 0" })],
    ["x[i] != 0"],
    "0 1\n0 0\n",
    "1 2\n3 4\n0 0\n",
  ],
  [
    [int("t"), list(undefined, { type: "record", fields: [int("n"), S] }, { length: "t", cases: true })],
    ["1 <= t", "len(s) == n", "sum(n) <= 9"],
    "2\n5\nabcde\n5\nabcde\n",
    "2\n1\na\n2\nbc\n",
  ],
];

const CONSTANTS = { numbers: [], words: [] };

function planFor(params, claims, given) {
  const model = compileSpec(specSchema.parse({ params, claims }), given ? [{ input: given }] : []);
  return planOf(model, model.claims);
}

function inputsOf(plan, seed) {
  const random = createRandom(seed);
  const sources = [...SEARCH_STYLES, ...SEARCH_STYLES, ...SEARCH_STYLES].map(([, , style]) =>
    randomSource(style, CONSTANTS, random),
  );
  return sources.flatMap((source) => buildInput(plan, source, random) ?? []);
}

describe.each(SPECS.map(([params, claims, illegal, given]) => [claims.at(-1), params, claims, illegal, given]))(
  "%s",
  (last, params, claims, illegal, given) => {
    const plan = planFor(params, claims, given);
    const broken = (input) => brokenClaims(plan.model, plan.model.wire.read(input)).map(({ rule }) => rule);

    it("refuses an input that breaks it", () => {
      expect(broken(given ? { input: illegal } : { args: illegal })).toEqual([last]);
    });

    it("builds inputs that read back legal, and the same ones from the same seed", () => {
      const inputs = inputsOf(plan, 1);
      expect(new Set(inputs.map(showInput)).size).toBeGreaterThan(2);
      expect(inputs.flatMap(broken)).toEqual([]);
      expect(inputsOf(plan, 1)).toEqual(inputs);
    });

    it("mutates to legal inputs, and shrinks to legal ones that are no longer", () => {
      const random = createRandom(2);
      for (const input of inputsOf(plan, 2).slice(0, 4)) {
        const values = plan.model.wire.read(input);
        mutateValues(plan, values, CONSTANTS, random);
        const mutated = buildInput(
          plan,
          keepingSource(values, randomSource(SEARCH_STYLES[0][2], CONSTANTS, random)),
          random,
        );
        const smaller = shrinkInput(plan, input);
        expect([...smaller, mutated ?? input].flatMap(broken)).toEqual([]);
        expect(
          smaller.filter(
            (one) => showInput(one).length > showInput(input).length || showInput(one) === showInput(input),
          ),
        ).toEqual([]);
      }
    });
  },
);

it("covers every property", () => {
  const written = SPECS.flatMap(([, claims]) => claims).join(" ");
  expect(Object.keys(PROPERTIES).filter((name) => !written.includes(`${name}(`))).toEqual([]);
});

it.each([
  [{ params: [{ name: "a", type: "list" }] }, 'params[0]: a list needs "of"'],
  [{ params: [A, A] }, "params[1]: the name len(a) is taken"],
  [{ params: [list("a", int(), { length: "m" })] }, "params[0].length: no value is named m"],
  [{ params: [A], claims: ["a[i] > 0", "b < 3"] }, "claims[1].rule: no value is named b; there are a"],
  [{ params: [A], claims: ["a[i] <"] }, "claims[0].rule: expected a name, and found the end"],
  [{ params: [A], claims: ["permutation(a)"] }, "claims[0].rule: write it as permutation(a, 1)"],
  [{ params: [A], claims: ["shuffled(a)"] }, "claims[0].rule: shuffled is no function or property"],
  [{ params: [S], claims: ['grammar(s, "E = F")'] }, "claims[0].rule: grammar: no rule is named F"],
  [{ params: [A], unread: [{ quote: "", keeps: ["b"] }] }, "unread[0].keeps: no field is named b"],
])("names the faulty field of %j", (spec, message) => {
  expect(() => compileSpec(specSchema.parse(spec), [])).toThrow(message);
});
