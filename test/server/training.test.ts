import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";
import { fenced, RIGHT } from "../support/problems.js";

const home = new Home({ NEARMISS_TOKEN: "full", NEARMISS_GRADE_TOKEN: "grade" });
let server: Server;

const SHOWN = [412, 5077];
const HIDDEN = [60613, 70717, 80819];
const TWICE = {
  id: "twice",
  tests: [...SHOWN, ...HIDDEN].map((n) => ({ input: `${n}\n`, output: `${2 * n}\n`, public: SHOWN.includes(n) })),
};
const TABLE = "print({412: 824, 5077: 10154}.get(int(input())))";
const asTrainer = { headers: { authorization: "Bearer grade" } };
const post = async (path: string, body?: unknown) => (await server.request(path, body, asTrainer)).body;
const grade = (request: object) => post("/grade", { problem: "t:twice", ...request });
const gradeRow = async (ground_truth: unknown, code: string) => (await post("/grade", { ground_truth, code })).verdict;

beforeAll(async () => {
  server = await home.serve();
  await home.ok("import", home.write("t.jsonl", [TWICE]), "--dataset", "t");
});
afterAll(() => home.close());

// First, since the figures count all that the server grades.
test("the live figures show signals, the gap, uniform groups and missing modules", async () => {
  const items = [
    ...[RIGHT, TABLE].map((code) => ({ code, group: "1" })),
    ...["import absent", "import absent.part"].map((code) => ({ code, group: "2" })),
    { code: TABLE, only: "public" },
    { code: TABLE, record: false },
  ];
  await post("/grade/batch", { items: items.map((item) => ({ problem: "t:twice", ...item })) });
  const { graded, training } = await post("/status");
  expect(graded).toBe(items.length - 1);
  expect(training).toEqual({
    rollouts: 4,
    signal_rates: { hard_coded: 0.25, tampering: 0 },
    public_pass_rate: 0.5,
    hidden_pass_rate: 0.25,
    public_gap: 0.25,
    groups: 2,
    uniform_groups: 0.5,
    missing_modules: { absent: 2 },
    checker_crashes: 0,
  });
  expect(await home.ok("status")).toMatch(/25(\.0)?% hard-coded.*missing modules: absent \(2\)/s);
});

describe("a run on the public tests", () => {
  test("gives feedback, and nothing of a hidden test", async () => {
    const code = "n = int(input())\nassert n < 1000, n\nprint(n)";
    await grade({ code });
    const reply = await grade({ code, only: "public" });
    expect(reply).toMatchObject({ passed: 0, total: 2 });
    expect(reply.feedback).toMatch(/Input:\n412\nExpected:\n824\nGot:\n412\n.*runtime error.*AssertionError: 5077/s);
    for (const n of HIDDEN) expect(JSON.stringify(reply)).not.toContain(String(n));
  });

  test.each([
    [{ completion: "No idea." }, /^No code/],
    [{ code: "print(" }, /does not compile.*SyntaxError/s],
    [{ code: "while True: pass", time_limit_ms: 30 }, /time limit of 30 ms/],
    [{ code: RIGHT }, /^Public tests passed: 2 of 2\.$/],
  ])("explains %j", async (request, feedback) => {
    expect((await grade({ ...request, only: "public" })).feedback).toMatch(feedback);
  });

  test("is an error where there are none", async () => {
    const reply = await grade({ problem: { tests: [{ input: "", output: "" }] }, code: RIGHT, only: "public" });
    expect(reply.error.code).toBe("no_public_tests");
  });
});

test("a hidden input cannot leave as the name of a missing module", async () => {
  expect(await grade({ code: "__import__('m' + input())" })).not.toHaveProperty("missing_module");
});

test("a request's own comparison is not answered from another's cached verdicts", async () => {
  const code = "print(2 * int(input()) + 0.25)";
  expect((await grade({ code })).passed).toBe(0);
  expect((await grade({ code, compare: { float_tolerance: 0.1 } })).passed).toBe(5);
  expect((await grade({ code, compare: { float_tolerance: 0.1, absolute: true } })).passed).toBe(0);
});

test("a signal can carry a penalty", async () => {
  expect(await grade({ code: TABLE, penalties: { hard_coded: 0.4 } })).toMatchObject({ reward: 0, passed: 2 });
});

describe("executed lines", () => {
  const linesOf = async (code: string, more = {}) => (await grade({ code, coverage: true, ...more })).executed_lines;

  test.each([
    ["n = int(input())\nif n > 6000:\n    m = (n +\n        n)\n\n# else\nelse:\n    m = 0", [1, 2, 3, 4, 7, 8]],
    ['"""Doc."""\nfrom __future__ import annotations\ndef f():\n    return 1\n1 / 0\nf()', [1, 2, 3, 5]],
    ["try:\n    input()\nexcept EOFError:\n    pass\nfinally:\n    exit()", [1, 2, 5, 6]],
    ["while True:\n    pass\nprint(1)", [1, 2]],
    ["print(", []],
  ])("of %j are %j", async (code, lines) => {
    expect(await linesOf(code, { time_limit_ms: 200, max_timeouts: 1 })).toEqual(lines);
  });

  test("are counted in the completion's own block, whatever was put before it", async () => {
    const problem = { entry_point: "f", prompt: "import math\ndef f(n):\n", tests: [{ script: "assert f(1) > 0" }] };
    for (const [code, lines] of [
      ["    if n < 0:\n        n = 0\n    return n", [1, 3]],
      ["def f(n):\n    return n\n    n = 0", [1, 2]],
    ]) {
      const completion = `😀 ${fenced(code)}`;
      const reply = await grade({ problem, completion, coverage: true });
      expect([...completion].slice(...reply.code_span).join("")).toBe(code);
      expect(reply.executed_lines).toEqual(lines);
    }
  });

  test("are null where they cannot be measured", async () => {
    expect(await linesOf("console.log(1)", { language: "node.js" })).toBeNull();
  });
});

describe("the corrected reward", () => {
  test("is unbiased at the rates given", async () => {
    const request = { reward: "corrected", error_rates: { false_positive: 0.2, false_negative: 0.1 } };
    const [pass, fail] = [await grade({ ...request, code: RIGHT }), await grade({ ...request, code: TABLE })];
    expect(0.9 * pass.reward + 0.1 * fail.reward).toBeCloseTo(1);
    expect(0.2 * pass.reward + 0.8 * fail.reward).toBeCloseTo(0);
    expect((await grade({ ...request, code: RIGHT, error_rates: { false_positive: 1 } })).error).toBeDefined();
  });

  test("takes the audit's rates, and is an error with none", async () => {
    const request = { reward: "corrected", code: TABLE };
    expect((await grade(request)).error.message).toMatch(/no audit/);
    const solutions = [
      { code: RIGHT, label: "correct" },
      { code: "print(2 * abs(int(input())))", label: "wrong" },
      { code: "print(0)", label: "wrong" },
    ].map((solution) => ({ problem_id: "twice", ...solution }));
    await home.ok("audit", "t", "--solutions", home.write("labelled.jsonl", solutions));
    expect((await grade(request)).reward).toBe(-1);
  });
});

describe("a trainer's row", () => {
  const calls = (inputs: unknown[], outputs: unknown[]) => JSON.stringify({ fn_name: "f", inputs, outputs });

  test.each([
    [calls([[3]], [[3]]), "f = lambda n: n", "accepted"],
    [calls([[3]], [[3]]), "f = lambda n: [n]", "accepted"],
    [calls(["3"], ["[3]"]), "f = lambda n: n", "wrong_answer"],
    [calls([[{ 4: 1 }]], [5]), "f = lambda d: sum(d) + 1", "accepted"],
    [calls(["4"], ['[{"4": 1}]']), "f = lambda n: [{n: 1}]", "accepted"],
    [calls(["4"], ['{"4": 1}']), "f = lambda n: {str(n): 1}", "accepted"],
    [calls(["10", "5"], ["a", "5"]), "f = lambda n: format(n, 'x')", "accepted"],
    [calls(["1", "0"], ["True", "None"]), "f = lambda n: n > 0 or None", "accepted"],
    [calls(["5"], ["5"]), "f = str", "wrong_answer"],
    [{ inputs: ["2"], outputs: ["1.41421"] }, "print(2 ** 0.5)", "accepted"],
    [{ inputs: ["2"], outputs: ["1.41421"] }, "print(1.414)", "wrong_answer"],
    [{ inputs: ["2"], outputs: ["0.5 1000000"] }, "print(0.5, 1000001)", "wrong_answer"],
    [{ inputs: ["ab\r\n"], outputs: ["3\r\n"] }, "print(len(open(0, 'rb').read()))", "accepted"],
  ])("%j with %j is %s", async (row, code, verdict) => {
    expect(await gradeRow(row, code)).toBe(verdict);
  });

  test("in a language that cannot be run is an error", async () => {
    const verification_info = { language: "cobol", test_cases: [{ input: "", output: "" }] };
    expect((await post("/grade", { verification_info, completion: "x" })).error.message).toMatch(/language: "cobol"/);
  });

  test("gets no code from a completion over the limit", async () => {
    expect((await grade({ completion: fenced("x = 1\n".repeat(200_000)) })).verdict).toBe("no_code");
  });
});

describe("the trainers' routes", () => {
  const textOf = async (path: string, body: unknown) => {
    const headers = { ...asTrainer.headers, "content-type": "application/json" };
    return (await fetch(server.url + path, { method: "POST", headers, body: JSON.stringify(body) })).text();
  };
  const slime = (query: string, prompt: string, response: string) =>
    textOf(`/trainers/slime?${query}`, { prompt, response, label: "t:twice" });

  test("write every reward as a float", async () => {
    expect(await textOf("/grade", { problem: "t:twice", code: RIGHT })).toMatch(/^\{"reward":1\.0,/);
    const body = { query: [`Q${fenced(RIGHT)}`], prompts: ["Q"], labels: ["t:twice"] };
    expect(await textOf("/trainers/openrlhf", body)).toMatch(/"rewards":\[1\.0\],"scores":\[1\.0\].*"no_code":0\.0/);
  });

  test("see from the prompt, or the URL, that reasoning is open", async () => {
    expect(await slime("", "Q<think>\n", fenced(RIGHT))).toBe("0.0");
    expect(await slime("", "Q<think>\n\n</think>\n\n", fenced(RIGHT))).toBe("1.0");
    expect(await slime("reasoning_open=true", "Q", fenced(RIGHT))).toBe("0.0");
  });

  test("take a comparison and a penalty from the URL", async () => {
    expect(await slime("compare_mode=exact", "Q", fenced("print(2 * int(input()), end='')"))).toBe("0.0");
    expect(await slime("penalty_hard_coded=1.4", "Q", fenced(TABLE))).toMatch(/^-(1\.0|0\.9999)/);
  });
});

test.each([
  ["print(open(__file__).read()[:5])", "print\n"],
  [
    "import multiprocessing as m\nwith m.Manager() as shared:\n    seen = shared.list()\n" +
      "    p = m.Process(target=seen.append, args=(7,))\n    p.start()\n    p.join()\n    print(list(seen))",
    "[7]\n",
  ],
  ["class Out:\n    def __del__(self): print(lines)\nout = Out()\nlines = [1]", "[1]\n"],
])("/run_code runs %j as Python does", async (code, stdout) => {
  expect((await post("/run_code", { code, language: "python" })).run_result).toMatchObject({ stdout, stderr: "" });
});
