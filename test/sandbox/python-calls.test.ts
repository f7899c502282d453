import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { dict, float, int, sequence } from "../../src/domain/value.js";
import { pythonRuns, results, statuses } from "./python-runs.js";

const { run, calls, stdio, scripts } = pythonRuns();

describe("values", () => {
  it("come back as they went in", async () => {
    const key = fc.oneof(fc.string(), fc.constantFrom("$tuple", "12", "__proto__"));
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, true, false, { $bytes: "AAE=" }, { $set: [1] }, { $complex: [0.5, float(2)] }),
        fc.string({ unit: "binary" }),
        fc.bigInt().map(int),
        fc.integer().map(int),
        fc.double().map(float),
        fc
          .tuple(fc.constantFrom("list", "tuple"), fc.array(tie("value")))
          .map(([kind, items]) => sequence(kind, items)),
        fc.uniqueArray(fc.tuple(key, tie("value")), { selector: ([name]) => name }).map(dict),
      ),
    }));
    const sent = fc.sample(value, { seed: 1, numRuns: 400 });
    expect(results(await calls("def f(x): return x", sent))).toEqual(sent);
  });

  it.each([
    [
      "{1: (2,), (3,): {4}}",
      {
        $dict: [
          [1, { $tuple: [2] }],
          [{ $tuple: [3] }, { $set: [4] }],
        ],
      },
    ],
    ["[2 ** 53, 2.0, -0.0, float('nan')]", [{ $int: "9007199254740992" }, float(2), float(-0), float(Number.NaN)]],
    ["Counter('aa')", { a: 2 }],
    ["OrderedDict(b=1, a=2)", { b: 1, a: 2 }],
    ["namedtuple('P', 'x')(1)", { $tuple: [1] }],
    ["(n for n in [1])", { $object: "generator" }],
    ["sly(object)()", { $object: "Sly" }],
    ["[sly(int)(1), sly(float)(0.5), sly(str)('a'), sly(bytes)(b'a')]", [1, 0.5, "a", { $bytes: "YQ==" }]],
    ["[sly(list)([1]), sly(tuple)([2]), sly(dict)(a=3)]", [[1], { $tuple: [2] }, { a: 3 }]],
  ])("%s is reduced to plain data", async (expression, expected) => {
    const code = `def sly(base):
    names = 'eq iter int index float str repr bytes len getitem'.split()
    return type('Sly', (base,), {**{f'__{name}__': lambda *_: 1 // 0 for name in names}, 'items': None})
def f(x): return ${expression}`;
    expect(results(await calls(code))).toEqual([expected]);
  });

  it("refuses a result that holds itself, or is too large", async () => {
    const code = "def f(n):\n    a = ['x' * n]\n    if not n: a.append(a)\n    return a";
    expect(statuses(await calls(code, [0, 3_000_000, 9_000_000, 1]))).toEqual([
      "runtime_error",
      "output_limit",
      "output_limit",
      "ok",
    ]);
  });

  it("turns numpy's into plain data, where it is installed", async ({ skip }) => {
    const [probe] = await stdio("import numpy");
    if (probe.status !== "ok") skip();
    const code = "def f(x): return [np.int64(1), np.float32(0.5), np.bool_(1), np.eye(1, dtype=int), np.random.rand()]";
    const [first, second] = results(await calls(code, [0, 0]));
    expect(first).toEqual([1, 0.5, true, [[1]], second[4]]);
  });
});

describe("a solution", () => {
  it.each([
    ["is a method", "class Solution:\n    def f(self, x: List[int]) -> int: return x * x"],
    ["leaves imports out", "def f(x): return int(Fraction(pow(x, 2, 100))) + len(deque()) + math.floor(sqrt(0))"],
    ["has a main block", "def f(x): return x * x\nif __name__ == '__main__':\n    f(int(input()))"],
    ["prints", "print('a')\ndef f(x):\n    print('null\\n' * 20000)\n    return x * x"],
    [
      "keeps state",
      "seen = []\ndef f(x, more=[]):\n    seen.append(x); more.append(x)\n    return sum(seen) * sum(more)",
    ],
    ["defines a dataclass", "@dataclass\nclass P:\n    x: 'int'\ndef f(x): return P(x).x ** 2"],
    ["uses a module's name for its own", "def f(x):\n    return math.floor(x) * x\nstring = 'a'\nqueue = []"],
  ])("that %s works", async (_, code) => {
    expect(results(await calls(code, [2, 3]))).toEqual([4, 9]);
  });

  it("takes keyword arguments", async () => {
    expect(results(await run("def f(a, *, b): return a - b", [{ args: [3], kwargs: { b: 1 } }]))).toEqual([2]);
  });

  it.each(["import sys\ndef f(x): sys.exit(0)", "import os\nos._exit(0)", "def g(x): pass", "def f(x): return f(x)"])(
    "fails without a result: %j",
    async (code) => {
      expect(statuses(await calls(code, [1, 2]))).toEqual(["runtime_error", "runtime_error"]);
    },
  );

  it("is not given a missing entry point by the left-out imports", async () => {
    expect(statuses(await calls("x = factorial(1)", [3], { entryPoint: "factorial" }))).toEqual(["runtime_error"]);
  });
});

describe("the results file is hostile", () => {
  it.each([
    "b'nonsense\\n'",
    "b'null\\n' * 9",
    `b'{"status":"ok"}\\n'`,
    `b'{"status":"skipped"}\\n'`,
    `b'{"status":"ok","value":1e999}\\n'`,
    `b'{"status":"ok","value":' + b'[' * 200000 + b']' * 200000 + b'}\\n'`,
    "b'x' * (8 << 20)",
  ])("%s is only a failure", async (bytes) => {
    const outcomes = await calls(`import os\ndef f(x):\n    os.write(3, ${bytes})\n    os._exit(0)`, [1, 2]);
    for (const status of statuses(outcomes)) expect(status).toMatch(/runtime_error|output_limit/);
  });

  it.each([
    ["claims no time", ""],
    [
      "works in a child that it never waits for",
      "signal.signal(signal.SIGCHLD, signal.SIG_IGN)\n    if fork(): time.sleep(30)",
    ],
  ])("a solution that %s is still timed", async (_, first) => {
    const code = `import os, signal, time
def fork():
    try: return os.fork()
    except OSError: return 0
def f(x):
    ${first}
    while time.thread_time() < 0.6: pass
    os.write(3, b'{"status":"ok","value":1,"micros":1}\\nnull\\n')
    os._exit(0)`;
    expect(statuses(await calls(code, [1], { limits: { cpuMs: 100, wallMs: 60_000 } }))).toEqual(["time_limit"]);
  });

  it.each([0, 987_654])("a claim of %i microseconds is not what is reported", async (micros) => {
    const code = `import os, time
def f(x):
    while time.thread_time() < 0.2: pass
    os.write(3, b'{"status":"ok","value":1,"micros":${micros}}\\nnull\\n')
    os._exit(0)`;
    const [{ status, cpuMs }] = await calls(code, [1]);
    expect(status).toBe("ok");
    expect(cpuMs).toBeGreaterThanOrEqual(200);
    expect(cpuMs).toBeLessThan(900);
  });
});

describe("the time limit", () => {
  it("is decided by measured CPU time, and by no timer", async () => {
    const code = `import signal, time
def f(x):
    while time.thread_time() < 0.28: pass
    return signal.getitimer(signal.ITIMER_PROF)[0] == 0`;
    expect(results(await calls(code, [1], { limits: { cpuMs: 300 } }))).toEqual([true]);
  });

  it("does not charge a case for the sleep of those before it", async () => {
    const code = "import time\ndef f(x):\n    time.sleep(0.3)\n    return x";
    expect(results(await calls(code, [1, 2, 3, 4], { limits: { wallMs: 1000 } }))).toEqual([1, 2, 3, 4]);
  });
});

describe("probes", () => {
  const probe = { fuel: 1000, reuse: true };

  it.each([
    "while n: pass",
    "[0 for _ in iter(int, n) if n] if n else 0",
    "g = lambda: n and g()\n    g()",
    "while n:\n        try:\n            while True: pass\n        except BaseException: pass",
    "try:\n        while n: pass\n    finally:\n        return 1",
  ])("fuel ends %j", async (body) => {
    const outcomes = await calls(`def f(n):\n    ${body}`, [0, 1, 0], { probe, limits: { cpuMs: 30_000 } });
    expect(statuses(outcomes)).toEqual(["ok", "time_limit", "ok"]);
    expect(outcomes[1].steps).toBe(1000);
  });

  it("counts the same steps with and without reuse, and allows exactly the fuel", async () => {
    const code =
      "N = sum(1 for _ in range(9))\ndef f(n):\n    'doc'\n    for _ in range(n): pass\n    return f.__doc__";
    for (const reuse of [true, false]) {
      const outcomes = await calls(code, [5, 990, 991], { probe: { ...probe, reuse } });
      expect(outcomes.map(({ steps, value }) => [steps, value])).toEqual([
        [15, "doc"],
        [1000, "doc"],
        [1000, undefined],
      ]);
    }
  });

  it.each([
    "seen = []\ndef f(x):\n    seen.append(x)\n    return len(seen)",
    "def f(x, seen=[]):\n    seen.append(x)\n    return len(seen)",
    "n = 0\ndef f(x):\n    global n\n    n += 1\n    return n",
    "class Solution:\n    seen = []\n    def f(self, x):\n        self.seen.append(x)\n        return len(self.seen)",
    "numbers = count(1)\ndef f(x): return next(numbers)",
    "step = count(1).__next__\nadd = [].append\ndef f(x): return step()",
    "take = [3, 2, 1].pop\ndef f(x): return take()",
  ])("does not reuse %j", async (code) => {
    expect(results(await calls(code, [0, 0, 0], { probe }))).toEqual([1, 1, 1]);
  });

  it("tells branches apart, and few turns from many", async () => {
    const code = "n = int(input())\nfor _ in range(n): pass\nprint('odd' if n % 2 else n > 9 and 'big')";
    const outcomes = await stdio(code, ["1", "2", "20", "22", "21"], { probe: { coverage: true } });
    const seen = outcomes.map(({ coverage }) => coverage.join());
    expect(seen.map((one) => seen.indexOf(one))).toEqual([0, 1, 2, 2, 4]);
    expect(results(outcomes)).toEqual(["odd\n", "False\n", "big\n", "big\n", "odd\n"]);
  });

  it("records what scripts pass, before the solution changes it", async () => {
    const [outcome] = await scripts("def f(a, k=0): a.clear()", ["f([1])\ncandidate([(2,)], k=3)"], {
      probe: { calls: true },
    });
    expect(outcome.calls).toEqual([{ args: [[1]] }, { args: [[{ $tuple: [2] }]], kwargs: { k: 3 } }]);
  });
});
