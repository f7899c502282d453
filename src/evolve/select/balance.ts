import { groupBy } from "../group-by.js";
import type { Column, Matrix } from "./column.js";

/** The share of a suite that one answer may have, unless it has more of the given tests. */
const USUAL_SHARE = 0.75;
const SKEWED_SHARE = 0.5;

/**
 * Tells whether an answer has so much of a suite that a solution which always gives it would gain by the new tests.
 * It takes how many tests have the answer, and how many there are.
 */
export function overShare({
  columns,
  skewed,
}: Matrix): (answer: string | undefined, count: number, total: number) => boolean {
  const given = columns.filter((column) => column.given);
  const shares = new Map(
    [...groupBy(given, ({ answer }) => answer)].map(([key, group]) => [key, group.length / given.length]),
  );
  const least = skewed ? SKEWED_SHARE : USUAL_SHARE;
  return (answer, count, total) =>
    answer !== undefined && count > Math.max(least, shares.get(answer) ?? 0) * total + 1e-9;
}

/** Where disputes have skewed the candidates, drops the weakest new tests of an answer that is over its share. */
export function balanced(picked: Column[], matrix: Matrix): Column[] {
  if (!matrix.skewed) return picked;
  const isOver = overShare(matrix);
  const alone = (column: Column, kept: Column[]): boolean =>
    column.kills.some((row) => !kept.some((other) => other !== column && other.kills.includes(row)));
  // Given tests that selection dropped come back, since they may be all that holds another answer.
  for (let kept = picked; ; ) {
    const over = [...groupBy(kept, ({ answer }) => answer)].find(([key, group]) =>
      isOver(key, group.length, kept.length),
    );
    const added = over?.[1].filter((column) => !column.given) ?? [];
    const weakest = added.findLast((column) => !alone(column, kept)) ?? added.at(-1);
    if (!weakest) return kept;
    const spare = matrix.columns.find((one) => one.given && one.answer !== weakest.answer && !kept.includes(one));
    kept = [...kept.filter((column) => column !== weakest), ...(spare ? [spare] : [])];
  }
}
