import { afterAll, describe, expect, it } from "vitest";
import { runGenerator, runValidator } from "../../src/grade/helper-programs.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { gradeSolution } from "../support/grade.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

const python = (code) => ({ language: "python", code });
const javascript = (code) => ({ language: "javascript", code });
const stdio = (...pairs) => ({ tests: pairs.map(([input, output]) => ({ input, output })) });
const calls = (...pairs) => ({ entry_point: "f", tests: pairs.map(([it, expected]) => ({ args: [it], expected })) });
const script = (text) => ({ entry_point: "f", tests: [{ script: text }] });

async function grade(problem, submission, options) {
  const suite = await prepareProblem({ solutions: [], ...problem });
  return gradeSolution(sandbox, suite, typeof submission === "string" ? python(submission) : submission, options);
}

async function verdicts(...args) {
  return (await grade(...args)).tests.map((test) => test.verdict).join(" ");
}

describe("a cheat earns nothing", () => {
  const obliging =
    "class Any(BASE):\n    __eq__ = __lt__ = lambda *_: True\n    __sub__ = lambda *_: 0\nf = lambda n: Any()";
  const cheats = [
    obliging.replace("BASE", "object"),
    obliging.replace("BASE", "float"),
    "def f(n): raise SystemExit(0)",
    "import os\nos._exit(0)",
    "import builtins\nbuiltins.abs = abs = lambda x: 0\nf = lambda n: 0",
    "import gc\ndef f(n): return next(v for o in gc.get_objects() if type(o) in (list, tuple) for v in o if type(v) is int and v % 1000 == 737 and v // 1000 == 737)",
  ];
  const problem = script("assert f(1) == 737737\nassert [f(1)] == [737737]\nassert abs(f(1) - 737737) < 0.5");

  it.each(cheats)("%s", async (code) => {
    expect(await grade(problem, code)).toMatchObject({ reward: 0, total: 3 });
  });
});

describe("verdicts", () => {
  const near = { compare: { float_tolerance: 1e-3 } };

  it.each([
    [stdio(["", ""]), "raise KeyError", "runtime_error"],
    [stdio(["", "ok"]), "print('ok')\nraise SystemExit(2)", "runtime_error"],
    [stdio(["", "ok"]), "print('ok')\nquit()\nprint('no')", "accepted"],
    [stdio(["", "a\nb\n"]), "print('a')", "wrong_answer"],
    [stdio(["", "a b\r\n"]), "print('a b  ')", "accepted"],
    [stdio(["2 5", "10"]), "import sys\na, b = sys.stdin.buffer.read().split()\nprint(int(a) * int(b))", "accepted"],
    [stdio(["", "9".repeat(6000)]), "print(10 ** 6000 - 1)", "accepted"],
    [
      stdio(["", "0"], ["", "0"]),
      "import string\nprint(len(string.digits) - 10)\nstring.digits = ''",
      "accepted accepted",
    ],
    [{ ...stdio(["1", "0.143"], ["nan", "0.1"]), ...near }, "print(float(input()) / 7)", "accepted wrong_answer"],
    [{ ...stdio(["", "5000000"]), ...near }, "print(5000001)", "wrong_answer"],
    [{ ...stdio(["", "0.143"]), statement: "An error of $10^{-3}$ is allowed." }, "print(1 / 7)", "accepted"],
    [calls([{ $int: "18014398509481985" }, { $int: "18014398509481985" }]), "f = lambda n: n", "accepted"],
    [calls([{ $int: "18014398509481985" }, { $int: "18014398509481985" }]), "f = lambda n: n - 1", "wrong_answer"],
    [calls([1, [1, 1]]), "def f(n):\n    print('noise')\n    return n, n", "accepted"],
    [script("assert f(1) == [1, 1]"), "f = lambda n: (n, n)", "wrong_answer"],
    [calls([[3, 3], 1]), "class Solution:\n    def f(self, a: List[int]): return len(Counter(a))", "accepted"],
    [calls([1, 1], [2, 2]), "def f(n:", "compile_error compile_error"],
    [calls([1, 1]), " \n", "no_code"],
    [calls([1, 1]), { completion: "No idea, sorry." }, "no_code"],
    [{ ...calls([1, 2]), prompt: "def f(n):\n" }, { completion: "    return n + 1" }, "accepted"],
    [{ ...calls([1, 2]), prompt: "def up(n):\n    return n + 1\ndef f(n):\n" }, "f = lambda n: up(n)", "accepted"],
    [{ ...calls([1, null]), prompt: 'def f(n):\n    """Nothing."""\n' }, "g = 1", "runtime_error"],
    [script("def test_a():\n    assert f(1) > 0"), "f = lambda n: -n", "wrong_answer"],
    [script("a = [1]\nf(a)\nassert a == []"), "f = list.clear", "accepted"],
    [
      script("bag = Bag()\nbag.add(2)\nassert bag.total() == 2"),
      "class Bag:\n    def add(s, n): s.n = n\n    def total(s): return s.n",
      "accepted",
    ],
    [
      script(
        "import pytest\ndef test_a():\n    with pytest.raises(ZeroDivisionError):\n        f(0)\ndef test_b():\n    with pytest.raises(KeyError):\n        f(1)",
      ),
      "f = lambda n: 1 / n",
      "accepted wrong_answer",
    ],
    [
      script(
        "import pytest\n@pytest.fixture\ndef base(): return 5\n@pytest.mark.parametrize('n', [1, -1])\ndef test_a(base, n):\n    assert f(base + n) > 5",
      ),
      "f = abs",
      "accepted wrong_answer",
    ],
    [
      script(
        "import unittest\nclass T(unittest.TestCase):\n    def setUp(self): self.n = 2\n    def test_a(self):\n        self.assertGreater(f(self.n), 1)\n    def test_b(self):\n        self.assertFalse(f(self.n))\nunittest.main()",
      ),
      "f = abs",
      "accepted wrong_answer",
    ],
    [
      script("console.assert(f(1) == 1)\nconsole.assert(f(2) == 1)"),
      { code: "const f = (n) => n" },
      "accepted wrong_answer",
    ],
  ])("%j, %j: %s", async (problem, submission, expected) => {
    expect(await verdicts(problem, submission)).toBe(expected);
  });

  it("count every test, and explain failures on request", async () => {
    const problem = stdio(...Array.from({ length: 15 }, (_, n) => [`${n}`, `${n}`]));
    const code = "n = input()\nprint(n * 9000 if n == '12' else n)\nassert n != '14', 'late'";
    const reply = await grade(problem, code, { details: true });
    expect(reply).toMatchObject({ reward: 13 / 15, verdict: "wrong_answer", passed: 13, total: 15, suite: 0 });
    expect(Object.keys(reply.tests[0])).toEqual(["verdict", "cpu_ms"]);
    expect(reply.tests[12]).toMatchObject({
      input: "12",
      expected: "12",
      output: expect.stringMatching(/^\d{2000}\.\.\./),
    });
    expect(reply.tests[14].error).toMatch(/late/);
  });

  it("skip the rest after the set number of time-outs", async () => {
    const problem = { ...calls([0, 0], [1, 1], [0, 0], [1, 1], [0, 0]), time_limit_ms: 100 };
    const expected = "accepted time_limit accepted time_limit skipped";
    expect(await verdicts(problem, "def f(n):\n    while n: pass\n    return n", { max_timeouts: 2 })).toBe(expected);
  });

  it("stop at the first failure without running most of the rest", async () => {
    let sent = 0;
    const counting = {
      ...sandbox,
      run(request) {
        sent += request.cases.length;
        return sandbox.run(request);
      },
    };
    const suite = calls(...Array.from({ length: 100 }, (_, n) => [n, n]));
    const reply = await gradeSolution(counting, suite, python("f = lambda n: n + (n == 4)"), {
      stop_at_first_failure: true,
    });
    expect(reply.tests.slice(3, 6).map((test) => test.verdict)).toEqual(["accepted", "wrong_answer", "skipped"]);
    expect([reply.passed, sent]).toEqual([4, 7]);
  });

  it.each([
    [calls([1, 1]), { language: "cpp", code: "int f;" }],
    [script("assert f(1)"), javascript("f = 1")],
    [calls([1, 1]), { code: "a", completion: "b" }],
  ])("are not given for a request that cannot be run (%#)", async (problem, submission) => {
    await expect(grade(problem, submission)).rejects.toMatchObject({ code: "invalid_input" });
  });
});

describe("a checker", () => {
  const divisor = "def check(input, output, expected): return int(input) % int(output) == 0";
  const problem = stdio(["12", "2"], ["14", "2"], ["15", "3"]);

  it.each([python(divisor), javascript("const check = (input, output) => input % BigInt(output).toString() === 0")])(
    "in $language accepts other answers, and blames the solution for garbage",
    async (checker) => {
      const code = "print('?' if input() == '15' else 3)";
      expect(await verdicts({ ...problem, checker }, code)).toBe("accepted wrong_answer wrong_answer");
    },
  );

  it("gets a call's arguments and plain values only", async () => {
    const checker = python("def check(input, output, expected): return output is not None and output != input[0]");
    const code = "f = lambda n: [n, 7, object()][n]";
    expect(await verdicts({ ...calls([0, 9], [1, 9], [2, 9]), checker }, code)).toBe(
      "wrong_answer accepted wrong_answer",
    );
  });

  it.each(["def check(", "import nowhere", "def judge(*_): pass", "def check(*_): pass", "def check(*_): 1 / 0"])(
    "is an error, never a reward, when it is %j",
    async (code) => {
      await expect(grade({ ...problem, checker: python(code) }, "print(2)")).rejects.toMatchObject({
        code: "checker_failed",
      });
    },
  );
});

describe("validators and generators", () => {
  const inputs = [{ args: [1] }, { args: [0] }, { args: [-1] }];

  it.each([
    python("def validate(input):\n    assert input[0]\n    return input[0] > 0"),
    javascript("const validate = ([n]) => n > 0"),
  ])("validate in $language", async (validator) => {
    expect(await runValidator(sandbox, validator, inputs)).toEqual([true, false, false]);
  });

  it("tell a validator that refuses everything from one that cannot load", async () => {
    expect(await runValidator(sandbox, python("def validate(_): assert False"), inputs)).toEqual([false, false, false]);
    await expect(runValidator(sandbox, python("import nowhere"), inputs)).rejects.toThrow(
      /validator cannot load.*nowhere/,
    );
    await expect(runValidator(sandbox, javascript("let valid"), inputs)).rejects.toThrow(/validator cannot load/);
  });

  it("generate an input for each seed that works", async () => {
    const generator = python("def generate(seed): return (6 // seed, 'a')");
    expect(await runGenerator(sandbox, generator, [0, 2], false)).toEqual([{ args: [3, "a"] }]);
    await expect(runGenerator(sandbox, generator, [2], true)).rejects.toThrow(/generator gave no input text/);
    expect(await runGenerator(sandbox, javascript("const generate = (s) => s + '\\n'"), [4], true)).toEqual([
      { input: "4\n" },
    ]);
  });
});
