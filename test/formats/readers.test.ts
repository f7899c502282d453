import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { entryPointOf } from "../../src/formats/entry-point.js";
import { problemFromGroundTruth } from "../../src/formats/ground-truth.js";
import { runValidator } from "../../src/grade/helper-programs.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { gradeSolution } from "../support/grade.js";
import { folder, problemsIn, readOne, save } from "./files.js";
import { FUNCTION, PROGRAM, pickled, SAMPLES, WRONG_FUNCTION } from "./samples.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

function readChanged(format: string, changes = {}, options = {}) {
  return readOne({ ...SAMPLES[format].row, ...changes }, { sandbox, ...options });
}

function readApps(tests, ...solutions: string[]) {
  return readChanged("apps", { input_output: JSON.stringify(tests), solutions: JSON.stringify(solutions) });
}

describe("APPS", () => {
  test.each([
    ["wrapped answers", [2], [4], "def f(n): return 2 * n", { args: [2], expected: 4 }],
    ["answers that are lists", [2], [4], "def f(n): return [2 * n]", { args: [2], expected: [4] }],
    ["quoted strings", ['"ab"'], '"A"', "def f(s): return s[0].upper()", { args: ["ab"], expected: "A" }],
    ["integer keys", [{ 1: 5 }], 5, "def f(d): return d[1]", { args: [{ $dict: [[1, 5]] }], expected: 5 }],
  ])("the reference settles %s", async (_, input, output, code, expected) => {
    const { problem } = await readApps({ fn_name: "f", inputs: [input], outputs: [output] }, "def f(x): 1 / 0", code);
    expect(problem.tests).toEqual([expected]);
  });

  test("stdio may be lists of lines", async () => {
    const { problem } = await readApps({ inputs: [["2", [1, 2]]], outputs: [[3]] });
    expect(problem.tests).toEqual([{ input: "2\n1 2\n", output: "3\n" }]);
  });

  test("Python 2 is counted, and programs rewritten for APPS's harness are restored", async () => {
    const rewritten = "n = int(input())\ndef f():\n    nonlocal n\n    n *= 2\nf()\nprint(n)\nreturn\nprint(0)\n";
    const nested = "def f(n):\n    def g():\n        nonlocal n\n        return\n# print this\n";
    const given = ["print 2 * input()", "print(raw_input())", rewritten, nested];
    const { problem, remarks } = await readApps({ inputs: ["2"], outputs: ["4"] }, ...given);
    expect(remarks.map(({ kind }) => kind)).toEqual(["left_out", "left_out", "adjusted"]);
    expect(problem.solutions[1].code).toBe(nested);
    expect((await gradeSolution(sandbox, problem, problem.solutions[0])).verdict).toBe("accepted");
  });

  test("a row with no tests, or with uneven lists, is bad", async () => {
    expect((await readChanged("apps", { input_output: "" })).error).toBe("input_output: the row has no tests");
    expect((await readApps({ inputs: ["1", "2"], outputs: ["2"] })).error).toMatch(/2 inputs but 1 outputs/);
  });

  test("folders are rows, named by their split where numbers repeat", async () => {
    for (const split of ["test", "train"]) {
      save("Double n.", `apps/${split}/0000/question.txt`);
      save(`\ufeff${SAMPLES.apps.row.input_output}`, `apps/${split}/0000/input_output.json`);
      save(JSON.stringify([PROGRAM]), `apps/${split}/0000/solutions.json`);
      save('{"difficulty": "easy"}', `apps/${split}/0000/metadata.json`);
    }
    const problems = await problemsIn(join(folder, "apps"));
    expect(problems.map(({ id }) => id)).toEqual(["test/0000", "train/0000"]);
    expect(problems[0]).toMatchObject({ extra: { difficulty: "easy" }, solutions: [{ code: PROGRAM }] });
    expect((await problemsIn(join(folder, "apps/test")))[0].id).toBe("0000");
  });
});

test.each([
  ["2.5 seconds", "512 megabytes", 2500, 512],
  ["0.5 - 1 secs", "50000 bytes", 1000, undefined],
  ["500 ms", "1 GB", 500, 1024],
  ["100 seconds", null, 60_000, undefined],
])("TACO's limits: %s, %s", async (time_limit, memory_limit, time, memory) => {
  const { problem } = await readChanged("taco", { time_limit, memory_limit });
  expect([problem.time_limit_ms, problem.memory_limit_mb]).toEqual([time, memory]);
});

test("CodeContests keeps limits, counts other languages and marks generated tests", async () => {
  const { problem, remarks } = await readChanged("codecontests");
  expect(problem).toMatchObject({ time_limit_ms: 1500, memory_limit_mb: 256 });
  expect(problem.tests.map(({ provenance }) => provenance?.proposer)).toEqual([undefined, "source-generated"]);
  expect(remarks.map(({ what }) => what)).toEqual(["solutions in Python 2"]);
  expect((await readChanged("codecontests", {}, { skipGenerated: true })).problem.tests).toHaveLength(1);
});

test("CodeContests keeps Java solutions", async () => {
  const { problem } = await readChanged("codecontests", { solutions: { language: [4], solution: ["class Main {}"] } });
  expect(problem.solutions[0]).toMatchObject({ language: "java", label: "correct" });
});

test("a testlib checker is kept when the header is given, and reported when it is not", async () => {
  const checker = '#include "testlib.h"\nint main() {}\n';
  const given = await readChanged("codecontests-plus", { checker }, { testlib: "// header" });
  expect(given.problem.checker).toEqual({ language: "cpp", code: checker, files: { "testlib.h": "// header" } });
  const { problem, remarks } = await readChanged("codecontests-plus", { checker });
  expect([problem.checker, problem.extra.checker]).toEqual([undefined, checker]);
  expect(remarks[0].what).toMatch(/--testlib/);
});

test("EvalPlus's contract is a validator, and inputs that break it are counted", async () => {
  const { problem, remarks } = await readChanged("evalplus", { plus_input: [[null]], atol: 0.01 });
  expect(problem).toMatchObject({ tests: [{ args: [2], expected: 4 }], compare: { float_tolerance: 0.01 } });
  expect(remarks).toMatchObject([{ what: "inputs that the contract refuses", count: 1 }]);
  expect(await runValidator(sandbox, problem.validator, [{ args: [1] }, { args: [-1] }])).toEqual([true, false]);
});

test("a pickle that is not a string is refused", async () => {
  const private_test_cases = deflateSync(Buffer.from("\x80\x04]\x94.", "latin1")).toString("base64");
  const { error } = await readChanged("livecodebench", { private_test_cases });
  expect(error).toBe("private_test_cases: the pickle holds something other than a string");
});

test("dicts that Python printed are read", async () => {
  const tests = [{ input: "2\n", output: "4" }];
  expect((await readChanged("kodcode", { test: "{'stdin': ['2\\n'], 'stdout': ['4']}" })).problem.tests).toEqual(tests);
  const verification_info = "{'test_cases': [{'input': '2\\n', 'output': '4', 'fn_name': None}]}";
  expect((await readChanged("open-r1", { verification_info })).problem.tests).toEqual(tests);
});

test.each([
  ["assert set(shared([1], [1])) == set([1])", "", "shared"],
  ["assert math.isclose(area(2), 12.56, rel_tol=0.01)", "", "area"],
  ["assert sum(1, 2) == 3", "def sum(a, b): pass", "sum"],
  ["assert depth(Node(1), Node(2)) == 'f(1)'", "class Node: pass\ndef depth(a, b): pass", "depth"],
  ["assert Solution().add(1, 2) == 3", "", "add"],
  ["def test_it():\n    got = parse('x')\n    assert len(got) == 1", "", "parse"],
])("the entry point of %j", (script, definitions, name) => {
  expect(entryPointOf([script], definitions)).toBe(name);
});

describe("ground truth", () => {
  const check = "def check(candidate):\n    assert candidate(2) == 4\n    assert candidate(n = 3) == 6\n";
  const cases = (more) => [2, 3].map((n) => ({ input: `${n}`, output: `${2 * n}`, ...more }));
  const method = (code) => `class Solution:\n${code.replace("(n)", "(self, n)").replace(/^/gm, "    ")}`;

  test.each(
    Object.entries({
      lists: { inputs: [[2], [3]], outputs: [4, 6], fn_name: "double" },
      wrapped: { inputs: [[2], [3]], outputs: [[4], [6]], fn_name: "double" },
      lines: { inputs: ["2", "3"], outputs: ["4", "6"], fn_name: "double" },
      cases: cases({ fn_name: "double" }),
      functional: cases({ testtype: "functional", metadata: { func_name: "double" } }),
      pickled: pickled(JSON.stringify(cases({ fn_name: "double" }))),
      script: { functional: "assert double(2) == 4\nassert double(3) == 6" },
      asserts: { assert_case: ["assert double(2) == 4", "assert double(3) == 6"], inputs: null },
      check: { import_prefix: "import math", test_code: check, entry_point: "Solution().double" },
      "open-r1": { language: "python", test_cases: cases({ type: "function_call", fn_name: "double" }) },
    }),
  )("%s, as an object or as text", async (_, truth) => {
    const problem = problemFromGroundTruth(truth);
    expect(problemFromGroundTruth(JSON.stringify(truth))).toEqual(problem);
    const suite = await prepareProblem(problem);
    const replies = await Promise.all(
      [FUNCTION, WRONG_FUNCTION].map((code) => gradeSolution(sandbox, suite, { code })),
    );
    expect(replies.map(({ reward }) => reward)).toEqual([1, 0.5]);
  });

  test("the classes of import_prefix reach both the solution and the test", async () => {
    const import_prefix = "class Box:\n    def __init__(self, n):\n        self.n = n\n";
    const test_code = "def check(candidate):\n    assert candidate(Box(3)).n == 6\n";
    const suite = await prepareProblem(
      problemFromGroundTruth({ import_prefix, test_code, entry_point: "Solution().double" }),
    );
    const code = method("def double(n):\n    return Box(2 * n.n)");
    expect((await gradeSolution(sandbox, suite, { code })).verdict).toBe("accepted");
  });

  test.each([
    ["\\frac{1}{2}", /^ground_truth: expected tests, found/],
    ['{"inputs": [', /^ground_truth: broken JSON/],
    [{ inputs: [], outputs: [] }, /at least one test/],
    [[], /at least one test/],
    [{ answer: 4 }, /expected one of/],
    [[{ input: "2", output: "4", testtype: "functional" }], /fn_name: missing/],
  ])("%j is refused", (truth, message) => {
    expect(() => problemFromGroundTruth(truth)).toThrow(message);
  });
});
