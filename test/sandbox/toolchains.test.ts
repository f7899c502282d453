import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { runSuite } from "../../src/grade/grade-solution.js";
import { prepareProblem } from "../../src/grade/prepare-problem.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { once } from "../../src/sandbox/once.js";
import { lacksToolchain } from "../support/toolchains.js";

const folder = mkdtempSync(join(tmpdir(), "nearmiss-test-"));
const sandbox = createSandbox({ workers: 1, cacheDir: join(folder, "cache") });
afterEach(() => vi.unstubAllEnvs());
afterAll(async () => {
  await sandbox.close();
  rmSync(folder, { recursive: true });
});

async function verdictOf(language, code, more) {
  const [result] = await runSuite(sandbox, { tests: [{ input: "", output: "yes" }], ...more }, { language, code });
  return result.verdict;
}

it("a missing toolchain is an error that says how to get it, for that language alone", async () => {
  await sandbox.ready();
  vi.stubEnv("PATH", folder);
  vi.stubEnv("JAVA_HOME", folder);
  vi.stubEnv("NEARMISS_PYPY", "");
  for (const [language, more] of [["java"], ["go"], ["rust"], ["python", { interpreter: "pypy" }]]) {
    await expect(verdictOf(language, "x", more)).rejects.toMatchObject({
      code: "toolchain_missing",
      message: expect.stringMatching(/not found.*apt install/),
    });
  }
  expect(await verdictOf("python", "print('yes')")).toBe("accepted");
});

it("one caller's failure is not shared with those that waited for it", async () => {
  const shared = once(async (name) => (name === "first" ? Promise.reject(new Error(name)) : name));
  const results = await Promise.allSettled(["first", "second", "third"].map((name) => shared(name)));
  expect(results.map(({ value }) => value)).toEqual([undefined, "second", "second"]);
});

describe.skipIf(lacksToolchain("pypy"))("a problem that asks for PyPy", () => {
  const code = "import platform\nprint('yes' if platform.python_implementation() == 'PyPy' else 'no')";

  it("runs its Python solutions there, and the others as usual", async () => {
    expect(await verdictOf("python", code, { interpreter: "pypy" })).toBe("accepted");
    expect(await verdictOf("python", code)).toBe("wrong_answer");
    expect(await verdictOf("javascript", "console.log('yes')", { interpreter: "pypy" })).toBe("accepted");
  });

  it("supplies the imports that models leave out", async () => {
    expect(await verdictOf("python", "print(deque(['yes'])[0])", { interpreter: "pypy" })).toBe("accepted");
  });

  it("is refused unless it is a stdio problem", async () => {
    const problem = { entry_point: "f", tests: [{ args: [], expected: 1 }], interpreter: "pypy" };
    await expect(prepareProblem(problem)).rejects.toThrow(/^interpreter: /);
  });
});

it.skipIf(lacksToolchain("rust"))(
  "the Rust compiler sees neither the host's files nor the server's environment",
  async () => {
    writeFileSync(join(folder, "private"), "yes");
    for (const read of [`include_str!("${join(folder, "private")}")`, 'env!("VITEST")']) {
      expect(await verdictOf("rust", `fn main() { print!("{}", ${read}) }`)).toBe("compile_error");
    }
  },
);
