import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LIMITS } from "../../src/domain/limits.js";
import { Home, type Server } from "../support/home.js";
import { CLAMP, DOUBLE, fenced, HALF_RIGHT, NO_UPPER_BOUND, RIGHT } from "../support/problems.js";

const home = new Home();
let server: Server;
beforeAll(async () => {
  server = await home.serve();
});
afterAll(() => home.close());

const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const read = (name) => readFileSync(join(home.folder, name), "utf8");

function upload(dataset: string, rows, query = "") {
  const headers = { "content-type": "application/octet-stream" };
  return server.request(`/datasets/${dataset}/import?${query}`, jsonl(rows), { headers });
}

async function download(dataset: string, query = "") {
  const reply = await fetch(`${server.url}/datasets/${dataset}/export?${query}`);
  return parseLines(await reply.text());
}

describe("import", () => {
  test("a bad row imports nothing, unless it is skipped", async () => {
    const args = [
      "import",
      home.write("bad.jsonl", [DOUBLE, { id: "x", tests: [{ input: "1" }] }]),
      "--dataset",
      "bad",
    ];
    const refused = await home.run(args);
    expect(refused.code).toBe(1);
    expect(refused.stderr).toMatch(/^error: .*bad\.jsonl, line 2: tests\[0\]: [^\n]*\n$/);
    expect((await server.request("/datasets/bad/export")).status).toBe(404);
    expect(await home.ok(...args, "--skip-invalid")).toMatch(/Read 1 problem .*Skipped 1 bad row.*line 2/s);
  });

  test("the same file changes nothing, and changed tests make a new version", async () => {
    expect((await upload("twice", [DOUBLE, DOUBLE])).body).toMatchObject({
      added: 1,
      left_out: { "repeated rows": 1 },
    });
    expect((await upload("twice", [DOUBLE])).body).toMatchObject({ added: 0, updated: 0, unchanged: 1 });
    const tests = DOUBLE.tests.slice(1);
    expect((await upload("twice", [{ ...DOUBLE, tests }])).body).toMatchObject({ new_versions: 1 });
    expect((await download("twice", "suite=original"))[0].tests).toEqual(DOUBLE.tests);
    expect((await download("twice", "suite=1"))[0].tests).toEqual(tests);
  });

  test.each([
    [[DOUBLE, { ...DOUBLE, statement: "Other." }], 422, /line 2: id: an earlier, different row/],
    [[{ tests: [{ input: "x".repeat(LIMITS.testBytes), output: "y" }] }], 413, /line 1: tests\[0\]: .*16 MB/],
    [[], 422, /has no rows/],
  ])("refusal %#", async (rows, status, message) => {
    expect(await upload("refused", rows)).toMatchObject({
      status,
      body: { error: { message: expect.stringMatching(message) } },
    });
  });

  test("solutions join a dataset that exists, once", async () => {
    await upload("grow", [DOUBLE]);
    const rows = [
      { problem_id: "double", completion: fenced(RIGHT) },
      { task_id: "double", code: HALF_RIGHT, label: "wrong" },
      { problem_id: "double", code: "class Main {}", language: "kotlin" },
    ];
    const printed = await home.ok("import", "--solutions", home.write("solutions.jsonl", rows), "--dataset", "grow");
    expect(printed).toContain("Left out: solutions in kotlin: 1");
    expect((await upload("grow", rows, "part=solutions")).body.updated).toBe(0);
    const [{ solutions }] = await download("grow");
    expect(solutions.slice(1).map(({ code, label }) => [code.trim(), label])).toEqual([
      [RIGHT, undefined],
      [HALF_RIGHT, "wrong"],
    ]);
    const stray = await upload("grow", [{ problem_id: "other", code: RIGHT }], "part=solutions");
    expect(stray.body.error.message).toMatch(/line 1: problem_id: .* has no problem "other"/);
  });

  test("the command sends a pipe, under any name", async () => {
    const name = 'é "a" %41 b\\';
    execFileSync("mkfifo", [join(home.folder, name)]);
    const importing = home.ok("import", name, "--dataset", "piped");
    await Promise.all([importing, writeFile(join(home.folder, name), jsonl([DOUBLE]))]);
    expect((await server.request("/datasets/piped")).body).toMatchObject({ problems: 1, sources: [name] });
  });

  test("a form carries several files, and their names are only labels", async () => {
    async function send(parts) {
      const body = new FormData();
      for (const [part, rows] of parts) body.append(part, new Blob([jsonl(rows)]), "../../escape.jsonl");
      return (await fetch(`${server.url}/datasets/form/import`, { method: "POST", body })).json();
    }
    const solutions = [{ problem_id: "clamp", code: NO_UPPER_BOUND }];
    expect(
      await send([
        ["solutions", solutions],
        ["problems", [DOUBLE]],
        ["problems", [CLAMP]],
      ]),
    ).toMatchObject({ problems: 2, solutions: 3 });
    expect((await send([["file", [DOUBLE]]])).error.message).toMatch(/named problems or solutions/);
    expect(readdirSync(home.env.NEARMISS_HOME)).not.toContain("escape.jsonl");
  });
});

describe("export", () => {
  beforeAll(async () => {
    const solutions = [
      ...CLAMP.solutions,
      { code: NO_UPPER_BOUND },
      { code: "def clamp(n):\n    return max(10, min(n, 50))\n" },
    ];
    const broken = { ...DOUBLE, id: "broken", solutions: [{ code: "print(-1)", label: "correct" }] };
    await upload("set", [{ ...CLAMP, solutions }, broken], "source=own+problems");
    await home.ok("evolve", "set", "--rounds", "1", "--seed", "5");
    await upload("set", [DOUBLE]);
  });

  test.each([
    ["", ["clamp", "broken", "double"]],
    ["flagged=skip", ["clamp", "double"]],
    ["format=trl", ["clamp", "double"]],
    ["format=trl&flagged=keep", ["clamp", "broken", "double"]],
    ["only_hardened=true", ["clamp"]],
    ["suite=original&min_tests=4", ["broken", "double"]],
    ["min_pass_rate=0.4&max_pass_rate=0.6", ["clamp"]],
    ["suite=1", ["clamp"]],
  ])("the filter %j", async (query, ids) => {
    expect((await download("set", query)).map((row) => row.id ?? row.problem_id)).toEqual(ids);
  });

  test("a trainer's reference is pinned, and grades", async () => {
    const [{ reward_model }] = await download("set", "format=verl&carry=reference");
    expect(reward_model.ground_truth).toBe("set:clamp@1");
    const { body } = await server.request("/grade", { problem: reward_model.ground_truth, code: NO_UPPER_BOUND });
    expect(body.verdict).toBe("wrong_answer");
  });

  test("what the format cannot express is printed, and listed in the card", async () => {
    const printed = await home.ok("export", "set", "--format", "humaneval", "--out", "he.jsonl");
    expect(printed).toMatch(/Left out 2 problems: .* \(broken, double\)/);
    expect(parseLines(read("he.jsonl")).map(({ task_id }) => task_id)).toEqual(["clamp"]);
    expect(read("he.jsonl.card.md")).toMatch(/own problems.*\| 2 \| 5 \|.*rounds=1.*`broken`, `double`/s);
  });

  test("an export with nothing in it leaves the old file as it was", async () => {
    home.write("old.jsonl", "old");
    const { code, stderr } = await home.run(["export", "set", "--min-tests", "999", "--out", "old.jsonl"]);
    expect([code, stderr]).toEqual([1, "error: no problem is left to export: too few tests (3)\n"]);
    expect(read("old.jsonl")).toBe("old");
    expect(existsSync(join(home.folder, "old.jsonl.card.md"))).toBe(false);
  });

  test.each([
    ["set.csv", /\.csv cannot be written/],
    ["nowhere/set.jsonl", /its folder does not exist/],
  ])("%s is refused before any work", async (out, message) => {
    const { code, stderr } = await home.run(["export", "set", "--out", out]);
    expect([code > 0, existsSync(join(home.folder, out))]).toEqual([true, false]);
    expect(stderr).toMatch(message);
  });

  test("a folder has a file for each input and answer, and is never written over", async () => {
    const args = ["export", "set", "--format", "folder", "--out", "judge"];
    await home.ok(...args);
    expect([read("judge/double/004.in"), read("judge/double/004.ans")]).toEqual(["3\n", "6\n"]);
    expect((await home.run(args)).stderr).toMatch(/give a new or empty folder/);
  });

  test("an evolved dataset survives Parquet, and no transfer leaves a file behind", async () => {
    await home.ok("export", "set", "--out", "set.parquet");
    await home.ok("import", "set.parquet", "--dataset", "copy");
    expect(await download("copy")).toEqual(await download("set"));
    await expect.poll(() => readdirSync(join(home.env.NEARMISS_HOME, "transfers")), { timeout: 30_000 }).toEqual([]);
    expect(readdirSync(home.folder).filter((name) => name.includes("partial"))).toEqual([]);
  });
});
