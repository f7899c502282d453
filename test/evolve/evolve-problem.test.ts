import { afterAll, describe, expect, it } from "vitest";
import { evolveSettingsSchema } from "../../src/domain/evolve-settings.js";
import { problemSchema } from "../../src/domain/problem.js";
import { solutionId } from "../../src/domain/program.js";
import { toNumber } from "../../src/domain/value.js";
import { evolveProblem } from "../../src/evolve/evolve-problem.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { gradeSolution } from "../support/grade.js";

const sandbox = createSandbox({});
afterAll(() => sandbox.close());

const solution = (body, label, parameters = "xs") => ({
  language: "python",
  code: `def f(${parameters}):\n    ${body}\n`,
  label,
});
/** The same behaviour in several distinct texts. */
const copies = (count, body) => Array.from({ length: count }, (_, at) => solution(`${body}  # ${at}`));

const RIGHT = solution("return max(xs) - min(xs)", "correct");
const ZERO_START = solution("return max(xs + [0]) - min(xs)");
const SPREAD = {
  id: "spread",
  statement: "Given a non-empty list of integers, return its largest item less its smallest.",
  entry_point: "f",
  tests: [
    { args: [[1, 4, 9]], expected: 8 },
    { args: [[2, 3]], expected: 1 },
  ],
  solutions: [RIGHT],
};

async function evolve(changes = {}, settings = {}, context = {}) {
  const problem = await prepareProblem(problemSchema.parse({ ...SPREAD, ...changes }));
  return evolveProblem(problem, evolveSettingsSchema.parse({ rounds: 2, ...settings }), { sandbox, ...context });
}

const rewardOf = async (suite, { code, language }) =>
  (await gradeSolution(sandbox, suite, { code, language }, {})).reward;
const flagsOf = ({ report }) => report.flags.map(({ kind }) => kind);

describe("hardening", () => {
  it("adds no test whose answer is too long an integer for Python to read", async () => {
    const { suite } = await evolve({
      statement: "Return 10 to the power of n, less one. 1 <= n <= 6000.",
      tests: [{ args: [2], expected: 99 }],
      solutions: [
        solution("return 10**n - 1", "correct", "n"),
        solution("return 10**min(n, 20) - 1", "wrong", "n"),
        solution("return 10**min(n, 4400) - 1", "wrong", "n"),
      ],
    });
    const largest = Math.max(...suite.tests.map(({ args }) => args[0]));
    expect(largest).toBeGreaterThan(20);
    expect(largest).toBeLessThanOrEqual(4300);
  });

  it("says so where the reference is too slow to search with, and drops no test that it could not weigh", async () => {
    const tests = [1, 2, 3, 4, 5, 6].map((n) => ({ args: [[0, n]], expected: n }));
    const slow = solution("for _ in range(2_100_000): pass\n    return max(xs) - min(xs)", "correct");
    const result = await evolve({ tests, solutions: [slow] });
    expect(flagsOf(result)).toEqual(["time_capped"]);
    expect(result.report).toMatchObject({ outcome: "unchanged", tests_after: 6, faults: [] });
  });

  it("catches unseen wrong solutions, keeps unseen right ones, and says where each test came from", async () => {
    const { suite, report } = await evolve();
    expect(report.outcome).toBe("hardened");
    for (const wrong of [ZERO_START, solution("return xs[-1] - xs[0]")]) {
      const reward = await rewardOf(suite, wrong);
      expect(reward).toBeGreaterThan(0);
      expect(reward).toBeLessThan(1);
    }
    expect(await rewardOf(suite, solution("s = sorted(xs); return s[-1] - s[0]"))).toBe(1);

    suite.tests.forEach(({ args, cluster, provenance }, at) => {
      expect(args[0].length).toBeGreaterThan(0);
      expect(cluster).toBeGreaterThanOrEqual(0);
      expect(provenance.legal.length).toBeGreaterThan(0);
      expect(provenance.kills).toEqual(
        report.faults.filter((fault) => fault.killed_by.includes(at)).map(({ id }) => id),
      );
    });
    expect(await evolve()).toEqual({ suite, report });
    expect((await evolve({}, { seed: 9 })).suite).not.toEqual(suite);
  });

  it("shows a small input for a fault that it caught", async () => {
    const { report } = await evolve({ solutions: [RIGHT, { ...ZERO_START, label: "wrong" }] });
    const fault = report.faults.find(({ id }) => id === solutionId(ZERO_START));
    expect(fault).toMatchObject({
      origin: "wrong",
      caught_in: 1,
      exposed_by: { input: expect.stringMatching(/^\[-\d\]$/) },
    });
  });

  it("takes seeds from the calls that a script makes", async () => {
    const { suite } = await evolve({ tests: [{ script: "for n in (2, 5):\n    assert f([1, n]) == n - 1" }] });
    expect(await rewardOf(suite, ZERO_START)).toBeLessThan(1);
  });

  it("stores no cell that a grade contradicts", async () => {
    const slow = solution("for _ in range(60_000 * (min(xs) < 0)): pass\n    return max(xs) - min(xs)", "wrong");
    const endless = solution("while len(xs) == 1: pass\n    return max(xs) - min(xs)", "wrong");
    const { suite, report } = await evolve({ time_limit_ms: 300, solutions: [RIGHT, slow, endless, ZERO_START] });
    for (const { code, language, killed_by, not_run = [] } of report.faults) {
      const tests = suite.tests.filter((_, at) => !not_run.includes(at));
      const reply = await gradeSolution(sandbox, { ...suite, tests }, { code, language }, {});
      expect(tests.filter((_, at) => reply.tests[at].verdict !== "accepted")).toEqual(
        killed_by.map((at) => suite.tests[at]),
      );
    }
    const caught = ({ code }) => report.faults.find((fault) => fault.code === code).killed_by.length > 0;
    expect([slow, endless].map(caught)).toEqual([false, true]);
  });

  it("fails a quadratic solution only where the limits rule it out", async () => {
    const quadratic = solution("return max(a - b for a in xs for b in xs)");
    const rewardUpTo = async (length) => {
      const statement = `${SPREAD.statement}\n\nConstraints:\n1 <= xs.length <= ${length}\n0 <= xs[i] <= 1000`;
      return rewardOf((await evolve({ statement }, { rounds: 1, max_tests: 12 })).suite, quadratic);
    };
    expect(await rewardUpTo(9000)).toBe(1);
    expect(await rewardUpTo(40_000)).toBeLessThan(1);
  });

  it("binds keyword arguments, so that new tests are positional", async () => {
    const { suite } = await evolve({ tests: [{ script: "assert f(xs=[1, 4]) == 3\nassert f(xs=[2, 9, 3]) == 7" }] });
    expect(suite.tests.filter(({ kwargs, provenance }) => kwargs && provenance.round)).toEqual([]);
    expect(await rewardOf(suite, ZERO_START)).toBeLessThan(1);
  });

  it("says why a problem gains nothing", async () => {
    const validator = { code: "def validate(input):\n    return input[0] in ([1, 4, 9], [2, 3])" };
    const { report } = await evolve({ validator }, { rounds: 1 });
    expect(report.flags).toEqual([
      { kind: "no_new_tests", message: expect.stringContaining("the validator refuses it") },
    ]);
  });

  it("hardens JavaScript", async () => {
    const javascript = (body, label) => ({ language: "javascript", code: `function f(xs) { ${body} }`, label });
    const { suite } = await evolve({
      language: "javascript",
      solutions: [javascript("return Math.max(...xs) - Math.min(...xs);", "correct")],
    });
    expect(await rewardOf(suite, javascript("xs.sort(); return xs.at(-1) - xs[0];"))).toBeLessThan(1);
    expect(await rewardOf(suite, javascript("xs.sort((a, b) => a - b); return xs.at(-1) - xs[0];"))).toBe(1);
  });

  it("hides the held-out share, but never the only reference", async () => {
    const { report } = await evolve(
      { solutions: [RIGHT, ...copies(4, "return xs[-1] - xs[0]")] },
      { holdout: 0.5, rounds: 1 },
    );
    expect(report.held_out).toHaveLength(2);
    expect(report.references).toHaveLength(1);
    expect(report.faults.filter(({ id }) => report.held_out.includes(id))).toEqual([]);
  });

  it("never brings back a disabled test", async () => {
    const banned = (await evolve()).suite.tests.filter(({ provenance }) => provenance.round > 0);
    const keys = banned.map(({ args }) => JSON.stringify(args));
    const { suite } = await evolve({}, {}, { isDisabled: ({ args }) => keys.includes(JSON.stringify(args)) });
    expect(suite.tests.filter(({ args }) => keys.includes(JSON.stringify(args)))).toEqual([]);
  });
});

describe("validity", () => {
  it("obeys a validator, and draws on a generator", async () => {
    const { suite } = await evolve({
      validator: {
        code: "def validate(input):\n    return len(input[0]) > 1 and all(type(x) is int and x > 0 for x in input[0])",
      },
      generator: { code: "def generate(seed):\n    return [[seed % 50 + 1, 987654, 3]]" },
      solutions: [RIGHT, solution("return 0 if sum(xs[:2]) in range(987655, 987705) else max(xs) - min(xs)", "wrong")],
    });
    expect(suite.tests.every(({ args: [xs] }) => xs.length > 1 && xs.every((x) => toNumber(x) > 0))).toBe(true);
    expect(suite.tests.map(({ provenance }) => provenance.proposer)).toContain("generator");
  });

  it("reports where references disagree, and sides with neither", async () => {
    const { suite, report } = await evolve({ solutions: [RIGHT, { ...ZERO_START, label: "correct" }] });
    expect(report.disputes[0]).toMatchObject({
      between: "references",
      kept: false,
      input: expect.stringMatching(/^\[-\d\]$/),
    });
    expect([await rewardOf(suite, RIGHT), await rewardOf(suite, ZERO_START)]).toEqual([1, 1]);
  });

  it("does not let a faulty reference reject the rollouts that outvote it", async () => {
    const result = await evolve({
      solutions: [{ ...ZERO_START, label: "correct" }, ...copies(4, "return max(xs) - min(xs)")],
    });
    expect(result.report.disputes[0]).toMatchObject({ between: "rollouts", kept: false });
    expect(flagsOf(result)).toContain("disputed");
    expect(result.report.outcome).toBe("needs_review");
    expect(await rewardOf(result.suite, RIGHT)).toBe(1);
  });

  it("lets solutions vote where there is no reference", async () => {
    const { suite, report } = await evolve({ solutions: [ZERO_START, ...copies(4, "return max(xs) - min(xs)")] });
    expect(report.references[0].voted).toBe(true);
    expect(await rewardOf(suite, RIGHT)).toBe(1);
    expect(await rewardOf(suite, ZERO_START)).toBeLessThan(1);
  });

  it("keeps no test whose answer varies from run to run", async () => {
    const flaky = solution(
      "import random; return max(xs) - min(xs) + (random.random() if min(xs) < 0 else 0)",
      "correct",
    );
    const { suite } = await evolve({ solutions: [flaky] });
    expect((suite ?? SPREAD).tests.every(({ args: [xs] }) => Math.min(...xs) >= 0)).toBe(true);
  });

  it.each([
    ["reference_fails", { solutions: [solution("return 8", "correct")] }],
    ["no_reference", { solutions: [ZERO_START] }],
    ["validator_broken", { validator: { code: "def validate(:" } }],
    [
      "several_answers",
      {
        tests: [{ script: "for xs in ([1, 2], [4, 6]):\n    assert f(xs) in xs" }],
        solutions: [solution("return xs[0]", "correct"), solution("return xs[-1]", "correct")],
      },
    ],
  ])("flags %s and leaves the problem as it is", async (kind, changes) => {
    const result = await evolve(changes);
    expect(result.suite).toBeUndefined();
    expect(result.report.outcome).toBe("flagged");
    expect(flagsOf(result)).toContain(kind);
  });
});

describe("a second evolve", () => {
  const added = (test) => ({ ...test, provenance: { round: 2, proposer: "mutation", kills: [], legal: [] } });

  it("checks what the first added, keeps what passes, and counts from the given tests", async () => {
    const tests = [
      ...SPREAD.tests,
      added({ args: [[-7, -2]], expected: 5 }),
      added({ args: [[]], expected: 0 }),
      added({ args: [[-9, -1]], expected: 9 }),
      added({ script: "assert abs(f([6, 1]) - 5) < 0.1" }),
    ];
    const lenient = solution("return max(xs) - min(xs) if xs else 0", "correct");
    const { suite, report } = await evolve({ tests, solutions: [lenient, ZERO_START] }, { rounds: 0 });
    expect(Object.fromEntries(suite.tests.map(({ args, expected }) => [args.join(), expected]))).toEqual({
      "1,4,9": 8,
      "2,3": 1,
      "-7,-2": 5,
      "-9,-1": 8,
      "6,1": 5,
    });
    expect(report).toMatchObject({ outcome: "hardened", tests_before: 2 });
  });
});

describe("pruning", () => {
  const tests = Array.from({ length: 30 }, (_, n) => ({ args: [[n + 1, 40]], expected: 39 - n }));
  const failingOn = (n) => solution(`return -1 if xs[0] == ${n} else max(xs) - min(xs)`, "wrong");

  it("adds nothing, drops copies and loses no kill", async () => {
    const { suite, report } = await evolve({ tests, solutions: [RIGHT, failingOn(17)] }, { rounds: 0 });
    expect(report.outcome).toBe("pruned");
    expect(suite.tests.length).toBeLessThan(20);
    expect(suite.tests.every(({ provenance }) => provenance.proposer === "given")).toBe(true);
    expect(await rewardOf(suite, failingOn(17))).toBeLessThan(1);
  });

  it("never drops a public test", async () => {
    const marked = tests.map((test, at) => ({ ...test, public: at >= 27 }));
    const { suite } = await evolve({ tests: marked, solutions: [RIGHT, failingOn(17)] }, { rounds: 0, max_tests: 4 });
    expect(suite.tests.map(({ args }) => args[0][0])).toEqual([17, 28, 29, 30]);
    expect(suite.tests.filter((test) => test.public)).toHaveLength(3);
  });

  it("goes over the cap rather than lose a given test's kill, and says so", async () => {
    const result = await evolve(
      { tests, solutions: [RIGHT, ...[3, 9, 17].map(failingOn)] },
      { rounds: 0, max_tests: 2 },
    );
    expect(result.suite.tests).toHaveLength(3);
    expect(flagsOf(result)).toContain("over_cap");
  });
});
