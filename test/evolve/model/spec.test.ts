import { describe, expect, it } from "vitest";
import { python, scriptedEvolve } from "./scripted-model.js";

const { evolve } = scriptedEvolve();
const QUICK = { rounds: 1 };

const READ = "n = int(input())\na = list(map(int, input().split()))\n";
const LIMITS = "Input\nThe first line contains n (2 ≤ n ≤ 8). The second line contains n integers a_i (1 ≤ a_i ≤ 30).";
const HALVES = {
  id: "halves",
  statement: `Print the weight of each half.\n\n${LIMITS} It is guaranteed that the stones can be split into two heaps of equal weight.`,
  tests: [
    { input: "3\n1 2 3\n", output: "3\n" },
    { input: "2\n4 4\n", output: "4\n" },
  ],
  solutions: [{ code: `${READ}print(sum(a) // 2)\n`, label: "correct" }],
};
const VALIDATOR = `def validate(input):
    a = list(map(int, input.split()))[1:]
    sums = {0}
    for x in a:
        sums |= {s + x for s in sums}
    return sum(a) % 2 == 0 and sum(a) // 2 in sums`;
const GENERATOR = `import random
def generate(seed):
    r = random.Random(seed)
    a = [r.randint(1, 30) for _ in range(r.randint(1, 4))] * 2
    return f"{len(a)}\\n{' '.join(map(str, a))}\\n"`;
const GOOD = { settled: [1], validator: VALIDATOR, generator: GENERATOR, legal: "2\n7 7\n", illegal: "2\n1 3\n" };
const patch = (changes = {}) => JSON.stringify({ ...GOOD, ...changes });

const added = (suite) => suite.tests.filter(({ provenance }) => provenance.round > 0);
const numbersOf = ({ input }) => input.trim().split(/\s+/).map(Number).slice(1);
function splits(stones: number[]) {
  const total = stones.reduce((sum, stone) => sum + stone, 0);
  const sums = [0];
  for (const stone of stones) sums.push(...sums.map((sum) => sum + stone));
  return sums.includes(total / 2);
}

describe("a written spec", () => {
  it("settles a promise in one prompt, and every new test keeps it", async () => {
    const { asked, model, suite, additions, report } = await evolve(HALVES, { spec: [patch()] }, QUICK);
    expect(asked("spec")).toHaveLength(1);
    expect(asked("spec")[0]).toMatch(/unread sentence 1: .*two heaps/);
    expect(model.received[0]?.body.response_format).toMatchObject({ type: "json_schema" });
    expect(added(suite).length).toBeGreaterThan(5);
    expect(added(suite).map(numbersOf).filter(splits)).toHaveLength(added(suite).length);
    expect(additions).toMatchObject({ spec: { unread: [] }, validator: { written_by: "loopback" } });
    expect(report.flags.map(({ kind }) => kind)).not.toContain("unread_guarantee");
  });

  it.each([
    [{ add: ["a <= 3"] }, "breaks claims[0], a <= 3"],
    [{ add: ["b > 0"] }, "no value is named b"],
    [{ drop: ["n > 100"] }, "there is no claim n > 100"],
    [{ settled: [] }, "every sentence must be settled"],
    [{ params: [{ name: "n", type: "int" }] }, "does not fit params"],
    [{ params: [{ type: "integer" }] }, "params[0].type"],
    [{ validator: "def validate(input):\n    return 1 / 0" }, "ZeroDivisionError"],
    [{ validator: null }, "Your illegal input is accepted"],
    [{ illegal: "oops" }, "Your illegal input does not fit params"],
    [{ legal: "2\n4 4\n" }, "Give a new one"],
    [{ generator: 'def generate(seed):\n    return "2\\n1 2\\n"' }, "the validator refuses it"],
  ])("with %j goes back with its error, and is not kept", async (changes, complaint) => {
    const problem = { ...HALVES, solutions: [{ code: `${READ}print(sum(a) >> 1)\n`, label: "correct" }] };
    const { asked, additions } = await evolve(problem, { spec: [patch(changes)] }, QUICK);
    expect(asked("spec")[1]?.split("## What happened")[1]).toContain(complaint);
    expect(additions).toEqual({});
  });

  it("that is never mended leaves the suite of the free search", async () => {
    const lazy = patch({ validator: null, generator: null });
    const { asked, suite, report } = await evolve(HALVES, { spec: Array(9).fill(lazy) }, QUICK);
    expect(asked("spec")).toHaveLength(3);
    expect(suite).toEqual((await evolve(HALVES, {}, { ...QUICK, model: undefined })).suite);
    expect(report.flags).toContainEqual({ kind: "model_failed", message: expect.stringContaining("no spec was kept") });
  });
});

it("a reference that gives another right answer than a test leads to a checker", async () => {
  const problem = {
    id: "two-parts",
    statement: "Print two positive integers whose sum is n.\n\nInput\nOne integer n (2 ≤ n ≤ 100).",
    tests: [{ input: "5\n", output: "2 3\n" }],
    solutions: [{ code: "print(1, int(input()) - 1)", label: "correct" }],
  };
  const checker =
    "def check(input, output, expected):\n    a, b = map(int, output.split())\n    return min(a, b) > 0 and a + b == int(input)";
  const script = { spec: ['{"several_answers": true, "legal": "2", "illegal": "1"}'], checker: [python(checker)] };
  const { suite } = await evolve(problem, script, QUICK);
  expect(suite?.checker?.written_by).toBe("loopback");
  expect(added(suite).length).toBeGreaterThan(5);
});

describe("a second opinion", () => {
  const LARGEST = {
    id: "second-largest",
    statement: `Print the second number when they are put in descending order.\n\n${LIMITS}`,
    tests: [{ input: "3\n1 2 3\n", output: "2\n" }],
    solutions: [{ code: `${READ}print(sorted(a)[-2] if n != 4 else a[0])\n`, label: "correct" }],
  };
  const opinion = (answer: string) => ({ "second-opinion": [python(`${READ}print(${answer})`)] });

  it("turns the inputs on which a lone reference is wrong into a dispute", async () => {
    const { asked, suite, report } = await evolve(LARGEST, opinion("sorted(a, reverse=True)[1]"), QUICK);
    expect(asked("spec")).toEqual([]);
    expect(asked("second-opinion")[0]).not.toContain("sorted(a)");
    expect(added(suite).length).toBeGreaterThan(5);
    for (const test of added(suite)) expect(Number(test.output)).toBe(numbersOf(test).sort((a, b) => b - a)[1]);
    expect(report.outcome).toBe("needs_review");
    expect(report.disputes[0]).toMatchObject({ input: expect.stringMatching(/^4\n/), kept: false });
  });

  it.each([
    ["fails a given test", "a[0]"],
    ["only repeats the example's answer", "2"],
  ])("that %s takes no test away", async (_, answer) => {
    const { suite } = await evolve(LARGEST, opinion(answer), QUICK);
    expect(suite).toEqual((await evolve(LARGEST, {}, { ...QUICK, model: undefined })).suite);
  });
});
