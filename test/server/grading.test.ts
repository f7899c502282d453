import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";
import { CLAMP, DOUBLE, fenced, HALF_RIGHT, NO_UPPER_BOUND, RIGHT } from "../support/problems.js";

const home = new Home();
let server: Server;

const importInto = (dataset: string, ...rows: unknown[]) =>
  home.ok("import", home.write(`${dataset}.jsonl`, rows), "--dataset", dataset);
const post = async (path: string, body: unknown) => (await server.request(path, body)).body;
const grade = (request: unknown) => post("/grade", request);

beforeAll(async () => {
  server = await home.serve(["--keep-rollouts", "4"]);
  await importInto("d", DOUBLE, CLAMP, { ...DOUBLE, id: "odd@1" });
});
afterAll(() => home.close());

describe("/grade", () => {
  test("grades a completion on a stored problem", async () => {
    const reply = await grade({ problem: "d:double", completion: fenced(HALF_RIGHT) });
    expect(reply).toMatchObject({ reward: 0.5, verdict: "wrong_answer", passed: 2, total: 4, suite: 0 });
  });

  test("keeps every digit of an inline problem", async () => {
    const request = (value: string) =>
      `{"problem":{"entry_point":"f","tests":[{"args":[],"expected":9007199254740993}]},"code":"def f(): return ${value}"}`;
    expect(await grade(request("2**53 + 1"))).toMatchObject({ reward: 1, suite: null });
    expect(await grade(request("2**53"))).toMatchObject({ reward: 0 });
  });

  test("takes a row's own tests, or a reference, in place of a problem", async () => {
    const pairs = { inputs: ["1\n", "5\n"], outputs: ["2\n", "10\n"] };
    const cases = { language: "python", test_cases: [{ input: "1\n", output: "2\n", type: "stdin_stdout" }] };
    const sources = [
      { ground_truth: JSON.stringify(pairs) },
      { ground_truth: pairs },
      { ground_truth: "d:double" },
      { verification_info: cases },
    ];
    const { results } = await post("/grade/batch", {
      items: sources.map((source) => ({ ...source, code: HALF_RIGHT })),
    });
    expect(results.map((result) => result.reward)).toEqual([0.5, 0.5, 0.5, 1]);
  });

  test.each([
    [{ problem: "none:double", code: RIGHT }, 404, "none"],
    [{ problem: "d:double@7", code: RIGHT }, 404, "version 7"],
    [{ problem: "double", code: RIGHT }, 400, "DATASET:ID"],
    [{ problem: "d:double" }, 422, "code"],
    [{ code: RIGHT }, 422, "problem"],
    [{ problem: { tests: [] }, code: RIGHT }, 422, "problem.tests"],
    [{ problem: "d:double", code: RIGHT, rewrad: "binary" }, 422, "rewrad"],
    [{ problem: { tests: DOUBLE.tests }, code: HALF_RIGHT, speed_bonus: 1 }, 422, "speed_bonus"],
    ['{"code":', 400, "broken JSON"],
    [`${"[".repeat(5000)}${"]".repeat(5000)}`, 400, "nests deeper"],
  ])("refuses bad request %# with its cause and no reward", async (request, status, cause) => {
    const reply = await server.request("/grade", request);
    expect(reply.status).toBe(status);
    expect(reply.body).toEqual({ error: { code: expect.any(String), message: expect.stringContaining(cause) } });
  });

  test("one bad item spares its batch", async () => {
    const good = { problem: "d:double", code: RIGHT };
    const { results } = await post("/grade/batch", { items: [good, { ...good, problem: "d:none" }, 7, good] });
    expect(results.map((result) => result.reward ?? result.error.code)).toEqual([1, "not_found", "invalid_input", 1]);
  });

  test("gives a speed bonus to accepted solutions alone", async () => {
    const slow = await grade({ problem: "d:double", code: `sum(range(3_000_000))\n${RIGHT}`, speed_bonus: 1 });
    expect(slow.reward).toBeGreaterThan(1);
    expect(slow.reward).toBeLessThan(1.5);
    expect((await grade({ problem: "d:double", code: HALF_RIGHT, speed_bonus: 1 })).reward).toBe(0.5);
  });

  test("sees a new version and a delete at once, and a pinned reference sees no new version", async () => {
    await importInto("moving", DOUBLE);
    const request = { problem: "moving:double", code: HALF_RIGHT };
    expect(await grade(request)).toMatchObject({ reward: 0.5, suite: 0 });
    await importInto("moving", { ...DOUBLE, tests: DOUBLE.tests.slice(0, 2) });
    expect(await grade(request)).toMatchObject({ reward: 1, suite: 1 });
    expect(await grade({ ...request, problem: "moving:double@0" })).toMatchObject({ reward: 0.5, suite: 0 });
    await server.request("/datasets/moving", undefined, { method: "DELETE" });
    expect((await server.request("/grade", { ...request, problem: "moving:double@0" })).status).toBe(404);
  });
});

describe("the verdict cache", () => {
  test("runs identical code once, even within a batch, and still applies each item's reward", async () => {
    const item = { problem: "d:double", code: `${HALF_RIGHT} # twins` };
    const { results } = await post("/grade/batch", {
      items: [item, item, { ...item, reward: "binary" }, { ...item, cache: false }],
    });
    expect(results.map(({ reward }) => reward)).toEqual([0.5, 0.5, 0, 0.5]);
    // With several threads, any of the first three may be the one that runs.
    expect(results.filter(({ cached }) => cached)).toHaveLength(2);
    expect(results[3].cached).toBe(false);
    expect((await server.request("/metrics")).body).toMatch(/^nearmiss_verdict_cache_hits_total [1-9]/m);
  });

  test("never keeps a time-out", async () => {
    const item = { problem: { tests: DOUBLE.tests.slice(0, 1), time_limit_ms: 50 }, code: "while True: pass" };
    const { results } = await post("/grade/batch", { items: [item, item] });
    expect(results).toMatchObject(Array(2).fill({ verdict: "time_limit", cached: false }));
  });
});

describe("trainer routes", () => {
  test("OpenRLHF is rewarded for its response and never for its prompt", async () => {
    const prompt = `<|user|>Improve this:\n${fenced(RIGHT)}<|assistant|>`;
    const query = [`${prompt}${fenced(HALF_RIGHT)}<|end|>`, `<s>${prompt}No idea.`];
    const body = { query, prompts: [prompt, prompt], labels: ["d:double", "d:double@0"] };
    expect(await post("/trainers/openrlhf", body)).toMatchObject({ rewards: [0.5, 0], scores: [0.5, 0] });
    const tuned = await post("/trainers/openrlhf?reward=stepwise&stepwise_scale=2&penalty_no_code=0.9", body);
    expect(tuned.rewards).toEqual([1, -1]);
    expect((await post("/trainers/openrlhf", { query: [], prompts: [], labels: [] })).rewards).toEqual([]);
  });

  test("slime gets a bare number, and an error is never one", async () => {
    const body = { prompt: "p", response: fenced(HALF_RIGHT), label: "d:double" };
    expect(await post("/trainers/slime", body)).toBe(0.5);
    expect(await post("/trainers/slime?reward=binary", body)).toBe(0);
    expect((await server.request("/trainers/slime", { ...body, label: "d:none" })).status).toBe(404);
    expect((await server.request("/trainers/slime?rewrad=binary", body)).status).toBe(400);
  });

  test("/run_code runs, fails, times out and carries files as SandboxFusion does", async () => {
    const run = (code: string, more = {}) => post("/run_code", { code, language: "python", ...more });
    expect(await run("print(input() * 2)", { stdin: "ab\n" })).toMatchObject({
      status: "Success",
      compile_result: null,
      run_result: { status: "Finished", return_code: 0, stdout: "abab\n" },
    });
    expect(await run("raise SystemExit(3)")).toMatchObject({ status: "Failed", run_result: { return_code: 3 } });
    expect((await run("1 / 0")).run_result.stderr).toContain("ZeroDivisionError");
    expect((await run("while True: pass", { run_timeout: 0.05 })).run_result).toMatchObject({
      status: "TimeLimitExceeded",
      return_code: null,
    });
    const copied = await run("open('b', 'w').write(open('a').read() * 2)", {
      files: { a: "aGk=" },
      fetch_files: ["b", "c"],
    });
    expect(copied.files).toEqual({ b: "aGloaQ==" });
    expect((await run("pass", { fetch_files: ["../b"] })).error.code).toBe("invalid_input");
    expect((await server.request("/v1/ping")).body).toBe("pong");
  });
});

test("proposed tests are rewarded for being legal, right, and killing what the suite misses", async () => {
  const problem = {
    ...CLAMP,
    solutions: [...CLAMP.solutions, { code: NO_UPPER_BOUND, label: "wrong" }],
    validator: { code: "def validate(args):\n    return 0 <= args[0] <= 100\n" },
  };
  const tests = [
    { args: [70], expected: 50 },
    { script: "assert clamp(11) == 11" },
    { args: [80], expected: 80 },
    { args: [500], expected: 50 },
    { script: "import time\nassert clamp(int(time.time()) % 9) == 10" },
    "nonsense",
  ];
  const reply = await post("/grade/tests", { problem, tests });
  expect(reply.tests.map(({ legal, agrees, kills }) => [legal, agrees, kills.length])).toEqual([
    [true, true, 1],
    [true, true, 0],
    [true, false, 0],
    [false, null, 0],
    [false, null, 0],
    [false, null, 0],
  ]);
  expect(reply).toMatchObject({ valid: 2, survivors: 1, killed: 1, reward: 2 / 6 });
  const unvalidated = await post("/grade/tests", { problem: "d:clamp", tests: [{ args: [70] }, { args: [-5] }] });
  expect(unvalidated.tests.map(({ legal }) => legal)).toEqual([true, false]);
});

test("a wrong rollout gets full reward, is kept, and fails after the next evolve", async () => {
  // No mutant of the reference errs on 77 alone, so only the kept rollout can lead evolve to that test.
  const rollout = { completion: fenced("def clamp(n):\n    return 7 if n == 77 else sorted([10, n, 50])[1]") };
  await importInto("live", CLAMP);
  expect(await grade({ ...rollout, problem: "live:clamp" })).toMatchObject({ reward: 1, suite: 0 });
  await home.ok("evolve", "live", "--rounds", "2", "--max-tests", "8");
  expect(await grade({ ...rollout, problem: "live:clamp" })).toMatchObject({ verdict: "wrong_answer", suite: 1 });
  expect(await grade({ ...rollout, problem: "live:clamp@0" })).toMatchObject({ reward: 1 });
});

describe("nearmiss grade", () => {
  const out = join(home.folder, "graded.jsonl");
  const run = (dataset: string, rows: unknown[], ...more: string[]) =>
    home.run(["grade", dataset, "--solutions", home.write("solutions.jsonl", rows), "--out", out, ...more]);
  const written = () =>
    readFileSync(out, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

  test("writes nothing for an unknown dataset", async () => {
    const { code, stderr } = await run("none", [{ problem_id: "double", code: RIGHT }]);
    expect([code, existsSync(out)]).toEqual([1, false]);
    expect(stderr).toMatch(/^error: .*"none"\n$/);
  });

  test("writes replies in the order of the input, across batches", async () => {
    const rows = Array.from({ length: 150 }, (_, at) => ({
      problem_id: at % 2 ? "double" : "odd@1",
      code: at % 3 ? RIGHT : HALF_RIGHT,
    }));
    const { stdout } = await run("d", rows, "--json", "--reward", "binary", "--url", server.url);
    expect(JSON.parse(stdout)).toMatchObject({ graded: 150, verdicts: { accepted: 100, wrong_answer: 50 } });
    expect(written()).toMatchObject(
      rows.map(({ problem_id, code }) => ({ problem_id, reward: Number(code === RIGHT) })),
    );
  });

  test("keeps the other rows where one has an error, and names that row", async () => {
    const { code, stderr } = await run("d", [
      { problem_id: "double", code: RIGHT },
      { problem_id: "none", code: RIGHT },
    ]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/solutions\.jsonl\D+2.*"none"/);
    expect(written()).toMatchObject([{ reward: 1 }, { error: { code: "not_found" } }]);
  });
});

test("the OpenAPI document, the status and the metrics describe the server", async () => {
  await grade({ problem: "d:double", code: RIGHT });
  const { paths } = (await server.request("/openapi.json")).body;
  expect(paths["/grade"].post.requestBody.content["application/json"].schema.properties).toHaveProperty("completion");
  expect(JSON.parse(await home.ok("status", "--json")).verdicts.accepted).toBeGreaterThan(0);
  const metrics = (await server.request("/metrics")).body;
  expect(metrics).toMatch(/^nearmiss_http_requests_total\{route="\/grade",status="200"\} [1-9]/m);
  expect(metrics).toMatch(/^nearmiss_queue_depth 0$/m);
});
