import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";
import { DOUBLE, HALF_RIGHT, RIGHT } from "../support/problems.js";

const ADMIN = "admin-secret";
const GRADER = "grade+secret";
const TESTER = "tests-secret";
const home = new Home({ NEARMISS_MAX_BODY_MB: "1", NEARMISS_MAX_BATCH: "20", NEARMISS_MAX_WAITING_REQUESTS: "8" });
const stored = { problem: "d:double", code: HALF_RIGHT };
let open: Server;
/** It starts second, so it passes what its own guards admit on to the first. */
let locked: Server;

beforeAll(async () => {
  open = await home.serve();
  locked = await home.serve([], { NEARMISS_TOKEN: ADMIN, NEARMISS_GRADE_TOKEN: GRADER, NEARMISS_TESTS_TOKEN: TESTER });
  await home.ok("import", home.write("d.jsonl", [DOUBLE]), "--dataset", "d");
});
afterAll(() => home.close());

async function statusAs(token: string, path: string, body?: unknown, method?: string) {
  const headers = { authorization: token && `Bearer ${token}` };
  return (await locked.request(path, body, { headers, ...(method && { method }) })).status;
}

/** Unlike fetch, it sends any header, and a body of unknown length. */
function send(headers: Record<string, string>, body = JSON.stringify(stored)) {
  return new Promise<{ status?: number; body: string }>((resolve, reject) => {
    const sent = request(`${open.url}/grade`, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
    });
    sent
      .on("response", async (reply) => resolve({ status: reply.statusCode, body: await text(reply) }))
      .on("error", reject);
    sent.write(body);
    sent.end();
  });
}

describe("with tokens", () => {
  test("each route demands the token that its OpenAPI entry names", async () => {
    const { paths } = (await locked.request("/openapi.json")).body;
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, entry]) => [
        method.toUpperCase(),
        path.replace(/\{\w+\}/g, "1"),
        entry["x-access"],
      ]),
    );
    expect(routes.filter(([, , access]) => access === "public")).toEqual([["GET", "/healthz", "public"]]);
    expect(routes.filter(([, path, access]) => /^\/(datasets|jobs)/.test(path) && access !== "admin")).toEqual([]);
    for (const [method, path, access] of routes.filter(([, , access]) => access !== "public")) {
      expect(await statusAs("", path, undefined, method), path).toBe(401);
      expect(await statusAs("guess", path, undefined, method), path).toBe(401);
      if (access === "admin") expect(await statusAs(GRADER, path, undefined, method), path).toBe(403);
    }
    expect(await statusAs("", "/healthz")).toBe(200);
  });

  test("a grade-only token grades, but sees the details of its own tests alone", async () => {
    expect(await statusAs(GRADER, "/grade", stored)).toBe(200);
    expect(await statusAs(GRADER, "/grade", { ...stored, details: true })).toBe(403);
    expect(await statusAs(GRADER, "/grade", { ...stored, problem: DOUBLE, details: true })).toBe(200);
    expect((await locked.request("/grade", { ...stored, details: true })).body.tests[2]).toMatchObject({
      input: "2\n",
    });
  });

  test("a grade-only token cannot have a guess at a stored problem's answer confirmed", async () => {
    const problem = { ...DOUBLE, solutions: [{ language: "python", code: RIGHT, label: "correct" }] };
    await home.ok("import", home.write("s.jsonl", [problem]), "--dataset", "solved");
    const guess = { problem: "solved:double", tests: [{ input: "2\n", output: "4\n" }] };
    expect(await statusAs(GRADER, "/grade/tests", guess)).toBe(403);
    expect(await statusAs(GRADER, "/grade/tests", { ...guess, problem })).toBe(200);
    expect(await statusAs(TESTER, "/grade/tests", guess)).toBe(200);
    expect(await statusAs(TESTER, "/datasets")).toBe(403);
  });

  test("a caller cannot name its own role", async () => {
    const caller = JSON.stringify({ role: "admin", requestId: "x", keepRollouts: 0 });
    const headers = { authorization: "", "x-nearmiss-caller": caller };
    expect((await locked.request("/grade", stored, { headers })).status).toBe(401);
  });

  test("only the grade token works in a URL, and the log holds the request's id but no token", async () => {
    const slime = { response: HALF_RIGHT, label: "d:double" };
    expect(await statusAs("", `/trainers/slime?token=${ADMIN}`, slime)).toBe(401);
    const headers = { authorization: "", "x-request-id": "step-7" };
    const reply = await locked.request(`/trainers/slime?reward=binary&token=${GRADER}`, slime, { headers });
    expect([reply.body, reply.headers.get("x-request-id")]).toEqual([0, "step-7"]);
    const { input: log } = await locked.printed(/"request_id":"step-7"/);
    expect(log).not.toContain("secret");
  });
});

describe("with no token", () => {
  test.each([
    [{ host: "rebound.example" }, 403],
    [{ origin: "https://other.example" }, 403],
    [{ origin: "null" }, 403],
    [{ "sec-fetch-site": "cross-site" }, 403],
    [{ "content-type": "text/plain" }, 400],
    [{ host: "localhost:1234", origin: "http://localhost:1234" }, 200],
  ])("%j gets %i", async (headers, status) => {
    expect((await send(headers)).status).toBe(status);
  });

  test("an address beyond loopback is refused before anything listens", async () => {
    const { code, stderr } = await home.run(["serve", "--host", "0.0.0.0", "--port", "0"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*NEARMISS_TOKEN.*\n$/)]);
  });
});

describe("limits", () => {
  test("a body over the limit is refused, whether or not it states its length", async () => {
    const body = JSON.stringify({ ...stored, code: "#".repeat(3_000_000) });
    expect((await open.request("/grade", body)).status).toBe(413);
    expect((await locked.request("/grade", body)).status).toBe(413);
    expect(await send({}, body)).toEqual({ status: 413, body: expect.stringContaining("limit of 1 MB") });
  });

  test("a batch over the limit is refused whole", async () => {
    expect((await open.request("/grade/batch", { items: Array(21).fill(stored) })).status).toBe(413);
  });

  test("at ten times the queue's capacity, each request gets its right verdict or a 429", async () => {
    const codes = Array.from(
      { length: 80 },
      (_, at) => `import time; time.sleep(0.05) # ${at}\n${at % 2 ? RIGHT : HALF_RIGHT}`,
    );
    const replies = await Promise.all(codes.map((code) => open.request("/grade", { problem: "d:double", code })));
    replies.forEach(({ status, body, headers }, at) => {
      if (status === 200) expect(body.reward).toBe(at % 2 ? 1 : 0.5);
      else expect([status, headers.get("retry-after")]).toEqual([429, "1"]);
    });
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 429]));
    const [, resident] = /^nearmiss_resident_memory_bytes (\d+)$/m.exec((await open.request("/metrics")).body) ?? [];
    expect(Number(resident)).toBeLessThan(2 ** 30);
  });

  test("a full queue is a 504 on /run_code, and the work of clients that have gone is dropped", async () => {
    const status = async () => (await open.request("/status")).body;
    const before = (await status()).graded;
    const gone = new AbortController();
    const problem = { tests: DOUBLE.tests.slice(0, 1) };
    const items = Array(20).fill({ problem, code: "import time; time.sleep(0.5)", cache: false });
    const sent = Array.from({ length: 8 }, () =>
      open.request("/grade/batch", { items }, { signal: gone.signal }).catch(() => {}),
    );
    await expect.poll(async () => (await status()).queue.requests, { timeout: 30_000 }).toBe(8);
    expect((await open.request("/run_code", { code: "pass", language: "python" })).status).toBe(504);
    gone.abort();
    await Promise.all(sent);
    await expect
      .poll(status, { timeout: 30_000 })
      .toMatchObject({ queue: { items: 0 }, sandbox: { running: 0, waiting: 0 } });
    expect((await status()).graded - before).toBeLessThan(160);
  });
});
