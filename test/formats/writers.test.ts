import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { parseJson } from "../../src/domain/json.js";
import { problemSchema } from "../../src/domain/problem.js";
import { dict, float, int, sequence } from "../../src/domain/value.js";
import { plainJson } from "../../src/formats/containers/plain-json.js";
import { problemFromGroundTruth } from "../../src/formats/ground-truth.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { gradeSolution } from "../support/grade.js";
import { problemsIn, rowOf, saveAs } from "./files.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

const problemWith = (fields) => prepareProblem(problemSchema.parse({ id: "p", statement: "Do it.", ...fields }));
const STDIO = { tests: [{ input: "1\n", output: "2\n" }] };

/** Runs code in a namespace of its own, where nearmiss lends it no names. */
async function passesPlainly(source: string): Promise<boolean> {
  const program = { language: "python", code: "import sys\nexec(sys.stdin.read(), {'__name__': 'plain'})" };
  const limits = { cpuMs: 2000, memoryMb: 512, outputBytes: 10_000 };
  const [outcome] = await sandbox.run({ program, cases: [{ input: source }], limits });
  return outcome.status === "ok";
}

const HARNESSES = {
  humaneval: (row, code) => `${row.prompt}\n${code}\n${row.test}\ncheck(${row.entry_point})`,
  mbpp: (row, code) => [code, row.test_setup_code, ...row.test_list].join("\n"),
  acecode: (row, code) => [code, ...row.test_cases].join("\n"),
};

describe.each(Object.entries(HARNESSES))("%s under plain Python", (format, harness) => {
  const prompt = 'def twice(n):\n    return 2 * n\n\n\ndef f():\n    """Do it."""\n';
  test.each([
    [{ expected: [1, 2] }, "(1, 2)", "[2, 1]"],
    [{ expected: [1, 2], match: "python" }, "[1, 2]", "(1, 2)"],
    [{ expected: 0.3 }, "0.1 + 0.2", "0.31"],
    [{ expected: [[0.3], { a: [1] }] }, "[(0.1 + 0.2,), {'a': (1,)}]", "[[0.3], {'a': [1.0000001]}]"],
    [{ expected: { $tuple: [0.5] }, match: "typed" }, "(0.50000001,)", "[0.5]"],
    [{ expected: [{ $float: "NaN" }, { $float: "Infinity" }] }, "[float('nan'), float('inf')]", "[float('nan'), 1.0]"],
    [{ expected: "\0'\n😀" }, '"\\0\'\\n😀"', "''"],
    [{ script: "def check(candidate):\n    for _ in range(2):\n        assert candidate() == twice(2)" }, "4", "5"],
    [{ script: "from solution import f as g\n\ndef test_it():\n    assert math.isclose(g(), 1)" }, "1", "2"],
    [{ script: "text = '''a\nb'''\nassert f().strip() == text" }, "'a\\nb'", "'a\\n    b'"],
  ])("%j accepts %s and rejects %s, as nearmiss does", async (given, right, wrong) => {
    const problem = await problemWith({
      entry_point: "f",
      prompt,
      tests: ["script" in given ? given : { args: [], ...given }],
    });
    for (const [answer, passes] of [
      [right, true],
      [wrong, false],
    ]) {
      const code = `def f():\n    return ${answer}\n`;
      expect((await gradeSolution(sandbox, problem, { code })).reward).toBe(Number(passes));
      expect(await passesPlainly(harness(rowOf(format, problem), code))).toBe(passes);
    }
  });

  test("a method's reference passes, with the imports that it left out", async () => {
    const code = "class Solution:\n    def f(self, xs: List[int]) -> int:\n        return math.prod(Counter(xs))\n";
    const solutions = [{ code, label: "correct" }];
    const statement = 'Say """ and \\N.';
    const row = rowOf(
      format,
      await problemWith({ statement, entry_point: "f", tests: [{ args: [[2, 3]], expected: 6 }], solutions }),
    );
    const reference = row.canonical_solution ?? row.code ?? `import math\nfrom typing import *\n${code}`;
    expect(await passesPlainly(harness(row, reference))).toBe(true);
  });
});

test.each([
  ["humaneval", STDIO, /only call and script tests/],
  ["humaneval", { entry_point: "check", tests: [{ args: [], expected: 1 }] }, /named check/],
  ["codecontests", { entry_point: "f", tests: [{ args: [], expected: 1 }] }, /only stdio/],
  ["apps", { entry_point: "f", tests: [{ args: [{ $set: [1] }], expected: 1 }] }, /JSON values/],
  ["verl", { language: "javascript", tests: [{ script: "console.assert(f() > 1)" }] }, /--carry reference/],
  ["trl", { ...STDIO, statement: undefined }, /needs a statement/],
  ["folder", { tests: [{ input: "\ud800", output: "" }] }, /not valid Unicode/],
])("%s refuses what it cannot express", async (format, fields, reason) => {
  const problem = await problemWith(fields);
  expect(() => rowOf(format, problem)).toThrow(reason);
});

test("rules that a format drops are reported", async () => {
  const caveats = [];
  const problem = await problemWith({ ...STDIO, compare: { mode: "exact" }, time_limit_ms: 500 });
  rowOf("apps", problem, { caveat: (what) => caveats.push(what) });
  expect(caveats).toEqual([
    expect.stringMatching(/limits are not kept/),
    expect.stringMatching(/comparison.* not kept/),
  ]);
});

test.each([
  { ...STDIO, language: "cpp", compare: { float_tolerance: 0.01 }, time_limit_ms: 500, memory_limit_mb: 64 },
  { entry_point: "f", prompt: "def f(a):\n", tests: [{ args: ["a\nb", { $int: "9".repeat(30) }], expected: [1] }] },
])("trainer rows carry the whole suite: %j", async (suite) => {
  const problem = await problemWith(suite);
  expect(problemFromGroundTruth(rowOf("trl", problem).ground_truth)).toEqual({ ...suite, solutions: [] });
  expect(problemFromGroundTruth(rowOf("open-r1", problem).verification_info)).toEqual({ ...suite, solutions: [] });
});

test("a trainer's prompt names the function that the tests call", async () => {
  const problem = await problemWith({ entry_point: "solve", tests: [{ args: [], expected: 1 }] });
  expect(rowOf("verl", problem).prompt[0].content).toContain("`solve`");
});

test("an id never becomes a path out of the folder", async () => {
  const names = Object.keys(rowOf("folder", await problemWith({ ...STDIO, id: "../../etc" })));
  expect(names.map((name) => name.replace(/^_\._\.\._etc-\w{6}\//, ""))).toEqual([
    "problem.json",
    "statement.txt",
    "001.in",
    "001.ans",
  ]);
});

function values(kinds) {
  const scalar = fc.oneof(fc.constant(null), fc.boolean(), fc.string(), fc.bigInt().map(int), fc.double().map(float));
  const key = fc.oneof(fc.string(), fc.constantFrom("1", "0", "$int", "__proto__"));
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc
        .tuple(fc.constantFrom(...kinds), fc.array(tie("value"), { maxLength: 3 }))
        .map(([kind, items]) => sequence(kind, items)),
      fc.uniqueArray(fc.tuple(key, tie("value")), { selector: ([name]) => name, maxLength: 3 }).map(dict),
    ),
  })).value;
}

test("plain JSON keeps every JSON value", () => {
  const property = fc.property(values(["list"]), (value) => {
    expect(parseJson(plainJson(value), { tags: false })).toEqual(value);
  });
  fc.assert(property, { seed: 3 });
});

test.each(["jsonl", "json", "jsonl.gz", "parquet"])("the nearmiss format is lossless as %s", async (container) => {
  const provenance = { round: 1, proposer: "edges", kills: ["a"], legal: ["validator"] };
  const problems = fc.sample(values(["list", "tuple", "set"]), { seed: 4, numRuns: 100 }).map((value, at) => ({
    id: `p${at}`,
    entry_point: "f",
    tests: [{ args: [value], expected: value, cluster: at, provenance }],
    solutions: [],
    validator: { language: "python", code: "def validate(input): return True" },
    extra: { value },
  }));
  const rows = problems.map((problem) => rowOf("nearmiss", problem, { typed: container === "parquet" }));
  expect(await problemsIn(await saveAs(container, rows, { lossless: true }))).toEqual(problems);
});
