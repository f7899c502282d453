import { afterAll, describe, expect, test } from "vitest";
import { isStdio } from "../../src/domain/problem.js";
import { EXPORT_FORMATS, IMPORT_FORMATS } from "../../src/formats/names.js";
import { FORMATS } from "../../src/formats/registry.js";
import { writableFormat } from "../../src/formats/write-problem.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { gradeSolution } from "../support/grade.js";
import { problemsIn, readAll, readOne, rowOf, saveAs } from "./files.js";
import { FUNCTION, PROGRAM, SAMPLES, WRONG_FUNCTION, WRONG_PROGRAM } from "./samples.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

async function prepared(row) {
  const read = await readOne(row, { sandbox });
  expect(read.error).toBeUndefined();
  return prepareProblem(read.problem);
}

/** The right solution passes both tests, and squaring passes only the one for 2. */
async function expectToGradeDoubling(problem) {
  const codes = isStdio(problem) ? [PROGRAM, WRONG_PROGRAM] : [FUNCTION, WRONG_FUNCTION];
  const solutions = problem.language === "javascript" ? problem.solutions : codes.map((code) => ({ code }));
  const replies = await Promise.all(solutions.map(({ code }) => gradeSolution(sandbox, problem, { code })));
  expect(replies.map(({ passed, total }) => `${passed}/${total}`)).toEqual(["2/2", "1/2"]);
}

test("the names that commands offer are those of the registry, and each has a sample", () => {
  expect(FORMATS.filter(({ reader }) => reader).map(({ name }) => name)).toEqual(IMPORT_FORMATS);
  expect(FORMATS.filter(({ writer }) => writer).map(({ name }) => name)).toEqual(EXPORT_FORMATS);
  expect(Object.keys(SAMPLES).sort()).toEqual(IMPORT_FORMATS.toSorted());
});

describe.each(Object.entries(SAMPLES))("reading %s", (format, { row, needs }) => {
  test("is detected, and keeps the statement and the other columns", async () => {
    const read = await readOne({ ...row, licence: "own" }, { sandbox });
    expect(read).toMatchObject({ format, problem: { extra: { licence: "own" } } });
    expect(read.problem.statement).toContain("Double n.");
  });

  test("gives tests that tell right from wrong, and solutions that earn their labels", async () => {
    const problem = await prepared(row);
    await expectToGradeDoubling(problem);
    for (const { code, language, label = "correct" } of problem.solutions) {
      const { verdict } = await gradeSolution(sandbox, problem, { code, language });
      expect(verdict).toBe(label === "correct" ? "accepted" : "wrong_answer");
    }
  });

  test("reads the same from Parquet", async () => {
    const [fromParquet] = await readAll(await saveAs("parquet", [row]), { sandbox });
    expect(fromParquet.problem).toEqual((await readOne(row, { sandbox })).problem);
  });

  test("names a missing column", async () => {
    const { place, error } = await readOne({ ...row, [needs]: undefined }, { format, sandbox });
    expect(`${place}: ${error}`).toMatch(new RegExp(`, line 1: ${needs}: `));
  });

  test("survives the nearmiss format", async () => {
    const problem = await prepared(row);
    expect(await prepared(rowOf("nearmiss", problem))).toEqual(problem);
  });
});

const HOLDS = {
  stdio: "nearmiss verl trl open-r1 apps codecontests",
  calls: "nearmiss verl trl open-r1 apps humaneval mbpp acecode",
};
const WRITTEN = Object.entries(HOLDS).flatMap(([kind, names]) => names.split(" ").map((format) => [format, kind]));

describe.each(WRITTEN)("writing %s with %s", (format, kind) => {
  const sample = SAMPLES[kind === "stdio" ? "apps" : "mbpp"].row;

  test.each(["jsonl", "parquet"])(
    "as %s reads back with the same id, verdicts and other columns",
    async (container) => {
      const problem = await prepared({ ...sample, licence: "own" });
      const row = rowOf(format, problem, { typed: container === "parquet" });
      const path = await saveAs(container, [row], writableFormat(format).writer);
      expect((await readAll(path))[0].format).toBe(format);
      const [again] = await problemsIn(path);
      expect(again).toMatchObject({ id: "7", extra: { licence: "own" } });
      await expectToGradeDoubling(await prepareProblem(again));
    },
  );

  test("keeps a checker or refuses the problem", async () => {
    const checker = { language: "python", code: "def check(input, output, expected): return True" };
    const problem = { ...(await prepared(sample)), checker };
    if (format === "nearmiss") expect(rowOf(format, problem).checker).toEqual(checker);
    else expect(() => rowOf(format, problem)).toThrow(/no place for a checker/);
  });
});
