import { describe, expect, it } from "vitest";
import { completion, failure } from "../../model/loopback-model.js";
import { inputs, python, scriptedEvolve } from "./scripted-model.js";

const { evolve } = scriptedEvolve();

const program = (expression: string) => `n = int(input())\nprint(${expression})\n`;
const DOUBLE = {
  id: "double",
  statement: "Print twice n.\n\nInput\nThe only line contains an integer n (1 ≤ n ≤ 1000000).",
  tests: [1, 2, 3].map((n) => ({ input: `${n}\n`, output: `${2 * n}\n` })),
  solutions: [{ code: program("2 * n"), label: "correct" }],
};
/** Wrong on one input, which no constant in its code gives away. */
const NEEDLE = program("2 * n + (n * n == 5977222 * 100000 + 65625)");
const WITH_NEEDLE = { ...DOUBLE, solutions: [...DOUBLE.solutions, { code: NEEDLE, label: "wrong" }] };
const VALIDATOR = python("def validate(input):\n    return 1 <= int(input) <= 10 ** 6 and int(input) != 13");
const ROBUST = { method: "robusttests", rounds: 1 };
const inputsOf = (suite) => suite.tests.map(({ input }) => input.trim());

describe("faulty solutions", () => {
  it("are kept by what they do, one for each pass vector", async () => {
    const [square, twin, constant, hopeless, broken] = ["n * n", "n ** 2", "2", "-1", "("].map(program);
    const script = {
      "fault-edge-case": [[square, twin, constant].map(python).join("\nand\n")],
      "fault-misreading": [`<think>${python(program("6"))}</think>\n${python(hopeless)}\n${python(broken)}`],
      "fault-shortcut": [completion(python(program("n + 3")), "length")],
      "fault-edit": [completion(null)],
    };
    const { additions, row } = await evolve(DOUBLE, script, ROBUST);
    expect(additions?.solutions).toEqual(
      [square, constant].map((code) => ({ language: "python", code, label: "wrong", source: "model" })),
    );
    expect(row("faults")).toMatchObject({ proposed: 5, admitted: 2, tokens: 400 });
  });

  it("are not stored as wrong until a test catches them", async () => {
    const { additions } = await evolve(DOUBLE, { "fault-edit": [python(program("n + n"))] }, ROBUST);
    expect(additions?.solutions).toBeUndefined();
  });
});

describe("directed tests", () => {
  it("get their answers from the reference, and pass the usual checks", async () => {
    const reply = inputs({ input: "773125", output: "7" }, "0\n", "13\n", "five\n", 5);
    const { suite, asked, row } = await evolve(
      WITH_NEEDLE,
      { validator: [VALIDATOR], "directed-tests": [reply] },
      ROBUST,
    );
    expect(asked("directed-tests")[0]).toContain(NEEDLE);
    expect(inputsOf(suite).sort()).toEqual(["1", "2", "3", "773125"]);
    expect(suite?.tests[0]).toMatchObject({ output: "1546250\n", provenance: { proposer: "directed" } });
    expect(row("directed")).toEqual({ name: "directed", proposed: 4, admitted: 1, kept: 1, kills: 1, tokens: 100 });
  });

  it("are asked for again after a broken reply or a failed request", async () => {
    const script = { "directed-tests": ['["773', failure(500, "oops"), inputs("773125")] };
    const { report } = await evolve(WITH_NEEDLE, script, { ...ROBUST, rounds: 3 });
    expect(report.outcome).toBe("hardened");
    expect(report.flags).toContainEqual({
      kind: "model_failed",
      message: expect.stringContaining("2 of 3 replies at the directed"),
    });
  });
});

describe("a validator", () => {
  it("goes back with its errors until it accepts the given tests and refuses broken inputs", async () => {
    const strict = python('def validate(input):\n    assert int(input) > 1, "too small"\n    return True');
    const { asked, additions } = await evolve(
      DOUBLE,
      { validator: [strict, python("def validate(input):\n    return True"), VALIDATOR] },
      ROBUST,
    );
    expect(asked("validator")[1]).toMatch(/The validator refuses "1\\n".*too small/);
    expect(asked("validator")[2]).toContain('It accepts "oops\\n", which is broken');
    expect(additions?.validator).toMatchObject({ code: expect.stringContaining("!= 13"), written_by: "loopback" });
  });

  it("is given up after two repairs", async () => {
    const { asked, additions, report } = await evolve(
      DOUBLE,
      { validator: Array(9).fill(python("def validate(input:")) },
      ROBUST,
    );
    expect(asked("validator")).toHaveLength(3);
    expect(additions?.validator).toBeUndefined();
    expect(report.flags).toContainEqual({
      kind: "model_failed",
      message: expect.stringMatching(/no validator was kept.*compile/),
    });
  });

  it("cannot let in what the statement's limits refuse", async () => {
    const lax = python("def validate(input):\n    return int(input) > 0");
    const { suite } = await evolve(
      WITH_NEEDLE,
      { validator: [lax], "directed-tests": [inputs("1000001", "9")] },
      ROBUST,
    );
    expect(inputsOf(suite).sort()).toEqual(["1", "2", "3", "9"]);
  });
});

describe("a checker", () => {
  const SPLIT = {
    id: "split",
    statement:
      "Print two positive integers whose sum is n (2 ≤ n ≤ 100). If there are several answers, print any of them.",
    tests: [
      { input: "5\n", output: "1 4\n" },
      { input: "9\n", output: "1 8\n" },
    ],
    solutions: [{ code: program("1, n - 1"), label: "correct" }],
  };
  const checker = (test: string) =>
    python(`def check(input, output, expected):\n    a, b = map(int, output.split())\n    return ${test}`);
  const OTHER = '\n```json\n{"example": 1, "output": "2 3"}\n```';

  it.each([
    ["accepts anything", python("def check(input, output, expected):\n    return True"), "which is wrong"],
    ["looks only at the form", checker("a > 0 and b > 0"), "nearly any answer"],
    ["refuses the reference", checker("a > 1 and a + b == int(input)"), "which is right"],
    ["only compares", checker("output.split() == expected.split()"), "any answer but the expected one"],
  ])("that %s is refused, and the problem stays flagged", async (_, reply, complaint) => {
    const { suite, report, asked } = await evolve(SPLIT, { checker: [reply + OTHER] }, ROBUST);
    expect(asked("checker")[1]).toContain(complaint);
    expect([suite, report.flags[0]?.kind]).toEqual([undefined, "several_answers"]);
  });

  it("that is sound enters the suite", async () => {
    const { suite } = await evolve(
      SPLIT,
      { checker: [checker("a > 0 and b > 0 and a + b == int(input)") + OTHER] },
      ROBUST,
    );
    expect(suite?.checker).toMatchObject({ written_by: "loopback" });
  });
});

describe("the evolvecoder method", () => {
  const attempts = ["2 * n", "n + n", "n << 1", "n * 2", "3 * n - n", "2 * n % 100", "min(2 * n, 10)", "n * n"].map(
    program,
  );

  it("needs no reference, and shows five solutions with their pass matrix", async () => {
    const script = {
      solution: attempts.map(python),
      "adversarial-tests": [inputs("6", "7", "8", "9", "10", "11", "12")],
      "discriminative-tests": [inputs("60")],
    };
    const settings = { method: "evolvecoder", rounds: 1, samples: attempts.length };
    const { suite, asked, report } = await evolve({ ...DOUBLE, solutions: [] }, script, settings);
    for (const prompt of [...asked("adversarial-tests"), ...asked("discriminative-tests")]) {
      expect(prompt.match(/### Solution/g)).toHaveLength(5);
      expect(prompt).toMatch(/^(?:[PF] ){5} "1\\n"$/m);
    }
    expect(asked("adversarial-tests")[0]).toContain("n * n");
    expect(asked("discriminative-tests")[0]).not.toContain("n * n");
    expect(suite?.tests.filter(({ provenance }) => provenance?.proposer === "adversarial")).toHaveLength(5);
    expect(suite?.tests).toContainEqual(expect.objectContaining({ input: "60\n", output: "120\n" }));
    expect(report.rounds.map(({ pass_at_1 }) => pass_at_1)).toEqual([7 / 8, 5 / 8]);
  });

  it("flags what the paper would drop", async () => {
    const { report } = await evolve(
      DOUBLE,
      { solution: attempts.slice(0, 3).map(python) },
      { method: "evolvecoder", rounds: 1 },
    );
    expect(report.flags.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["too_few_tests", "too_easy"]));
  });
});

describe("paying", () => {
  it("stops at the problem's budget, and still gives a suite", async () => {
    const script = { "fault-edge-case": [completion("", "length", 1500)] };
    const { model, report, suite } = await evolve(DOUBLE, script, { ...ROBUST, problem_tokens: 2000 });
    expect(model.received).toHaveLength(1);
    expect(report.flags).toContainEqual({ kind: "model_budget", message: expect.stringContaining("faults") });
    expect(suite?.tests).toHaveLength(3);
  });

  it("happens once: a second run asks nothing and gives the same result", async () => {
    const { model, run, suite, report } = await evolve(WITH_NEEDLE, { "directed-tests": [inputs("773125")] }, ROBUST);
    const requests = model.received.length;
    expect(await run(model.job().chat)).toMatchObject({ suite, report });
    expect(model.received).toHaveLength(requests);
  });

  it("never happens with no model, or no rounds", async () => {
    for (const settings of [{ model: undefined, rounds: 1 }, { rounds: 0 }]) {
      expect((await evolve(DOUBLE, {}, settings)).model.received).toEqual([]);
    }
  });
});
