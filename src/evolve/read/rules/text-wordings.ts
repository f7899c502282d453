/** What texts are made of. */
import { apply, constant, type Expression, variable } from "../../../spec/expression.js";
import { type Format, isColumn, propertiesOf, type Rule, type Variable, wordsIn } from "../../../spec/model.js";
import { charactersOf, showCharacters, span } from "../../../spec/properties/characters.js";
import { INTEGER } from "../../../spec/wire/read-stdin.js";
import { ONE_LETTER } from "../format/compound-words.js";
import { NAME } from "../statement/math.js";
import type { Statement } from "../statement/sections.js";
import { allOf, isText, limit, measureOf, type Phrase, type Wording } from "./phrase.js";
import { ofEach, ofLists, ofWhole } from "./property-rules.js";
import { variablesNamed } from "./resolve-names.js";
import { subjectsOf } from "./subjects.js";

const CLASSES: [RegExp, string][] = [
  [/\b(?:lower[- ]?case|small|lower(?=-? (?:and|or) upper))\b/i, span("a", "z")],
  [/\b(?:upper[- ]?case|capital|big|large|upper(?=-? (?:and|or) lower))\b/i, span("A", "Z")],
  [/\balphanumeric\b/i, span("a", "z") + span("A", "Z") + span("0", "9")],
  [/\b(?:digits?|numerals)\b(?! ["']?\d)(?! from)/i, span("0", "9")],
  [/\bbinary\b|\bzeroe?s (?:and|or) ones\b|\bones (?:and|or) zeroe?s\b|\b0s and 1s\b/i, "01"],
  [/\b(?:parenthes[ei]s|(?:round |opening and closing )brackets|bracket sequence)\b/i, "()"],
  [/(?:\band|\bor|,) (?:the |an? )?(?:white)?spaces?\b/i, " "],
  [/\b(?:dots|periods|full stops)\b/i, "."],
  [/\bcommas\b/i, ","],
  [/\bquestion marks?\b/i, "?"],
  [/\bunderscores?\b/i, "_"],
];
const LETTERS = /\b(?:Latin|English|alphabet\w*) (?:letters?|alphabet|characters?)\b|\bletters\b(?! ["']| \w\b)/i;
const ITEM = String.raw`(?:"[^"]+"|'[^']+'|-?\w+|[^\w\s])`;
const LIST = String.raw`${ITEM}(?:(?:,? (?:and|or) |, ?)${ITEM})+(?![\w"'])`;
const RANGE =
  /(?:from |between |range \[)?(?<!\w)["']?(\w)["']?(?: to | and | through |-|\.\.+|(?<=\[["']\w["']), )["']?(\w)["']?(?!\w)/g;

const unquoted = (item: string): string => (item.length > 2 ? item.replace(/^["']|["']$/g, "") : item);
const charactersIn = (one: Variable): string[] => [...new Set(one.seen.join(""))];

function itemsOf(list: string): string[] {
  return [...list.matchAll(new RegExp(`(?:^|,? (?:and|or) |, ?)(${ITEM})`, "gy"))].map((match) =>
    unquoted(match[1] as string),
  );
}

function alphabetIn(text: string): string {
  const ranges = [...text.matchAll(RANGE)].filter(
    ([whole, from = "", to = ""]) =>
      /^(?:from|between|range)|["'] (?:to|through) |-|\.\./.test(whole) &&
      /^(?:\d\d|[a-z]{2}|[A-Z]{2})$/.test(from + to),
  );
  const ranged = ranges.map(([, from, to]) => span(from as string, to as string)).join("");
  const quoted = [...text.matchAll(/"([^"])"|'([^'])'/g)].map((match) => match[1] ?? match[2]);
  const listed = [
    ...text.matchAll(new RegExp(`(?<=(?:of|is|are|either|only|characters?|letters?|digits?|symbols?):? )${LIST}`, "g")),
  ].flatMap(([list]) => itemsOf(list));
  const singles = [...quoted, ...listed.filter((item) => item.length === 1)].join("");
  // "Lowercase letters a, b and c" names the few that may occur.
  const narrows = (members: string): boolean =>
    [...members].filter((member) => (ranged + singles).includes(member)).length > 1;
  const classes = CLASSES.filter(([pattern]) => pattern.test(text)).map(([, members]) => members);
  const cased = classes.some((members) => /[a-z]/i.test(members));
  if (!cased && LETTERS.test(text)) classes.push(span("a", "z") + span("A", "Z"));
  return classes.filter((members) => !narrows(members)).join("") + ranged + singles;
}

export const alphabetRule = (format: Format, name: string, characters: Iterable<string>): Rule =>
  ofWhole(format, "alphabet", [name], showCharacters(characters));

function alphabet(phrase: Phrase): Rule[] | undefined {
  const characters = alphabetIn(phrase.match[0]);
  // The match runs to the end of its clause, and may hold its own subject: "a binary string s".
  const start = Object.assign([...phrase.match], phrase.match, { 0: "" });
  const subjects = subjectsOf({ ...phrase, match: start }, isText, true);
  if (!characters || /\bfirst \w+ (?:\w+ )*letters/.test(phrase.match[0])) return undefined;
  if (!subjects.length) return /digit|\d/.test(phrase.match[0]) ? [] : undefined;
  // The letter of a square such as "e4" takes none of the digits that its sentence names.
  const lettered = wordsIn(phrase.format.layout).flatMap(({ word }) =>
    word.parts.flatMap((part) => ("name" in part && part.pattern === ONE_LETTER ? part.name : [])),
  );
  // In a sentence that only describes a text, such as "words separated by spaces", the examples may have more.
  const described = subjects.filter(
    (one) => phrase.binding || phrase.format.stdin || charactersIn(one).every((own) => characters.includes(own)),
  );
  return described.map(({ name }) =>
    alphabetRule(phrase.format, name, lettered.includes(name) ? characters.replace(/[^A-Za-z]/g, "") : characters),
  );
}

function oneOf(phrase: Phrase): Rule[] | undefined {
  // The list ends with the item after its "or", whatever comma follows.
  const values = itemsOf((phrase.match[1] as string).replace(/(?<= or \S+), (?!or\b).*/, ""));
  const subjects = subjectsOf(phrase, () => true);
  return allOf(
    subjects.map((one): Rule[] | undefined => {
      const typed = isText(one) || (!one.places && values.every((value) => INTEGER.test(value)));
      if (typed && one.seen.every((value) => values.includes(String(value))))
        return [
          ofWhole(phrase.format, "one_of", [one.name], ...values.map((value) => (isText(one) ? value : BigInt(value)))),
        ];
      const covers = isText(one) && charactersIn(one).every((character) => values.includes(character));
      return covers
        ? [
            alphabetRule(
              phrase.format,
              one.name,
              values.filter(({ length }) => length === 1),
            ),
          ]
        : undefined;
    }),
  );
}

/** The character that a phrase names, or that the statement explains with the phrase's last word ("# is black"). */
function characterMeant({ statement, earlier }: Phrase, text: string, one: Variable): string[] {
  const known = [
    ...new Set([
      ...charactersIn(one),
      ...propertiesOf(earlier, "alphabet").flatMap(({ args }) => [...charactersOf(String(args[0]))]),
    ]),
  ];
  const namedIn = (words: string): string[] =>
    known.filter(
      (character) =>
        words
          .split(/ |,(?= )|(?<=\S)\.$/)
          .map(unquoted)
          .includes(character) && !(character === "a" && / a \w/.test(words)),
    );
  if (known.length === 2 && /\b(?:each|both|every)\b/.test(text)) return known;
  if (namedIn(text).length) return namedIn(text);
  const keyword = /(\w{4,})\W*$/.exec(text)?.[1] ?? "\n";
  const explained = statement.sentences
    .filter((other) => other.text.includes(keyword))
    .map((other) => namedIn(other.text));
  return explained.find((characters) => characters.length === 1) ?? [];
}

function occurs(phrase: Phrase): Rule[] | undefined {
  const { rest, match, sentence } = phrase;
  const [, amount = ""] = match;
  const times = /least/.test(amount) ? [1] : [/most/.test(amount) ? 0 : 1, 1];
  const words = /once/.test(match[0]) ? rest.slice(0, match.index) : match[0];
  if (/j-th|each column|every column/.test(sentence.text)) return undefined;
  const of = /\b(?:every|each) (?:i\b|row|string|line|[A-Z]_i)/i.test(sentence.text) ? ofEach : ofWhole;
  const subjects = subjectsOf(phrase, isText);
  return allOf(
    subjects.map((one) => {
      const meant = characterMeant(phrase, words.trimEnd(), one);
      if (!meant.length)
        return /\b(?:character|letter|digit|symbol)\W*$/.test(words) && times[0]
          ? limit(phrase, measureOf(one), "≥", constant(1))
          : undefined;
      return meant.map((character) => of(phrase.format, "occurs", [one.name], character, ...times));
    }),
  );
}

function noLeadingZero(phrase: Phrase): Rule[] | undefined {
  const digits = subjectsOf(phrase, (one) => isText(one) && /^\d+$/.test(one.seen.join("")));
  const ofDigits = phrase.format.stdin ? [] : subjectsOf(phrase, (one) => !isText(one) && isColumn(one));
  // Digits that are stored backwards have their leading one last.
  if (ofDigits.length && phrase.statement.sentences.some(({ text }) => /\brevers/i.test(text))) return undefined;
  const lists = ofDigits.map(({ name }) => ofLists(phrase.format, "no_leading_zero", [name]));
  if (!digits.length && !lists.length && subjectsOf(phrase, isText).length) return undefined;
  return [...digits.map(({ name }) => ofEach(phrase.format, "no_leading_zero", [name])), ...lists];
}

function sameLength(phrase: Phrase): Rule[] | undefined {
  const [first, ...others] = subjectsOf(phrase, isText);
  if (!first) return undefined;
  if (others.length) return allOf(others.map((other) => limit(phrase, measureOf(other), "=", measureOf(first))));
  const lengthAt = (subscript: string): Expression => apply("abs", { ...variable(first.name), subscript });
  return limit(phrase, lengthAt("i"), "=", lengthAt("i+1"));
}

function digitRange({ format, match: [, low = "", written = "", high = ""] }: Phrase): Rule[] | undefined {
  const [name = ""] = variablesNamed(format, written);
  const isDigits = format.variables.get(name)?.kind === "text" && written.includes("_");
  return isDigits ? [alphabetRule(format, name, span(low, high))] : undefined;
}

/**
 * A text that nothing describes, and whose every given value the statement names, is one of a few words: those of the
 * list that holds them, if there is one.
 */
export function vocabularyRules(format: Format, { sentences }: Statement, earlier: readonly Rule[]): Rule[] {
  const described = [...propertiesOf(earlier, "alphabet"), ...propertiesOf(earlier, "one_of")].flatMap(
    ({ names }) => names,
  );
  const story = sentences.map(({ text }) => text).join("\n");
  const named = new Set(story.match(/\w+/g));
  const lists = [...story.matchAll(new RegExp(String.raw`(?<!\w)${LIST}`, "g"))].map(([list]) => itemsOf(list));
  return [...format.variables.values()].flatMap((one): Rule[] => {
    const seen = [...new Set(one.seen.map(String))];
    if (!isText(one) || described.includes(one.name) || !seen.every((value) => value.length > 1 && named.has(value)))
      return [];
    const values = lists.find((list) => seen.every((value) => list.includes(value))) ?? seen;
    return [ofWhole(format, "one_of", [one.name], ...values)];
  });
}

export const CHOICE_WORDINGS: Wording[] = [
  {
    pattern: new RegExp(
      String.raw`(?<!\w)['"]?(\d|(?<=['"])\w)['"]? ?≤ ?(${NAME}) ?≤ ?['"]?(\d\b|\w(?=['"]))['"]?(?![ ]?[*^])`,
      "g",
    ),
    read: digitRange,
  },
  {
    pattern: new RegExp(
      String.raw`(?:\b(?:is|are|be|equals?|only|each|either)(?: equal to| either| always| only)*(?: one(?: of)?(?: the)?(?: following)?(?: \w+s\b)?)?:? |[=∈] \{? ?)(${LIST}) ?\}?`,
      "g",
    ),
    read: oneOf,
    inAsides: true,
  },
];

export const TEXT_WORDINGS: Wording[] = [
  {
    pattern:
      /(?:\bwithout|\bno|\b(?:neither|none|never) (?:starts?|begins?) with|(?:\bnot|n't) (?:contain|have|start with|begin with))(?: any| an?| extra| unnecessary)* (?:leading )?(?:zero(?:e?s)?|["']?0["']?s?)(?!\w)(?:,? except (?:for )?(?:the )?(?:number )?(?:zero|"?0"?) itself)?/gi,
    read: (phrase) => (/leading|start|begin/.test(phrase.match[0]) ? noLeadingZero(phrase) : undefined),
    inAsides: true,
  },
  { pattern: /\b(?:first|leading) (?:character|digit)\b.*\bis not "?(?:0|zero)"?/gi, read: noLeadingZero },
  { pattern: /\b(?:same|equal) lengths?\b|(?<=\blengths\b.*)\b(?:equal|the same)\b/gi, read: sameLength },
  {
    pattern: /\b(?:valid|correct)(?= time)|(?<=\btimes? (?:is|are) )(?:valid|correct)/gi,
    read: ({ format }) => (format.variables.has("hh") ? [] : undefined),
  },
  {
    pattern:
      /\b(?:not|n't|neither|never) (?:start|begin|end)s?\b[\w ]* with (?:an? )?(?:white)?spaces?|\bno (?:leading|trailing|two consecutive)\b[\w ]*spaces|\bnot using whitespace/gi,
    read: ({ format }) => (format.stdin ? [] : undefined),
  },
  { pattern: /\bnon-? ?empty\b|\bnot empty\b/gi, read: ({ format }) => (format.stdin ? [] : undefined) },
  { pattern: /\b(at least|exactly|at most) (?:once\b|one\b.*)/gi, read: occurs },
  {
    pattern:
      /\b(?:characters|letters|digits)\b[\w ]* are (?:all |pairwise )?(?:distinct|different|unique)|\b(?:distinct|different)(?= (?:\w+ ){0,2}(?:characters|letters)\b)/gi,
    read: (phrase) => allOf(subjectsOf(phrase, isText).map(({ name }) => [ofEach(phrase.format, "distinct", [name])])),
  },
];

/** Kept apart, because it reads the whole sentence and uses none of it up. */
export const ALPHABET_WORDING: Wording = {
  pattern:
    /(?:\b(?:consist(?:s|ing)?|composed|made|contain(?:s|ing)?|(?:string|word|sequence)s? of|is an?|characters?|symbols?|letters?|either|is(?= (?:the \w+ )?from)|binary|lowercase|uppercase|denoted)\b|(?<!\w)["'].["'](?! is (?:an?|the) \w+ from)).*?(?=,? (?:and|where) ["']?\w["']? (?:is|consists) |$)/g,
  read: alphabet,
  inAsides: true,
};
