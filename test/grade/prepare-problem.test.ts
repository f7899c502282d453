import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pythonLiteral } from "../../src/domain/python-literal.js";
import { dict, float, int, sequence } from "../../src/domain/value.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";

/** Also checks that preparing again changes nothing. */
async function prepare(problem) {
  const once = await prepareProblem({ solutions: [], ...problem });
  expect(await prepareProblem(once)).toEqual(once);
  return once;
}

async function split(script, more = {}) {
  const { tests } = await prepare({ entry_point: "f", tests: [{ script }], ...more });
  return tests.map((test) => test.part ?? test.script ?? [test.args, test.expected]);
}

describe("literal asserts", () => {
  it("become calls that keep Python's own equality", async () => {
    const { tests } = await prepare({
      entry_point: "f",
      tests: [{ script: "assert (1,) == f(2.0, k=-3), 'why'", cluster: 4 }],
    });
    const expected = { $tuple: [1] };
    expect(tests).toEqual([{ args: [{ $float: "2.0" }], kwargs: { k: -3 }, expected, match: "python", cluster: 4 }]);
  });

  it.each([
    [String.raw`'a\tb\x41\101\d' r'\n'`, "a\tbAA\\d\\n"],
    ["b'\\xff'", { $bytes: "/w==" }],
    ["0x_ff + 2**64", { $int: "18446744073709551871" }],
    [
      "{1: set(), 'a': (None)}",
      {
        $dict: [
          [1, { $set: [] }],
          ["a", null],
        ],
      },
    ],
    ["-float('inf')", { $float: "-Infinity" }],
  ])("read %s", async (literal, value) => {
    expect(await split(`assert f() == ${literal}`)).toEqual([[[], value]]);
  });

  it("fold arithmetic as Python does", async () => {
    const operand = fc.oneof(fc.integer({ min: -50, max: 50 }), fc.constantFrom("0.1", "-2.5", "'ab'", "[1]", "(2,)"));
    const operator = fc.constantFrom("+", "-", "*", "/", "//", "%", "**", "<<");
    const sums = fc.sample(fc.tuple(operand, operator, operand), { seed: 1, numRuns: 300 });
    const claims = [];
    for (const [left, sign, right] of sums) {
      const [test] = await split(`assert f() == (${left}) ${sign} (${right})`);
      if (Array.isArray(test))
        claims.push(`assert repr((${left}) ${sign} (${right})) == repr(${pythonLiteral(test[1])})`);
    }
    expect(claims.length).toBeGreaterThan(60);
    execFileSync("python3", ["-"], { input: claims.join("\n") });
  });

  it("read back any value's literal", async () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, true),
        fc.bigInt().map(int),
        fc.double({ noNaN: true }).map(float),
        fc.string({ unit: "binary" }),
        fc
          .tuple(fc.constantFrom("list", "tuple"), fc.array(tie("value"), { maxLength: 3 }))
          .map((it) => sequence(...it)),
        fc.tuple(fc.oneof(fc.string(), fc.integer()), tie("value")).map((entry) => dict([entry])),
      ),
    }));
    const holds = async (it) => expect(await split(`assert f(${pythonLiteral(it)}) == 0`)).toEqual([[[it], 0]]);
    await fc.assert(
      fc.asyncProperty(value, async (it) => void (await holds(it))),
      { seed: 1 },
    );
  });

  it.each([
    "assert f(1) is True",
    "assert f(1)",
    "assert f(1) != 2",
    "assert f(1) == 2 == 2",
    "assert f(1) == {1, True}",
    "assert f(1) == float('nan')",
    "assert f(1) == f'{2}'",
    "assert f(*[1]) == 2",
    "assert g(1) == 2",
    "from solution import g as f\nassert f(1) == 2",
    "set = list\nassert f(1) == set([1])",
  ])("stay scripts where a call would differ: %s", async (script) => {
    expect(await split(script)).toEqual([script]);
  });

  it("stay scripts beside a checker", async () => {
    expect(await split("assert f(1) == 2", { checker: { language: "python", code: "" } })).toEqual([
      "assert f(1) == 2",
    ]);
  });
});

describe("Python scripts", () => {
  it.each([
    ["asserts that skip the solution", "print\nassert True\nassert len([]) == 0\nassert f(1) == 2", [[[1], 2]]],
    [
      "only the imports and functions that each needs",
      "import math\ndef near(a, b): return abs(a - b) < 1\nassert near(f(1), 2)\nassert f(math.pi)",
      ["def near(a, b): return abs(a - b) < 1\nassert near(f(1), 2)", "import math\nassert f(math.pi)"],
    ],
    ["an assert that needs a variable", "assert f(1) == 2\nn = 4\nassert f(n)\n", [[[1], 2], "n = 4\nassert f(n)\n"]],
    [
      "a check that is never called",
      "METADATA = {}\ndef check(candidate):\n    assert candidate(n = 1) == 2\n    assert candidate(2)",
      [[[], 2], "assert candidate(2)"],
    ],
    [
      "a keyword with a library's name",
      "assert f(time = 1) == 2\nassert f(time = 2) == 3",
      [
        [[], 2],
        [[], 3],
      ],
    ],
    ["a check that is called", "def check(g):\n\tassert g(1) == 2\ncheck(Solution().f)", [[[1], 2]]],
    ["a line break that tree-sitter cannot read", "def check(g):\n    assert g(a = # c\n[1\n,2]) == 2", [[[], 2]]],
    [
      "a main guard",
      "def run(): assert f(1)\nif __name__ == '__main__':\n    run()\n    assert f(2) == 3",
      ["assert f(1)", [[2], 3]],
    ],
    [
      "tests that hold only literal asserts",
      "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): self.assertEqual(f(1), 2)\n    def test_b(self): self.assertTrue(f(2))\n    def test_c(self): self.assertTrue(f(3))\nunittest.main()",
      [[[1], 2], "T.test_b", "T.test_c"],
    ],
  ])("split around %s", async (_, script, tests) => {
    expect(await split(script)).toEqual(tests);
  });

  it.each([
    ["r = f(1)\nassert r\nr = f(2)\nassert r", ["line 2", "line 4"]],
    ["r = f(1)\nassert r[0]\nassert len(r)", ["line 2", "line 3"]],
    ["s = Solution()\nassert s.f(1)\nassert s.f(2)", ["line 2", "line 3"]],
    ["q = Q()\nq.put(1)\nassert q.get() == 1\nassert q.empty()\nassert Q().empty()", ["line 3, 4", "line 5"]],
    ["def test_a(): assert f(1)\nif True:\n    def test_b(): assert f(2)", ["test_a", "test_b"]],
    ["assert f(1) == 1\nassert f(1) == 2", ["line 1", "line 2"]],
    ["import random\nrandom.seed(3)\nassert f(1) == 0\nassert f(2) == 0", ["line 3", "line 4"]],
    ["def is_bad(n): return n > 1\nassert f(3) == 2\nassert f(4) == 2", ["line 2", "line 3"]],
    ["def same(a, b):\n    assert a == b\nsame(f(1), 2)\nsame(1, 1)\nprint(same(f(2), 3))", ["line 3", "line 5"]],
    [
      "import pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_a(n): assert f(n)\n@pytest.mark.skip\ndef test_b(): assert f(0)\ndef test_c(): assert True",
      ["test_a[0]", "test_a[1]"],
    ],
    [
      "class TestF:\n    def test_a(self): assert f(1)\n    class TestG:\n        def test_b(self): assert f(2)",
      ["TestF.test_a", "TestF.TestG.test_b"],
    ],
  ])("find the parts of %j", async (script, parts) => {
    expect(await split(script)).toEqual(parts);
  });

  it.each([
    "a = [2, 1]\nb = a\nf(b)\nassert a == [1, 2]",
    "s = Solution()\ns.put(1)\nassert s.take() == 1\nassert s.take() == 0",
    "store('k', 1)\nassert f('k') == 1\nassert f('j') == 0",
    "with open('t', 'w') as out:\n    out.write('x')\nassert f('t') == 1",
    "LIMIT = 3\nassert f(9) == 3",
    "f('t')\nassert os.path.exists('t')",
    "bad = 0\ntry:\n    assert f(1) == 2\nexcept AssertionError:\n    bad += 1\nassert not bad",
    "try:\n    f(-1)\nexcept ValueError:\n    pass\nelse:\n    assert False",
    "if f(1) != 2:\n    raise SystemExit(1)",
    "assert f(1 ==",
  ])("keep as one test %j", async (script) => {
    expect(await split(script)).toEqual([script]);
  });
});

describe("JavaScript scripts", () => {
  it.each([
    [
      "const t = () => {\n  console.assert(f([1, -2.5], {a: 'x'}) === true)\n  console.assert(1 < 2)\n}",
      [[[[1, -2.5], { a: "x" }], true]],
    ],
    ["const assert = require('assert')\nlet r = f(1);\nassert.ok(r)\nassert.deepEqual(f(2), [])", ["line 3", "line 4"]],
    [
      "describe('f', () => {\n  it('a', () => expect(f(1)).toBe(1))\n  it.skip('b', () => {})\n  it('c', () => {\n expect(f(2)).toBe(1) })\n})",
      ["line 2", "line 4"],
    ],
    ["if (f(1) != 1) throw new Error()", ["if (f(1) != 1) throw new Error()"]],
    ["console.assert(f(1) === null)", ["console.assert(f(1) === null)"]],
  ])("are recognised and split: %j", async (script, tests) => {
    expect(await split(script)).toEqual(tests);
  });
});

describe("prepareProblem", () => {
  it("finds the entry point where scripts use only one name", async () => {
    expect((await prepare({ tests: [{ script: "assert sorted(pick(1)) == [1]" }] })).entry_point).toBe("pick");
    expect((await prepare({ tests: [{ script: "assert pick(drop(1))" }] })).entry_point).toBeUndefined();
  });

  it("lets the problem's own settings win over its statement", async () => {
    const problem = {
      statement: "An error of 1e-4 is allowed. The judge is case-insensitive.",
      tests: [{ input: "", output: "" }],
    };
    expect((await prepare(problem)).compare).toEqual({ float_tolerance: 1e-4, absolute: true, ignore_case: true });
    const compare = { float_tolerance: 0, ignore_case: false };
    expect((await prepare({ ...problem, compare })).compare).toEqual(compare);
  });

  it.each([
    [[{ args: [], expected: 1 }], /^entry_point: missing/],
    [[{ script: "def check(candidate):\n    assert candidate(1) == 2" }], /^entry_point: missing/],
    [[{ script: "assert True" }], /^tests: no assert/],
    [[{ script: "print(f(1) == 2)" }], /^tests: no assert/],
    [[{ script: "assert f(1)", part: "line 1" }], /^tests\[0\]\.part: not one of its parts/],
    [[{ script: "def verify(a, b):\n    assert f(a) == b" }], /nothing calls/],
    [[{ input: "é".repeat(9 << 20), output: "" }], /^tests\[0\]: a test may be at most 16 MB/],
  ])("refuses a bad suite by its field (%#)", async (tests, message) => {
    await expect(prepare({ tests })).rejects.toThrow(message);
  });
});
