import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { percentile, timeEach } from "../../bench/figures.mjs";
import { packagePath } from "../../src/domain/package-path.js";

function bench(...args) {
  return promisify(execFile)(process.execPath, [packagePath("bench/run.mjs"), ...args]);
}

test("percentiles go by nearest rank", () => {
  const values = Array.from({ length: 200 }, (_, at) => 200 - at);
  expect([50, 99, 100].map((percent) => percentile(values, percent))).toEqual([100, 198, 200]);
});

test("each item is run once, and results keep their order", async () => {
  const seen = [];
  const { results } = await timeEach([3, 1, 2], 2, async (item) => seen.push(item) && item * 2);
  expect([seen, results]).toEqual([
    [3, 1, 2],
    [6, 2, 4],
  ]);
});

test("the baseline and both routes accept the same solutions, with no help from the cache", async () => {
  const { stdout, stderr } = await bench("grading", "--size", "3");
  expect(stdout.match(/^\| (fresh interpreter|\/grade|\/grade\/batch) +\| 3 /gm)).toHaveLength(6);
  expect(stdout).toMatch(/^\| groups with a row of 2 MB +\| \d[\d.]* +\| \d/m);
  expect(stderr).toContain("no jail");
});

test("an unknown benchmark is bad usage", async () => {
  await expect(bench("speed")).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining("usage:") });
});
