import type { Random } from "../../domain/random.js";
import type { Input } from "../../domain/test.js";
import { buildInput } from "./build-input.js";
import type { Plan } from "./plan.js";
import { randomSource } from "./random-source.js";
import { type Constants, LARGEST_SHAPES } from "./styles.js";

/** The most numbers in a largest input. */
const MAX_NUMBERS = 310_000;
/** Where the limits ask for more than that, it falls back on these lengths for a list and for the rows inside it. */
const SMALLER: [outer: number, inner: number][] = [
  [50_000, 50_000],
  [10_000, 10],
  [500, 500],
  [60, 60],
];

/** A shape of input that costs solutions much. */
export interface CostlyShape {
  name: string;
  /** An input of the largest legal size, or with no list or text longer than `size`. */
  build(random: Random, size?: number): Input | undefined;
}

export function costlyShapes(plan: Plan, constants: Constants): CostlyShape[] {
  return LARGEST_SHAPES.map(([name, kinds, pattern]) => ({
    name,
    build(random, size = 1_000_000) {
      for (const [outer, inner] of [[size, size], ...SMALLER] as const) {
        const lengths = { sizes: [Math.min(size, outer)], inner: Math.min(size, inner), full: true };
        const style = { kinds, pattern, patterned: Number(Boolean(pattern)), ...lengths };
        const input = buildInput(plan, randomSource(style, constants, random), random, MAX_NUMBERS);
        if (input) return input;
      }
      return undefined;
    },
  }));
}
