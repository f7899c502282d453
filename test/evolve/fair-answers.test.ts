import { execFileSync } from "node:child_process";
import { afterAll, describe, expect, it } from "vitest";
import { evolveSettingsSchema } from "../../src/domain/evolve-settings.js";
import { problemSchema } from "../../src/domain/problem.js";
import { pythonLiteral } from "../../src/domain/python-literal.js";
import { finishSearch } from "../../src/evolve/finish-search.js";
import { openSearch } from "../../src/evolve/open-search.js";
import { playRound } from "../../src/evolve/rounds.js";
import { pythonTests } from "../../src/formats/python-tests.js";
import { sameLeniently } from "../../src/grade/compare-leniently.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox({});
afterAll(() => sandbox.close());

const right = (code) => ({ code, label: "correct" });
const ANYTHING = { code: "def validate(input):\n    return True" };

async function open(problem) {
  const prepared = await prepareProblem(
    problemSchema.parse({ id: "p", entry_point: "f", validator: ANYTHING, ...problem }),
  );
  return openSearch(prepared, evolveSettingsSchema.parse({ selection: "random" }), { sandbox }, { mutants: false });
}

/** Offers the search these arguments alone, and gives those that enter the suite. */
async function offer(problem, inputs) {
  const search = await open(problem);
  await playRound(
    search,
    inputs.map((input) => ({ input: typeof input === "string" ? { input } : { args: input }, proposer: "offer" })),
  );
  const { suite, report } = await finishSearch(search);
  const added = suite?.tests.filter(({ provenance }) => provenance.proposer === "offer") ?? [];
  const keys = added.map(({ input, args }) => JSON.stringify(input ?? args));
  return {
    added: inputs.filter((input) => keys.includes(JSON.stringify(input))),
    flags: report.flags.map(({ kind }) => kind),
  };
}

describe("how strictly the given tests compare", () => {
  const LIST = "def f(n):\n    return list(range(n))";
  const ROWS = "def f(n):\n    return [[0, 1], [2, n]]";
  const THIRD = "def f(n):\n    return n / 3";

  it.each([
    [LIST, "assert sorted(f(3)) == [0, 1, 2]", { any_order: true }],
    [LIST, "assert set(f(3)) == {0, 1, 2}", { any_order: true, repeats: true }],
    [LIST, "from collections import Counter\nassert Counter(f(3)) == Counter([2, 1, 0])", { any_order: true }],
    [
      LIST,
      "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertCountEqual(f(2), [1, 0])",
      { any_order: true },
    ],
    [LIST, "assert list(f(3)) == [0, 1, 2]", {}],
    [LIST, "assert len(f(3)) == 3", {}],
    [ROWS, "assert sorted(f(3)) == [[0, 1], [2, 3]]", { any_order: true }],
    [ROWS, "assert sorted(map(sorted, f(3))) == [[0, 1], [2, 3]]", { any_order: true, any_inner_order: true }],
    [THIRD, "assert round(f(4), 2) == 1.33", { tolerance: 0.01 }],
    [THIRD, "import pytest\nassert f(4) == pytest.approx(1.3333, abs=1e-3)", { tolerance: 0.001 }],
    ["def f(n):\n    return n > 1", "assert f(2) and not f(0)", { truthy: true }],
  ])("is found by running them: %#", async (code, script, allowance) => {
    expect((await open({ tests: [{ script }], solutions: [right(code)] })).setup.allowance).toEqual(allowance);
  });

  it("is found for JavaScript", async () => {
    const { setup } = await open({
      language: "javascript",
      tests: [{ script: "const assert = require('assert');\nassert.deepStrictEqual(f(2).sort(), [1, 2]);" }],
      solutions: [{ ...right("const f = (n) => [1, n];"), language: "javascript" }],
    });
    expect(setup.allowance).toEqual({ any_order: true });
  });

  it("gives way to a statement that allows any order, but keeps an inner order that matters", async () => {
    const statement = "Return the rows. You may return them in any order.";
    const allowanceFor = async (expected) => {
      const solutions = [right(`def f(n):\n    return ${pythonLiteral(expected)}`)];
      return (await open({ statement, tests: [{ args: [2], expected }], solutions })).setup.allowance;
    };
    expect(await allowanceFor([[1], [1, 2]])).toEqual({ any_order: true, any_inner_order: true });
    expect(
      await allowanceFor([
        [2, 1],
        [1, 2],
      ]),
    ).toEqual({ any_order: true });
  });

  it("is kept by a grade and by an export alike", () => {
    const order = { any_order: true };
    const cases = [
      [[2, 1], [1, 2], order, true],
      [{ $set: [2, 1] }, [1, 2], order, true],
      [[2, 1, 1], [1, 2], order, false],
      [[2, 1, 1], [1, 2], { ...order, repeats: true }, true],
      [[null, "a"], ["a", null], order, true],
      [[0.30000000000000004, 0.1], [0.1, 0.3], order, true],
      ["ba", "ab", order, true],
      [[[3], [2, 1]], [[1, 2], [3]], order, false],
      [[[3], { $tuple: [2, 1] }], [[1, 2], [3]], { ...order, any_inner_order: true }, true],
      [[[3], [2, 1]], [[1, 2], [3]], { any_inner_order: true }, false],
      [2.004, 2, { tolerance: 0.01 }, true],
      [[2.6], [2.5], { tolerance: 0.01 }, false],
      ["yes", true, { truthy: true }, true],
      [[], true, { truthy: true }, false],
    ];
    const wanted = cases.map(([, , , same]) => same);
    expect(cases.map(([actual, expected, allow]) => sameLeniently(actual, expected, allow, {}))).toEqual(wanted);
    const tests = cases.map(([actual, expected, allow]) => ({ args: [actual], expected, allow }));
    const checks = pythonTests({ tests, solutions: [] }, "f").map(
      (code) => `print(bool(${code.replace("assert ", "")}))`,
    );
    const printed = execFileSync("python3", ["-c", ["f = lambda x: x", ...checks].join("\n")], { encoding: "utf8" });
    expect(
      printed
        .trim()
        .split("\n")
        .map((line) => line === "True"),
    ).toEqual(wanted);
  });
});

describe("ties", () => {
  const LONGEST = { statement: "Return the longest word.", tests: [{ args: [["a", "bb"]], expected: "bb" }] };
  const [TIED, CLEAR] = [[["xy", "zw"]], [["xyz", "w"]]];

  it.each([
    "return max(words, key=len)",
    "return sorted(words, key=len)[-1]",
    "words.sort(key=len)\n    return words[-1]",
    "from collections import Counter\n    return Counter({w: len(w) for w in words}).most_common(1)[0][0]",
    "best = ''\n    for w in words:\n        if len(w) > len(best):\n            best = w\n    return best",
  ])("stay out where no rule is stated: %#", async (body) => {
    const solutions = [right(`def f(words):\n    ${body}`)];
    expect((await offer({ ...LONGEST, solutions }, [TIED, CLEAR])).added).toEqual([CLEAR]);
  });

  it("enter where the statement or a given test shows the rule", async () => {
    const solutions = [right("def f(words):\n    return max(words, key=len)")];
    const stated = { statement: "Return the longest word, and the first on a tie." };
    const shown = { tests: [{ args: [["aa", "bb"]], expected: "aa" }] };
    for (const rule of [stated, shown])
      expect((await offer({ ...LONGEST, ...rule, solutions }, [TIED])).added).toEqual([TIED]);
  });

  const DIVISOR = {
    entry_point: undefined,
    statement: "Print a divisor of n that lies between 2 and n - 1, or -1. If there are several, print any of them.",
    tests: [{ input: "6\n", output: "2\n" }],
  };

  it("leave a problem with several answers the inputs that have only one", async () => {
    const code =
      "n = int(input())\nfor d in range(2, n):\n    if n % d == 0:\n        print(d)\n        break\nelse:\n    print(-1)";
    const result = await offer({ ...DIVISOR, solutions: [right(code)] }, ["7\n", "9\n", "15\n"]);
    expect(result).toEqual({ added: ["7\n", "9\n"], flags: ["several_answers"] });
  });

  it("leave it no answer that cannot be told to be the only one", async () => {
    const code = "n = int(input())\nd = 2\nwhile n % d: d += 1\nprint(d if d < n else -1)";
    expect((await offer({ ...DIVISOR, solutions: [right(code)] }, ["7\n", "9\n", "15\n"])).added).toEqual(["7\n"]);
  });
});

describe("a lone reference", () => {
  const GAPS = { statement: "Count the gaps between n posts.", tests: [{ args: [3], expected: 2 }] };

  it("is not believed on a negative count, until a second one agrees", async () => {
    const solutions = [right("def f(n):\n    return n - 1"), right("def f(n):\n    return -1 + n")];
    expect((await offer({ ...GAPS, solutions: solutions.slice(0, 1) }, [[0], [5]])).added).toEqual([[5]]);
    expect((await offer({ ...GAPS, solutions }, [[0], [5]])).added).toEqual([[0], [5]]);
  });

  it("is not believed where it breaks its signature", async () => {
    const solutions = [right("def f(n: int) -> int:\n    return (n + 1) / 2")];
    expect((await offer({ ...GAPS, solutions }, [[4], [5]])).added).toEqual([[5]]);
  });

  it.each([
    ["fails an example", "Count the gaps.\n>>> f(0)\n0", "def f(n):\n    return abs(n - 1)"],
    ["needs the network", "Count the gaps.", "import socket\ndef f(n):\n    return n - 1"],
  ])("adds nothing where it %s", async (_, statement, code) => {
    const { added, flags } = await offer({ ...GAPS, statement, solutions: [right(code)] }, [[5]]);
    expect([added, flags[0]]).toEqual([[], "reference_suspect"]);
  });

  it("does not fill a suite with the one answer that nobody disputes", async () => {
    const solutions = [right("def f(n):\n    return n < 50"), right("def f(n):\n    return n != 60")];
    const tests = [1, 60].map((n) => ({ args: [n], expected: n < 50 }));
    const { added, flags } = await offer({ tests, solutions }, [[2], [3], [4], [70], [80]]);
    expect([added, flags.includes("disputed")]).toEqual([[], true]);
  });
});

it("an example whose result is told in prose does not stop evolve", async () => {
  const statement = "Count the gaps.\nf(4) -> 4 - 1 = 3";
  const problem = { statement, tests: [{ args: [4], expected: 3 }], solutions: [right("def f(n):\n    return n - 1")] };
  expect(await offer(problem, [[7]])).toEqual({ added: [[7]], flags: [] });
});
