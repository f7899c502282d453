import { expect, it } from "vitest";
import { rewardOf } from "../../src/grade/rewards.js";

const VERDICTS = { "+": "accepted", "-": "wrong_answer", t: "time_limit", s: "skipped" };
const resultsOf = (marks, cpu_ms = 0) => [...marks].map((mark) => ({ verdict: VERDICTS[mark], cpu_ms }));
const TESTS = [{ cluster: 0 }, { cluster: 0 }, { cluster: 0 }, {}];

it.each([
  ["+-++", {}, 0.75],
  ["+tss", {}, 0.25],
  ["+++-", { reward: "binary" }, 0],
  ["++++", { reward: "binary" }, 1],
  ["++++", { reward: "stepwise" }, 1.1],
  ["----", { reward: "stepwise" }, -0.1],
  ["++--", { reward: "stepwise" }, 0.05],
  ["++--", { reward: "stepwise", stepwise: { scale: 1 } }, 0.5],
  ["----", { reward: "stepwise", stepwise: { none: 0 } }, 0],
  ["---+", { reward: "cluster" }, 0.5],
  ["+---", { reward: "cluster" }, 1 / 6],
  ["+t-+", { penalties: { time_limit: 0.2, wrong_answer: 1 } }, 0.3],
  ["+++-", { speed_bonus: 1 }, 0.75],
])("%s with %j earns %d", (marks, options, reward) => {
  expect(rewardOf(TESTS, resultsOf(marks), options)).toBeCloseTo(reward, 12);
});

it("gives half the speed bonus at the reference's speed, and more when faster", () => {
  const reward = (cpuMs) => rewardOf(TESTS, resultsOf("++++", cpuMs), { speed_bonus: 0.2 }, 400);
  expect(reward(100)).toBeCloseTo(1.1, 12);
  expect([1.2, reward(0), reward(100), reward(1000), 1].every((it, at, all) => at === 0 || it < all[at - 1])).toBe(
    true,
  );
  expect(() => rewardOf(TESTS, resultsOf("++++"), { speed_bonus: 0.2 })).toThrow(/speed_bonus/);
});
