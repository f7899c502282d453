import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pack } from "tar-stream";
import { expect, onTestFinished, test } from "vitest";
import { Home } from "../support/home.js";

const PATIENT = { timeout: 60_000 };
const ROW = { problem_id: "p", code: "#".repeat(400) };

/** A command's folder, and a server whose replies the test decides. */
async function setUp(answer: RequestListener) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const home = new Home({ NEARMISS_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
  onTestFinished(() => home.close().then(() => server.close().closeAllConnections()));
  const partials = () =>
    readdirSync(home.folder, { recursive: true, encoding: "utf8" }).filter((name) => name.includes(".partial-"));
  const hasWritten = () =>
    partials().some((name) => name.endsWith("data") && statSync(join(home.folder, name)).size > 0);
  return { home, partials, hasWritten };
}

const acceptAll: RequestListener = async (request, response) => {
  const { items } = (await json(request)) as { items: unknown[] };
  response.end(JSON.stringify({ results: items.map(() => ({ reward: 1, verdict: "accepted" })) }));
};

test("grade writes results before its input has ended, and a kill leaves none of them", async () => {
  const { home, partials, hasWritten } = await setUp(acceptAll);
  execFileSync("mkfifo", [join(home.folder, "pipe")]);
  const pipe = await open(join(home.folder, "pipe"), "r+");
  onTestFinished(() => pipe.close());
  const command = home.start(["grade", "d", "--solutions", "pipe", "--out", "out.jsonl"]);
  await pipe.appendFile(`${JSON.stringify(ROW)}\n`.repeat(400));
  await expect.poll(hasWritten, PATIENT).toBe(true);
  await command.stop("SIGKILL");
  await expect.poll(partials, PATIENT).toEqual([]);
  expect(readdirSync(home.folder)).toEqual(["pipe"]);
});

test("grade meets a bad last row before it grades any", async () => {
  let requests = 0;
  const { home } = await setUp((request, response) => {
    requests++;
    acceptAll(request, response);
  });
  const solutions = home.write("solutions.jsonl", [...Array(400).fill(ROW), { code: "" }]);
  const { code, stderr } = await home.run(["grade", "d", "--solutions", solutions, "--out", "out.jsonl"]);
  expect([code, stderr, requests]).toEqual([1, expect.stringContaining("line 401: problem_id"), 0]);
});

test("a killed export leaves the old file and no partial one, and clears what an earlier one left", async () => {
  const { home, partials, hasWritten } = await setUp((_, response) => {
    const archive = pack();
    archive.entry({ name: "data", size: 2 ** 20 }).write(Buffer.alloc(2 ** 16));
    archive.on("data", (chunk) => response.write(chunk));
  });
  home.write("out.jsonl", "old");
  // No process has so large an id.
  mkdirSync(join(home.folder, `.out.jsonl.partial-${hostname().replace(/\W/g, "")}-99999999-abcdef`));
  const command = home.start(["export", "d", "--out", "out.jsonl"]);
  await expect.poll(hasWritten, PATIENT).toBe(true);
  await command.stop("SIGKILL");
  await expect.poll(partials, PATIENT).toEqual([]);
  expect(readFileSync(join(home.folder, "out.jsonl"), "utf8")).toBe("old");
});
