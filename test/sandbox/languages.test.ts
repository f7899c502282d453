import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { pythonLacking } from "./lesser-host.js";

// What every language must do. Each has one program, which acts on the first word of its input.
const PROGRAMS = {
  python: `import os, sys, time
word, rest = (sys.stdin.read() + " ").split(" ", 1)
def depth(n): return n and depth(n - 1) + 1
if word == "echo": sys.stdout.write(rest[:-1]); sys.stderr.write("note")
if word == "exit": print("bye"); sys.exit(4)
if word == "crash": os.abort()
if word == "deep": print(depth(50000))
if word == "sleep": time.sleep(30)
if word == "hog": kept = [b"x" * (1 << 20) for _ in range(600)]
if word == "flood": [print("x" * 99999) for _ in range(100)]
if word == "copy": open("out", "w").write(open(sys.argv[1]).read())
if word == "env": print(int("VITEST" in os.environ))
while word == "spin": pass`,
  javascript: `const fs = require("fs");
const text = fs.readFileSync("/dev/stdin", "utf8"), word = text.split(" ")[0];
const depth = (n) => n && depth(n - 1) + 1;
if (word === "echo") { process.stdout.write(text.slice(5)); process.stderr.write("note"); }
if (word === "exit") { console.log("bye"); process.exit(4); }
if (word === "crash") throw new SyntaxError("not in the code");
if (word === "deep") console.log(depth(50000));
if (word === "sleep") setTimeout(() => {}, 30000);
if (word === "hog") Array.from({ length: 600 }, () => Buffer.alloc(1 << 20, 1));
if (word === "flood") for (let i = 0; i < 100; i++) console.log("x".repeat(99999));
if (word === "copy") fs.writeFileSync("out", fs.readFileSync(process.argv[2]));
if (word === "env") console.log(Number("VITEST" in process.env));
while (word === "spin");`,
  cpp: `#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
#define ON(name) if (!strcmp(word, name))
int depth(int n) { volatile char pad[512]; pad[0] = 1; return n ? depth(n - 1) + pad[0] : 0; }
char *volatile kept;
int main(int, char **argv) {
  char word[9]; scanf("%8s", word); getchar();
  ON("echo") { for (int c; (c = getchar()) != EOF;) putchar(c); fputs("note", stderr); }
  ON("exit") { puts("bye"); return 4; }
  ON("crash") *kept = 1;
  ON("deep") printf("%d\\n", depth(50000));
  ON("sleep") sleep(30);
  ON("hog") for (int i = 0; i < 600; i++) { kept = (char *)malloc(1 << 20); memset(kept, 1, 1 << 20); }
  ON("flood") for (int i = 0; i < 100; i++) printf("%99999d\\n", i);
  ON("copy") { FILE *in = fopen(argv[1], "r"); if (!in) return 1; fputc(fgetc(in), fopen("out", "w")); }
  ON("env") printf("%d\\n", !!getenv("VITEST"));
  ON("spin") for (;;) kept = 0;
}`,
};

const folder = mkdtempSync(join(tmpdir(), "nearmiss-test-"));
const sandbox = createSandbox({ workers: 1, cacheDir: folder });
afterAll(async () => {
  await sandbox.close();
  rmSync(folder, { recursive: true });
});

describe.each(Object.entries(PROGRAMS))("%s", (language, code) => {
  function run(cases, { limits, ...more } = {}) {
    return sandbox.run({
      program: { language, code },
      cases: cases.map((it) => (typeof it === "string" ? { input: it } : it)),
      limits: { cpuMs: 5000, memoryMb: 128, outputBytes: 1 << 20, ...limits },
      ...more,
    });
  }
  const statuses = async (...args) => (await run(...args)).map(({ status }) => status).join(" ");

  it("is ready", async () => {
    await expect(sandbox.ready(language)).resolves.toBeUndefined();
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
});

describe.each(["namespaces", "root namespaces"])("without %s", (lacks) => {
  const lesser = createSandbox({ workers: 1, cacheDir: folder, python: pythonLacking(lacks) });
  afterAll(() => lesser.close());

  it("every language still runs", async ({ skip }) => {
    await lesser.ready().catch((error) => (/allows neither/.test(error.message) ? skip() : Promise.reject(error)));
    const limits = { cpuMs: 5000, memoryMb: 128, outputBytes: 1 << 20 };
    for (const [language, code] of Object.entries(PROGRAMS)) {
      // Only the supervisor gives up root here, so it could not read the binaries that this process caches.
      if (language === "cpp" && lacks.includes("root")) continue;
      const outcomes = await lesser.run({ program: { language, code }, cases: [{ input: "echo hi" }], limits });
      expect(outcomes).toMatchObject([{ status: "ok", stdout: "hi" }]);
    }
    const program = { language: "javascript", code: "const f = (n) => { while (n); return 7 }" };
    const cases = [{ args: [0] }, { script: "f(1)" }];
    const outcomes = await lesser.run({ program, entryPoint: "f", cases, limits: { ...limits, cpuMs: 100 } });
    expect(outcomes).toMatchObject([{ value: 7 }, { status: "time_limit" }]);
  });
});
