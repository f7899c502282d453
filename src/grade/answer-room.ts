import { DEFAULT_OUTPUT_BYTES, LIMITS } from "../domain/limits.js";
import type { Suite } from "../domain/problem.js";
import type { Test } from "../domain/test.js";
import { countParts } from "../sandbox/parts.js";

/** Tags can give a right answer several times the parts of the expected one, as where 1.0 stands for 1. */
const FACTOR = 6;
/** A checker may accept an answer that is nothing like the expected one. */
const SPARE_PARTS = { compared: 200_000, checked: 2_000_000 };

const sizes = new WeakMap<Test[], { parts: number; characters: number }>();

function largestExpected(tests: Test[]): { parts: number; characters: number } {
  const largest = { parts: 0, characters: 0 };
  for (const test of tests) {
    if ("output" in test) largest.characters = Math.max(largest.characters, test.output.length);
    if (!("expected" in test)) continue;
    const json = Buffer.from(JSON.stringify([test.expected, test.also]));
    largest.parts = Math.max(largest.parts, countParts(json));
  }
  return largest;
}

/** How large an answer to a suite's tests may be. Whatever a solution gives, judging it costs no more than this allows. */
export function answerRoom({ tests, checker }: Suite): { maxParts: number; outputBytes: number } {
  const largest = sizes.get(tests) ?? largestExpected(tests);
  sizes.set(tests, largest);
  // Output for a checker is copied several times on its way there.
  const outputBytes = checker ? LIMITS.testBytes + FACTOR * largest.characters : DEFAULT_OUTPUT_BYTES;
  return {
    maxParts: FACTOR * largest.parts + SPARE_PARTS[checker ? "checked" : "compared"],
    outputBytes: Math.min(outputBytes, DEFAULT_OUTPUT_BYTES),
  };
}
