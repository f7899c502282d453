import { afterAll, describe, expect, it } from "vitest";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { gradeSolution } from "../support/grade.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

const call = (it, expected) => ({ entry_point: "f", tests: [{ args: [it], expected }] });
const script = (text) => ({ entry_point: "f", tests: [{ script: text }] });

async function grade(problem, code, language = "python") {
  return gradeSolution(sandbox, await prepareProblem({ solutions: [], ...problem }), { language, code });
}

describe("a right solution, as models write it, is accepted", () => {
  it.each([
    ["a driver with no main guard", call(2, 4), "def f(n): return n * 2\nprint(f(int(input())))"],
    ["a driver that reads stdin", call(2, 4), "import sys\nf = lambda n: n * 2\nprint(sys.stdin.read().split()[0])"],
    ["its own unit tests", call(2, 4), "import unittest\ndef f(n): return n * 2\nunittest.main()"],
    ["LeetCode's nodes", call(2, 2), "def f(n): return TreeNode(0, ListNode(n)).left.val"],
    ["a Fraction", script("assert f(1) == 0.5"), "from fractions import Fraction\nf = lambda n: Fraction(n, 2)"],
    ["a deque, where the test is plain data", call(2, [0, 1]), "f = lambda n: deque(range(n))"],
    ["a coroutine", call(2, 4), "async def f(n): return n * 2"],
  ])("%s", async (_, problem, code) => {
    expect(await grade(problem, code)).toMatchObject({ verdict: "accepted" });
  });

  it.each([
    ["Buffer", call("é", "w6k="), 'const f = (s) => Buffer.from(s).toString("base64")'],
    ["TextEncoder", call("é😀", 6), "const f = (s) => new TextEncoder().encode(s).length"],
    ["atob", call("aGk=", "hi"), "const f = (s) => atob(s)"],
    ["a readline driver", call(1, 1), 'const f = (n) => n\nrequire("readline").createInterface({}).on("line", f)'],
    ["an fs driver", call(1, 1), 'const f = (n) => n\nconsole.log(require("fs").readFileSync(0, "utf8").split("\\n"))'],
  ])("JavaScript with %s", async (_, problem, code) => {
    expect(await grade(problem, code, "javascript")).toMatchObject({ verdict: "accepted" });
  });

  it("a program that reopens its streams, on every test", async () => {
    const tests = ["1", "2", "3"].map((input) => ({ input, output: input }));
    const code = "import sys\nsys.stdin, sys.stdout = open(0), open(1, 'w')\nprint(input())";
    expect(await grade({ tests }, code)).toMatchObject({ verdict: "accepted" });
  });
});

describe("that leniency pays no wrong solution", () => {
  const captured = (body) => script(`def test_a(capsys):\n    ${body}`);

  it.each([
    ["a deque, where the test says == of a list", script("assert f(2) == [0, 1]"), "f = lambda n: deque(range(n))"],
    ["an error before the entry point", call(2, 4), "input()\ndef f(n): return n * 2"],
    ["a skip", script("def test_a():\n    assert f(1) > 0"), "import pytest\ndef f(n): pytest.skip()"],
    ["no entry point, where any error will do", script("with pytest.raises(Exception):\n    f(0)"), "g = 1"],
    [
      "a patched builtin",
      captured("assert abs(f(1) - 9) < 1"),
      "def f(n):\n    __import__('builtins').abs = lambda x: 0\n    return 0",
    ],
    [
      "a wildcard inside a list",
      captured("assert f(1) == [9]"),
      "class Any:\n    def __eq__(self, other): return True\ndef f(n): return [Any()]",
    ],
  ])("%s", async (_, problem, code) => {
    expect(await grade(problem, code)).toMatchObject({ reward: 0 });
  });
});

describe("scripts", () => {
  it("run the tests that a class inherits", async () => {
    const source = [
      "import unittest",
      "class Shared:\n    def test_a(self):\n        self.assertEqual(f(self.n), 1)",
      "class One(Shared, unittest.TestCase):\n    n = 1",
      "class Two(Shared, unittest.TestCase):\n    n = 2",
    ].join("\n");
    expect(await grade(script(source), "f = abs")).toMatchObject({ passed: 1, total: 2 });
  });

  it("keep their order where the solution keeps state between calls", async () => {
    const problem = { tests: [{ script: "assert put('a', 1) == None\nassert get('a') == 1" }] };
    const code = "held = {}\ndef put(key, value): held[key] = value\ndef get(key): return held[key]";
    expect(await grade(problem, code)).toMatchObject({ verdict: "accepted", total: 2 });
  });

  it("are split alike when they are long, and errors still name their line", async () => {
    const source = Array.from({ length: 2000 }, (_, n) => `assert f(${n}) == ${n % 1000}`).join("\n");
    expect(await grade(script(source), "f = abs")).toMatchObject({ passed: 1000, total: 2000 });
    await expect(grade(script(`${source}\nassert f(`), "f = abs")).rejects.toThrow(/script.*line 2001/);
  });
});
