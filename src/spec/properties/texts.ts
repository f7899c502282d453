/** Properties of each text of a column. */
import { LRUCache } from "lru-cache";
import type { Random } from "../../domain/random.js";
import type { Scalar } from "../model.js";
import { charactersOf } from "./characters.js";
import { type Grammar, parseGrammar } from "./grammar.js";
import { otherThan, type Property, refill } from "./property.js";

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };
const DATE_PART = /YYYY|MM|DD|hh|mm|ss/g;
const DAY_MS = 86_400_000;

/** A text with each run of digits and of letters reduced to one mark: `12 apples` gives `9 a`. */
export const skeletonOf = (text: string): string => text.replace(/[A-Za-z]+/g, "a").replace(/\d+/g, "9");
/** The words of a text, with 9 for every number. */
export const wordsOf = (text: string): string[] => text.replace(/\d+/g, "9").split(" ").filter(Boolean);

interface TextRule {
  holds(text: string): boolean;
  mend?(text: string, random: Random): string;
}

function ofEachText(usage: string, meaning: string, takes: RegExp, ruleOf: (args: string[]) => TextRule): Property {
  return {
    usage,
    meaning,
    takes,
    columns: 1,
    reads: "values",
    holds({ items, args }) {
      const { holds } = ruleOf(args.map(String));
      return (items as string[]).every(holds);
    },
    mend({ items, args, random }) {
      const { holds, mend } = ruleOf(args.map(String));
      if (mend)
        refill(
          items,
          (items as string[]).map((text) => (holds(text) ? text : mend(text, random))),
        );
    },
  };
}

function brackets(openers: string): TextRule {
  const isBracket = (character: string): boolean =>
    [...openers].some((opener) => character === opener || character === CLOSERS[opener]);
  function mend(text: string): string {
    const open: string[] = [];
    let left = [...text].filter(isBracket).length;
    const mended = [...text].map((character) => {
      if (!isBracket(character)) return character;
      const mayOpen = left-- >= open.length + 2;
      if (open.length && !(mayOpen && openers.includes(character))) return CLOSERS[open.pop() as string];
      if (!mayOpen) return "";
      open.push(openers.includes(character) ? character : (openers[0] as string));
      return open.at(-1);
    });
    return mended.join("");
  }
  return { holds: (text) => mend(text) === text, mend };
}

function someDigits(random: Random): string {
  return String(random.int(1, random.pick([9, 12, 31, 100, 10_000])));
}

function dates([format = "", first = "1971", last = "2099"]: string[]): TextRule {
  const PLACES = { YYYY: [0, 4], MM: [5, 7], DD: [8, 10], hh: [11, 13], mm: [14, 16], ss: [17, 19] } as const;
  const show = (date: Date): string =>
    format.replace(DATE_PART, (part) => date.toISOString().slice(...PLACES[part as keyof typeof PLACES]));
  return {
    holds(text) {
      const part = (name: string, otherwise: string): string =>
        format.includes(name) ? text.slice(format.indexOf(name)).slice(0, name.length) : otherwise;
      const year = part("YYYY", first.padStart(4, "0"));
      const date = new Date(
        `${year}-${part("MM", "01")}-${part("DD", "01")}T${part("hh", "00")}:${part("mm", "00")}:${part("ss", "00")}Z`,
      );
      return (
        Number(year) >= Number(first) &&
        Number(year) <= Number(last) &&
        !Number.isNaN(date.getTime()) &&
        show(date) === text
      );
    },
    mend(_, random) {
      const any = random.int(Number(first), Number(last));
      const year = random.pick([any, any, any - (any % 4), any - (any % 100), Number(first), Number(last)]);
      const day = new Date(0).setUTCFullYear(
        year,
        random.pick([2, random.int(0, 12)]),
        random.pick([0, 1, random.int(1, 28)]),
      );
      return show(
        new Date(day + random.pick([0, DAY_MS / 2, DAY_MS - 1, random.int(0, DAY_MS), random.int(0, DAY_MS)])),
      );
    },
  };
}

const grammars = new LRUCache<string, Grammar>({ max: 32, memoMethod: parseGrammar });
const grammarOf = (source: string): Grammar => grammars.memo(source);

function ofCharacters(usage: string, meaning: string, wanted: boolean): Property {
  return ofEachText(usage, meaning, /^tt$/, ([written = ""]) => {
    const members = charactersOf(written);
    return { holds: (text) => [...new Set(text)].every((character) => members.has(character) === wanted) };
  });
}

const replacing = (pattern: RegExp, by: string) => (): TextRule => ({
  holds: (text) => text.search(pattern) < 0,
  mend: (text) => text.replace(pattern, by),
});

export const TEXT_PROPERTIES: Record<string, Property> = {
  alphabet: ofCharacters('alphabet(s, "a-z?")', "it has only these characters", true),
  lacks: ofCharacters('lacks(s, "0-9")', "it has none of these characters", false),
  single_spaces: ofEachText(
    "single_spaces(s)",
    "no space is at an end or beside another",
    /^t$/,
    replacing(/^ +| +$|(?<= ) +/g, ""),
  ),
  plain_numbers: ofEachText(
    "plain_numbers(s)",
    "each number in it is positive, has at most 9 digits and no leading zero",
    /^t$/,
    replacing(/(?<![\d.])0+|\d{10,}/g, "1"),
  ),
  no_leading_zero: {
    usage: "no_leading_zero(s)",
    meaning: "a text or list of several digits does not start with 0",
    columns: 1,
    takes: /^.$/,
    reads: "items",
    holds: ({ items }) => items.length < 2 || String(items[0]) !== "0",
    mend(subject) {
      subject.items[0] = otherThan(subject, subject.items[0] as Scalar);
    },
  },
  balanced: ofEachText('balanced(s, "([")', "the brackets that open so are properly nested", /^tt$/, ([openers = ""]) =>
    brackets(openers),
  ),
  form: ofEachText(
    'form(s, "9 a:9")',
    "it has this form, where 9 is any digits and a any letters",
    /^tt$/,
    ([form = ""]) => ({
      holds: (text) => skeletonOf(text) === form,
      mend(text, random) {
        const [numbers, words] = [text.match(/\d+/g) ?? [], text.match(/[A-Za-z]+/g) ?? []];
        return form.replace(/[9a]/g, (mark) =>
          mark === "9" ? (numbers.shift() ?? someDigits(random)) : (words.shift() ?? "a"),
        );
      },
    }),
  ),
  words: ofEachText(
    'words(s, "up", "down", "9")',
    "each word is one of these, where 9 is any digits",
    /^tt+$/,
    (vocabulary) => ({
      holds: (text) => wordsOf(text).every((word) => vocabulary.includes(word)),
      mend: (text, random) =>
        text.replace(/[^ ]+/g, (word) =>
          vocabulary.includes(wordsOf(word).join())
            ? word
            : random.pick(vocabulary).replace(/9/g, () => someDigits(random)),
        ),
    }),
  ),
  date: {
    ...ofEachText(
      'date(s, "YYYY-MM-DD hh:mm:ss", 1900, 2100)',
      "a real date or time in this format; the years are optional",
      /^tt(?:nn)?$/,
      dates,
    ),
    confines: true,
  },
  grammar: {
    ...ofEachText(
      `grammar(s, "E = N | '(' E ([+*] E)* ')'; N = [0-9]+")`,
      "the first rule derives it",
      /^tt$/,
      ([source = ""]) => ({
        holds: grammarOf(source).derives,
        mend: (text, random) => grammarOf(source).draw(random, text.length),
      }),
    ),
    confines: true,
    prepare: ([source = ""]) => void grammarOf(source),
  },
};
