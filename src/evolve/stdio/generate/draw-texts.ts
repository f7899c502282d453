import type { Random } from "../../random.js";
import type { Constants } from "./constants.js";

export interface TextDraw {
  random: Random;
  alphabet: readonly string[];
  constants: Constants;
  /** Other texts of the same input. */
  others: readonly string[];
}

export const fitted = (text: string, length: number): string =>
  text.repeat(Math.ceil(length / (text.length || 1))).slice(0, length);
const reversed = (text: string): string => [...text].reverse().join("");

/** A bag of characters to draw from: few and uneven as a rule, since that is what makes runs, ties and matches. */
export function drawPalette({ random, alphabet, constants }: TextDraw): string[] {
  const named = [...new Set([...constants.words, ...constants.numbers.filter((value) => value < 10n)].join(""))].filter(
    (character) => alphabet.includes(character),
  );
  const favoured = [alphabet[0] as string, alphabet.at(-1) as string, ...named];
  const few = Array.from({ length: random.int(2, 4) }, () => random.pick(random.chance(0.5) ? favoured : alphabet));
  const chosen = random.chance(alphabet.length <= 4 ? 0.75 : 0.25) ? [...alphabet] : few;
  return random.chance(0.4)
    ? [...chosen, ...Array<string>(chosen.length * random.int(1, 3)).fill(random.pick(chosen))]
    : chosen;
}

export function editText(text: string, { random, alphabet, constants }: TextDraw): string {
  const at = random.pick([0, text.length - 1, random.int(0, text.length - 1), random.int(0, text.length - 1)]);
  const to = random.int(at, text.length - 1) + 1;
  const character = random.pick(random.chance(0.5) ? alphabet : [...text.slice(0, 200)]);
  const words = constants.words.filter((word) => [...word].every((one) => alphabet.includes(one)));
  const put = (piece: string, end: number): string => text.slice(0, at) + piece + text.slice(end);
  const word = words.length ? random.pick(words) : character;
  const edits = [
    put(character, at + 1),
    put(character, at + 1),
    put(character, at + 1),
    put(character, at),
    put("", at + 1),
    text + character,
    put(word, at + word.length),
    put(reversed(text.slice(at, to)), to),
    put(character.repeat(to - at), to),
    put(text.slice(at, to), at),
  ];
  return random.pick(edits) || character;
}

export function drawText(draw: TextDraw, palette: readonly string[], length: number): string {
  const { random, alphabet, constants, others } = draw;
  const loose = (count: number): string => Array.from({ length: count }, () => random.pick(palette)).join("");
  const joined = (piece: () => string): string => {
    let text = "";
    while (text.length < length) text += piece();
    return text.slice(0, length);
  };
  const lengths = constants.numbers.filter((value) => value <= length).map(Number);
  const runLength = (): number =>
    lengths.length && random.chance(0.4)
      ? random.pick(lengths) + random.int(-1, 1)
      : random.int(1, Math.ceil(length / 2));
  const fits = (text: string): boolean => [...new Set(text)].every((character) => alphabet.includes(character));
  const words = constants.words.filter(fits);
  const model = random.pick([...others.slice(-2).filter(fits), words.length ? random.pick(words) : loose(length)]);
  const half = loose(Math.ceil(length / 2));
  const shapes: [number, () => string][] = [
    [5, () => loose(length)],
    [2, () => joined(() => loose(1).repeat(runLength()))],
    [1, () => fitted(loose(random.int(1, 3)), length)],
    [1, () => half + reversed(half).slice(length % 2)],
    [0.5, () => fitted(half + random.shuffled([...half]).join(""), length)],
    [0.5, () => [...loose(length)].sort().join("")],
    [
      words.length ? 3 : 0,
      () =>
        joined(() =>
          random.chance(0.7) ? random.pick(words).slice(0, random.chance(0.8) ? length : random.int(1, 3)) : loose(1),
        ),
    ],
    [others.length ? 3 : 0, () => fitted(random.chance(0.2) ? reversed(model) : model, length)],
  ];
  const text = random.weighted(shapes)();
  return random.chance(0.25) ? fitted(editText(text, draw), length) : text;
}
