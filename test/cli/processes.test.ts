import { statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Home, type Server } from "../support/home.js";
import { DOUBLE, RIGHT } from "../support/problems.js";

const home = new Home();
// Too long for a socket's own path.
home.env.NEARMISS_HOME = join(home.folder, "deep".repeat(30));
afterAll(() => home.close());

const slow = (seconds: number) => `import time; time.sleep(${seconds})\n${RIGHT}`;
const ONE = { ...DOUBLE, tests: DOUBLE.tests.slice(1, 2) };

function untilBusy(server: Server) {
  const queued = async () => (await server.request("/status")).body.queue.items;
  return expect.poll(queued, { timeout: 60_000 }).toBeGreaterThan(0);
}

test("servers and commands share one embedded database, whichever of them ends first", async () => {
  const first = await home.serve();
  const second = await home.serve();
  expect(statSync(join(home.env.NEARMISS_HOME as string, "run")).mode & 0o777).toBe(0o700);
  await home.ok("import", home.write("d.jsonl", [ONE]), "--dataset", "d");

  // The holder is killed under a relayed request and a command. One of them takes over, and both finish.
  const solutions = home.write("solutions.jsonl", [{ problem_id: "double", code: slow(1) }]);
  const command = home.start(["grade", "d", "--solutions", solutions, "--out", "out.jsonl", "--json"]);
  await untilBusy(first);
  const relayed = second.request("/grade", { problem: "d:double", code: slow(0.5) });
  await first.stop("SIGKILL");
  expect((await relayed).body).toMatchObject({ reward: 1 });
  const { code, stdout } = await command.finished;
  expect([code, JSON.parse(stdout).verdicts]).toEqual([0, { accepted: 1 }]);

  // Ctrl-C stops a command and spares the server.
  const interrupted = home.start(["grade", "d", "--solutions", solutions, "--out", "none.jsonl", "--no-cache"]);
  await untilBusy(second);
  expect(await interrupted.stop("SIGINT")).toMatchObject({
    code: 130,
    stderr: expect.stringContaining("was not written"),
  });
  await expect.poll(async () => (await second.request("/status")).body.queue.items, { timeout: 60_000 }).toBe(0);

  // SIGTERM lets an open request finish.
  const open = second.request("/grade", { problem: "d:double", code: slow(1.01) });
  await untilBusy(second);
  expect((await second.stop()).code).toBe(0);
  expect((await open).body).toMatchObject({ reward: 1 });
});

test.each([
  [["grade", "d"], 2, "--solutions"],
  [["serve", "--port", "http"], 2, "whole number"],
  [["evolv"], 2, "unknown command"],
  [["grade", "d", "--solutions", "absent.jsonl", "--out", "out.jsonl"], 1, "absent.jsonl"],
])("%j exits with %i and one line", async (args, code, cause) => {
  const finished = await home.run(args);
  expect(finished).toEqual({ code, stdout: "", stderr: expect.stringMatching(/^error: .*\n$/) });
  expect(finished.stderr).toContain(cause);
});

test("doctor reports the jail, and fails in one line where there is no Python", async () => {
  const report = JSON.parse(await home.ok("doctor", "--json"));
  expect(report.protections).toContainEqual(expect.objectContaining({ name: "seccomp", active: true }));
  const { code, stderr } = await home.run(["doctor"], { NEARMISS_PYTHON: join(home.folder, "no-python") });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*no-python.*\n$/)]);
});

test("each command's help has an example", async () => {
  const commands = [...(await home.ok("--help")).split("Commands:")[1].matchAll(/^ {2}(\w\S*)/gm)].map(
    ([, name]) => name,
  );
  expect(commands).toEqual(expect.arrayContaining(["import", "evolve", "grade", "audit", "export", "serve"]));
  for (const name of commands.filter((command) => command !== "help")) {
    expect(await home.ok(name, "--help")).toMatch(/Examples?:\n.*nearmiss /);
  }
});
