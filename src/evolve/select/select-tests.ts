import type { EvolveSettings } from "../../domain/evolve-settings.js";
import type { Random } from "../../domain/random.js";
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

/** The tests of the new suite, strongest first. */
export function selectTests(matrix: Matrix, cap: number, selection: Selection, random: Random): Column[] {
  if (selection === "cover") return selectByCover(matrix, cap);
  const strongestFirst = (a: Column, b: Column): number => b.kills.length - a.kills.length;
  const picked = ALTERNATIVES[selection](matrix, cap, random).sort(strongestFirst);
  return keepGivenKills(picked, matrix, cap).sort(strongestFirst);
}
