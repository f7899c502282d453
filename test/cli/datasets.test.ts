import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Home, type Server } from "../support/home.js";
import { CLAMP, NO_UPPER_BOUND } from "../support/problems.js";

const ALSO_RIGHT = "def clamp(n):\n    return sorted([10, n, 50])[1]\n";
const WRONG = [NO_UPPER_BOUND, "def clamp(n):\n    return max(n, 10)\n"];
const PROBLEM = "/datasets/d/problems/a%2Fb";

const home = new Home();
let server: Server;
const json = async (...args: string[]) => JSON.parse(await home.ok(...args, "--json"));
const get = async (path: string) => (await server.request(path)).body;

beforeAll(async () => {
  server = await home.serve(["--keep-rollouts"]);
  const solutions = [...CLAMP.solutions, ...WRONG.map((code) => ({ code, label: "wrong" }))];
  const rows = [{ ...CLAMP, id: "a/b", statement: `\x1b[2J${CLAMP.statement}`, solutions }];
  await home.ok("import", home.write("problems.jsonl", rows), "--dataset", "d");
  const table = await home.ok("evolve", "d", "--rounds", "1", "--holdout", "0.5");
  expect(table).toMatch(/a\/b +hardened +1 +3 -> \d+/);
});
afterAll(() => home.close());

test("audit keeps what evolve saw apart from what it did not", async () => {
  const { totals } = await json("audit", "d");
  const caught = { before: { count: 0, total: 1 }, after: { count: 1, total: 1 } };
  expect(totals).toMatchObject({
    unseen: { solutions: 1, wrong_caught: caught },
    in_sample: { solutions: 2, wrong_caught: caught },
  });

  const rows = [ALSO_RIGHT, CLAMP.solutions[0]?.code].map((code) => ({ problem_id: "a/b", code, label: "correct" }));
  const text = await home.ok("audit", "d", "--solutions", home.write("given.jsonl", rows));
  expect(text).toMatch(/On 1 solution that evolve did not see\n.*\nright kept +1\/1 \(100.0%\) \[20.7%, 100.0%\]/);
  expect(await get("/datasets/d")).toMatchObject({
    in_sample: false,
    right_kept: 1,
    audit: { solutions_from: "given" },
  });
});

test.each([
  [["audit", "d", "--solutions", "bad.jsonl"], 1, /bad.jsonl, line 1: code: missing/],
  [["evolve", "none"], 1, /no dataset is named "none"/],
  [["evolve", "d", "--max-tests", "0"], 2, /--max-tests/],
  [["attach", "d:a/b", "--validator", "bad.py"], 1, /the validator does not compile/],
])("%j gets a one-line error", async (args, code, message) => {
  home.write("bad.jsonl", [{ problem_id: "a/b" }]);
  home.write("bad.py", "def validate(");
  const ended = await home.run(args);
  expect([ended.code, ended.stderr.trim().split("\n")]).toEqual([code, [expect.stringMatching(message)]]);
});

test("routes refuse unknown settings and jobs", async () => {
  const submit = (settings: object) => server.request("/jobs", { dataset: "d", settings });
  expect((await submit({ max_test: 3 })).status).toBe(422);
  expect((await submit({ method: "robusttests" })).body.error.message).toBe("method: needs a model");
  expect((await server.request("/jobs/99/events")).status).toBe(404);
  expect(Object.keys((await get("/openapi.json")).paths)).toContain("/jobs/{job}/cancel");
});

test("a disabled test leaves the latest version and its kill matrix, and no other", async () => {
  const [first, second] = (await get(PROBLEM)).tests;
  expect(await home.ok("disable", "d:a/b", "0", "--reason", "too easy")).toContain("d:a/b@2");
  expect(await get(`${PROBLEM}/diff?from=1`)).toMatchObject({ to: 2, added: [], removed: [{ id: first.id }] });
  const killsOf = async (position: number, query: string) =>
    (await get(`${PROBLEM}/report${query}`)).report.faults
      .filter(({ killed_by }) => killed_by.includes(position))
      .map(({ id }) => id);
  expect([await killsOf(0, "?suite=1"), await killsOf(0, "")]).toEqual([
    first.provenance.kills,
    second.provenance.kills,
  ]);
  const shown = await home.ok("show", "d:a/b");
  expect(shown).toMatch(/Disabled tests\n.*too easy[\s\S]*Input model/);
  expect(shown).not.toContain("\x1b");
  expect((await get("/datasets/d")).audit).toBeNull();
});

test("a wrong rollout gets full reward, is kept, and fails after the next evolve", async () => {
  const sly = "def clamp(n):\n    return 0 if n == 37 else min(50, max(10, n))\n";
  await home.ok("import", home.write("loop.jsonl", [CLAMP]), "--dataset", "loop");
  const reward = async (problem: string) => (await server.request("/grade", { problem, code: sly })).body.reward;
  expect(await reward("loop:clamp")).toBe(1);
  expect(await json("live", "loop")).toMatchObject({ graded: 1, always_solved: { total: 1 } });
  expect(await home.ok("evolve", "loop", "--rounds", "2")).toMatch(/1 graded rollout.*full reward.*\nclamp: \w{12}/);
  expect(await reward("loop:clamp")).toBeLessThan(1);
  expect(await reward("loop:clamp@0")).toBe(1);
  expect(await home.ok("delete", "loop")).toBe("Deleted loop and its 1 problem.\n");
});

test("Ctrl-C cancels the job and says how to resume", async () => {
  const rows = Array.from({ length: 40 }, (_, at) => ({ ...CLAMP, id: `${at}` }));
  await home.ok("import", home.write("many.jsonl", rows), "--dataset", "many");
  const evolve = home.start(["evolve", "many"]);
  const [, id] = await evolve.printed(/job (\d+): evolving/);
  expect(await evolve.stop("SIGINT")).toMatchObject({
    code: 130,
    stderr: expect.stringContaining(`jobs resume ${id}`),
  });
  await vi.waitFor(async () =>
    expect(await get(`/jobs/${id}`)).toMatchObject({ state: "cancelled", problems: { running: 0 } }),
  );
  expect(await home.ok("jobs")).toMatch(/many +cancelled +40/);
});
