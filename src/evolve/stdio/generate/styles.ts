import type { NumberKind } from "./draw-numbers.js";

/** The character of the inputs that a random source makes. */
export interface Style {
  /** Weights. Each variable takes one kind for the whole input. */
  kinds: Partial<Record<NumberKind, number>>;
  /** The longest array or text; one is drawn for each input. */
  sizes: readonly number[];
  /** How often an array follows a pattern, instead of being drawn value by value. */
  patterned: number;
  /** Every size is as large as it may be. */
  full?: boolean;
}

export const SMALL: Style = { kinds: { small: 1 }, sizes: [1, 2, 3, 4, 5, 6, 8], patterned: 0.1 };

export const SEARCH_STYLES: [proposer: string, share: number, style: Style][] = [
  ["small", 3, SMALL],
  ["boundaries", 1.5, { kinds: { boundary: 5, small: 1, related: 1 }, sizes: [0, 1, 2, 4, 100], patterned: 0.3 }],
  ["ties", 2, { kinds: { related: 4, small: 2, spread: 1 }, sizes: [2, 4, 6, 12], patterned: 0.7 }],
  ["overflow", 1, { kinds: { large: 6, small: 1, related: 2 }, sizes: [2, 4, 10, 30], patterned: 0.3 }],
  ["constants", 1, { kinds: { constant: 3, small: 1, related: 1 }, sizes: [3, 8, 25], patterned: 0.3 }],
  ["structured", 1, { kinds: { structured: 4, small: 1, related: 2 }, sizes: [2, 5, 12], patterned: 0.5 }],
  ["random", 1.5, { kinds: { spread: 2, uniform: 2, small: 1 }, sizes: [5, 10, 20, 60], patterned: 0.15 }],
];

/** The later ones stop short of the limit: they still expose quadratic code where a reference is too slow for it. */
export const LARGEST_STYLES: Style[] = [
  { kinds: { uniform: 1 }, sizes: [1_000_000], patterned: 0, full: true },
  { kinds: { large: 1 }, sizes: [30_000], patterned: 1, full: true },
  { kinds: { small: 1, boundary: 1 }, sizes: [15_000], patterned: 0.5, full: true },
];
