import { setMaxListeners } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";
import { DOUBLE, HALF_RIGHT, RIGHT } from "../support/problems.js";

const home = new Home({ NEARMISS_WORKERS: "3", NEARMISS_THREADS: "3", NEARMISS_MAX_WAITING_REQUESTS: "12" });
let server: Server;

beforeAll(async () => {
  server = await home.serve();
  await home.ok("import", home.write("d.jsonl", [DOUBLE]), "--dataset", "d");
});
afterAll(() => home.close());

/** On a connection of its own, so that any thread may take it. */
function send(path: string, body?: unknown, signal?: AbortSignal) {
  return new Promise((resolve, reject) => {
    const method = body ? "POST" : "GET";
    request(server.url + path, { method, agent: false, signal, headers: { "content-type": "application/json" } })
      .on("response", async (reply) => resolve({ status: reply.statusCode, body: JSON.parse(await text(reply)) }))
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}

const many = (count, make) => Promise.all(Array.from({ length: count }, (_, at) => make(at)));
const status = async () => (await send("/status")).body;

test("figures, metrics and live counts hold every thread's grades", async () => {
  await many(10, (at) => send("/grade", { problem: "d:double", code: `${RIGHT}\n# ${at}` }));
  const items = Array.from({ length: 30 }, (_, at) => ({ problem: "d:double", code: `${HALF_RIGHT}\n# ${at}` }));
  await send("/grade/batch", { items: [...items, { problem: "d:none", code: "" }] });
  expect(await status()).toMatchObject({ graded: 40, errors: 1, verdicts: { accepted: 10, wrong_answer: 30 } });
  const metrics = (await server.request("/metrics")).body;
  expect(metrics).toContain('nearmiss_verdicts_total{verdict="wrong_answer"} 30');
  expect(metrics).toContain('nearmiss_http_requests_total{route="/grade",status="200"} 10');
  expect(JSON.stringify((await send("/datasets/d/problems/double/live")).body)).toContain('"graded":40');
});

test("the same code runs once, whichever threads it reaches", async () => {
  const items = Array(40).fill({ problem: "d:double", code: `${RIGHT}\n# twins` });
  const replies = await many(3, () => send("/grade/batch", { items }));
  const results = replies.flatMap(({ body }) => body.results);
  expect(results.filter(({ verdict }) => verdict === "accepted")).toHaveLength(120);
  expect(results.filter(({ cached }) => !cached)).toHaveLength(1);
});

test("every thread sees a new suite as soon as it has been acknowledged", async () => {
  const totals = async () =>
    new Set(await many(10, async () => (await send("/grade", { problem: "e:double", code: RIGHT })).body.total));
  await home.ok("import", home.write("e.jsonl", [DOUBLE]), "--dataset", "e");
  expect(await totals()).toEqual(new Set([4]));
  await home.ok("import", home.write("e.jsonl", [{ ...DOUBLE, tests: DOUBLE.tests.slice(1) }]), "--dataset", "e");
  expect(await totals()).toEqual(new Set([3]));
});

test("a large inline problem is read as a small one is", async () => {
  const test = '{"args": [9007199254740993, 2.0], "expected": "9007199254740993 2.0"}';
  const problem = `{"statement": "${"x".repeat(5000)}", "entry_point": "f", "tests": [${test}]}`;
  const row = JSON.stringify({ fn_name: "f", inputs: [["x".repeat(5000), 1]], outputs: [`${"x".repeat(5000)} 1`] });
  const items = [
    `"problem": ${problem}`,
    `"ground_truth": ${JSON.stringify(row)}`,
    `"problem": ${problem.replace("2.0]", "2.]")}`,
  ];
  const body = `{"items": [${items.map((item) => `{${item}, "code": "def f(a, b): return f'{a} {b}'"}`)}]}`;
  expect((await server.request("/grade/batch", body)).body.results).toMatchObject([
    { verdict: "accepted" },
    { verdict: "accepted" },
    { error: { code: "bad_request", message: expect.stringContaining("problem: broken JSON") } },
  ]);
});

test("limits hold for all threads together, and abandoned runs stop on each", async () => {
  const gone = new AbortController();
  setMaxListeners(0, gone.signal);
  const problem = { tests: DOUBLE.tests, time_limit_ms: 60_000 };
  const slow = { problem, code: "while True: pass", cache: false };
  const sent = many(12, () => send("/grade", slow, gone.signal).catch(() => {}));
  await expect
    .poll(status, { timeout: 60_000 })
    .toMatchObject({ queue: { requests: 12 }, sandbox: { running: 3, sleeping: 0 } });
  const refused = await many(6, async () => (await send("/grade", { problem, code: RIGHT })).status);
  expect(new Set(refused)).toEqual(new Set([429]));
  gone.abort();
  await sent;
  await expect
    .poll(status, { timeout: 30_000 })
    .toMatchObject({ queue: { requests: 0 }, sandbox: { running: 0, waiting: 0, restarts: 0 } });
});

test("a signal lets the open requests of every thread end", async () => {
  const slow = {
    problem: { tests: DOUBLE.tests.slice(0, 1) },
    code: `import time; time.sleep(1)\n${RIGHT}`,
    cache: false,
  };
  const before = (await status()).graded;
  const replies = many(6, async () => (await send("/grade", slow)).body.verdict);
  const admitted = ({ queue, graded }) => queue.requests + graded - before;
  await expect.poll(async () => admitted(await status()), { timeout: 30_000 }).toBeGreaterThanOrEqual(6);
  expect((await server.stop()).code).toBe(0);
  expect(await replies).toEqual(Array(6).fill("accepted"));
});
