import { afterAll, describe, expect, it } from "vitest";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

function run(code, cases, { limits, ...more } = {}) {
  const program = { language: "javascript", code };
  const all = { cpuMs: 5000, memoryMb: 128, outputBytes: 1 << 20, ...limits };
  return sandbox.run({ program, entryPoint: "f", cases, limits: all, ...more });
}
const calls = (code, firsts = [0], more) =>
  run(
    code,
    firsts.map((first) => ({ args: [first] })),
    more,
  );
const shown = ({ status, error, stdout, value }) => (status === "ok" ? (stdout ?? value) : `${status}: ${error}`);
const statuses = (outcomes) => outcomes.map(({ status }) => status).join(" ");

describe("calls", () => {
  it("return values as they went in", async () => {
    const values = [
      [1.5, "é\0\ud800", null, { a: [true] }],
      { $int: "123456789012345678901" },
      { $float: "NaN" },
      { $set: [1, "1"] },
      { $dict: [[1, 2]] },
      {
        $dict: [
          ["__proto__", 1],
          ["$int", "2"],
        ],
      },
    ];
    expect((await calls("const f = (x) => x", values)).map(shown)).toEqual(values);
  });

  it.each([
    ["undefined", null],
    ["[-0, , 2 ** 60]", [0, null, { $float: "1152921504606847000.0" }]],
    ["({ a: undefined, b: new Int8Array(1) })", { b: [0] }],
    ["new Number(1)", { $object: "Number" }],
    ["({ toJSON: () => 1 })", { toJSON: { $object: "function" } }],
    ["{ const a = []; a.push(a); return a }", [{ $object: "endless structure" }]],
    ["new Promise((done) => setTimeout(done, 60000, 5))", 5],
    ["require('crypto').createHash('md5').update('').digest('hex').slice(0, 4)", "d41d"],
    ["{ const depth = (n) => n && depth(n - 1) + 1; return depth(50000) }", 50_000],
    ["new Promise(() => {})", "runtime_error: the promise never settled"],
    ["require('child_process')", "runtime_error: Error: Cannot find module 'child_process'"],
    ["process.exit(0)", "runtime_error: Error: process.exit(0)"],
    ["f()", "runtime_error: RangeError: Maximum call stack size exceeded"],
  ])("give %s as %j", async (body, value) => {
    expect((await calls(`const f = () => ${body}`)).map(shown)).toEqual([value]);
  });

  it.each([
    "function f(n) { console.log(n); return n + 1 }",
    "f = (n) => n + 1",
    "module.exports = (n) => n + 1",
    "exports.f = (n) => n + 1; return",
    "class Solution { one = 1; f(n) { return n + this.one } }",
    "import assert from 'node:assert'\nexport default async function f(n) { assert(true); return n + 1 }",
    "#!/usr/bin/env node\n'use strict'\nconst require = 1, module = 0, f = (n) => n + require // end",
  ])("find the entry point in %j", async (code) => {
    expect((await calls(code, [1])).map(shown)).toEqual([2]);
  });

  it.each([{}, { probe: { reuse: true } }])("start from fresh state and the same seed with %j", async (more) => {
    for (const counter of ["let n = 0; const f = () => ++n", "const f = () => (f.n = (f.n ?? 0) + 1)"]) {
      expect((await calls(counter, [0, 0], more)).map(shown)).toEqual([1, 1]);
    }
    const random = async (seed) => (await calls("const f = () => Math.random()", [0, 0], { ...more, seed })).map(shown);
    expect(new Set([...(await random(0)), ...(await random(0)), ...(await random(1))]).size).toBe(2);
  });

  it.each([{}, { probe: { reuse: true } }])("lose only the case that spins or fills memory with %j", async (more) => {
    const spin = "function f(n) { while (n) try { for (;;); } catch {} }";
    expect(statuses(await calls(spin, [0, 1, 0], { ...more, limits: { cpuMs: 100 } }))).toBe("ok time_limit ok");
    const hog = "function f(n) { const map = new Map(); for (let i = 0; i < n; i++) map.set(i, { i }) }";
    expect(statuses(await calls(hog, [0, 8e6, 0], { ...more, limits: { memoryMb: 16 } }))).toBe("ok memory_limit ok");
  });

  it("report broken code, an oversized result and a forged one", async () => {
    expect(statuses(await calls("}); (function () {", [0, 0]))).toBe("compile_error compile_error");
    expect(statuses(await calls("const f = (n) => 'x'.repeat(n)", [3e6, 1]))).toBe("output_limit ok");
    const forge = "const f = () => 1; Object.prototype.toJSON = () => ({ __proto__: null, status: 'skipped' })";
    expect(statuses(await calls(forge))).toBe("runtime_error");
  });
});

describe("probes", () => {
  const code =
    "const f = (n) => { let s = 0; for (let i = 0; i !== n; i++) if (i % 2) s++; else s += 2; return s || -1 }";

  it("count the same steps with and without reuse, and allow exactly the fuel", async () => {
    for (const reuse of [false, true]) {
      const outcomes = await calls(code, [9, 10, -1, 0], { probe: { fuel: 10, reuse } });
      const spent = { status: "time_limit" };
      expect(outcomes).toMatchObject([{ value: 14, steps: 10 }, spent, spent, { value: -1, steps: 1 }]);
    }
  });

  it("tell branches apart, and few turns from many", async () => {
    const outcomes = await calls(code, [0, 1, 2, 50, 60], { probe: { coverage: true, reuse: true } });
    expect(new Set(outcomes.map(({ coverage }) => coverage.join())).size).toBe(4);
  });

  it("record what scripts pass, before the solution changes it", async () => {
    const [outcome] = await run("const f = (a) => a.pop()", [{ script: "f([1, 2n])" }], { probe: { calls: true } });
    expect(outcome.calls).toEqual([{ args: [[1, { $int: "2" }]] }]);
  });
});

describe("scripts", () => {
  const COUNTER = "class Tally { n = 0; add(k) { this.n += k; return this } *[Symbol.iterator]() { yield this.n } }";

  it.each([
    ["const f = (a) => a.sort()", "const a = [2, 1]; assert(f(a) === a); assert.deepStrictEqual(a, [1, 2])"],
    [
      "const f = (m) => m.set(1n, new Set([-0, NaN]))",
      "assert.deepEqual(f(new Map()), new Map([[1n, new Set([0, NaN])]]))",
    ],
    ["const f = () => [undefined, -0, new Date(5)]", "assert.deepStrictEqual(f(), [undefined, -0, new Date(5)])"],
    [COUNTER, "const t = new Tally(); assert(t.add(2) === t && t instanceof Tally); expect([...t]).toEqual([t.n])"],
    ["const f = (g) => setTimeout(g, 1)", "let n = 0; f(() => n++); setTimeout(() => assert.equal(n, 1), 20)"],
    [
      "const f = () => console.log('hi')",
      "let said; console.log = (s) => { said = s }; f(); process.exit(+(said !== 'hi'))",
    ],
    ["const f = (g) => (x) => g(g(x))", "console.assert(f((x) => x * 2)(1) === 4)"],
    ["const f = () => { throw new RangeError('no') }", "assert.throws(f, RangeError); expect(f).toThrow('no')"],
    ["const f = async (n) => { await new Promise((r) => setTimeout(r, 9)); return n }", "assert.equal(await f(1), 1)"],
    ["module.exports = { f: () => 1 }", "const { f } = require('./solution'); test('one', () => expect(f()).toBe(1))"],
    [
      "const f = (n) => { const m = n.next; n.next = null; return m }",
      "class L { constructor(next) { this.next = next } }; const t = new L(null), h = new L(t); assert(f(h) === t && !h.next)",
    ],
  ])("accept %s", async (code, script) => {
    const [outcome] = await run(code, [{ script }]);
    expect([outcome.status, outcome.error]).toEqual(["ok", undefined]);
  });

  it.each([
    ["const f = () => 1", "try { console.assert(f() === 2) } catch {}"],
    ["const f = () => 1", "async function t() { assert.equal(await f(), 2) }\nt()"],
    ["console.assert = () => {}; const f = () => 1", "console.assert(f() === 2)"],
    ["JSON.stringify = () => '1'; const f = () => [1]", "console.assert(JSON.stringify(f()) === JSON.stringify([2]))"],
    ["const Math = { abs: () => 0 }, f = () => 1", "console.assert(Math.abs(f() - 2) < 0.1)"],
    ["const f = () => new Promise(() => {})", "f().then((n) => console.assert(n === 2))"],
    ["const f = (g) => g.constructor('console.assert = () => {}')()", "const n = f(() => {}); console.assert(n === 2)"],
    ["const f = () => 1, twice = (n) => n", "console.assert(f() === twice(1))"],
    ["process.exit(0)", "console.assert(f() === 2)"],
    ["const f = () => 1", "if (f() !== 2) process.exitCode = 1"],
    ["const f = () => 1", "require('node:test')('a', async (t) => t.test('b', () => assert.equal(f(), 2)))"],
    ["require('assert').equal = () => {}; const f = () => 1", "assert.equal(f(), 2)"],
    ["function f() { return f['cal' + 'ler'].arguments[0] }", "function is(n) { assert.equal(f(), n) }\nis(2)"],
  ])("reject %s under %s", async (code, script) => {
    const [outcome] = await run(code, [{ script }], { prompt: "const twice = (n) => 2 * n\nconst f = () => {" });
    expect(["failed", "runtime_error"]).toContain(outcome.status);
  });

  it("lose only the script that spins", async () => {
    const cases = [0, 1, 0].map((n) => ({ script: `f(${n})` }));
    expect(statuses(await run("function f(n) { while (n); }", cases, { limits: { cpuMs: 100 } }))).toBe(
      "ok time_limit ok",
    );
  });
});

it.each([
  "require('readline').createInterface({ input: process.stdin }).on('line', (line) => console.log(line * 2))",
  "import { createInterface } from 'node:readline'\nfor await (const line of createInterface({ input: process.stdin })) console.log(line * 2)",
  "require('fs').createReadStream('/dev/stdin', 'utf8').on('data', (text) => console.log(text * 2))",
])("reads standard input with %j", async (code) => {
  expect((await run(code, [{ input: "21\n" }])).map(shown)).toEqual(["42\n"]);
});
