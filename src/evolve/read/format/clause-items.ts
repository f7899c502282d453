/** What one clause of an Input section says that a line holds. */
import { constantValue, type Expression, plus, referencesIn } from "../../../spec/expression.js";
import { NUMBER_WORD, wholeExpression } from "../statement/math.js";
import { resolveCount } from "./draft.js";
import { type Mention, mentionsIn } from "./mentions.js";

export const COUNT = String.raw`(?<![\w^])(${NUMBER_WORD}|\(?(?:\d+ ?[*^]? ?)?(?:[A-Za-z](?:_\w)?|\d+)(?: ?[-+*] ?\w{1,2}\b)*\)?)`;
const ADJECTIVES = String.raw`(?: (?!of\b|lines?\b|and\b|contain)[A-Za-z-]+,?){0,4}?`;
const COUNTED = new RegExp(
  String.raw`${COUNT}(?: (pairs) of)?${ADJECTIVES} (?:(characters|letters|symbols|digits)|(strings|words|names)|integers|numbers|values|elements|coordinates)\b(?! after)`,
  "i",
);
const VERB =
  /\b(?:contain(?:s|ing)?|consists?|consisting|given|follow(?:s|ed)?|there (?:is|are)|holds?|has|have|gives?|comes?|includes?|written|describ\w+|specif\w+|line with)\b|(?<=\bline[,:]? )(?=(?:an?|one|two|three|four) )|^(?=(?:an?|one|two|three|four|five|six) )/i;
const TEXT = /\b(?:string|word|name|text|sentence|characters?|letters?)\b|\bwhose length\b/;
/** A token drawn by its parts: `hh:mm`, or the "cd" of a square. */
const TEMPLATE =
  /\bform(?:at)?:? "?([A-Za-z]{2}|[A-Za-z]{1,4}(?:[:./-][A-Za-z]{1,4})+)(?=["., ]|$)(?<!\b(?:of|as|is|in|on))|\b(hh:mm(?:\b|:ss))/i;
/** A fixed count above this makes an array; up to it, separate numbers. */
const MAX_SEPARATE = 8n;

export interface Item {
  /** One name, or the two of "n pairs"; nothing for what is not named. */
  names: (string | undefined)[];
  /** Where the clause brings it in. */
  at: number;
  text: boolean;
  /** For an array. */
  turns?: { count: Expression; first: number };
  /** For a text. */
  length?: Expression;
  /** The names of its parts, which are not to be taken for further variables. */
  parts?: string[];
}

export interface ClauseContext {
  known: ReadonlySet<string>;
  /** A line has been announced, and nothing put on it yet. */
  awaited: boolean;
  inRows: boolean;
}

/** A count made of numbers and of variables that are already read. */
export function countFrom(text: string | undefined, known: ReadonlySet<string>): Expression | undefined {
  const written = text?.replace(/^[A-Z][a-z]{2,}$/, (numberWord) => numberWord.toLowerCase()) ?? "";
  const parsed = wholeExpression(written, (name) => known.has(name));
  const count = parsed && resolveCount(parsed, known);
  return count && referencesIn(count).every(({ name }) => known.has(name)) ? count : undefined;
}

/** `head` is the clause less its brackets and its explanation, with every offset kept. */
export function itemsIn(clause: string, head: string, { known, awaited, inRows }: ClauseContext): Item[] {
  const template = awaited ? TEMPLATE.exec(clause) : null;
  const drawn = template?.[1] ?? template?.[2];
  if (template && drawn) {
    const parts = drawn.length === 2 ? [...drawn] : drawn.split(/\W/);
    return [{ names: [undefined], at: template.index, text: true, parts }];
  }

  const mentions = mentionsIn(clause, known, awaited);
  const plain = mentions.filter((mention) => !mention.aside);
  const counted = COUNTED.exec(head);
  const [, amount, paired, characters, words] = counted ?? [];
  const count = amount?.toLowerCase() === "a" ? undefined : countFrom(amount, known);
  const fixed = count && constantValue(count);
  const glued = characters !== undefined && !/separated/.test(head);
  const single = ({ indexed, base, name, group, text }: Mention): Item => ({
    names: [indexed && inRows ? base : name],
    at: group,
    text,
  });

  if (mentions.some((mention) => mention.last)) {
    return mentions.flatMap((mention): Item[] => {
      if (!mention.last) return mention.aside ? [] : [single(mention)];
      const end = countFrom(mention.last, known);
      const earlier = plain.find((other) => other.name === mention.last);
      const length = earlier
        ? ({ kind: "variable", name: earlier.name } as const)
        : end
          ? plus(end, 1 - mention.first)
          : count;
      const item = { ...single(mention), names: [mention.base] };
      if (!length) return [];
      return [
        glued || (mention.text && !words)
          ? { ...item, text: true, length }
          : { ...item, turns: { count: length, first: mention.first } },
      ];
    });
  }

  const indexed = !inRows && mentions.some((mention) => mention.indexed);
  const isArray =
    fixed === undefined || (fixed > plain.length && fixed > 1n && (glued || indexed || fixed > MAX_SEPARATE));
  if (counted && count && isArray && awaited) {
    const before = plain.filter((mention) => mention.at < counted.index && !mention.text);
    const [first, second] = mentions.filter((mention) => !before.includes(mention)).map((mention) => mention.base);
    const item = { names: paired ? [first, second] : [first], at: counted.index, text: Boolean(characters ?? words) };
    return [...before.map(single), glued ? { ...item, length: count } : { ...item, turns: { count, first: 1 } }];
  }

  if (plain.length) return plain.map(single);
  const verb = VERB.exec(head);
  if (!awaited || !verb) return [];
  if (mentions.length && (fixed === undefined || fixed === BigInt(mentions.length))) return mentions.map(single);
  const object = head.slice(verb.index);
  if (!counted && !/\b(?:integer|number|time|date|coordinates|position)\b/.test(object) && !TEXT.test(object))
    return [];
  const text = counted ? Boolean(words ?? characters) : TEXT.test(object);
  return Array.from({ length: Number(fixed ?? 1n) }, () => ({ names: [undefined], at: counted?.index ?? 0, text }));
}
