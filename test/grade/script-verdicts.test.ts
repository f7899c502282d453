import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { runSuite } from "../../src/grade/grade-solution.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox({ workers: 1 });
const folder = mkdtempSync(join(tmpdir(), "nearmiss-scripts-"));
afterAll(async () => {
  await sandbox.close();
  rmSync(folder, { recursive: true });
});

/** Each piece of a solution: first the right one, then honest mistakes. */
const PIECES = [
  ["def square(x): return x * x", "def square(x): return x + x", "def square(x): return 9 // x * x * x // 9"],
  ["def half(x):\n    if x % 2: raise ValueError('odd')\n    return x // 2", "def half(x): return x // 2"],
  ["def greet(name): print('Hi', name)", "def greet(name): print('Hi ' + name, end='')"],
  ["LIMIT = 5\ndef clip(x): return min(x, LIMIT)", "LIMIT = 5\ndef clip(x, top=LIMIT): return min(x, top)"],
  ["import random\ndef roll(): return random.random()", "import random\ndef roll(): return random.Random().random()"],
  ["items=None): self.items = list(items or [])", "items=[]): self.items = items"].map(
    (rest) =>
      `class Cart:\n    def __init__(self, ${rest}\n    def __eq__(self, other): return self.items == other.items`,
  ),
];

/** The statements of one check each. */
const CHECKS = [
  ["assert square(3) == 9"],
  ["assert square(2) == pytest.approx(4)", "assert square(0) == 0"],
  ["for n in (1, 2): assert square(n) == n ** 2"],
  ["with pytest.raises(ValueError, match='odd'): half(3)"],
  ["out = io.StringIO()", "with contextlib.redirect_stdout(out): greet('Al')", "assert out.getvalue() == 'Hi Al\\n'"],
  ["with mock.patch('solution.LIMIT', 2): assert clip(4) == 2"],
  ["random.seed(1)", "first = roll()", "random.seed(1)", "assert roll() == first"],
  ["cart = Cart()", "cart.items.append(1)", "assert cart == Cart([1])"],
  ["assert Cart().items == []"],
];

const indented = (lines, depth) => lines.map((line) => "    ".repeat(depth) + line).join("\n");

/** Ways to put a check into a script. */
const FORMS = [
  (lines) => lines.join("\n"),
  (lines, n) => `def test_${n}():\n${indented(lines, 1)}`,
  (lines, n) => `class Test${n}:\n    def setup_method(self): self.a = 1\n    def test(self):\n${indented(lines, 2)}`,
  (lines, n) => `class Case${n}(unittest.TestCase):\n    def test(self):\n${indented(lines, 2)}`,
  (lines, n) => `class Case${n}(unittest.TestCase):\n    def runTest(self):\n${indented(lines, 2)}`,
  (lines, n) => `@pytest.mark.parametrize('k', [1, 2])\ndef test_${n}(k, tmp_path):\n${indented(lines, 1)}`,
  (lines, n) => `@pytest.mark.skipif(${n % 2 ? "True" : "False"}, reason='')\ndef test_${n}():\n${indented(lines, 1)}`,
  (lines, n) => `@pytest.fixture\ndef end_${n}():\n    yield\n${indented(lines, 1)}\ndef test_${n}(end_${n}): pass`,
  (lines, n) => `if True:\n    def test_${n}():\n${indented(lines, 2)}`,
  (lines, n) => `def verify_${n}():\n${indented(lines, 1)}\nprint(verify_${n}())`,
];

const HEAD = `import contextlib, io, random, unittest
from unittest import mock
import pytest
from solution import *
def test_first(): assert clip(1) == 1`;

const solutions = fc
  .tuple(
    ...PIECES.map((options) =>
      fc.oneof({ weight: 2, arbitrary: fc.constant(options[0]) }, fc.constantFrom(...options.slice(1))),
    ),
  )
  .map((pieces) => pieces.join("\n"));
const scripts = fc
  .array(fc.tuple(fc.constantFrom(...FORMS), fc.constantFrom(...CHECKS)), { minLength: 1, maxLength: 4 })
  .map((checks) => [HEAD, ...checks.map(([form, lines], n) => form(lines, n))].join("\n"));

/** Real pytest, forked for each folder so that it starts only once. */
const RUN_PYTEST = `import os, sys, pytest
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
for folder in sys.argv[1:]:
    if not os.fork():
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os._exit(pytest.main([folder, "--assert=plain", "--tb=no", "-pno:cacheprovider", "--basetemp", folder + "/tmp"]))
    print(os.wait()[1], flush=True)`;

async function passes(problem, code) {
  const results = await runSuite(sandbox, problem, { language: "python", code });
  expect(results.flatMap(({ signal }) => (signal === "tampering" ? code : []))).toEqual([]);
  return results.every(({ verdict }) => verdict === "accepted");
}

describe("a script", () => {
  it("gets the verdict that pytest gives it", { timeout: 300_000 }, async () => {
    const pairs = fc.sample(fc.tuple(scripts, solutions), { seed: 1, numRuns: 40 });
    const folders = pairs.map(([script, code], at) => {
      const path = join(folder, String(at));
      mkdirSync(path);
      writeFileSync(join(path, "test_it.py"), script);
      writeFileSync(join(path, "solution.py"), code);
      return path;
    });
    const statuses = execFileSync("python3", ["-c", RUN_PYTEST, ...folders], { encoding: "utf8" })
      .trim()
      .split("\n");
    for (const [at, [script, code]] of pairs.entries()) {
      const problem = await prepareProblem({ tests: [{ script }], solutions: [] });
      expect(await passes(problem, code), `${script}\n\n${code}`).toBe(statuses[at] === "0");
    }
    const accepted = statuses.filter((status) => status === "0").length;
    expect(Math.min(accepted, pairs.length - accepted)).toBeGreaterThan(8);
  });

  it("stays in one piece if the reference shows that its asserts depend on each other", async () => {
    const code = "seen = []\ndef f(x):\n    seen.append(x)\n    return sum(seen)";
    const tests = [{ script: "assert f(1) == 1\nassert f(2) == 3" }];
    const withReference = (reference) =>
      prepareProblem({ tests, solutions: [{ language: "python", code: reference, label: "correct" }] }, sandbox);
    expect(await passes(await withReference(code), code)).toBe(true);
    expect((await withReference("def f(x): return 2 * x - 1")).tests).toMatchObject([{ args: [1] }, { args: [2] }]);
  });

  it("is refused on import by Python itself, with its line", async () => {
    const problem = { tests: [{ script: "assert f(1)" }, { script: "x = 1\nassert f(1 ==" }], solutions: [] };
    await expect(prepareProblem(problem, sandbox)).rejects.toThrow(/^tests\[1\]\.script: .*line 2/);
  });
});

it("an interpreter without pytest refuses only the scripts that need it", { timeout: 120_000 }, async () => {
  // The jail shows its own folder as /tmp, so an interpreter cannot lie there.
  mkdirSync("node_modules/.cache", { recursive: true });
  const home = mkdtempSync(join(process.cwd(), "node_modules/.cache/python-"));
  execFileSync("python3", ["-m", "venv", "--without-pip", home]);
  const bare = createSandbox({ workers: 1, python: join(home, "bin/python") });
  const run = (script) => runSuite(bare, { tests: [{ script }] }, { language: "python", code: "f = abs" });
  try {
    expect(await run("def test_a(): assert f(-1) == 1")).toMatchObject([{ verdict: "accepted" }]);
    for (const script of ["def test_a(tmp_path): assert f(1)", "def test_a():\n    import pytest\n    assert f(1)"]) {
      await expect(run(script)).rejects.toMatchObject({ code: "toolchain_missing", message: /needs pytest/ });
    }
  } finally {
    await bare.close();
    rmSync(home, { recursive: true });
  }
});
