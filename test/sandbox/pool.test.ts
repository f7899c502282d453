import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { inspectSandbox } from "../../src/sandbox/inspect-sandbox.js";
import { pythonRequest, pythonRuns, results, statuses } from "./python-runs.js";

const folder = mkdtempSync(join(tmpdir(), "nearmiss-pool-"));
afterAll(() => rmSync(folder, { recursive: true }));

function script(name, body) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return join(folder, name);
}

const python = script("python", `echo $$ > '${folder}/pid'\nexec '${process.env.NEARMISS_PYTHON || "python3"}' "$@"`);
const supervisorPid = () => Number(readFileSync(join(folder, "pid"), "utf8"));
const childrenOf = (pid) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);
const solutionPids = () => childrenOf(supervisorPid()).flatMap(childrenOf);
const request = (code) => pythonRequest(code, [{ input: "" }], { limits: { wallMs: 120_000 } });
const untilSolutionRuns = () => vi.waitUntil(() => solutionPids()[0], { timeout: 60_000, interval: 5 });

describe("a worker that dies", () => {
  const { sandbox, stdio } = pythonRuns({ python });

  it.each([
    ["supervisor", supervisorPid],
    ["fork server", () => childrenOf(supervisorPid()).at(-1)],
  ])("is replaced, and its work retried: %s", async (_, victim) => {
    await sandbox.ready();
    const before = sandbox.stats().restarts;
    const running = stdio("time.sleep(1)\nprint(1)");
    await untilSolutionRuns();
    process.kill(victim(), "SIGKILL");
    expect(results(await running)).toEqual(["1\n"]);
    process.kill(victim(), "SIGKILL");
    expect(results(await stdio("print(2)"))).toEqual(["2\n"]);
    expect(sandbox.stats().restarts).toBeGreaterThan(before);
  });
});

describe("the queue", () => {
  const { sandbox, stdio } = pythonRuns();

  it("starts waiting grade work before waiting evolve work, and drops what is aborted", async () => {
    const order = [];
    const abort = new AbortController();
    const add = (name, options) => sandbox.run(request(""), options).then(() => order.push(name));
    const all = [
      add("first"),
      add("evolve", { priority: "evolve" }),
      add("grade", { signal: new AbortController().signal }),
    ];
    const dropped = add("dropped", { signal: abort.signal });
    expect(sandbox.stats()).toMatchObject({ workers: 1, running: 1, waiting: 3 });
    abort.abort(new Error("gone"));
    await expect(dropped).rejects.toThrow("gone");
    await Promise.all(all);
    expect(order).toEqual(["first", "grade", "evolve"]);
  });

  it("gives the same verdict under load", async () => {
    const crowded = createSandbox({ workers: 6 });
    const limits = { cpuMs: 100, wallMs: 120 };
    const half = pythonRequest("while time.thread_time() < 0.05: pass", [{ input: "" }], { limits });
    const outcomes = await Promise.all(Array.from({ length: 18 }, () => crowded.run(half)));
    await crowded.close();
    expect(new Set(statuses(outcomes.flat()))).toEqual(new Set(["ok"]));
  });

  it("gives each case the whole limit, however many there are", async () => {
    const code = "end = time.process_time() + 0.02\nwhile time.process_time() < end: pass";
    expect(new Set(statuses(await stdio(code, Array(16).fill(""), { limits: { cpuMs: 60 } })))).toEqual(
      new Set(["ok"]),
    );
  });
});

it("grades while evolve holds every worker, and closing ends what runs", async () => {
  const sandbox = createSandbox({ workers: 1, python });
  await sandbox.ready();
  const evolving = sandbox.run(request("time.sleep(100)"), { priority: "evolve" }).catch((error) => error.code);
  const sleeper = await untilSolutionRuns();
  expect(results(await sandbox.run(request("print(1)")))).toEqual(["1\n"]);
  await sandbox.close();
  expect(await evolving).toBe("unavailable");
  expect(() => process.kill(sleeper, 0)).toThrow("ESRCH");
});

it.each([
  ["is missing", join(folder, "absent"), "not found"],
  ["is a shim with nothing behind it", script("shim", "echo 'no such version' >&2; exit 127"), "no such version"],
])("says in one line that Python %s", async (_, broken, reason) => {
  const sandbox = createSandbox({ python: broken });
  const error = await sandbox.ready().catch((thrown) => thrown);
  await sandbox.close();
  expect(error.code).toBe("toolchain_missing");
  expect(error.message).toMatch(new RegExp(`^[^\\n]*${reason}[^\\n]*NEARMISS_PYTHON$`));
});

it("refuses a data folder that solutions could read", async () => {
  const sandbox = createSandbox({ cacheDir: "/usr/lib/nearmiss/cache" });
  await expect(sandbox.ready()).rejects.toThrow("set NEARMISS_HOME");
  await sandbox.close();
});

it("reports what is in force", async () => {
  const report = await inspectSandbox({ cacheDir: folder });
  expect(report.jail).toMatch(/namespaces|landlock/);
  expect(report.protections).toContainEqual(expect.objectContaining({ name: "seccomp", active: true }));
  expect(report.toolchains[0]).toMatchObject({ available: true, detail: expect.stringMatching(/^Python 3/) });
});
