/** A test as selection sees it: its column of the kill matrix, and a little more. */
export interface Column {
  /** Its signature: the rows of the faults that fail it, in rising order. */
  kills: number[];
  /** The rows of the faults that are known to pass it. */
  passes: number[];
  /** Branches, answer classes and boundaries that it shows. */
  features: string[];
  /** What a stdio test prints, and the coarse class of that. */
  answer?: { text: string; kind: string };
  size: number;
  given: boolean;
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
}

export const signatureOf = (column: Column): string => column.kills.join();

export function groupBySignature(columns: Column[]): Column[][] {
  const groups = new Map<string, Column[]>();
  for (const column of columns) groups.set(signatureOf(column), [...(groups.get(signatureOf(column)) ?? []), column]);
  return [...groups.values()];
}

/** Takes one item from each group in turn until `count` are taken. */
export function roundRobin<Item>(groups: Item[][], count: number): Item[] {
  const longest = groups.reduce((most, group) => Math.max(most, group.length), 0);
  const turns = Array.from({ length: longest }, (_, turn) => groups.flatMap((group) => group[turn] ?? []));
  return turns.flat().slice(0, count);
}
