import type { NumberKind } from "./draw-numbers.js";

/** The numbers and words that a problem or its solutions single out. Behaviour changes at and around them. */
export interface Constants {
  numbers: bigint[];
  words: string[];
}

export type PatternName =
  | "equal"
  | "two values"
  | "three values"
  | "alternating"
  | "one apart"
  | "two runs"
  | "rising"
  | "falling"
  | "peak"
  | "nearly rising"
  | "walk";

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
  /** With `full`, the longest row or text inside a list. */
  inner?: number;
  /** Default: a pattern is drawn for each array. */
  pattern?: PatternName;
}

export const SMALL: Style = { kinds: { small: 1 }, sizes: [1, 2, 3, 4, 5, 6, 8], patterned: 0.1 };

export const SEARCH_STYLES: [proposer: string, share: number, style: Style][] = [
  ["small", 3, { ...SMALL, kinds: { small: 7, negative: 1 } }],
  ["boundaries", 1.5, { kinds: { boundary: 5, small: 1, related: 1 }, sizes: [0, 1, 2, 4, 100], patterned: 0.3 }],
  ["ties", 2, { kinds: { related: 4, small: 2, spread: 1 }, sizes: [2, 4, 6, 12], patterned: 0.7 }],
  ["overflow", 1, { kinds: { large: 6, small: 1, related: 2 }, sizes: [2, 4, 10, 30], patterned: 0.3 }],
  ["constants", 1, { kinds: { constant: 3, small: 1, related: 1 }, sizes: [3, 8, 25], patterned: 0.3 }],
  ["structured", 1, { kinds: { structured: 4, small: 1, related: 2 }, sizes: [2, 5, 12], patterned: 0.5 }],
  ["random", 1.5, { kinds: { spread: 2, uniform: 2, small: 1 }, sizes: [5, 10, 20, 60], patterned: 0.15 }],
];

/** The shapes that cost solutions most. In a list of edges, `rising` gives a path and `equal` a star. */
export const LARGEST_SHAPES: [name: string, kinds: Style["kinds"], pattern?: PatternName][] = [
  ["random", { uniform: 1 }],
  ["rising", { uniform: 1, small: 1 }, "rising"],
  ["equal", { large: 1, uniform: 1 }, "equal"],
  ["small values", { small: 1 }],
  ["falling", { large: 1 }, "falling"],
  ["extremes", { boundary: 1 }, "alternating"],
  ["large values", { large: 1 }],
  ["peak", { uniform: 1 }, "peak"],
];
