/** The kinds of text at which solutions tend to go wrong, and small changes to a text. */
import type { Random } from "../../domain/random.js";
import type { Constants, PatternName } from "./styles.js";

export interface TextDraw {
  random: Random;
  alphabet: readonly string[];
  constants: Constants;
  /** Other texts of the same input. */
  others: readonly string[];
  /** What the given tests have in this place. */
  given: readonly string[];
}

const TOKEN = /\d+|[A-Za-z]+|./gs;
/** The ends of the letters and digits, their neighbours in ASCII, and vowels. */
const EDGE_CHARACTERS = [..."azAZ09@[`{/:yYeEuU"];
/** An alphabet of more characters than this is running text, whose inputs should look like the given ones. */
const SMALL_ALPHABET = 30;
const MAX_MODEL = 300;

export const fitted = (text: string, length: number): string =>
  text.repeat(Math.ceil(length / (text.length || 1))).slice(0, length);
const reversed = (text: string): string => [...text].reverse().join("");
const swapCase = (text: string): string =>
  text.replace(/[A-Za-z]/g, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()));
const anyOf = ({ random }: TextDraw, texts: readonly string[]): string =>
  texts.length ? random.pick(texts).slice(0, MAX_MODEL) : "";

/** A bag of characters to draw from: few and uneven as a rule, since that is what makes runs, ties and matches. */
export function drawPalette(draw: TextDraw): string[] {
  const { random, alphabet, constants, given } = draw;
  const allowed = (characters: Iterable<string>): string[] =>
    [...new Set(characters)].filter((one) => alphabet.includes(one));
  const named = allowed([...constants.words, ...constants.numbers.filter((value) => value < 10n)].join(""));
  const shown = allowed(anyOf(draw, given) + anyOf(draw, given));
  const usual = alphabet.length > SMALL_ALPHABET && shown.length && random.chance(0.7) ? shown : alphabet;
  const favoured = [
    usual[0] as string,
    usual.at(-1) as string,
    ...named,
    ...(usual === shown ? [] : allowed(EDGE_CHARACTERS)),
  ];
  const few = Array.from({ length: random.int(2, 4) }, () => random.pick(random.chance(0.5) ? favoured : usual));
  if (random.chance(0.25)) few.push(...allowed(swapCase(few.join(""))));
  const chosen = random.chance(usual.length <= 4 ? 0.75 : 0.25) ? [...usual] : few;
  return random.chance(0.4)
    ? [...chosen, ...Array<string>(chosen.length * random.int(1, 3)).fill(random.pick(chosen))]
    : chosen;
}

function otherDigits(old: string, { random, constants }: TextDraw): string {
  const marked = constants.numbers.length ? random.pick(constants.numbers) + BigInt(random.int(-1, 1)) : 1n;
  const nudged = BigInt(old.slice(0, 30)) + BigInt(random.pick([-1, 1]));
  const big = random.bigint(1n, 10n ** BigInt(random.pick([3, 4, 6, 12, 20])));
  const value = random.pick([marked, marked, nudged, BigInt(random.int(0, 12)), BigInt(random.int(0, 40)), big]);
  return String(value < 0n ? -value : value).padStart(old.startsWith("0") || random.chance(0.15) ? old.length : 0, "0");
}

const withOtherNumbers = (text: string, draw: TextDraw): string =>
  text.replace(/\d+/g, (digits) => (draw.random.chance(0.6) ? otherDigits(digits, draw) : digits));

export function editText(text: string, draw: TextDraw): string {
  const { random, alphabet, constants, given } = draw;
  const running = alphabet.length > SMALL_ALPHABET || alphabet.includes(" ");
  const parts = running && random.chance(0.5) ? (text.match(TOKEN) ?? []) : [...text];
  const last = Math.max(0, parts.length - 1);
  const at = random.pick([0, last, random.int(0, last), random.int(0, last)]);
  const to = random.int(at, last) + 1;
  const [part, stretch] = [parts[at] ?? "", parts.slice(at, to).join("")];
  const fitting = (pieces: readonly string[]): string[] =>
    pieces.filter((piece) => [...piece].every((one) => alphabet.includes(one)));
  const sources = [alphabet, alphabet, parts, parts, fitting(constants.words), fitting(EDGE_CHARACTERS)];
  const piece =
    anyOf(draw, random.pick(running ? [...sources, anyOf(draw, given).match(TOKEN) ?? []] : sources)) ||
    random.pick(alphabet);
  const put = (by: string, end: number): string => parts.toSpliced(at, end - at, by).join("");
  const separator = text.includes(" ") ? " " : "";
  const edits: [number, () => string][] = [
    [5, () => put(piece, at + 1)],
    [3, () => put(piece, at)],
    [1.5, () => text + piece],
    [2.5, () => put("", at + 1)],
    [1, () => put(part, at)],
    [1, () => put(reversed(stretch), to)],
    [1, () => put(piece.repeat(to - at), to)],
    [1, () => put(stretch, at)],
    [1, () => stretch],
    [0.7, () => random.shuffled(text.split(separator)).join(separator)],
    [
      0.7,
      () =>
        random.pick([reversed(text), text + reversed(text), text + reversed(text).slice(1), text + separator + text]),
    ],
    [running ? 1.5 : 0, () => put(swapCase(part), at + 1)],
    [running ? 0.7 : 0, () => random.pick([text.toUpperCase(), text.toLowerCase(), text.replaceAll(" ", "")])],
    [alphabet.includes(" ") ? 1 : 0, () => text.replace(random.pick([/ /, / /g, /^/, /$/]), "$& ")],
    [/\d/.test(text) && /\D/.test(text) ? 5 : 0, () => withOtherNumbers(text, draw)],
  ];
  return random.weighted(edits)();
}

/** `length` is a wish: a text that copies another keeps a length of its own. */
export function drawText(draw: TextDraw, palette: readonly string[], length: number): string {
  const { random, alphabet, constants, others, given } = draw;
  const loose = (count: number): string => Array.from({ length: count }, () => random.pick(palette)).join("");
  const joined = (piece: () => string): string => {
    let text = "";
    while (text.length < length) text += piece() || loose(1);
    return text;
  };
  const lengths = constants.numbers.filter((value) => value <= length).map(Number);
  const runLength = (): number =>
    lengths.length && random.chance(0.4)
      ? random.pick(lengths) + random.int(-1, 1)
      : random.int(1, Math.ceil(length / 2));
  const words = constants.words.filter((text) => [...text].every((character) => alphabet.includes(character)));
  const [other, sample] = [anyOf(draw, others), anyOf(draw, given)];
  const [half, cut] = [loose(Math.ceil(length / 2)), random.int(0, other.length)];
  const sentence = (): string =>
    joined(
      () =>
        `${random.pick([anyOf(draw, anyOf(draw, given).split(" ")), anyOf(draw, words), loose(random.int(1, 5))]).replaceAll(" ", "")} `,
    ).trim();
  const shapes: [number, () => string][] = [
    [5, () => loose(length)],
    [2, () => joined(() => loose(1).repeat(runLength())).slice(0, length)],
    [1, () => fitted(loose(random.int(1, 3)), length)],
    [1, () => half + reversed(half).slice(length % 2)],
    [0.5, () => fitted(half + random.shuffled([...half]).join(""), length)],
    [0.5, () => [...loose(length)].sort().join("")],
    [
      words.length ? 3 : 0,
      () =>
        joined(() =>
          random.chance(0.7) ? anyOf(draw, words).slice(0, random.chance(0.8) ? length : random.int(1, 3)) : "",
        ),
    ],
    [
      other ? 4 : 0,
      () =>
        random.pick([
          other,
          other,
          reversed(other),
          other.slice(cut, cut + random.int(1, 4)),
          other.slice(cut) + other.slice(0, cut),
        ]),
    ],
    [sample.includes(" ") ? 10 : 0, sentence],
    [alphabet.length > SMALL_ALPHABET ? 3 : 0.5, () => withOtherNumbers(sample, draw)],
  ];
  const text = random.weighted(shapes)();
  return random.chance(0.25) ? editText(text, draw) : text;
}

/** A text of just this length, in the pattern that the lists of a largest input have. */
export function longText({ random, alphabet }: TextDraw, length: number, pattern: PatternName | undefined): string {
  if (pattern === "equal") return random.pick(alphabet).repeat(length);
  if (pattern === "alternating") return fitted(random.shuffled(alphabet).slice(0, 2).join(""), length);
  const characters = Array.from({ length }, () => random.pick(alphabet));
  if (pattern) characters.sort();
  return (pattern === "falling" ? characters.reverse() : characters).join("");
}
