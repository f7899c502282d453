import { CHARACTER_CLASSES, isBalanced, textsOf } from "../rules/texts.js";
import type { Slot } from "../slot.js";
import type { Style } from "./style.js";

const TOKEN = /\d+|[A-Za-z]+|[\s\S]/g;
/** The ends of the letters and digits, their neighbours in ASCII, and vowels. */
const EDGE_CHARACTERS = "azAZ09@[`{/:yYeEuU";

const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

/** The characters that one input draws on: a few of the given ones, all of them, or those and one more class. */
function paletteOf(slot: Slot, { palette, constants }: Style): string[] {
  const given = [...new Set(textsOf(slot).join(""))];
  const known = given.length ? given : [..."abc"];
  const one = (from: string[], shift: number): string => from[(palette >> shift) % from.length] ?? "";
  const few = [one(known, 4), one(known, 11), one(known, 18)];
  const shown = CHARACTER_CLASSES.filter(({ pattern }) => known.some((character) => pattern.test(character)));
  const other = [...(CHARACTER_CLASSES[(palette >> 4) % CHARACTER_CLASSES.length]?.members ?? "")];
  return [
    few.slice(0, 2),
    few,
    known,
    known,
    [...shown.map(({ members }) => members).join("")],
    [...few, ...few.map(swapCase)],
    [...few, one(other, 8), one(other, 15)],
    [...few, ...(constants.words.join("") || EDGE_CHARACTERS)],
  ][palette % 8] as string[];
}

function swapCase(text: string): string {
  return text.replace(/[A-Za-z]/g, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()));
}

function randomText(slot: Slot, style: Style, length: number): string {
  const palette = paletteOf(slot, style);
  return Array.from({ length }, () => style.random.pick(palette)).join("");
}

function freshDigits(old: string, { random, constants }: Style): string {
  const marked = constants.numbers.length ? random.pick(constants.numbers) + BigInt(random.int(-1, 1)) : 1n;
  const nudged = BigInt(old.slice(0, 30)) + BigInt(random.pick([-1, 1]));
  const big = random.bigint(1n, 10n ** BigInt(random.pick([3, 4, 6, 12, 20])));
  const value = random.pick([marked, marked, nudged, BigInt(random.int(0, 12)), BigInt(random.int(0, 40)), big]);
  return String(value < 0n ? -value : value).padStart(old.startsWith("0") || random.chance(0.15) ? old.length : 0, "0");
}

function balancedText(pairs: string[], size: number, style: Style): string {
  if (size <= 0) return "";
  const [inside, pair] = [style.random.int(0, size - 1), style.random.pick(pairs)];
  return `${pair[0]}${balancedText(pairs, inside, style)}${pair[1]}${balancedText(pairs, size - 1 - inside, style)}`;
}

export function freshText(slot: Slot, style: Style, length: number): string {
  const { random, constants } = style;
  const texts = textsOf(slot);
  const sample = texts.length ? random.pick(texts) : "";
  const pairs = ["()", "[]", "{}", "<>"].filter((pair) => sample.includes(pair[0] as string));
  const groups = (make: () => string): string =>
    Array.from({ length: random.int(1, sample.includes(" ") ? 5 : 1) }, make).join(" ");
  if (pairs.length && isBalanced(sample) && random.chance(0.6))
    return groups(() => balancedText(pairs, random.int(1, 5), style));
  if (/\d/.test(sample) && random.chance(0.6)) {
    return sample.replace(/\d+/g, (digits) => (random.chance(0.7) ? freshDigits(digits, style) : digits));
  }
  if (!sample.includes(" ") || random.chance(0.25)) return randomText(slot, style, length);
  const words = [...texts.flatMap((text) => text.split(" ")), ...(random.chance(0.4) ? constants.words : [])].filter(
    Boolean,
  );
  const invented = words.length && random.chance(0.6) ? 0 : 1;
  return groups(() => (invented ? randomText(slot, style, random.int(1, 6)).replaceAll(" ", "") : random.pick(words)));
}

export function mutateText(slot: Slot, text: string, style: Style): string {
  const { random, constants } = style;
  const parts = random.chance(0.5) ? tokensOf(text) : [...text];
  const at = random.int(0, Math.max(0, parts.length - 1));
  const gap = random.pick([0, parts.length, at, at]);
  const part = parts[at] ?? "";
  const borrowed = tokensOf(random.pick([...textsOf(slot), text]));
  const piece = random.pick([
    randomText(slot, style, 1),
    randomText(slot, style, 1),
    random.pick([...EDGE_CHARACTERS]),
    random.pick([...random.pick(CHARACTER_CLASSES).members]),
    borrowed.length ? random.pick(borrowed) : " ",
    constants.words.length ? random.pick(constants.words) : " ",
  ]);
  const replaced = (by: string): string => parts.toSpliced(at, 1, by).join("");
  const reversed = [...text].reverse().join("");
  const edits: [number, () => string][] = [
    [4, () => parts.toSpliced(gap, 0, piece).join("")],
    [4, () => replaced(piece)],
    [3, () => replaced("")],
    [2, () => replaced(part + part)],
    [1.5, () => replaced(swapCase(part))],
    [
      /\d/.test(text) ? 6 : 0,
      () => text.replace(/\d+/g, (digits) => (random.chance(0.5) ? freshDigits(digits, style) : digits)),
    ],
    [1, () => parts.slice(0, at).join("")],
    [1, () => parts.slice(at).join("")],
    [1, () => text.replace(random.pick([/ /, / /g, /^/, /$/]), "$& ")],
    [1, () => random.shuffled(text.includes(" ") ? text.split(" ") : parts).join(text.includes(" ") ? " " : "")],
    [1, () => random.pick([reversed, text + reversed, text + reversed.slice(1), text + text, `${text} ${text}`])],
    [0.7, () => random.pick([text.toUpperCase(), text.toLowerCase(), text.replaceAll(" ", "")])],
    [1, () => parts.slice(0, at).join("") + borrowed.slice(random.int(0, borrowed.length)).join("")],
  ];
  return random.weighted(edits)();
}

export function edgeTexts(slot: Slot, text: string): string[] {
  const alphabet = [...new Set(textsOf(slot).join(""))];
  const classes = CHARACTER_CLASSES.flatMap(({ members }) => [
    members,
    members.slice(0, 1),
    text + members.slice(0, 1),
    members.slice(-1) + text,
  ]);
  const repeated = alphabet.slice(0, 3).flatMap((character) => [1, 2, 3].map((times) => character.repeat(times)));
  return [
    "",
    ...repeated,
    ...classes,
    text.replace(" ", "  "),
    text.toUpperCase(),
    ...[...text].slice(0, 6).map((_, at) => text.slice(0, at)),
  ];
}
