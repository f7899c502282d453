/** For inputs whose format was not understood: change a value here and there, and leave all that could be a count. */
import type { StdioInput } from "../../domain/test.js";
import type { InputSpace } from "../input-space.js";
import type { Random } from "../random.js";
import { least, most } from "./expression.js";
import { drawingProposer } from "./generate/proposers.js";

const PIECES = /-?\d+|[A-Za-z]+|./g;
const NUMBER = /^(?:0|-?[1-9]\d{0,17})$/;
const MAX_PARENT_BYTES = 4000;

const shapeOf = (input: string): string =>
  input
    .trimEnd()
    .replace(/-?\d+/g, "0")
    .replace(/[A-Za-z]/g, "a");

/** The sizes that an input shows, and their neighbours: a number equal to one of them may be what sets it. */
function sizesIn(input: string): Set<string> {
  const lines = input.trimEnd().split("\n");
  const widths = lines.map((line) => line.split(/[ ,]+/).length);
  return new Set(
    [...widths, ...lines.map((line) => line.length), lines.length - 1]
      .flatMap((size) => [size, size + 1, size - 1])
      .map(String),
  );
}

function mutate(input: string, random: Random): string {
  const sizes = sizesIn(input);
  const lines = input.split("\n").map((line) => line.match(PIECES) ?? ([] as string[]));
  const several = lines.filter((line) => line.length).length > 1;
  const row = random.int(0, lines.length - 1);
  const pieces = lines[row] as string[];
  const at = random.int(0, pieces.length - 1);
  const piece = pieces[at] ?? "";
  if (/^[A-Za-z]{2}/.test(piece) && input.split(piece).length === 2) {
    const letters = [...piece];
    pieces[at] = letters.with(random.int(0, letters.length - 1), random.pick(letters)).join("");
  }
  const numbers = pieces.filter((one) => NUMBER.test(one)).map(BigInt);
  const bracketed = /^[[({]/.test(pieces[0] ?? "");
  const mayCount = !bracketed && ((several && (row === 0 || numbers.length === 1)) || (at === 0 && sizes.has(piece)));
  if (NUMBER.test(piece) && !mayCount) pieces[at] = String(random.bigint(least(...numbers), most(...numbers)));
  return lines.map((line) => line.join("")).join("\n");
}

export function shapeSpace(samples: readonly string[]): InputSpace<StdioInput> {
  const shapes = new Set(samples.map(shapeOf));
  const mutation = drawingProposer(
    "mutation",
    () => 1,
    new Set(samples),
    ({ random, parents }) => {
      let input = parents.length ? random.pick(parents).input : undefined;
      if (input === undefined || input.length > MAX_PARENT_BYTES) return undefined;
      do input = mutate(input, random);
      while (random.chance(0.7));
      return input;
    },
  );
  return {
    description: ["format: not understood, so inputs keep the shape of a given test"],
    unread: [],
    proposers: [mutation],
    assess: ({ input }) => ({
      standing: "novel",
      reason: shapes.has(shapeOf(input)) ? "it has the shape of a given test" : "its format is not known",
      traits: [shapes.has(shapeOf(input)) ? "format not understood" : "a shape that the given tests lack"],
    }),
    shrink: () => [],
    largest: () => [],
  };
}
