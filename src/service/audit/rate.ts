/** A count out of a total. With a total of 0, the share and the interval are null. */
export interface Rate {
  count: number;
  total: number;
  share: number | null;
  /** The 95% Wilson interval. It takes solutions as independent, which those of one problem are not quite. */
  interval: [number, number] | null;
  /** For a dataset: the mean of its problems' shares, so that each problem weighs the same. */
  mean?: number | null;
}

const Z = 1.959964;

export function rateOf(count: number, total: number): Rate {
  if (total === 0) return { count, total, share: null, interval: null };
  const centre = (count + Z ** 2 / 2) / (total + Z ** 2);
  const margin = (Z * Math.sqrt((count * (total - count)) / total + Z ** 2 / 4)) / (total + Z ** 2);
  const interval: [number, number] = [count === 0 ? 0 : centre - margin, count === total ? 1 : centre + margin];
  return { count, total, share: count / total, interval };
}

export function sumOf<Item>(items: Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

export function poolRates(rates: Rate[]): Rate {
  const shares = rates.flatMap(({ share }) => share ?? []);
  const pooled = rateOf(
    sumOf(rates, ({ count }) => count),
    sumOf(rates, ({ total }) => total),
  );
  return { ...pooled, mean: shares.length > 0 ? sumOf(shares, (share) => share) / shares.length : null };
}
