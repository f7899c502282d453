import { afterAll, expect, test } from "vitest";
import { packagePath } from "../../src/domain/package-path.js";
import { readSolutions } from "../../src/formats/read-solutions.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { problemsIn } from "../formats/files.js";
import { gradeSolution } from "../support/grade.js";

const problems = await problemsIn(packagePath("datasets/starter.jsonl"));
const unseen = await readSolutions(packagePath("datasets/starter-unseen.jsonl"));
const unseenOf = (id) => unseen.filter((row) => row.problem_id === id);

const sandbox = createSandbox();
afterAll(() => sandbox.close());

test("each problem has two right and some wrong solutions on each side, all different", () => {
  expect(problems.flatMap(({ id }) => unseenOf(id))).toHaveLength(unseen.length);
  for (const { id, solutions } of problems) {
    for (const side of [solutions, unseenOf(id)]) {
      expect(side.map(({ label }) => label).join(" "), id).toMatch(/^correct correct( wrong){2,3}$/);
    }
    const codes = [...solutions, ...unseenOf(id)].map(({ code }) => code);
    expect(new Set(codes).size, id).toBe(codes.length);
  }
});

test.each(problems.filter(({ language }) => !language))(
  "every solution of $id passes the weak tests, the wrong ones too",
  async (problem) => {
    for (const { code } of [...problem.solutions, ...unseenOf(problem.id)]) {
      expect((await gradeSolution(sandbox, problem, { code })).verdict, code).toBe("accepted");
    }
  },
);
