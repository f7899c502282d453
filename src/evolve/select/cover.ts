import { overShare } from "./balance.js";
import { type Column, type Matrix, signatureOf } from "./column.js";

/** A real solution's kill counts for this many mutants'. */
const REAL_WEIGHT = 4;
/** Each further kill of a fault is worth this share of the one before: unseen faults resemble it but differ. */
const REPEAT_WORTH = 0.5;
const FEATURE_WORTH = 0.3;
const GIVEN_WORTH = 0.4;
/** Given tests of one behaviour. New ones fill the suite, as faults that the pool lacks may tell them apart. */
const MAX_PER_SIGNATURE = 4;
/** A whole program has fewer mutants for its size, so one signature hides more behaviours. */
const STDIO_SIGNATURE_SHARE = 0.5;
/** For giving each kind of printed answer, such as a rare YES, its share of the suite. */
const ANSWER_WORTH = 2;
const MAX_HEAVY = 3;

function countBy<Key>(columns: Column[], keys: (column: Column) => Key[]): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const column of columns) for (const key of keys(column)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** The column that scores highest above zero; on a tie, the smallest. */
function best(columns: Column[], score: (column: Column) => number): Column | undefined {
  let [winner, top]: [Column | undefined, number] = [undefined, 0];
  for (const column of columns) {
    const points = score(column);
    if (points > top || (winner && points === top && column.size < winner.size)) [winner, top] = [column, points];
  }
  return winner;
}

/**
 * Covers every kill, then fills with the tests that add most, strongest first. The cap gives way only where the
 * given tests' kills of real solutions need more.
 */
export function selectByCover(matrix: Matrix, cap: number): Column[] {
  const { columns, real } = matrix;
  const isOver = overShare(matrix);
  const killCounts = countBy(columns, (column) => column.kills);
  const featureCounts = countBy(columns, (column) => column.features);
  const rarities = new Map([...featureCounts].map(([feature, count]) => [feature, count ** -0.25]));
  // A fault that few tests catch marks a corner of the input space.
  const weight = (row: number): number => (real[row] ? REAL_WEIGHT : 1) / Math.sqrt(killCounts.get(row) ?? 1);

  let chosen: Column[] = [];
  const open = (): Column[] => columns.filter((column) => !chosen.includes(column));

  function cover(wanted: Set<number>, limit: number): void {
    for (;;) {
      const killed = countBy(chosen, (column) => column.kills);
      const missing = (column: Column): number[] => column.kills.filter((row) => wanted.has(row) && !killed.has(row));
      const next = best(open(), (column) => {
        const gain = missing(column).reduce((sum, row) => sum + (real[row] ? REAL_WEIGHT : 1), 0);
        const extra = column.kills.reduce((sum, row) => sum + weight(row), 0);
        return gain && (gain + extra / 10) * (1 - column.doubt) ** 2 * (column.heavy ? 0.2 : 1);
      });
      if (!next || chosen.length >= limit) return;
      chosen.push(next);
    }
  }

  /** Greedy picks can make an earlier one needless, which matters once the suite is full. */
  function dropNeedless(): void {
    for (const column of chosen.toReversed()) {
      const killed = countBy(chosen, (one) => one.kills);
      if (column.kills.every((row) => (killed.get(row) ?? 0) > 1)) chosen = chosen.filter((one) => one !== column);
    }
  }

  /** A solution that is partly right should pass some test, and so earn part of the reward. */
  function keepEasyTest(): void {
    const spared = new Set(chosen.flatMap((column) => column.passes));
    const easiest = best(open(), (column) => {
      const helped = column.passes.filter((row) => real[row] && !spared.has(row)).length;
      return helped + (chosen.some((one) => one.given) ? 0 : Number(column.given) / (2 + column.kills.length));
    });
    if (easiest && chosen.length < cap) chosen.push(easiest);
  }

  function fill(): void {
    // A column's worth only falls as the suite grows, so its last worth is a ceiling that saves most of the work.
    const ceilings = new Map(open().map((column) => [column, Number.POSITIVE_INFINITY]));
    while (chosen.length < cap) {
      const killed = countBy(chosen, (column) => column.kills);
      const shown = countBy(chosen, (column) => column.features);
      const copies = countBy(chosen, (column) => [signatureOf(column)]);
      const answers = countBy(chosen, (column) => [column.answer]);
      const kinds = countBy(chosen, (column) => [column.printed]);
      const heavy = chosen.filter((column) => column.heavy && !column.given).length;
      const worthOf = (column: Column): number => {
        const alike = copies.get(signatureOf(column)) ?? 0;
        const { printed, answer } = column;
        const inSuite = column.given || column.earlier;
        const newAnswer = answer !== undefined && !answers.has(answer);
        const limit = printed ? Math.max(MAX_PER_SIGNATURE, cap * STDIO_SIGNATURE_SHARE) : MAX_PER_SIGNATURE;
        if (column.given && alike >= limit && !(printed && newAnswer) && !column.unmeasured) return 0;
        if (column.heavy && !column.given && heavy >= MAX_HEAVY) return 0;
        const kills = column.kills.reduce((sum, row) => sum + weight(row) * REPEAT_WORTH ** (killed.get(row) ?? 0), 0);
        const variety = column.features.reduce(
          (sum, feature) => sum + (rarities.get(feature) ?? 1) / (1 + (shown.get(feature) ?? 0)) ** 3,
          Number(newAnswer) / 4,
        );
        const balance = printed ? ANSWER_WORTH * (Number(newAnswer) / 4 + 1 / (1 + (kinds.get(printed) ?? 0))) : 0;
        const worth = kills + balance + FEATURE_WORTH * Math.sqrt(variety) + (inSuite ? GIVEN_WORTH : 0.01);
        return (worth * (1 - column.doubt)) / Math.sqrt(1 + alike);
      };
      // A suite that is still small may lean either way.
      const total = Math.max(chosen.length + 1, cap / 4);
      let top = 0;
      const promising = [...ceilings].sort((a, b) => Number(a[1] < b[1]) - Number(a[1] > b[1]));
      const next = best(
        promising.map(([column]) => column),
        (column) => {
          if ((ceilings.get(column) ?? 0) < top) return 0;
          if (!column.given && isOver(column.answer, (answers.get(column.answer) ?? 0) + 1, total)) return 0;
          const worth = worthOf(column);
          ceilings.set(column, worth);
          top = Math.max(top, worth);
          return worth;
        },
      );
      if (!next) return;
      ceilings.delete(next);
      chosen.push(next);
    }
  }

  const givenKills = new Set(columns.filter((column) => column.given).flatMap((column) => column.kills));
  const all = new Set(killCounts.keys());
  cover(all, Number.POSITIVE_INFINITY);
  if (chosen.length > cap) dropNeedless();
  if (chosen.length > cap) {
    chosen = [];
    cover(new Set([...givenKills].filter((row) => real[row])), Number.POSITIVE_INFINITY);
    dropNeedless();
    for (const wanted of [new Set([...all].filter((row) => real[row])), givenKills, all]) cover(wanted, cap);
  }
  keepEasyTest();
  fill();
  return chosen;
}
