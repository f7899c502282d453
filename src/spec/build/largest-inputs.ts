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

/** An input of each costly shape, with no list or text longer than `size`. Each is made when it is asked for. */
export function* largestInputs(plan: Plan, constants: Constants, random: Random, size = 1_000_000): Generator<Input> {
  const limits: [number, number][] = [[size, size], ...SMALLER];
  for (const [, kinds, pattern] of LARGEST_SHAPES) {
    for (const [at, [outer, inner]] of limits.entries()) {
      const style = {
        kinds,
        pattern,
        patterned: Number(Boolean(pattern)),
        sizes: [Math.min(size, outer)],
        inner,
        full: true,
      };
      const input = buildInput(plan, randomSource(style, constants, random), random, MAX_NUMBERS);
      if (!input) continue;
      // What was too long for the first shape is too long for the rest.
      if (kinds === LARGEST_SHAPES[0]?.[1]) limits.splice(0, at);
      yield input;
      break;
    }
  }
}
