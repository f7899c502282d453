import type { Random } from "../../random.js";
import type { Constants } from "../constants.js";

/** Choices that hold for one whole input, so that its parts are alike enough to tie, repeat and cancel. */
export interface Style {
  random: Random;
  constants: Constants;
  scale: "tiny" | "small" | "given" | "digits" | "marked" | "wide";
  sign: "given" | "mixed" | "negative";
  /** The chance that a value is of a kind that the examples lack. */
  stray: number;
  /** Picks the few characters, or the class of characters, that texts are made of. */
  palette: number;
}

export function drawStyle(random: Random, constants: Constants): Style {
  return {
    random,
    constants,
    scale: random.weighted([
      [3, "tiny"],
      [3, "small"],
      [3, "given"],
      [2, "digits"],
      [2, "marked"],
      [1, "wide"],
    ] as const),
    sign: random.weighted([
      [6, "given"],
      [3, "mixed"],
      [1, "negative"],
    ] as const),
    stray: random.chance(0.15) ? 0.3 : 0,
    palette: random.int(0, 2 ** 30),
  };
}
