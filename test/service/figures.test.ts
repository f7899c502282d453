import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";
import { CLAMP, DOUBLE, HALF_RIGHT, NO_UPPER_BOUND, RIGHT } from "../support/problems.js";

const PROBLEM = "/datasets/d/problems/clamp";
const LABELLED = ["wrong", "wrong_caught", "right", "right_kept", "in_sample"];
const home = new Home();
let server: Server;

const get = async (path: string) => (await server.request(path)).body;
const labelled = (summary: Record<string, unknown>) => LABELLED.map((name) => summary[name]);
const summary = async () => (await get(PROBLEM)).summary;

function audit(rows: object[]) {
  const body = rows.map((row) => JSON.stringify(row)).join("\n");
  return server.request("/datasets/d/audit", body, { headers: { "content-type": "application/octet-stream" } });
}

async function evolve(request: object = {}) {
  const { id } = (await server.request("/jobs", { dataset: "d", settings: { rounds: 1 }, ...request })).body;
  await get(`/jobs/${id}/events`);
}

beforeAll(async () => {
  server = await home.serve();
  const statement = "Return n, but never less than 10 or more than 50.\n\nConstraints:\n0 <= n <= 100";
  const clamp = { ...CLAMP, statement, solutions: [...CLAMP.solutions, { code: NO_UPPER_BOUND, label: "wrong" }] };
  const double = { ...DOUBLE, solutions: [...DOUBLE.solutions, { code: HALF_RIGHT, label: "correct" }] };
  await home.ok("import", home.write("d.jsonl", [clamp, double]), "--dataset", "d");
  await evolve();
});
afterAll(() => home.close());

test("a reference that fails counts against those kept, and comes first in the queue", async () => {
  const { problems } = await get("/datasets/d/problems?to_review=true&sort=harm");
  expect(problems[0]).toMatchObject({ id: "double", right: 2, right_kept: 1 });
});

test("an audit with no body scores the dataset's own solutions, and an empty file leaves it in place", async () => {
  const reply = await fetch(`${server.url}/datasets/d/audit`, { method: "POST" });
  expect(await reply.text()).toContain('"solutions_from":"stored"');
  const kept = await get("/datasets/d/audit");
  expect(kept.problems.map(({ id }: { id: string }) => id)).toEqual(["double", "clamp"]);
  expect((await audit([])).body.error.message).toMatch(/is empty/);
  expect(await get("/datasets/d/audit")).toEqual(kept);
  const { solutions } = await get("/datasets/d/problems/double/misjudged");
  expect(solutions).toMatchObject([{ label: "correct", code: HALF_RIGHT }]);
});

test("lists show the last whole audit alone, and never add unseen counts to in-sample ones", async () => {
  await audit([{ problem_id: "double", code: RIGHT, label: "correct" }]);
  await audit([
    { problem_id: "clamp", code: "def clamp(n):\n    return n\n", label: "wrong" },
    { problem_id: "double", code: DOUBLE.solutions[0]?.code, label: "correct" },
  ]);
  await home.ok("audit", "d", "--problem", "clamp");
  await evolve({ force: true, settings: { rounds: 0, max_tests: 1000 }, problems: ["double"] });
  const { totals } = await get("/datasets/d/audit");
  expect([totals.unseen.wrong_caught.after.total, totals.unseen.right_kept.after.total]).toEqual([1, 0]);
  expect(labelled((await get("/datasets")).datasets[0])).toEqual([1, 1, 0, 0, false]);
  expect(labelled(await summary())).toEqual([1, 1, 0, 0, false]);
});

test("the figures follow /grade as tests are disabled, and evolve then has work to do", async () => {
  const grade = async () => (await server.request("/grade", { problem: "d:clamp", code: NO_UPPER_BOUND })).body;
  const [{ tests }, before] = [await get(PROBLEM), await grade()];
  for (const [at, { verdict }] of before.tests.entries()) {
    if (verdict !== "accepted") await server.request(`${PROBLEM}/tests/${tests[at].id}/disable`, {});
  }
  expect([(await grade()).reward, ...labelled(await summary())]).toEqual([1, 1, 0, 1, 1, true]);
  expect((await get("/datasets/d/audit")).current).toBe(false);
  await evolve();
  expect((await grade()).reward).toBeLessThan(1);
  expect(await summary()).toMatchObject({ wrong_caught: 1, tests_before: CLAMP.tests.length });
});

test("an audit on other problems' solutions still keeps a problem whose references fail out of a trainer's export", async () => {
  const broken = { ...DOUBLE, id: "broken", solutions: [{ code: HALF_RIGHT, label: "correct" }] };
  const upload = { headers: { "content-type": "application/jsonl" } };
  await server.request("/datasets/d/import?check=0", JSON.stringify(broken), upload);
  await audit([{ problem_id: "double", code: RIGHT, label: "correct" }]);
  expect(Object.values((await get("/datasets/d/export?format=verl&part=report")).left_out)).toEqual([["broken"]]);
});

test("bounds say how far the given tests and the latest suite go", async () => {
  expect((await get(`${PROBLEM}/bounds`)).bounds).toMatchObject([
    { name: "n", least: { bound: "0", given: "3" }, greatest: { bound: "100", given: "30" } },
  ]);
});

test("under a new checker, no cell of the old kill matrix is claimed", async () => {
  await server.request(`${PROBLEM}/programs`, { checker: { code: "def check(i, o, e):\n    return True" } });
  const [{ tests }, { untried, report }] = [await get(PROBLEM), await get(`${PROBLEM}/report`)];
  expect(untried).toHaveLength(tests.length);
  expect(report.faults.flatMap(({ killed_by }: { killed_by: number[] }) => killed_by)).toEqual([]);
  expect(await summary()).toMatchObject({ wrong: 1, wrong_caught: 0, hardened: false });
});
