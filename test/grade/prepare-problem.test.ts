import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pythonLiteral } from "../../src/domain/python-literal.js";
import { dict, float, int, sequence } from "../../src/domain/value.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";

const PYTEST = 'assert __import__("pytest").main([__file__]) == 0';

/** Also checks that preparing again changes nothing. */
async function prepare(problem) {
  const once = await prepareProblem({ solutions: [], ...problem });
  expect(await prepareProblem(once)).toEqual(once);
  return once;
}

async function split(script, more = {}) {
  const { tests } = await prepare({ entry_point: "f", tests: [{ script }], ...more });
  return tests.map((test) => test.script ?? [test.args, test.expected]);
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
    ["asserts that skip the solution", "assert True\nassert len([]) == 0\nassert f(1) == 2", [[[1], 2]]],
    [
      "only what each needs",
      "import math\nn = 4\nassert f(n)\nassert f(math.pi)",
      ["n = 4\nassert f(n)", "import math\nassert f(math.pi)"],
    ],
    ["a name used twice", "r = f(1)\nassert r\nr = f(2)\nassert r", ["r = f(1)\nassert r", "r = f(2)\nassert r"]],
    [
      "two looks at a result",
      "r = f(1)\nassert r[0]\nassert len(r)",
      ["r = f(1)\nassert r[0]", "r = f(1)\nassert len(r)"],
    ],
    [
      "a shared Solution",
      "s = Solution()\nassert s.f(1)\nassert s.f(2)",
      [1, 2].map((n) => `s = Solution()\nassert s.f(${n})`),
    ],
    ["a seed", "import random\nrandom.seed(3)\nassert f(1) > 0", ["import random\nrandom.seed(3)\nassert f(1) > 0"]],
    [
      "a check that is never called",
      "def check(candidate):\n    assert candidate(1) == 2\n    assert candidate(2)",
      [[[1], 2], "def check(candidate):\n    assert candidate(2)\ncheck(candidate)"],
    ],
    ["a check that is called", "def check(g):\n\tassert g(1) == 2\ncheck(f)", [[[1], 2]]],
    [
      "a main guard",
      "def run(): assert f(1)\nif __name__ == '__main__':\n    run()\n    assert f(2) == 3",
      ["def run():\n    assert f(1)\nrun()", [[2], 3]],
    ],
    [
      "a helper that asserts",
      "def same(a, b):\n    assert a == b\nsame(f(1), 2)\nsame(1, 1)",
      ["def same(a, b):\n    assert a == b\nsame(f(1), 2)"],
    ],
    [
      "a skipped test",
      "import pytest\n@pytest.mark.skip\ndef test_a(): assert f(0)\ndef test_b(): assert f(1) == 2\npytest.main()",
      [[[1], 2]],
    ],
    [
      "a pytest class",
      "class TestF:\n    def test_a(self):\n        assert f(1)",
      ["class TestF:\n    def test_a(self):\n        assert f(1)\nTestF().test_a()"],
    ],
    [
      "parametrized rows",
      "import pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_a(n):\n    assert f(n)",
      [1, 2].map(
        (n) => `import pytest\n@pytest.mark.parametrize('n', [${n}])\ndef test_a(n):\n    assert f(n)\n${PYTEST}`,
      ),
    ],
    [
      "a unittest runner, which would not raise",
      "import unittest\nclass T(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(f(1), 2)\n        self.assertTrue(f(2))\nrunner = unittest.TextTestRunner()\nrunner.run(T('test_a'))",
      [
        [[1], 2],
        'import unittest\nclass T(unittest.TestCase):\n    def test_a(self):\n        self.assertTrue(f(2))\nT("test_a").debug()',
      ],
    ],
  ])("split around %s", async (_, script, tests) => {
    expect(await split(script)).toEqual(tests);
  });

  it.each([
    "q = Queue()\nq.put(1)\nassert q.get() == 1\nassert q.empty()",
    "a = [2, 1]\nb = a\nf(b)\nassert a == [1, 2]",
    "a = [[2, 1]]\nfor row in a:\n    f(row)\nassert a == [[1, 2]]",
    "assert f(1) == 1\nassert f(1) == 2",
    "s = Solution()\ns.put(1)\nassert s.take() == 1\nassert s.take() == 0",
    "store('k', 1)\nassert f('k') == 1\nassert f('j') == 0",
    "assert f('k') == 1\nassert size() == 1",
    "with open('t', 'w') as out:\n    out.write('x')\nassert f('t') == 1",
    "n = 1\nif f(0):\n    n = 2\nassert f(n)",
    "seen = 0\ndef note():\n    global seen\n    seen += 1\nf(note)\nassert seen == 1",
    "def twice(x):\n    return f(x) * scale\nscale = 2\nassert twice(1)",
    "def test_a():\n    if f(0):\n        return\n    assert f(1)\n    assert f(2)\ntest_a()",
    "try:\n    f(-1)\nexcept ValueError:\n    pass\nelse:\n    assert False",
    "if f(1) != 2:\n    raise SystemExit(1)",
  ])("keep together %j", async (script) => {
    expect(await split(script)).toEqual([script]);
  });

  it("pass and fail, once split, as they did whole", async () => {
    const statement = fc.constantFrom(
      ...[
        "a = [1]",
        "b = a",
        "b = [a]",
        "b = list(a)",
        "n = 2",
        "n += 1",
        "a += [n]",
        "a.append(n)",
        "b.pop() if b else 0",
      ],
      ...["n = f(a)", "f(b)", "a[:] = b", "a, b = b, a", "if n > 2:\n    a = []", "for n in a[:0]:\n    pass"],
      ...["def g():\n    return f(a)", "g()", "assert f(a) == ?", "assert f(b) + n == ?", "assert g() == ?"],
    );
    const bodies = fc.sample(fc.array(statement, { minLength: 6, maxLength: 14 }), { seed: 1, numRuns: 300 });
    const start = ["a, b, n = [], [], 0", "g = lambda: 0"];
    const python = (code, data) => {
      const f = "import json, sys\ndef f(x):\n    x.append(0)\n    return len(x)\ndata = json.load(sys.stdin)\n";
      return JSON.parse(execFileSync("python3", ["-c", f + code], { input: JSON.stringify(data) }));
    };
    const fill = `def fill(lines):
    names = {"f": f}
    for line in lines:
        if "?" in line: yield line.replace("?", str(eval(line[7:-5], names)))
        else: exec(line, names); yield line
print(json.dumps(["\\n".join(fill(lines)) for lines in data]))`;
    const scripts = python(
      fill,
      bodies.map((body) => [...start, ...body, "assert f(a) + len(b) + n == ?"]),
    );
    const pieces = (await Promise.all(scripts.map((script) => split(script)))).flat();
    const failing = `def fails(piece):
    try: exec(piece, {"f": f})
    except Exception: return True
print(json.dumps(list(filter(fails, data))))`;
    expect(python(failing, pieces)).toEqual([]);
    expect(pieces.length).toBeGreaterThan(scripts.length);
  });

  it.each([
    ["def test_a(capsys):\n    f(1)\n    assert capsys.readouterr().out", true],
    ["from unittest.mock import patch\nwith patch('solution.g'):\n    assert f(1)", true],
    ["class Square(Shape):\n    pass\nassert f(Square())", true],
    ["class Link:\n    def __init__(self): self.next = None\nassert f(Link())", undefined],
    ["assert f('patch stdout')", undefined],
  ])("decide on sharing the process for %j", async (script, beside) => {
    expect((await prepare({ entry_point: "f", tests: [{ script }] })).tests[0].beside).toBe(beside);
  });
});

describe("JavaScript scripts", () => {
  it.each([
    [
      "const t = () => {\n  console.assert(f([1, -2.5], {a: 'x'}) === true)\n  console.assert(f(1) == 1)\n  console.assert(1 < 2)\n}",
      [[[[1, -2.5], { a: "x" }], true], "const t = () => {\n  console.assert(f(1) == 1)\n}\nt()"],
    ],
    [
      "const assert = require('assert')\nlet r = f(1);\nassert.ok(r)\nassert.deepEqual(f(2), [])",
      [
        "const assert = require('assert')\nlet r = f(1);\nassert.ok(r)",
        "const assert = require('assert')\nassert.deepEqual(f(2), [])",
      ],
    ],
    [
      "console.assert(f(two()) === 1)\nfunction two() { return 2 }",
      ["function two() { return 2 }\nconsole.assert(f(two()) === 1)"],
    ],
    [
      "let n = 0\nconsole.log(n);\n[1].forEach(() => n++)\nconsole.assert(f(n) === 1)",
      ["let n = 0;\n[1].forEach(() => n++)\nconsole.assert(f(n) === 1)"],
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
    [
      [{ script: "assert f(1)" }, { script: "x = 1\nassert f(1 ==" }],
      /^tests\[1\]\.script: not valid python, near line 2/,
    ],
    [[{ script: "def verify(a, b):\n    assert f(a) == b" }], /nothing calls/],
    [[{ script: `assert f(${"[".repeat(5000)}${"]".repeat(5000)})` }], /nests deeper/],
    [[{ input: "é".repeat(9 << 20), output: "" }], /^tests\[0\]: a test may be at most 16 MB/],
  ])("refuses a bad suite by its field (%#)", async (tests, message) => {
    await expect(prepare({ tests })).rejects.toThrow(message);
  });
});
