import { afterAll, describe, expect, test } from "vitest";
import { runSuite } from "../../src/grade/grade-solution.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { problemsIn, readAll, readOne, rowOf, save, saveRows } from "./files.js";
import { FUNCTION, PROGRAM, SAMPLES } from "./samples.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

async function problemOf(row, options = {}) {
  return (await problemsIn(saveRows(row), { sandbox, ...options }))[0];
}

async function passes(problem, code: string) {
  const results = await runSuite(sandbox, problem, { language: "python", code });
  return results.every(({ verdict }) => verdict === "accepted");
}

const publicMarks = (problem) => problem.tests.map((it) => it.public ?? false);
const method = (header: string, body: string) => `class Solution:\n    def f(self, ${header}:\n        ${body}\n`;

describe("the reference settles what JSON lost", () => {
  test.each([
    [
      "tuples",
      "def f(pairs): return len(set(pairs))",
      "def f(pairs): return len(pairs)",
      [
        [
          [1, 2],
          [1, 2],
        ],
      ],
      1,
    ],
    ["a linked list", "def f(head): return head.next", "def f(head): return head", [[1, 2, 3]], [2, 3]],
    ["a tree", "def f(root): return root.right.left.val", "def f(root): return 2", [[1, null, 2, 7]], 7],
    ["work in place", "def f(xs): xs.sort()", "def f(xs): pass", [[2, 1]], [1, 2]],
    [
      "a list of lists, and a tree",
      method(
        "heads: List[ListNode]) -> Optional[TreeNode]",
        "return TreeNode(heads[0].val, None, TreeNode(heads[1].val))",
      ),
      method("heads)", "return TreeNode(heads[0].val, TreeNode(heads[1].val))"),
      [[[4], [5, 6]]],
      [4, null, 5],
    ],
  ])("%s", async (_, right, wrong, args, answer) => {
    const input_output = { fn_name: "f", inputs: [args], outputs: [answer] };
    const problem = await problemOf({ question: "Do it.", input_output, solutions: [right] });
    expect([await passes(problem, right), await passes(problem, wrong)]).toEqual([true, false]);
  });

  test("a stub does where there is no reference", async () => {
    const cases = [{ input: "[1, 2]", output: "[2]", testtype: "functional" }];
    const starter_code = method("head: ListNode) -> ListNode", "");
    const problem = await problemOf({ problem: "Drop the head.", tests: cases, starter_code });
    expect(await passes(problem, method("head)", "return head.next"))).toBe(true);
    expect(rowOf("verl", problem).prompt[0].content).toMatch(/^Drop the head\.\n\n```python\nclass Solution:/);
  });

  test("tests that only expect None get what becomes of the argument", async () => {
    const completion = method("xs)", "xs.reverse()");
    const script = "def check(candidate):\n    assert candidate(xs = [1, 2]) == None\n";
    const problem = await problemOf({ query: "Reverse.", entry_point: "Solution().f", completion, test: script });
    expect([await passes(problem, completion), await passes(problem, method("xs)", "pass"))]).toEqual([true, false]);
  });

  test.each([
    [
      "an assert",
      "assert f({1: (2,)}, 1j) == 1",
      "",
      [{ 3: [4] }, "(1+2j)"],
      [{ $dict: [[3, { $tuple: [4] }]] }, { $complex: [{ $float: "1.0" }, { $float: "2.0" }] }],
    ],
    [
      "the contract",
      "",
      "\n  assert isinstance(a, set) and isinstance(b[0], tuple)\n",
      [[1], [[2]]],
      [{ $set: [1] }, [{ $tuple: [2] }]],
    ],
  ])("%s gives MBPP+'s inputs their types", async (_, assertion, contract, given, args) => {
    const row = { prompt: '"""Do it."""\n', entry_point: "f", canonical_solution: "def f(a, b):\n  return 1\n" };
    expect((await problemOf({ ...row, assertion, contract, base_input: [given] })).tests).toMatchObject([{ args }]);
  });

  test("MBPP+ compares as sets where its asserts do, in both its forms", async () => {
    const [code, example] = ["def f(xs):\n  return sorted(xs)\n", "assert set(f([2, 1])) == set([1, 2])"];
    const looped = `import numpy as np\ndef assertion(out, exp, atol):\n    assert set(out) == set(exp)\n\ninputs = [[[2, 1]], [[4, 3]]]\nresults = [[1, 2], [3, 4]]\nfor i, (inp, exp) in enumerate(zip(inputs, results)):\n    assertion(f(*inp), exp, 0)\n`;
    for (const row of [
      {
        prompt: `"""\n${example}\n"""\n`,
        entry_point: "f",
        canonical_solution: code,
        base_input: [[[2, 1]], [[4, 3]]],
      },
      { prompt: "Do it.", code, test_list: [example], test: looped },
    ]) {
      const problem = await problemOf(row);
      expect(publicMarks(problem)).toEqual([true, false]);
      expect([
        await passes(problem, "def f(xs): return xs"),
        await passes(problem, "def f(xs): return [1, 2]"),
      ]).toEqual([true, false]);
    }
  });
});

test("a LeetCodeDataset solution has the builtin pow, the tests' helpers and sorted containers", async () => {
  const prompt = "from math import *\n\ndef half(n):\n    return floor(n / 2)\n\ndef unused():\n    pass\n";
  const script = "def check(candidate):\n    assert half(candidate(n = 4)) == 4\n";
  const problem = await problemOf({ ...SAMPLES.leetcodedataset.row, prompt, test: script });
  const code = `class Solution:
    def double(self, n):
        counts, items = SortedDict({n: 1, 9: 2}), SortedList([1, n], key=lambda x: -x)
        items.add(0)
        return pow(2, 1, 5) * counts.peekitem(0)[0] + items.pop() + SortedSet([5, 5, 7]).bisect_left(5)`;
  expect(await passes(problem, code)).toBe(true);
  expect(problem.prompt).not.toContain("unused");
});

test.each([
  [
    "codeforces",
    "generated_checker",
    "import sys\ni, _, o = (open(p).read() for p in sys.argv[1:])\nprint(100 * (abs(int(o)) == 2 * int(i)))",
  ],
  ["klear", "checker", "import sys\nprint(abs(int(sys.argv[2])) == 2 * int(sys.argv[1]))"],
])("%s's checker is asked in its own way", async (format, column, checker) => {
  const problem = await problemOf({ ...SAMPLES[format].row, [column]: checker });
  const verdicts = ["print(-2 * int(input()))", "print(4)", "print('x')"].map((code) => passes(problem, code));
  expect(await Promise.all(verdicts)).toEqual([true, false, false]);
});

test("a testlib generator gets its row's command lines", async () => {
  const row = {
    ...SAMPLES["codecontests-o"].row,
    generator: '#include "testlib.h"',
    commands: ["./gen --n 5", "# large", "./gen --n 9 > 2"],
  };
  expect((await problemOf(row, { testlib: "//" })).generator.commands).toEqual(["--n 5", "--n 9"]);
});

test("EvolveCoder's filtered tests win", async () => {
  const { problem, remarks } = await readOne({
    question: "f",
    tests: ["assert f(1) == 1", "assert f(2) == 9"],
    filtered_tests: ["assert f(1) == 1"],
  });
  expect([problem.tests.length, remarks]).toMatchObject([1, [{ what: "tests that filtered_tests lacks", count: 1 }]]);
});

describe("public tests", () => {
  test.each([
    [
      "Example\nInput\n2\nOutput\n4\nNote: 3 gives 6",
      { inputs: ["2\n", "3\n", "2\n"], outputs: ["4\n", "6\n", "5\n"] },
    ],
    [
      "Input: xs = [1,2], k = 3\nOutput: true",
      {
        fn_name: "f",
        inputs: [
          [[1, 2], 3],
          [[1], 2],
          [[1, 2], 4],
        ],
        outputs: [true, 3, true],
      },
    ],
    [">>> f('a b')\n2", ["assert f('a b') == 2", "assert f('a') == 2", "assert f('a b') == 3"]],
  ])("the example in %j is marked, and no other test", async (question, tests) => {
    expect(publicMarks(await problemOf({ problem: question, tests }))).toEqual([true, false, false]);
  });

  test.each(["verl", "trl", "open-r1", "apps", "mbpp", "acecode", "humaneval"])(
    "%s keeps the marks",
    async (format) => {
      const tests = [2, 3].map((n) => ({ args: [n], expected: 2 * n, ...(n === 3 && { public: true }) }));
      const problem = await problemOf({ id: "d", statement: "Double n.", entry_point: "double", tests });
      expect(publicMarks(await problemOf(rowOf(format, problem)))).toEqual([false, true]);
    },
  );
});

describe("any table", () => {
  const columns = { id: "meta.key", statement: "body", tests: "checks", solutions: "answer" };

  test("is read by the names of its columns", async () => {
    const row = { meta: '{"key": 7}', body: "Double n.", checks: "assert double(2) == 4", answer: FUNCTION, level: 1 };
    expect(await problemOf(row, { columns })).toMatchObject({
      id: "7",
      statement: "Double n.",
      entry_point: "double",
      tests: [{ args: [2], expected: 4 }],
      solutions: [{ code: FUNCTION, label: "correct" }],
      extra: { level: 1 },
    });
    expect((await readOne({ ...row, checks: null }, { columns })).error).toMatch(/^checks: missing .* has meta, body/);
  });

  test.each([",", ";", "\t"])("may be a spreadsheet that parts its cells with %j", async (mark) => {
    const lines = [
      ["body", "in", "out", "ms"],
      ['"Print\n""2n"", é"', "2", "4", "900"],
      ["", "", "", ""],
    ];
    const path = save(
      `\ufeff${lines
        .map((cells) => cells.join(mark))
        .join("\r\n")
        .replace("ms\r", "ms")}`,
      "sheet.csv",
    );
    const options = { columns: { statement: "body", inputs: "in", outputs: "out", time_limit_ms: "ms" } };
    expect(await problemsIn(path, options)).toMatchObject([
      { statement: 'Print\n"2n", é', tests: [{ input: "2", output: "4" }], time_limit_ms: 900 },
    ]);
  });

  test.each([
    [[["2", "4"]]],
    [[{ stdin: "2", expected_output: "4" }]],
    [{ input: ["2"], output: ["4"] }],
    ["[{'input': '2', 'output': '4'}]"],
  ])("may hold its tests as %j", async (checks) => {
    expect((await problemOf({ checks }, { columns: { tests: "checks" } })).tests).toEqual([
      { input: "2", output: "4" },
    ]);
  });

  test("a column can also replace a field of a known format", async () => {
    const row = { ...SAMPLES.apps.row, english: "Twice n.", slow: PROGRAM };
    const problem = await problemOf(row, { columns: { statement: "english", wrong_solutions: "slow" } });
    expect(problem).toMatchObject({ statement: "Twice n.", solutions: [{ label: "correct" }, { label: "wrong" }] });
  });

  test("a statement under another name is found, and what went unread is named", async () => {
    const tests = [{ input: "1", output: "2" }];
    const [{ problem, remarks }] = await readAll(
      saveRows({ description: "Double n.", tests, hidden: tests, essay: "a ".repeat(200), tag: "x" }),
    );
    expect(problem.statement).toBe("Double n.");
    expect(remarks.map(({ what }) => what)).toEqual([
      "statements taken from the column description",
      "hidden (tests)",
      "essay (a long text)",
    ]);
  });
});
