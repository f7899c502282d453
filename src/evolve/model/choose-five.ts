/** A solution, with a letter for each test: P where it passes. */
export interface Row<Item> {
  item: Item;
  vector: string;
}

const SHOWN = 5;
const BEST_SHOWN = 2;

const score = ({ vector }: Row<unknown>): number => vector.split("P").length - 1;

function hamming(a: Row<unknown>, b: Row<unknown>): number {
  return [...a.vector].filter((letter, at) => letter !== b.vector[at]).length;
}

/** The two best solutions, and three mid-scoring ones that are far apart in Hamming distance. */
export function adversarialFive<Item>(rows: Row<Item>[]): Item[] {
  const ranked = rows.toSorted((a, b) => score(b) - score(a));
  const chosen = ranked.slice(0, BEST_SHOWN);
  const rest = ranked.slice(BEST_SHOWN);
  const middling = rest.filter((row) => score(row) > 0 && score(row) < row.vector.length);
  for (const candidates of [middling, rest]) {
    while (chosen.length < SHOWN) {
      const apart = (row: Row<Item>): number => Math.min(...chosen.map((other) => hamming(row, other)));
      const [farthest] = candidates.filter((row) => !chosen.includes(row)).sort((a, b) => apart(b) - apart(a));
      if (!farthest) break;
      chosen.push(farthest);
    }
  }
  return chosen.map(({ item }) => item);
}

/** The five solutions that the tests tell apart least; among equals, the ones that pass most. */
export function discriminativeFive<Item>(rows: Row<Item>[]): Item[] {
  const groups = rows.map((centre) => {
    const near = rows.toSorted((a, b) => hamming(centre, a) - hamming(centre, b)).slice(0, SHOWN);
    return { near, spread: near.reduce((sum, row) => sum + hamming(centre, row), 0), score: score(centre) };
  });
  const [tightest] = groups.sort((a, b) => a.spread - b.spread || b.score - a.score);
  return tightest?.near.map(({ item }) => item) ?? [];
}
