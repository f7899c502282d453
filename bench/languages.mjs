import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createSandbox } from "../dist/sandbox/create-sandbox.js";
import { printTable } from "./figures.mjs";
import { treeCpuMs } from "./usage.mjs";

const TESTS = 40;
/** These pay for the precompiled headers and the warm compiler, and are not counted. */
const WARM_UPS = 3;
const LIMITS = { cpuMs: 2000, memoryMb: 512, outputBytes: 1 << 20 };

const CPP = `using namespace std;
int main() { int n; cin >> n; vector<long long> a(n); for (auto& x : a) cin >> x;
  sort(a.begin(), a.end()); cout << a[n / 2] + SALT << endl; }`;
const GXX = { language: "cpp", file: "main.cpp", build: "g++ -std=gnu++20 -O2 main.cpp -o main", start: "./main" };

/** Each prints the median of its input plus SALT, which makes every solution a new one. */
const PROGRAMS = {
  Java: {
    language: "java",
    file: "Main.java",
    build: "javac Main.java",
    start: "java Main",
    code: `import java.util.*;
public class Main { public static void main(String[] args) { Scanner in = new Scanner(System.in);
  long[] a = new long[in.nextInt()]; for (int i = 0; i < a.length; i++) a[i] = in.nextLong();
  Arrays.sort(a); System.out.println(a[a.length / 2] + SALT); } }`,
  },
  JavaScript: {
    language: "javascript",
    file: "main.cjs",
    start: "node main.cjs",
    code: `const [n, ...a] = require("fs").readFileSync(0, "utf8").trim().split(/\\s+/).map(Number);
console.log(a.sort((x, y) => x - y)[n >> 1] + SALT);`,
  },
  "C++, bits/stdc++.h": { ...GXX, code: `#include <bits/stdc++.h>\n${CPP}` },
  "C++, iostream": { ...GXX, code: `#include <iostream>\n#include <algorithm>\n#include <vector>\n${CPP}` },
};

const INPUTS = Array.from({ length: TESTS }, (_, test) => {
  const numbers = Array.from({ length: 5 * test + 1 }, (_, at) => ((at + test) * 7919) % 1000);
  return `${numbers.length}\n${numbers.join(" ")}\n`;
});

function plainly({ file, build, start }, code, folder) {
  const call = (command, input) => {
    const [program, ...args] = command.split(" ");
    return execFileSync(program, args, { cwd: folder, input, encoding: "utf8", env: { PATH: process.env.PATH } });
  };
  writeFileSync(join(folder, file), code);
  if (build) call(build);
  return INPUTS.map((input) => call(start, input));
}

async function jailed({ language }, code, sandbox) {
  const cases = INPUTS.map((input) => ({ input }));
  return (await sandbox.run({ program: { language, code }, cases, limits: LIMITS })).map(({ stdout }) => stdout);
}

async function withCpuMs(action) {
  const before = treeCpuMs(process.pid);
  const outputs = await action();
  return { outputs, cpuMs: treeCpuMs(process.pid) - before };
}

/** The two take turns on the same solutions, so that a change in the machine's load meets both. */
async function compare(program, count, sandbox, folder) {
  const codeOf = (salt) => program.code.replace("SALT", salt);
  for (let salt = 0; salt < WARM_UPS; salt++) await jailed(program, codeOf(salt), sandbox);
  let [plainMs, ownMs] = [0, 0];
  for (let salt = WARM_UPS; salt < WARM_UPS + count; salt++) {
    const plain = await withCpuMs(() => plainly(program, codeOf(salt), folder));
    const own = await withCpuMs(() => jailed(program, codeOf(salt), sandbox));
    if (own.outputs.join() !== plain.outputs.join()) throw new Error(`${program.language}: the outputs differ`);
    plainMs += plain.cpuMs / count;
    ownMs += own.cpuMs / count;
  }
  return { "plain, CPU ms": plainMs, "nearmiss, CPU ms": ownMs, "times as fast": plainMs / ownMs };
}

export default async function languages({ size = 5 }) {
  const folder = mkdtempSync(join(tmpdir(), "nearmiss-bench-"));
  const sandbox = createSandbox({ workers: 1, cacheDir: join(folder, "cache") });
  try {
    const rows = [];
    for (const [name, program] of Object.entries(PROGRAMS)) {
      const missing = await sandbox.ready(program.language).catch((error) => error.message);
      if (missing) console.log(`${name} is left out: ${missing}\n`);
      else rows.push({ [`one solution, ${TESTS} tests`]: name, ...(await compare(program, size, sandbox, folder)) });
    }
    printTable(rows);
  } finally {
    await sandbox.close();
    rmSync(folder, { recursive: true });
  }
}
