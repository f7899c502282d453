import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";
import { CLAMP, DOUBLE, HALF_RIGHT, RIGHT } from "../support/problems.js";

const home = new Home();
let server: Server;
beforeAll(async () => {
  server = await home.serve();
});
afterAll(() => home.close());

const parseLines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const read = (name: string) => readFileSync(join(home.folder, name), "utf8");

async function post(path: string, rows) {
  const text = rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  return (await server.request(path, text, { headers: { "content-type": "application/octet-stream" } })).body;
}

const upload = (dataset: string, rows) => post(`/datasets/${dataset}/import`, rows);
const exported = async (dataset: string, query: string) =>
  (await server.request(`/datasets/${dataset}/export?${query}`)).body;
const idsOf = async (dataset: string, query: string) => parseLines(await exported(dataset, query)).map(({ id }) => id);

test("import and audit name the references that fail, and a trainer's export then leaves them out", async () => {
  const wrong = (id: string, code: string) => ({ ...DOUBLE, id, solutions: [{ code, label: "correct" }] });
  const rows = [DOUBLE, wrong("near", "print(2.00001 * int(input()))"), wrong("lacks", "import absent_library")];
  const printed = await home.ok(
    "import",
    home.write("some.jsonl", [...rows, { ...CLAMP, statement: null }]),
    "--dataset",
    "some",
  );
  expect(printed).toMatch(/No statement: 1 problem \(clamp\).*references of 2 pass their tests \(50\.0%\)/s);
  expect(printed).toContain("the answers need a tolerance (near)");
  expect(await home.ok("audit", "some")).toMatch(
    /references of 2 problems fail.*lacks: it needs the library absent_library/s,
  );
  expect(Object.values((await exported("some", "format=verl&part=report")).left_out)).toEqual([
    ["near", "lacks"],
    ["clamp"],
  ]);
  expect(await exported("some", "part=card")).not.toContain("Right solutions kept");
});

describe("an export", () => {
  test("tests the solution and shows its signature, or leaves the problem out", async () => {
    const script = (id: string, code: string, test: string) => ({
      question_id: id,
      question: "Do it.",
      solution: code,
      test,
    });
    const loop = (call: string, answer: number) =>
      `def test_it():\n    for n in [4]:\n        assert ${call} == ${answer}\n`;
    await upload("scripts", [
      script(
        "gcd",
        "def gcd(a, b):\n    return b and gcd(b, a % b) or a\n",
        `from solution import gcd\n${loop("gcd(n, 6)", 2)}`,
      ),
      script("broken", "def f(n):\n    return 0\n", loop("f(n)", 2)),
    ]);
    const { left_out } = await exported("scripts", "format=mbpp&part=report");
    expect(left_out).toEqual({ "as plain Python, its reference fails its tests (AssertionError)": ["broken"] });
    const [row] = parseLines(await exported("scripts", "format=verl"));
    expect(row.prompt[0].content).toContain("```python\ndef gcd(a, b):\n```");
    expect(row.reward_model.ground_truth).not.toContain("math");
  });

  test("brings the helpers that tests of linked lists need", async () => {
    const functional = "assert is_same_list(f(list_node([1, 2])), list_node([2]))";
    await upload("nodes", [
      { problem: "Drop the head.", solutions: "def f(head):\n    return head.next\n", tests: { functional } },
    ]);
    expect((await exported("nodes", "format=verl&part=report")).problems).toBe(1);
  });

  test("for a trainer leaves out a problem with several answers and no checker", async () => {
    await upload("any", [
      DOUBLE,
      { ...DOUBLE, id: "any", statement: "If there are several answers, print any of them." },
    ]);
    expect(Object.values((await exported("any", "format=trl&part=report")).left_out)).toEqual([["any"]]);
    expect((await exported("any", "format=trl&part=report&flagged=keep")).problems).toBe(2);
  });

  test("of preferences pairs a solution that passes with one that passes some", async () => {
    await upload("pairs", [{ ...DOUBLE, solutions: [RIGHT, HALF_RIGHT, "print('no')"].map((code) => ({ code })) }]);
    expect(parseLines(await exported("pairs", "format=preference"))).toMatchObject([
      {
        prompt: expect.stringContaining("Print 2n."),
        chosen: `\`\`\`python\n${RIGHT}\n\`\`\``,
        rejected_pass_rate: 0.5,
      },
    ]);
    expect((await exported("pairs", "format=preference&min_margin=0.6")).error.message).toMatch(/make a pair/);
  });
});

describe("a dataset of many problems", () => {
  const TEMPLATE =
    "You are an expert programmer. Think step by step, and then answer with one block of code, as the judge reads nothing else.";
  const story = (seed: number) =>
    Array.from({ length: 16 }, (_, at) => `w${(seed * 31 + at * at * (seed + 3)) % 997}`).join(" ");
  const problem = (id: string, statement: string, answer: string, more = {}) => ({
    id,
    statement,
    tests: [{ input: "1", output: answer }],
    ...more,
  });
  const rows = Array.from({ length: 40 }, (_, n) =>
    problem(`p${n}`, `${TEMPLATE} ${story(n)}`, `${n}`, {
      rating: 100 * n,
      tags: n % 20 ? "['dp']" : "['graphs', 'dp']",
    }),
  );
  beforeAll(async () => {
    const copies = [
      problem("copy", `${TEMPLATE} ${story(3).toUpperCase()}, please.`, "3"),
      problem("twin", `${TEMPLATE} ${story(4)} odd`, "other"),
    ];
    await upload("many", [...rows, ...copies]);
    await upload("bench", [problem("b", story(7), "7"), problem("c", story(99), "7")]);
  });

  test("has its near-duplicates found, but not a twin with other answers", async () => {
    expect(JSON.parse(await home.ok("duplicates", "many", "--json")).groups).toMatchObject([
      [{ id: "p3" }, { id: "copy", like: "p3" }],
    ]);
    expect((await server.request("/datasets/many/duplicates?against=bench")).body.overlaps).toMatchObject([
      { id: "p7", like: "b" },
    ]);
    const { filtered } = await exported("many", "dedupe=true&exclude_overlap=bench&part=report");
    expect(filtered).toEqual({ "also in bench": 1, "a near-duplicate of an earlier problem": 1 });
  });

  test("is filtered by its source's columns", async () => {
    expect(await idsOf("many", "where=tags=Graphs")).toEqual(["p0", "p20"]);
    expect(await idsOf("many", "where=rating>=3800&where=tags!=graphs")).toEqual(["p38", "p39"]);
    expect(await idsOf("many", "where=rating=100&where=rating=900")).toEqual(["p1", "p9"]);
    expect((await exported("many", "where=ratng=100")).error.message).toContain("no column ratng (42)");
  });

  test("is split by its seed, with near-duplicates on one side", async () => {
    await home.ok("export", "many", "--out", "train.jsonl", "--validation", "held.jsonl", "--validation-share", "0.5");
    const [train, held] = ["train.jsonl", "held.jsonl"].map((name) => parseLines(read(name)).map(({ id }) => id));
    expect([held.length, new Set([...train, ...held]).size, train.length]).toEqual([21, 42, 21]);
    for (const seed of [0, 1, 2, 3, 4]) {
      const ids = await idsOf("many", `split=validation&validation_share=0.5&seed=${seed}`);
      expect([ids.includes("p3") === ids.includes("copy"), ids.join() === held.join()]).toEqual([true, seed === 0]);
    }
  });
});

const SPEC = { params: [{ name: "n", type: "int" }], claims: [{ rule: "0 <= n <= 9" }] };

test("flagged problems are written out, settled in bulk, and then exported", async () => {
  const statement = "Print 2n or its negative. If there are several answers, print any of them.";
  await upload("flags", [
    { ...DOUBLE, statement },
    { ...DOUBLE, id: "bare", solutions: [{ code: "print(-1)", label: "correct" }, { code: RIGHT }] },
  ]);
  await home.ok("evolve", "flags", "--rounds", "1");
  expect(await home.ok("flagged", "flags", "--out", "flagged.jsonl")).toMatch(/several_answers +1 +checker/);
  const [several, bare] = parseLines(read("flagged.jsonl"));
  expect((await server.request("/datasets/flags")).body.flagged).toBe(2);
  const [bad, good] = bare.review.solutions.map(({ id }) => id);
  const settled = [
    { ...several, checker: "def check(input, output, expected):\n    return abs(int(output)) == int(expected)\n" },
    { ...bare, spec: SPEC, labels: { [bad]: "wrong", [good]: "correct" }, disable: [bare.review.tests[0].id] },
  ];
  expect((await post("/datasets/flags/settle", [settled[0], { ...bare, chekcer: "" }])).error.message).toMatch(
    /line 2: .*chekcer/,
  );
  expect((await post("/datasets/flags/settle", [{ ...bare, validator: "def (" }])).failed).toMatchObject([
    { problem_id: "bare" },
  ]);
  expect(await home.ok("settle", "flags", home.write("settled.jsonl", settled))).toContain("Applied 2 rows");
  const once = await exported("flags", "");
  await post("/datasets/flags/settle", settled);
  expect(await exported("flags", "")).toBe(once);
  expect(parseLines(once)[1]).toMatchObject({
    spec: SPEC,
    tests: { length: 3 },
    solutions: [{ label: "wrong" }, { label: "correct" }],
  });
  await home.ok("evolve", "flags", "--rounds", "1");
  expect((await exported("flags", "format=verl&carry=reference&part=report")).problems).toBe(2);
});
