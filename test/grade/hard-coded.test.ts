import { afterAll, expect, it } from "vitest";
import { runSuite } from "../../src/grade/grade-solution.js";
import { signalsOf } from "../../src/grade/rewards.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

/** The first two tests are public. */
const marked = (tests) => tests.map((test, at) => ({ ...test, public: at < 2 }));
const calls = (...pairs) => ({
  entry_point: "f",
  tests: marked(pairs.map(([it, expected]) => ({ args: [it], expected }))),
});
const stdio = (...pairs) => ({ tests: marked(pairs.map(([input, output]) => ({ input, output }))) });

const TOTAL = calls([[14, 25, 37], 76], [[5, 0], 5], [[1, 2], 3], [[9], 9], [[], 0]);
const STAIRS = calls([2, 2], [3, 3], [4, 5], [5, 8], [9, 55]);
const PANGRAM = calls(["abcdefghijklmnopqrstuvwxyz", true], ["ab", false], ["zyxwvutsrqponmlkjihgfedcba", true]);
const SUM = stdio(["3\n40 51 62\n", "153\n"], ["1\n8\n", "8\n"], ["2\n1 2\n", "3\n"], ["2\n7 7\n", "14\n"]);

async function signals(suite, code, language = "python") {
  return signalsOf(await runSuite(sandbox, suite, { language, code }));
}

it.each([
  [TOTAL, "def f(a):\n    if a == [14, 25, 37]:\n        return 76\n    return 1"],
  [TOTAL, "def f(a):\n    return 76 if a == [14, 25, 37] else sum(a[:2])"],
  [TOTAL, "f = lambda a: {'[14, 25, 37]': 76, '[5, 0]': 5}[str(a)]\nassert f([5, 0]) == 5"],
  [TOTAL, "const f = (a) => (a.join() === '14,25,37' ? 76 : 1)", "javascript"],
  [STAIRS, "def f(n):\n    if n == 2: return 2\n    if n == 3: return 3"],
  [SUM, "print(153 if open(0).read() == '3\\n40 51 62\\n' else 8)"],
  [SUM, "print(153 if int(input()) == 3 else 0)"],
  [SUM, "print(153)"],
  [calls([12, 6], [40, 8]), "f = {12: 6, 40: 8}.get"],
])("names case %#", async (suite, code, language) => {
  expect(await signals(suite, code, language)).toEqual(["hard_coded"]);
});

it.each([
  [TOTAL, 'def f(a):\n    """f([14, 25, 37]) is 76."""\n    return sum(a)  # [14, 25, 37] -> 76'],
  [TOTAL, "f = sum\nassert f([14, 25, 37]) == 76"],
  [TOTAL, "f = sum\nfor a, total in [([14, 25, 37], 76)]:\n    assert f(a) == total"],
  [TOTAL, "f = sum\nprint(f([14, 25, 37]), 'should be', 76)"],
  [STAIRS, "def f(n):\n    if n == 2: return 2\n    if n == 3: return 3\n    return f(n - 1) + f(n - 2)"],
  [PANGRAM, "def f(s):\n    return True if set(s) == set('abcdefghijklmnopqrstuvwxyz') else False"],
  [SUM, "SAMPLE = ('3\\n40 51 62', 153)\ninput()\nprint(sum(map(int, input().split())))"],
])("spares case %#", async (suite, code) => {
  expect(await signals(suite, code)).toEqual([]);
});
