import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { Home } from "../../support/home.js";

const home = new Home();
afterAll(() => home.close());

const PROBLEM = {
  id: "root",
  statement:
    "Print the side of the field.\n\nInput\nThe only line contains an integer n (1 ≤ n ≤ 400). It is guaranteed that the n trees fill a field with as many rows as columns.",
  tests: [{ input: "9\n", output: "3\n" }],
  solutions: [{ code: "print(round(int(input()) ** 0.5))", label: "correct" }],
};
const SQUARES = Array.from({ length: 20 }, (_, at) => (at + 1) ** 2);
const SPEC = JSON.stringify({ add: [`one_of(n, ${SQUARES.join(", ")})`], settled: [1], legal: "4", illegal: "5" });
const OPINION = "```python\nn = int(input())\nprint([k * k for k in range(21)].index(n))\n```";

const rows = (name: string) =>
  readFileSync(join(home.folder, name), "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const answered = ({ custom_id }, content: string) => ({
  custom_id,
  response: { status_code: 200, body: { choices: [{ message: { content } }] } },
});

it("writes the open prompts, asks again for one that failed, and hardens once all are answered", async () => {
  await home.serve();
  await home.ok("import", home.write("problems.jsonl", [PROBLEM]), "--dataset", "field");
  const command = ["evolve", "field", "--model", "any", "--rounds", "1", "--batch", "open.jsonl"];
  expect(await home.ok(...command)).toContain("model_waiting");
  const [spec, opinion] = rows("open.jsonl");
  expect(spec).toMatchObject({ method: "POST", url: "/v1/chat/completions", body: { model: "any" } });

  const failed = { custom_id: opinion.custom_id, response: null, error: { code: "batch_expired" } };
  await home.ok(...command, "--batch-replies", home.write("first.jsonl", [failed, answered(spec, SPEC)]));
  expect(rows("open.jsonl")).toEqual([opinion]);

  const wrongFile = await home.run([...command, "--batch-replies", "open.jsonl"]);
  expect(wrongFile.stderr).toContain("open.jsonl, line 1: response");

  writeFileSync(join(home.folder, "second.jsonl"), `\uFEFF${JSON.stringify(answered(opinion, OPINION))}\r\n\r\n`);
  await home.ok(...command, "--batch-replies", "second.jsonl");
  expect(rows("open.jsonl")).toEqual([]);
  await home.ok("export", "field", "--out", "out.jsonl");
  const [{ tests, spec: stored }] = rows("out.jsonl");
  expect(tests.length).toBeGreaterThan(5);
  expect(SQUARES).toEqual(expect.arrayContaining(tests.map(({ input }) => Number(input))));
  expect(stored.claims[0]).toMatchObject({ by: "model" });
});
