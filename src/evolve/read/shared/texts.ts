/** What the given inputs share about the characters, words and form of a text. */
import type { Variable } from "../../../spec/model.js";
import { showCharacters } from "../../../spec/properties/characters.js";
import { skeletonOf, wordsOf } from "../../../spec/properties/texts.js";
import { type Evidence, looksClosed, luckOf, type Shared, valueText } from "./shared.js";

/** Each with the doubt about a class that no example shows, and how a statement names it. */
const CLASSES: [members: string, doubt: number, words: RegExp][] = [
  ["a-z", 0.3, /lower|letters?\b|alphabet|alphanum/],
  ["A-Z", 0.3, /upper|capital|\bcase\b|(?<!lower-? ?case (?:\w+ )?)(?:letters?\b|alphabet|alphanum)/],
  ["0-9", 0.35, /digit|numer|alphanum|numbers/],
  [" ", 0.35, /space|words|sentence/],
  ["!-/:-@[-`{-~", 0.42, /punctuation|symbol|special|comma|paren|bracket|['"][^\w\s]['"]/],
  ["\t\n", 0.5, /whitespace|newline|\btabs?\b/],
  ["¡-鿿", 0.55, /unicode|utf/],
];
/** A function that judges whether a text is valid must take any text. */
const JUDGES =
  /\b(?:validat\w+|is valid\b.*\b(?:otherwise|false|no)\b|(?:whether|if) (?:\w+ ){1,4}(?:is|are|has) (?:an? )?(?:valid|balanced)|\bif every open)/;
const DATE_FORMATS = [
  "YYYY-MM-DD",
  "YYYY/MM/DD",
  "DD-MM-YYYY",
  "MM-DD-YYYY",
  "DD.MM.YYYY",
  "MM-DD",
  "hh:mm",
  "hh:mm:ss",
];
const BYTE = "B = [0-9] | [1-9] [0-9] | '1' [0-9] [0-9] | '2' [0-4] [0-9] | '25' [0-5]";
const numeral = (one: string, five: string, ten: string): string =>
  `('${one}${ten}' | '${one}${five}' | '${five}'? '${one}'? '${one}'? '${one}'?)`;
/** Notations that statements name and do not spell out. */
const NOTATIONS: [hint: RegExp, grammar: string][] = [
  [
    /\b(?:valid )?roman numeral\b(?: in the range \[1, 3999\])?/i,
    `R = 'M'? 'M'? 'M'? ${numeral("C", "D", "M")} ${numeral("X", "L", "C")} ${numeral("I", "V", "X")}`,
  ],
  [/\b(?:valid )?(?:\(?IPv4\)? )?(?:IPv4|IP) address\b/i, `A = B '.' B '.' B '.' B; ${BYTE}`],
];

const quoted = (text: string): string => JSON.stringify(text);

function sharedByCharacters(one: Variable, texts: string[], { model, prose }: Evidence, judges: boolean): Shared[] {
  const about = [one.name];
  const found: Shared[] = CLASSES.map(([members, doubt, words]) => ({
    rule: `lacks(${one.name}, ${quoted(members)})`,
    about,
    doubt: model.stdin ? 0.85 : words.test(prose) ? doubt - 0.12 : doubt,
  }));
  const characters = [...texts.join("")];
  // Examples such as "aab" are a habit, where "()" and "01" are an alphabet.
  const habit = characters.every((character) => /[a-fx-z ]/i.test(character));
  const closed = looksClosed(characters, 6) && !habit && !judges;
  if (closed || model.stdin)
    found.push({
      rule: `alphabet(${one.name}, ${quoted(showCharacters(characters))})`,
      about,
      doubt: closed ? 0.8 : 0.6,
    });
  for (const digits of /hexadecimal/.test(prose) ? ["0-9A-F", "0-9a-f"] : [])
    found.push({ rule: `alphabet(${one.name}, "${digits}")`, about, doubt: 0.85 });
  return found;
}

/** Texts of one length with the same marks in the same places, such as `#1a2b3c`, as a grammar of the characters seen. */
function patternOf(texts: string[]): string | undefined {
  const frames = new Set(texts.map((text) => text.replace(/[A-Za-z\d]/g, "\0")));
  const [frame = ""] = frames;
  if (texts.length < 2 || frames.size > 1 || frame.length > 40 || !/^(?=.*\0)(?=.*[^\0 ])[^']*$/.test(frame))
    return undefined;
  const filling = texts.join("").replace(/[^A-Za-z\d]/g, "");
  const free = `[${showCharacters(filling + (/\d/.test(filling) ? "0123456789" : ""))}]`;
  return [...frame].map((mark) => (mark === "\0" ? free : `'${mark}'`)).join(" ");
}

function sharedByForm(one: Variable, texts: string[], { prose }: Evidence): Shared[] {
  const about = [one.name];
  const found: Shared[] = [];
  const openers = [..."([{"].filter((opener) => texts.some((text) => text.includes(opener))).join("");
  const balanced =
    /\b(?:valid|balanced|well-formed|regular|correct)\b(?: (?:parenthes[ei]s|brackets?)\b)|\b(?:balanced|VPS)\b|\bbrackets are well-formed/i;
  if (openers)
    found.push({
      rule: `balanced(${one.name}, ${quoted(openers)})`,
      about,
      doubt: [0.4, luckOf(0.6, texts.length)],
      hint: balanced,
    });
  const [skeleton = "", ...others] = new Set(texts.map(skeletonOf));
  if (!others.length && !/^[a9]?$/.test(skeleton) && texts.length > 1)
    found.push({
      rule: `form(${one.name}, ${quoted(skeleton)})`,
      about,
      doubt: [skeleton.includes("9") ? 0.5 : 0.1, luckOf(0.55, texts.length)],
    });
  const pattern = patternOf(texts);
  if (pattern)
    found.push({
      rule: `grammar(${one.name}, ${quoted(`T = ${pattern}`)})`,
      about,
      doubt: [0.5, luckOf(0.4, texts.length)],
    });
  const words = texts.flatMap(wordsOf);
  const vocabulary = [...new Set(words)];
  if (words.every((word) => word.length === 1) && words.length > texts.length + 3)
    found.push({ rule: `grammar(${one.name}, "S = ([!-~] (' '+ [!-~])*)?")`, about, doubt: 0.75 });
  else if (looksClosed(words, 12) || (words.length >= 20 && vocabulary.length <= words.length / 2))
    found.push({ rule: `words(${one.name}, ${vocabulary.map(quoted).join(", ")})`, about, doubt: 0.75 });
  const years = (prose.match(/\b(?:1[5-9]|2[01])\d\d\b/g) ?? []).map(Number);
  const range = years.length > 1 ? `, ${Math.min(...years)}, ${Math.max(...years)}` : "";
  const dated =
    /^.*(?:\b(?:valid|calendar) (?:dates?|times?)\b|\bformat(?:ted as)? "?(?:YYYY|HH:|MM-)|\b(?:YYYY-MM-DD|HH:MM)\b|_\d = "?'?[-:]).*/i;
  for (const format of /\d[-/.:]\d/.test(texts[0] ?? "") ? DATE_FORMATS : []) {
    const rule = `date(${one.name}, "${format}"${format.includes("Y") ? range : ""})`;
    found.push({ rule, about, doubt: [0.3, 0.1], hint: /12-hour/.test(prose) ? undefined : dated });
  }
  return [
    ...found,
    ...NOTATIONS.map(
      ([hint, grammar]): Shared => ({
        rule: `grammar(${one.name}, ${quoted(grammar)})`,
        about,
        doubt: [0, 1],
        hint,
        sign: hint,
      }),
    ),
  ];
}

export function sharedByText(one: Variable, evidence: Evidence): Shared[] {
  const { model, prose, confined } = evidence;
  const about = [one.name];
  const texts = [...new Set(one.seen as string[])].filter(Boolean);
  const judges = JUDGES.test(prose);
  const pairs = texts.reduce((sum, { length }) => sum + (length > 8 ? (length * (length - 1)) / 2 : 0), 0);
  const free = !confined.has(one.name);
  const digits = texts.some((text) => /\d/.test(text));
  const coded = looksClosed([...texts.join("")], 6);
  const spacing =
    /(?:\bno|(?:does |do )?not (?:have|contain)(?: any)?|without) (?:leading|trailing)\b[\w ]* spaces?\b|\bwords\b.*\bseparated by (?:a |exactly |one )*(?:single|one) spaces?\b/i;
  const spaced =
    coded || /single spaces?|space[- ](?:separated|delimited)/.test(prose) ? 0.45 : /space/.test(prose) ? 0.18 : 0.27;
  return [
    ...(free ? sharedByCharacters(one, texts, evidence, judges) : []),
    ...(judges ? [] : sharedByForm(one, texts, evidence)),
    { rule: `alphabet(${one.name}, " -~")`, about, doubt: [0, 1], hint: /\b(?:any )?(?:printable|valid) ASCII\b/i },
    // A text that is not empty and has no space at an end has a word.
    ...[`single_spaces(${one.name})`, `len(${valueText(model, one)}) >= 1`].map(
      (rule): Shared => ({ rule, about, doubt: [0, 1], hint: /\bat least one word\b/i }),
    ),
    { rule: `single_spaces(${one.name})`, about, doubt: free && !model.stdin ? spaced : [0, 1], hint: spacing },
    ...(digits && !coded && free ? [{ rule: `plain_numbers(${one.name})`, about, doubt: judges ? 0.15 : 0.42 }] : []),
    {
      rule: `distinct(${valueText(model, one)})`,
      about,
      doubt: [0.01, Math.exp(-pairs / 26)],
      sign: /\bpermutation of\b.*\bletters/,
    },
  ];
}
