import { groupBy } from "../group-by.js";

/** A test as selection sees it: its column of the kill matrix, and a little more. */
export interface Column {
  /** Its signature: the rows of the faults that fail it, in rising order. */
  kills: number[];
  /** The rows of the faults that are known to pass it. */
  passes: number[];
  /** Branches, answer classes and boundaries that it shows. */
  features: string[];
  /** What it expects. A script has no answer. */
  answer?: string;
  /** The coarse class of what a stdio test prints. */
  printed?: string;
  size: number;
  given: boolean;
  /** An earlier evolve added it, perhaps for a fault that the pool no longer holds. */
  earlier?: boolean;
  /** It is in every suite. */
  required?: boolean;
  /** The chance, from 0 to 1, that its input is illegal. */
  doubt: number;
  /** It takes a reference long, so a suite holds few such tests. */
  heavy: boolean;
  /** Mutants did not meet it, so its signature does not show that it is redundant. */
  unmeasured?: boolean;
}

export interface Matrix {
  columns: Column[];
  /** For each row: whether it is a real solution, not a mutant. */
  real: boolean[];
  /** Disputes or ties took candidates away, so those that are left may lean towards one answer. */
  skewed?: boolean;
}

export const signatureOf = (column: Column): string => column.kills.join();

export const groupBySignature = (columns: Column[]): Column[][] => [...groupBy(columns, signatureOf).values()];

/** Takes one item from each group in turn until `count` are taken. */
export function roundRobin<Item>(groups: Item[][], count: number): Item[] {
  const longest = groups.reduce((most, group) => Math.max(most, group.length), 0);
  const turns = Array.from({ length: longest }, (_, turn) => groups.flatMap((group) => group[turn] ?? []));
  return turns.flat().slice(0, count);
}
