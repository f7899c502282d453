import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";
import { lacksToolchain } from "../support/toolchains.js";

// A solution's tests may share a process, but no test may be able to tell.

const folder = mkdtempSync(join(tmpdir(), "nearmiss-test-"));
const sandbox = createSandbox({ workers: 1, cacheDir: folder });
afterAll(async () => {
  await sandbox.close();
  rmSync(folder, { recursive: true });
});

function run(language, code, inputs, limits) {
  return sandbox.run({
    program: { language, code },
    cases: inputs.map((input) => ({ input })),
    limits: { cpuMs: 5000, memoryMb: 128, outputBytes: 1 << 20, ...limits },
  });
}

async function printed(language, code, inputs = ["3 4\n", "1\n", "2\n"]) {
  const outcomes = await run(language, code, inputs);
  return outcomes.map(({ status, stdout, error }) => (status === "ok" ? stdout.trim() : (error ?? status)));
}

describe("JavaScript", () => {
  const READ = 'const n = parseInt(require("fs").readFileSync(0, "utf8"));';

  it.each([
    ["a plain read", `${READ} console.log(n)`],
    ["/dev/stdin", 'console.log(parseInt(require("fs").readFileSync("/dev/stdin")))'],
    ["readline", 'require("readline").createInterface({ input: process.stdin }).on("line", (l) => console.log(l[0]))'],
    ["events", 'let s = ""; process.stdin.on("data", (d) => s += d).on("end", () => process.stdout.write(s[0]))'],
    ["a main guard", `${READ} if (require.main === module) console.log(n)`],
    ["an early exit", `${READ} console.log(n); if (n === 1) process.exit(0)`],
    ["an exit handler", `${READ} process.on("exit", () => console.log(n))`],
    ["a timer", `${READ} setTimeout(() => console.log(n), 5)`],
    ["an undeclared global", `${READ} total = (globalThis.total ?? 0) + n; console.log(total)`],
    ["a changed prototype", `${READ} Array.prototype.k = ([].k ?? 0) + n; console.log([].k)`],
    ["a replaced builtin", `${READ} const log = console.log; console.log = () => {}; log(n)`],
    ["a replaced global", `${READ} console.log(Number(n)); Number = Object = Reflect = null`],
    [
      "a file left behind",
      `${READ} const fs = require("fs"); fs.appendFileSync("f", "" + n); console.log("" + fs.readFileSync("f"))`,
    ],
    ["a closed input", `${READ} require("fs").closeSync(0); console.log(n)`],
    ["a module", 'import fs from "fs"; console.log(parseInt(fs.readFileSync(0)))'],
  ])("starts each test afresh with %s", async (_, code) => {
    expect(await printed("javascript", code)).toEqual(["3", "1", "2"]);
  });

  it("does share a process, where the program gives no sign that it could tell", async () => {
    const pids = await printed("javascript", 'console.log(global["pro" + "cess"].pid)');
    expect(pids).toEqual(Array(3).fill(String(Number(pids[0]))));
  });

  it("charges a test for work done after it says that it is done", async () => {
    const code = `const fs = require("fs"); fs.writeSync(5, Buffer.alloc(1)); for (;;);`;
    const outcomes = await run("javascript", code, ["", ""], { cpuMs: 150 });
    expect(outcomes.map(({ status }) => status)).toContain("time_limit");
  });
});

describe.skipIf(lacksToolchain("java"))("Java", () => {
  const IMPORTS = "import java.io.*; import java.util.*;";
  const main = (body, members = "") =>
    `${IMPORTS} public class Task { ${members} public static void main(String[] args) throws Exception { ${body} } }`;
  const READ = "Scanner in = new Scanner(System.in); int n = in.nextInt();";

  it.each([
    ["a static field", main(`${READ} System.out.println(total += n);`, "static int total;")],
    ["closed streams", main(`${READ} in.close(); System.out.print(n); System.out.close();`)],
    [
      "a closed descriptor",
      main(`${READ} try (var out = new PrintStream(new FileOutputStream(FileDescriptor.out))) { out.print(n); }`),
    ],
    ["an early exit", main(`${READ} System.out.println(n); if (n == 1) System.exit(0);`)],
    [
      "a changed locale",
      main(
        `${READ} System.out.print(String.format("%.1f", 1.0 * n).replace(".0", "")); Locale.setDefault(Locale.GERMANY);`,
      ),
    ],
    ["a property", main(`${READ} System.out.print(System.getProperty("k", "") + n); System.setProperty("k", "x");`)],
    ["a shutdown hook", main(`${READ} Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print(n)));`)],
    [
      "a daemon",
      main(`${READ} System.out.print(n); new Timer(true).schedule(new TimerTask() { public void run() {} }, 99999);`),
    ],
    [
      "deep recursion in a thread that outlives main",
      main(
        `${READ} new Thread(null, () -> System.out.print(n + depth(500000) - 500000), "", 1 << 30).start();`,
        "static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }",
      ),
    ],
    [
      "a package, a byte order mark, and main in the second of two classes",
      `\uFEFFpackage a.b; ${IMPORTS} class First {} class Größe { public static void main(String... args) { ${READ} System.out.print(n); } }`,
    ],
  ])("starts each test afresh with %s", async (_, code) => {
    expect(await printed("java", code)).toEqual(["3", "1", "2"]);
  });

  it("does share a JVM, where the program gives no sign that it could tell", async () => {
    const code = main("System.out.print(java.lang.management.ManagementFactory.getRuntimeMXBean().getStartTime());");
    const starts = await printed("java", code);
    expect(starts).toEqual(Array(3).fill(String(Number(starts[0]))));
  });

  it("gives the solution all of its memory, and charges it none of the JVM's", async () => {
    const code = main(`${READ} byte[] all = new byte[n << 20]; Arrays.fill(all, (byte) 1); System.out.print(n);`);
    const outcomes = await run("java", code, ["28", "28", "200", "28"], { memoryMb: 32 });
    expect(outcomes.map(({ status }) => status)).toEqual(["ok", "ok", "memory_limit", "ok"]);
  });

  it("names the exception, and a missing main", async () => {
    expect(await printed("java", main(READ), ["x"])).toEqual(["java.util.InputMismatchException"]);
    expect(await printed("java", "class Solution {}", [""])).toEqual(["error: no class has a main method"]);
  });

  it("runs none of a solution's code in the compiler", async () => {
    const code = main("", "static { if (true) System.exit(7); }");
    expect(await run("java", code, [""])).toMatchObject([{ status: "runtime_error", exitCode: 7 }]);
  });
});
