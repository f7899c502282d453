import fc from "fast-check";
import { expect, test } from "vitest";
import { poolRates, rateOf } from "../../src/service/audit/rate.js";
import { poolScores, scoresOf } from "../../src/service/audit/scores.js";

test("intervals are Wilson's", () => {
  expect(rateOf(8, 10).interval).toEqual([expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)]);
  expect(rateOf(0, 10).interval).toEqual([0, expect.closeTo(0.2775, 4)]);
  expect(rateOf(0, 0)).toMatchObject({ share: null, interval: null });
  const holdsItsShare = fc.property(fc.nat(1000), fc.nat(1000), (count, rest) => {
    const { share, interval } = rateOf(count, count + rest + 1);
    const ordered = [0, interval?.[0], share, interval?.[1], 1] as number[];
    expect(ordered.toSorted((a, b) => a - b)).toEqual(ordered);
  });
  fc.assert(holdsItsShare, { seed: 1 });
});

test("a dataset's rate weighs solutions alike, and its mean weighs problems alike", () => {
  expect(poolRates([rateOf(9, 9), rateOf(0, 1), rateOf(0, 0)])).toMatchObject({ share: 0.9, mean: 0.5 });
});

test("a problem whose search stopped early still counts in later rounds", () => {
  const caughtIn = (failsFrom: number) => ({ label: "wrong" as const, before: failsFrom > 0, after: false, failsFrom });
  const right = { label: "correct" as const, before: true, after: true, failsFrom: Number.POSITIVE_INFINITY };
  const pooled = poolScores([scoresOf([right, caughtIn(0), caughtIn(1)], 1), scoresOf([right, caughtIn(2)], 2)]);
  expect(pooled.pass_at_1_by_round.map(({ count, total }) => [count, total])).toEqual([
    [4, 5],
    [3, 5],
    [2, 5],
  ]);
  expect(pooled.wrong_caught).toMatchObject({ before: { count: 1, total: 3 }, after: { count: 3, total: 3 } });
  expect(pooled.near_correct_caught).toMatchObject({ count: 2, total: 2 });
});
