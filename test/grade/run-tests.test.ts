import { afterAll, expect, test } from "vitest";
import { runSuite } from "../../src/grade/grade-solution.js";
import { createSandbox } from "../../src/sandbox/create-sandbox.js";

const sandbox = createSandbox({ workers: 1 });
afterAll(() => sandbox.close());

const echo = (count) => ({ tests: Array.from({ length: count }, (_, n) => ({ input: `${n}`, output: `${n}` })) });

/** Shows each request to `watch` before it runs, and then its outcomes. */
async function verdicts(suite, code, watch, options = {}) {
  const run = async (request) => {
    const after = watch(request);
    const outcomes = await sandbox.run(request);
    after?.(outcomes);
    return outcomes;
  };
  const results = await runSuite({ ...sandbox, run }, suite, { language: "python", code }, options);
  return results.map(({ verdict }) => verdict);
}

test("large answers are judged a few at a time, and every test still gets its verdict", async () => {
  const held = [];
  const code = "n = int(input())\nprint(n if n != 4 else -1, ' ' * 12_000_000)";
  const judged = await verdicts(
    echo(7),
    code,
    () => (outcomes) => held.push(outcomes.filter((it) => it.stdout).length),
  );
  expect(judged).toEqual([...Array(4).fill("accepted"), "wrong_answer", "accepted", "accepted"]);
  expect(held).toEqual([3, 3, 1]);
});

test("time-outs are counted across those turns", async () => {
  const code = "n = int(input())\nwhile n % 2: pass\nprint(n, ' ' * 40_000_000)";
  const judged = await verdicts({ ...echo(5), time_limit_ms: 2000 }, code, () => {}, { max_timeouts: 2 });
  expect(judged).toEqual(["accepted", "time_limit", "accepted", "time_limit", "skipped"]);
});

test.each([
  ["sleepMs", "time.sleep(0.6)"],
  ["cpuMs", "end = time.thread_time() + 0.1\nwhile time.thread_time() < end: pass"],
])("a solution that has spent its whole %s runs no further test", async (part, spend) => {
  const judged = await verdicts(echo(3), `${spend}\nprint(input())`, ({ allowance }) => {
    allowance[part] = Math.min(allowance[part], 50);
  });
  expect(judged).toEqual(["accepted", "time_limit", "skipped"]);
});

test("scripts share that allowance", async () => {
  const suite = { tests: [1, 2, 3].map((n) => ({ script: `assert f(${n}) > 0` })) };
  const judged = await verdicts(suite, "import time\ndef f(n): return time.sleep(0.6) or n", ({ allowance }) => {
    allowance.sleepMs = Math.min(allowance.sleepMs, 50);
  });
  expect(judged).toEqual(["accepted", "time_limit", "skipped"]);
});

test("a right answer may be as large as the expected one, in another form", async () => {
  const suite = { entry_point: "f", tests: [{ args: [], expected: Array(250_000).fill(1) }] };
  expect(await verdicts(suite, "def f(): return [1.0] * 250_000", () => {})).toEqual(["accepted"]);
});
