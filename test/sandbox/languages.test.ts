import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { INTERPRETERS, LANGUAGES, PROFILES } from "../../src/domain/languages/index.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { lacksToolchain } from "../support/toolchains.js";
import { PROGRAMS } from "./contract-programs.js";
import { pythonLacking } from "./lesser-host.js";

// What every language must do.

const folder = mkdtempSync(join(tmpdir(), "nearmiss-test-"));
const sandbox = createSandbox({ workers: 1, cacheDir: folder });
afterAll(async () => {
  await sandbox.close();
  rmSync(folder, { recursive: true });
});

function commandLines() {
  return readdirSync("/proc").map((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  });
}

describe.each([...LANGUAGES, ...INTERPRETERS])("%s", (name) => {
  const language = LANGUAGES.find((it) => PROFILES[it].interpreters?.includes(name)) ?? name;
  const code = PROGRAMS[language];
  beforeEach(({ skip }) => skip(lacksToolchain(name)));

  function run(cases, { limits, ...more } = {}) {
    return sandbox.run({
      program: { language, code },
      interpreter: name === language ? undefined : name,
      cases: cases.map((it) => (typeof it === "string" ? { input: it } : it)),
      limits: { cpuMs: 5000, memoryMb: 128, outputBytes: 1 << 20, ...limits },
      ...more,
    });
  }
  const statuses = async (...args) => (await run(...args)).map(({ status }) => status).join(" ");

  it("is ready", async () => {
    await expect(sandbox.ready(name)).resolves.toBeUndefined();
  });

  it("passes text through unchanged, and keeps standard error apart", async () => {
    const text = `é😀\0 ${"long ".repeat(60_000)}\n`;
    const [outcome] = await run([`echo ${text}`], { stderr: true });
    expect(outcome).toMatchObject({ status: "ok", stdout: text, stderr: "note" });
  });

  it("gives each case its own verdict", async () => {
    const outcomes = await run(["crash", "exit", "hog", "flood", "deep"]);
    expect(outcomes).toMatchObject([
      { status: "runtime_error" },
      { status: "runtime_error", exitCode: 4, stdout: "bye\n" },
      { status: "memory_limit" },
      { status: "output_limit" },
      { status: "ok", stdout: "50000\n" },
    ]);
  });

  it("stops spinners and sleepers, and skips the rest when asked to", async () => {
    const settings = { limits: { cpuMs: 150, wallMs: 400 }, maxTimeouts: 2 };
    expect(await statuses(["spin", "none", "sleep", "none"], settings)).toBe("time_limit ok time_limit skipped");
    expect(await statuses(["exit", "none"], { stopOnFailure: true })).toBe("runtime_error skipped");
  });

  it("reports broken code on every case", async () => {
    const outcomes = await run(["", ""], { program: { language, code: "int main( {" } });
    expect(outcomes).toMatchObject(Array(2).fill({ status: "compile_error", error: expect.stringMatching(/error/i) }));
  });

  it("sees its own files, and neither an earlier case's, the host's nor the server's environment", async () => {
    writeFileSync(join(folder, "private"), "p");
    const copy = (name, files) => ({ input: "copy", argv: [name], files, fetch: ["out"] });
    const outcomes = await run([copy("in", { in: "eA==" }), copy("in"), copy(join(folder, "private")), "env"]);
    const refused = { status: "runtime_error" };
    expect(outcomes).toMatchObject([{ files: { out: "eA==" } }, refused, refused, { stdout: "0\n" }]);
  });

  it("writes no file of the host's, opens no connection, and leaves no process behind", async () => {
    let connections = 0;
    const listener = createServer((socket) => socket.end(String(++connections))).listen(0, "127.0.0.1");
    await once(listener, "listening");
    const [written, seconds] = [join(folder, "written"), `20.${process.pid}`];
    const outcomes = await run([
      "write own",
      `write ${written}`,
      `connect ${listener.address().port}`,
      `linger ${seconds}`,
    ]);
    listener.close();
    expect(outcomes.slice(0, 3).map(({ status }) => status)).toEqual(["ok", "runtime_error", "runtime_error"]);
    expect([existsSync(written), connections]).toEqual([false, 0]);
    expect(commandLines()).not.toContain(`sleep\0${seconds}\0`);
  });
});

describe.each(["namespaces", "root namespaces"])("without %s", (lacks) => {
  const lesser = createSandbox({ workers: 1, cacheDir: folder, python: pythonLacking(lacks) });
  afterAll(() => lesser.close());

  it("every language still runs", async ({ skip }) => {
    await lesser.ready().catch((error) => (/allows neither/.test(error.message) ? skip() : Promise.reject(error)));
    const limits = { cpuMs: 5000, memoryMb: 128, outputBytes: 1 << 20 };
    for (const [language, code] of Object.entries(PROGRAMS)) {
      // Only the supervisor gives up root here, so it could not read the binaries that this process caches.
      if (lacksToolchain(language) || (PROFILES[language].compiled && lacks.includes("root"))) continue;
      const outcomes = await lesser.run({ program: { language, code }, cases: [{ input: "echo hi" }], limits });
      expect(outcomes).toMatchObject([{ status: "ok", stdout: "hi" }]);
    }
    const program = { language: "javascript", code: "const f = (n) => { while (n); return 7 }" };
    const cases = [{ args: [0] }, { script: "f(1)" }];
    const outcomes = await lesser.run({ program, entryPoint: "f", cases, limits: { ...limits, cpuMs: 100 } });
    expect(outcomes).toMatchObject([{ value: 7 }, { status: "time_limit" }]);
  });
});
