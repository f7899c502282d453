import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";
import { DOUBLE, RIGHT } from "../support/problems.js";

const home = new Home({ NEARMISS_WORKERS: "1", NEARMISS_THREADS: "1", NEARMISS_MAX_BODY_MB: "1" });
let server: Server;

beforeAll(async () => {
  server = await home.serve();
});
afterAll(() => home.close());

const grade = async (problem, code, signal?) => (await server.request("/grade", { problem, code }, { signal })).body;
const calls = (count) => ({
  entry_point: "f",
  tests: Array.from({ length: count }, (_, n) => ({ args: [n], expected: n })),
});
const peakMb = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, "utf8"))[1]) / 1024;
const sandbox = async () => (await server.request("/status")).body.sandbox;

describe.concurrent("one worker, and clients that misbehave", () => {
  test("bodies that stall keep no small request out, and are given up", async () => {
    const port = Number(new URL(server.url).port);
    const head = "POST /grade HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-type: application/json";
    const stalled = Array.from({ length: 4 }, () => connect(port, "127.0.0.1"));
    await Promise.all(stalled.map((socket) => once(socket, "connect")));
    const replies = stalled.map((socket) => {
      socket.write(`${head}\r\ncontent-length: ${2 ** 20}\r\n\r\n${" ".repeat(2 ** 20 - 1)}`);
      return text(socket);
    });
    expect(await grade(DOUBLE, RIGHT)).toMatchObject({ verdict: "accepted" });
    // One may find no room at all, where another request came first.
    const admitted = (await Promise.all(replies)).filter((reply) => !reply.startsWith("HTTP/1.1 429"));
    expect(admitted.length).toBeGreaterThanOrEqual(3);
    for (const reply of admitted) expect(reply).toMatch(/^HTTP\/1.1 400.*has arrived/s);
    expect(await grade(DOUBLE, `${RIGHT}\n#${"x".repeat(500_000)}`)).toMatchObject({ verdict: "accepted" });
  });

  test("sleepers leave the worker's place to others, and stop when their client goes", async () => {
    const gone = new AbortController();
    const sleeper = { problem: { ...DOUBLE, time_limit_ms: 60_000 }, code: "time.sleep(100)", cache: false };
    const batch = server.request("/grade/batch", { items: Array(4).fill(sleeper) }, { signal: gone.signal });
    await expect.poll(sandbox, { timeout: 60_000 }).toMatchObject({ sleeping: 4, running: 0 });
    expect(await grade(DOUBLE, `${RIGHT}\n# awake`)).toMatchObject({ verdict: "accepted" });
    expect(await sandbox()).toMatchObject({ sleeping: 4 });
    gone.abort();
    await expect(batch).rejects.toThrow();
    await expect.poll(sandbox, { timeout: 30_000 }).toMatchObject({ sleeping: 0, restarts: 0 });
  });
});

test("a result of very many objects is wrong, and is never built in the server", async () => {
  const before = peakMb();
  const reply = await grade(calls(4), "def f(x): return [{}] * 300_000 if x else 0");
  expect(reply.tests.map(({ verdict }) => verdict)).toEqual(["accepted", ...Array(3).fill("wrong_answer")]);
  const checker = { language: "python", code: "def check(input, output, expected): return True" };
  expect(await grade({ ...calls(1), checker }, "def f(x): return [{}] * 500_000")).toMatchObject({ passed: 0 });
  const forged = "import os\ndef f(x):\n    os.write(3, b'[' + b'{},' * 5_000_000 + b'1]\\nnull\\n')\n    os._exit(0)";
  expect(await grade(calls(2), forged)).toMatchObject({ passed: 0 });
  expect(peakMb() - before).toBeLessThan(200);
});

test("a flood of output does not reach a checker", async () => {
  const checker = { language: "python", code: "def check(input, output, expected): return True" };
  const problem = { tests: DOUBLE.tests.slice(0, 1), checker };
  expect(await grade(problem, "print('1\\n' * 10_000_000)")).toMatchObject({ verdict: "output_limit" });
  expect(await grade(problem, "print('1\\n' * 1_000_000)")).toMatchObject({ verdict: "accepted" });
});
