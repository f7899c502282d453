import { contentHash } from "./hash.js";

/** Seeded randomness. It is always passed in, so that the same seed gives the same suite. */
export interface Random {
  /** In [0, 1). */
  next(): number;
  /** Both ends included. */
  int(low: number, high: number): number;
  bigint(low: bigint, high: bigint): bigint;
  chance(probability: number): boolean;
  pick<Item>(items: readonly Item[]): Item;
  weighted<Item>(choices: readonly (readonly [weight: number, item: Item])[]): Item;
  shuffled<Item>(items: readonly Item[]): Item[];
}

export function createRandom(...seed: (string | number)[]): Random {
  let state = Number.parseInt(contentHash(seed).slice(0, 8), 16);

  // A Weyl sequence through an integer hash.
  function next(): number {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }

  const int = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));

  return {
    next,
    int,
    bigint(low, high) {
      const span = high - low + 1n;
      if (span <= 1n) return low;
      let drawn = 0n;
      for (let reach = 1n; reach < span << 16n; reach <<= 32n) drawn = (drawn << 32n) | BigInt(next() * 2 ** 32);
      return low + (drawn % span);
    },
    chance: (probability) => next() < probability,
    pick<Item>(items: readonly Item[]): Item {
      if (!items.length) throw new RangeError("nothing to pick from");
      return items[int(0, items.length - 1)] as Item;
    },
    weighted(choices) {
      let left = next() * choices.reduce((sum, [weight]) => sum + weight, 0);
      for (const [weight, item] of choices) {
        left -= weight;
        if (left < 0) return item;
      }
      throw new RangeError("no choice has any weight");
    },
    shuffled: (items) =>
      items
        .map((item) => ({ item, order: next() }))
        .sort((a, b) => a.order - b.order)
        .map(({ item }) => item),
  };
}
