import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { runSuite } from "../../src/grade/grade-solution.js";
import { runValidator } from "../../src/grade/helper-programs.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { folder, readAll, rowOf, save } from "./files.js";
import { PROGRAM, WRONG_PROGRAM } from "./samples.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

let count = 0;

async function readPackage(files: Record<string, string | undefined>) {
  const root = `contest-${count++}`;
  for (const [path, text] of Object.entries(files)) if (text !== undefined) save(text, `${root}/double/${path}`);
  save("{}", `${root}/contest.json`);
  const results = await readAll(join(folder, root), { sandbox });
  expect(results).toHaveLength(1);
  return results[0];
}

async function verdicts(problem, ...codes: string[]) {
  const runs = await Promise.all(codes.map((code) => runSuite(sandbox, problem, { language: "python", code })));
  return runs.map((results) => results.every(({ verdict }) => verdict === "accepted"));
}

describe("a Kattis package", () => {
  const FILES = {
    "problem.yaml": "name: Double\nlimits:\n  memory: 256\n",
    ".timelimit": "1.5",
    "problem_statement/problem.sv.tex": "Dubbla n.",
    "problem_statement/problem.en.tex": "% The trick is to add.\nDouble n.",
    "data/sample/1.in": "2\n",
    "data/sample/1.ans": "4\n",
    "data/secret/group/10.in": "5\n",
    "data/secret/group/10.ans": "10\n",
    "data/secret/group/9.in": "3\n",
    "data/secret/group/9.ans": "6\n",
    "submissions/accepted/a.py": PROGRAM,
    "submissions/accepted/old.py": "print 2 * input()\n",
    "submissions/wrong_answer/b/b.py": WRONG_PROGRAM,
  };
  const validator = (condition: string) =>
    `import re, sys\ntext = sys.stdin.read()\nsys.exit(42 if ${condition} else 43)\n`;

  test("gives its statement, samples, secret data, labels and limits", async () => {
    const { format, problem, remarks } = await readPackage(FILES);
    expect([format, remarks]).toMatchObject(["kattis", [{ what: "solutions in Python 2" }]]);
    expect(problem).toEqual({
      id: "double",
      statement: "Double n.",
      tests: [
        { input: "2\n", output: "4\n", public: true },
        { input: "3\n", output: "6\n" },
        { input: "5\n", output: "10\n" },
      ],
      compare: { ignore_case: true },
      time_limit_ms: 1500,
      memory_limit_mb: 256,
      solutions: [
        { language: "python", code: PROGRAM, label: "correct" },
        { language: "python", code: WRONG_PROGRAM, label: "wrong" },
      ],
      extra: { name: "Double" },
    });
    expect(rowOf("trl", problem).prompt[0].content).toMatch(
      /Sample input 1:\n```\n2\n```\nSample output 1:\n```\n4\n```\n\nAnswer/,
    );
  });

  test("the default validator's flags become the comparison", async () => {
    const flags = {
      "problem.yaml": "validator_flags: case_sensitive",
      "data/secret/testdata.yaml": "output_validator_flags: float_absolute_tolerance 1e-3",
    };
    expect((await readPackage({ ...FILES, ...flags })).problem.compare).toEqual({
      float_tolerance: 1e-3,
      absolute: true,
      ignore_case: false,
    });
  });

  test("an output validator gets its files and flags", async () => {
    const code =
      "import sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').close()\nsys.exit(42 if abs(int(input())) == int(open(sys.argv[2]).read()) and sys.argv[4] == 'x' else 43)\n";
    const { problem } = await readPackage({
      ...FILES,
      "problem.yaml": "validation: custom\nvalidator_flags: x",
      "output_validators/v/v.py": code,
    });
    expect(await verdicts(problem, "print(-2 * int(input()))", WRONG_PROGRAM, "print('x')")).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("of several input validators, one that checks only a part is not taken", async () => {
    const { problem } = await readPackage({
      ...FILES,
      "input_validators/a.py": validator("'0' not in text"),
      "input_validators/b.ctd": "INT(1, 9) NEWLINE",
      "input_validators/c.py": validator("re.fullmatch(r'[1-9]\\n', text)"),
    });
    expect(await runValidator(sandbox, problem.validator, [{ input: "7\n" }, { input: "77\n" }])).toEqual([
      true,
      false,
    ]);
  });

  test.each([
    [{ "problem.yaml": "type: interactive" }, /interactive problems cannot be run/],
    [{ "problem.yaml": "limits: [" }, /^problem\.yaml: /],
    [{ "data/sample/1.ans": undefined }, /data\/sample\/1\.ans: the package has no such file/],
    [{ "problem.yaml": "validation: custom", "output_validators/v.hs": "main" }, /needs exactly one/],
    [{ "output_validator/v.py": "1 / 0" }, /fails on the first test/],
  ])("%j is an error", async (changes, message) => {
    expect((await readPackage({ ...FILES, ...changes })).error).toMatch(message);
  });
});

describe("a Polygon package", () => {
  const filesWith = (checker: string) => ({
    "problem.xml": `<problem><judging><testset name="tests"><time-limit>1000</time-limit><test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual" sample="true"/><test method="generated" cmd="gen 3"/></tests></testset></judging>
      <files><executables><executable><source path="files/gen.py"/></executable></executables></files>
      <assets>${checker}<solutions><solution tag="wrong-answer"><source path="solutions/b.py"/></solution>
      <solution tag="main"><source path="solutions/a.py"/></solution></solutions></assets></problem>`,
    "statement-sections/english/legend.tex": "Double n.",
    "statement-sections/english/input.tex": "One number.",
    "tests/01": "2\r\n",
    "files/gen.py": "import sys\nprint(sys.argv[1])\n",
    "files/check.py":
      "import sys\ngot, wanted = (int(open(path).read()) for path in sys.argv[2:])\nsys.exit(abs(got) != wanted)\n",
    "solutions/a.py": PROGRAM,
    "solutions/b.py": WRONG_PROGRAM,
  });

  test("makes the tests that it lacks, and needs no compiler for a standard checker", async () => {
    const { format, problem } = await readPackage(filesWith('<checker name="std::rcmp6.cpp"/>'));
    expect({ format, ...problem }).toMatchObject({
      format: "polygon",
      statement: "Double n.\n\n\\section*{Input}\nOne number.",
      tests: [
        { input: "2\n", output: "4\n", public: true },
        { input: "3\n", output: "6\n" },
      ],
      compare: { float_tolerance: 1e-6 },
      solutions: [{ label: "correct" }, { label: "wrong" }],
      time_limit_ms: 1000,
    });
  });

  test("keeps a checker of its own", async () => {
    const { problem } = await readPackage(filesWith('<checker><source path="files/check.py"/></checker>'));
    expect(await verdicts(problem, "print(-2 * int(input()))", WRONG_PROGRAM)).toEqual([true, false]);
  });
});

test("an APPS folder may hold other JSON files", async () => {
  const tests = JSON.stringify({ inputs: ["2\n"], outputs: ["4\n"] });
  const { problem, remarks } = await readPackage({
    "question.txt": "Double n.",
    "input_output.json": tests,
    "gen.json": "[1]",
  });
  expect([problem.id, remarks]).toMatchObject(["double", [{ kind: "unused", what: "gen.json (a file)" }]]);
});
