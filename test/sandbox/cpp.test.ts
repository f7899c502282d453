import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { runGenerator, runValidator } from "../../src/grade/helper-programs.js";
import { BinaryCache } from "../../src/sandbox/compiled/binary-cache.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { gradeSolution } from "../support/grade.js";

const folder = mkdtempSync(join(tmpdir(), "nearmiss-test-"));
const binaries = join(folder, "cpp", "binaries");
const sandbox = createSandbox({ workers: 1, cacheDir: folder });
afterAll(async () => {
  await sandbox.close();
  rmSync(folder, { recursive: true });
});

const cpp = (code, files) => ({ language: "cpp", code, files });
const limits = { cpuMs: 5000, memoryMb: 128, outputBytes: 1 << 20 };
const run = (code, input = "") => sandbox.run({ program: cpp(code), cases: [{ input }], limits });

it("compiles once, with the precompiled header, and again if the cache is deleted", async () => {
  const code = `#include <bits/stdc++.h>
#include <bits/stdc++.h>
int main() { long n; std::cin >> n; std::vector<char> v(n); std::cout << std::ranges::count(v, 0); }`;
  expect(await run(code, "3")).toMatchObject([{ status: "ok", stdout: "3" }]);
  expect(readdirSync(join(folder, "cpp", "headers"), { recursive: true }).join()).toContain("stdc++.h.gch");
  const files = () => readdirSync(binaries).map((name) => statSync(join(binaries, name)).ino);
  const before = files();
  expect(await run(code, "1000000000000")).toMatchObject([{ status: "memory_limit" }]);
  expect(files()).toEqual(before);
  rmSync(binaries, { recursive: true });
  expect(await run(code, "2")).toMatchObject([{ stdout: "2" }]);
});

it("gives a program all of bits/stdc++.h, though most compile with a part of it", async () => {
  const including = (code) => `#include <bits/stdc++.h>\nusing namespace std;\n${code}`;
  expect(await run(including("int main() { cout << mt19937(1)() % 1; }"))).toMatchObject([{ stdout: "0" }]);
  // The name clashes with one of the rarer headers', as it does under plain g++.
  expect(await run(including("int promise; int main() { cout << promise; }"))).toMatchObject([
    { status: "compile_error" },
  ]);
});

it("finds undefined behaviour in a sanitized build, and tells paths apart in a coverage build", async () => {
  const code = `#include <cstdio>
int n, a[3];
int main() { scanf("%d", &n); if (n < 9) printf("%d", a[n]); else puts("far"); }`;
  const runAs = (variant, ...inputs) =>
    sandbox.run({ program: cpp(code), cases: inputs.map((input) => ({ input })), limits, variant, stderr: true });
  expect(await runAs(undefined, "3")).toMatchObject([{ status: "ok" }]);
  expect(await runAs("sanitize", "2", "3")).toMatchObject([
    { status: "ok" },
    { status: "runtime_error", stderr: expect.stringContaining("out of bounds") },
  ]);
  const [one, two, far] = (await runAs("coverage", "1", "2", "9")).map(({ coverage }) => coverage);
  expect(one).toEqual(two);
  expect(one).not.toEqual(far);
});

it("keeps the host's files from the compiler", async () => {
  writeFileSync(join(folder, "private.h"), "\n");
  expect(await run(`#include "${join(folder, "private.h")}"\nint main() {}`)).toMatchObject([
    { status: "compile_error" },
  ]);
});

it("runs testlib-style checkers, validators and generators with their own header", async () => {
  const helper = cpp(
    `#include "testlib.h"
int main(int argc, char **argv) {
  if (argc == 4) return number(fopen(argv[1], "r")) % number(fopen(argv[2], "r")) ? 1 : 0;
  if (argc == 2) return !printf("%s0\\n", argv[1]);
  return number(stdin) > 0 ? 0 : 3;
}`,
    { "testlib.h": '#include <cstdio>\nint number(FILE *in) { int n = 0; fscanf(in, "%d", &n); return n; }' },
  );
  const tests = ["12", "14", "15"].map((input) => ({ input, output: "1" }));
  const reply = await gradeSolution(sandbox, { tests, checker: helper }, { code: "print(3 * (input() != '15'))" });
  expect(reply.tests.map((test) => test.verdict)).toEqual(["accepted", "wrong_answer", "wrong_answer"]);
  expect(await runValidator(sandbox, helper, [{ input: "1" }, { input: "-1" }])).toEqual([true, false]);
  expect(await runGenerator(sandbox, helper, [7], true)).toEqual([{ input: "70\n" }]);
});

it("bounds its cache, but spares a binary that is in use", async () => {
  const small = join(folder, "small");
  const cache = new BinaryCache(small, 4000);
  await cache.use("busy", async () => {
    for (const key of ["busy", ..."abcdefghij"]) await cache.put(key, Buffer.alloc(1000));
  });
  expect(readdirSync(small).length).toBeLessThanOrEqual(4);
  expect(await cache.has("busy")).toBe(true);
});
