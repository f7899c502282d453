import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Language } from "../../../src/domain/program.js";
import { createRandom } from "../../../src/domain/random.js";
import { makeMutants } from "../../../src/evolve/mutants/make-mutants.js";
import { parses } from "../../../src/grade/syntax-tree.js";

const mutate = (language: Language, code: string, options = {}) =>
  makeMutants({ language, code }, { limit: 1000, random: createRandom(0), ...options });
const codes = async (language: Language, code: string, options = {}) =>
  (await mutate(language, code, options)).map((mutant) => mutant.code);

const FRAMES = {
  java: (body) => `class C { long f(long a, long b, int[] c, String s) { ${body} } }`,
  python: (body) => `def f(a, b):\n    ${body.replaceAll("\n", "\n    ")}\n`,
  javascript: (body) => `function f(a, b) { ${body} }`,
  cpp: (body) => `#define rep(i, n) for (int i = 0; i < n; i++)\nlong long f(long long a, long long b) { ${body} }`,
};

describe("slips", () => {
  it.each<[Language, string, string]>([
    ["python", "return a < b", "return a <= b"],
    ["python", "return 0 <= a < b", "return a < b"],
    ["python", "return list(range(1, a))", "return list(range(1, a + 1))"],
    ["python", "if not a: return 0\nreturn b", "if False: return 0\nreturn b"],
    ["python", "return a and b or f(a)", "return a or f(a)"],
    ["python", "return any(x for x in a)", "return all(x for x in a)"],
    ["python", "return (a + b) // 2", "return int((a + b) / 2)"],
    ["python", "return 3 * abs(a - b)", "return 3 * (a - b)"],
    ["python", "return a * b % 7", "return a * b"],
    ["python", "return sorted(a, key=len)", "return sorted(a)"],
    ["python", "a.sort(key=lambda x: (len(x), x))", "a.sort(key=lambda x: len(x))"],
    ["python", "return max(a, b)", "return min(a, b)"],
    ["python", 'return a.split(" ")', "return a.split()"],
    ["python", "return a.strip()", "return a.rstrip()"],
    ["python", 'return re.match("[a-zA-Z]+", a)', 'return re.match("[a-z]+", a)'],
    ["python", 'return a in "aeiou"', 'return a in "aeio"'],
    ["python", "return a in (4, 7)", "return a in (4,)"],
    ["python", "return len(a)", "return len(set(a))"],
    ["python", "return a[1:b]", "return a[1:b - 1]"],
    ["python", 'best = float("-inf")', "best = 0"],
    ["python", "for x in a:\n    if x:\n        b += 1", "for x in a:\n    if x:\n        b += 1\n        break"],
    ["python", "a.sort()\nreturn a", "pass\nreturn a"],
    ["python", "return a - b", "return b - b"],
    ["java", "return Math.max(a, b) * 2;", "return Math.min(a, b) * 2;"],
    ["java", "return a * b % 7;", "return (int) (a * b) % 7;"],
    ["java", "return c[0] / b;", "return (c[0] + b - 1) / b;"],
    ["java", "return c.length;", "return c.length - 1;"],
    ["java", "return 1L << a;", "return 1 << a;"],
    ["java", 'return s.trim().equals("x") ? a : b;', 'return s.equals("x") ? a : b;'],
    [
      "java",
      "for (int x : c) { if (x > 0) { a++; } } return a;",
      "for (int x : c) { if (x > 0) { a++; break; } } return a;",
    ],
    ["javascript", "return a.sort((x, y) => x - y);", "return a.sort();"],
    ["javascript", "return 2 * Math.floor(a / b);", "return 2 * (a / b | 0);"],
    ["javascript", 'return a.replace(/x/g, "");', 'return a.replace(/x/, "");'],
    ["javascript", "return a.toLowerCase() === b;", "return a === b;"],
    ["javascript", "for (const x of a) if (x) b++;", "for (const x of a) if (x) { b++; break; }"],
    ["javascript", "if (!a) return 0; return b;", "if (false) return 0; return b;"],
    ["cpp", "return a * b;", "return (signed)(a * b);"],
    ["cpp", "return (a + b) % 7;", "return (a + b);"],
    ["cpp", "rep(i, a) b += i; return b;", "rep(i, a - 1) b += i; return b;"],
    ["cpp", "static int seen[2005]; return seen[a];", "static int seen[(2005) / 2]; return seen[a];"],
  ])("%s: %j becomes %j", async (language, from, to) => {
    expect(await codes(language, FRAMES[language](from))).toContain(FRAMES[language](to));
  });

  it("force an argument into a shape, by its type in the tests", async () => {
    const suite = { entry_point: "f", tests: [{ args: [[3, 1], "x"], expected: 1 }] };
    const made = await codes("python", FRAMES.python('"""Doc."""\nreturn g(a, b)'), { suite });
    expect(made).toContain(FRAMES.python('"""Doc."""\na = sorted(a)\nreturn g(a, b)'));
    expect(made).toContain(FRAMES.python('"""Doc."""\nb = b.lower()\nreturn g(a, b)'));
    expect(made.join()).not.toContain("a.lower()");
  });
});

describe("what is left alone", () => {
  it.each([
    ["docstrings, annotations and imports", 'import math\ndef f(a: Literal[1, 2]) -> Tuple[1]:\n    """1 < 2"""\n'],
    [
      "input parsing",
      "read = lambda: list(map(int, input().split()))\nn = int(input().strip())\na = [read() for _ in range(n)]\n",
    ],
    [
      "examples under a function",
      'def f(a):\n    return a\nif __name__ == "__main__":\n    print(f(1 + 2))\nassert f(1) == 1\n',
    ],
  ])("%s", async (_, code) => {
    expect(await codes("python", code)).toEqual([]);
  });

  it("is not the main guard of a program that reads", async () => {
    const code = 'if __name__ == "__main__":\n    print(int(input()) < 5)\n';
    expect(await codes("python", code)).toContain(code.replace("<", "<="));
  });

  it("includes functions that the entry point never calls", async () => {
    const code = "def unused(a):\n    return a < 1\ndef used(a):\n    return a > 1\ndef f():\n    return used(x)\n";
    const made = await codes("python", code, { suite: { entry_point: "f", tests: [] } });
    expect(made).toContain(code.replace(">", ">="));
    expect(made.every((mutant) => mutant.includes("return a < 1"))).toBe(true);
  });

  it("includes changes that change nothing", async () => {
    const made = await codes("python", FRAMES.python("return len(a) == 0 or b % 2 != 0"));
    expect(made.join()).not.toMatch(/len\(a\) <= 0|b % 2 > 0/);
  });
});

describe("the choice under a limit", () => {
  const code = FRAMES.python(
    "best = 0\nfor i in range(1, len(a)):\n    if a[i] > a[i - 1] and a[i] % b == 0:\n        best = max(best, abs(a[i]) // 2)\nreturn best",
  );

  it("spreads over operators", async () => {
    const operators = (await mutate("python", code, { limit: 10 })).map((mutant) => mutant.operator);
    expect(operators).toHaveLength(10);
    expect(new Set(operators).size).toBeGreaterThanOrEqual(8);
  });

  it("follows the seed", async () => {
    const drawn = (seed: number) => codes("python", code, { limit: 10, random: createRandom(seed) });
    expect(await drawn(1)).toEqual(await drawn(1));
    expect(await drawn(1)).not.toEqual(await drawn(2));
  });
});

it("gives distinct programs that parse, for any expression", async () => {
  const { expression } = fc.letrec<{ expression: string }>((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", "1", "-2", "a[1:]", "[1, 2]", "'é😀'"),
      fc
        .tuple(tie("expression"), fc.constantFrom("+", "-", "//", "%", "**", "<", "==", "and", "or"), tie("expression"))
        .map((parts) => parts.join(" ")),
      fc
        .tuple(fc.constantFrom("abs", "len", "sorted", "max", "range", ""), tie("expression"))
        .map(([name, inner]) => `${name}(${inner})`),
    ),
  }));
  const holds = fc.asyncProperty(expression, async (text) => {
    const code = FRAMES.python(`return ${text}`);
    const made = await codes("python", code);
    expect(new Set([code, ...made]).size).toBe(made.length + 1);
    for (const mutant of made) expect(await parses("python", mutant)).toBe(true);
  });
  await fc.assert(holds, { seed: 1, numRuns: 60 });
});
