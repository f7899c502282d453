import type { EvolveSettings } from "../../domain/evolve-settings.js";
import type { Random } from "../../domain/random.js";
import { balanced } from "./balance.js";
import type { Column, Matrix } from "./column.js";
import { selectByCover } from "./cover.js";
import { selectByKmeans } from "./kmeans.js";
import { selectPerPattern } from "./per-pattern.js";

export type Selection = NonNullable<EvolveSettings["selection"]>;

const ALTERNATIVES: Record<Exclude<Selection, "cover">, (matrix: Matrix, cap: number, random: Random) => Column[]> = {
  kmeans: selectByKmeans,
  "per-pattern": selectPerPattern,
  random: ({ columns }, cap, random) => random.shuffled(columns).slice(0, cap),
};

/** Brings back given tests, in place of the weakest others, until all their kills of real solutions are made. */
function keepGivenKills(picked: Column[], { columns, real }: Matrix, cap: number): Column[] {
  const restored: Column[] = [];
  for (;;) {
    const kept = [...restored, ...picked.filter((column) => !restored.includes(column))].slice(
      0,
      Math.max(cap, restored.length),
    );
    const killed = new Set(kept.flatMap((column) => column.kills));
    const needed = columns.find((column) => column.given && column.kills.some((row) => real[row] && !killed.has(row)));
    if (!needed) return kept;
    restored.push(needed);
  }
}

function pick(matrix: Matrix, cap: number, selection: Selection, random: Random): Column[] {
  if (selection === "cover") return selectByCover(matrix, cap);
  const strongestFirst = (a: Column, b: Column): number => b.kills.length - a.kills.length;
  const picked = cap > 0 ? ALTERNATIVES[selection](matrix, cap, random).sort(strongestFirst) : [];
  return keepGivenKills(picked, matrix, cap).sort(strongestFirst);
}

/** The tests of the new suite, strongest first. Required tests that were not picked come last, and others make room. */
export function selectTests(matrix: Matrix, cap: number, selection: Selection, random: Random): Column[] {
  for (let room = cap; ; ) {
    const picked = pick(matrix, room, selection, random);
    const missing = matrix.columns.filter((column) => column.required && !picked.includes(column));
    const left = Math.max(0, cap - missing.length);
    if (picked.length <= left || left >= room) return balanced([...picked, ...missing], matrix);
    room = left;
  }
}
