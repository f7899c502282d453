import type { View } from "../../../domain/value.js";
import { FORBIDDEN, type Rule, type Slot } from "../slot.js";
import { belief, type Evidence, looksClosed } from "./evidence.js";

export interface CharacterClass {
  name: string;
  pattern: RegExp;
  members: string;
  /** The doubt about a class that no example shows. */
  doubt: number;
  /** How a statement names it. */
  words: RegExp;
}

export const CHARACTER_CLASSES: CharacterClass[] = [
  {
    name: "a small letter",
    pattern: /[a-z]/,
    members: "abcdefghijklmnopqrstuvwxyz",
    doubt: 0.3,
    words: /lower|letters?\b|alphabet|alphanum/,
  },
  {
    name: "a capital",
    pattern: /[A-Z]/,
    members: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    doubt: 0.3,
    words: /upper|capital|(?<!lower-? ?case (?:\w+ )?)(?:letters?\b|alphabet|alphanum)/,
  },
  { name: "a digit", pattern: /\d/, members: "0123456789", doubt: 0.3, words: /digit|numer|alphanum|numbers/ },
  { name: "a space", pattern: / /, members: " ", doubt: 0.3, words: /space|words|sentence/ },
  {
    name: "punctuation",
    pattern: /[!-/:-@[-`{-~]/,
    members: "!,.-_?@#[]{}()'/:;`~*+",
    doubt: 0.33,
    words: /punctuation|symbol|special|comma|paren|bracket|['"][^\w\s]['"]/,
  },
  {
    name: "a tab or line break",
    pattern: /[\t\n\r]/,
    members: "\n\t",
    doubt: 0.45,
    words: /whitespace|newline|\btabs?\b/,
  },
  {
    name: "a character beyond ASCII",
    pattern: /[\u0080-\uffff]/,
    members: "éÉñßΩж中",
    doubt: 0.55,
    words: /unicode|utf/,
  },
];

/** The part of a sentence that lists the only characters allowed. */
const ONLY =
  /(?:contains?|consists?|composed|made up|comprised)(?: of)? (?:only|solely|just)\b[^.]*|only (?:contains?|consists? of|has)\b[^.]*|(?:contains?|consists? of) [^.]* only\b|(?:string|word|list)s? (?:of|representing|with)[^.,]{0,25} (?:lower|upper)-? ?case[^.,]*/;

export function isBalanced(text: string): boolean {
  let depth = 0;
  for (const character of text) {
    depth += Number("([{".includes(character)) - Number(")]}".includes(character));
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** A text with each run of digits and of letters reduced to one mark: `12 apples` gives `9 a`. */
export const skeletonOf = (text: string): string => text.replace(/[A-Za-z]+/g, "a").replace(/\d+/g, "9");
export const wordsOf = (text: string): string[] => text.replace(/\d+/g, "9").split(" ").filter(Boolean);

export function textsOf(slot: Slot): string[] {
  return [...new Set(slot.examples.filter((example) => typeof example === "string"))];
}

function textRule(trait: string, doubt: number, test: (text: string) => boolean): Rule {
  return { trait, doubt, breaks: (seen: View) => seen.kind === "str" && test(seen.value) };
}

function alphabetRules(texts: string[], { prose }: Evidence, judges: boolean): Rule[] {
  const only = ONLY.exec(prose)?.[0];
  const listed = only !== undefined && CHARACTER_CLASSES.some(({ words }) => words.test(only));
  const characters = [...texts.join("")];
  const rules = CHARACTER_CLASSES.map(({ name, pattern, members, doubt, words }): Rule => {
    const stated = listed && !judges && (words.test(only) ? 0.08 : FORBIDDEN);
    const rule = textRule(`has ${name}`, stated || (words.test(prose) ? doubt - 0.12 : doubt), (text) =>
      pattern.test(text),
    );
    return { ...rule, overlooked: /[^ -~]/.test(members) };
  });
  // Examples such as "aab" are a habit, where "()" and "01" are an alphabet.
  const habit = characters.every((character) => /[a-fx-z ]/i.test(character));
  if (looksClosed(characters, 6) && !habit && !judges) {
    const known = new Set(characters);
    rules.push(
      textRule("has a character that no example has", 0.8, (text) => [...text].some((one) => !known.has(one))),
    );
  }
  if (/hexadecimal/.test(prose)) rules.push(textRule("not hexadecimal", 0.85, (text) => /[^\da-f]/i.test(text)));
  return rules;
}

function formRules(texts: string[], { prose }: Evidence, judges: boolean): Rule[] {
  const filled = texts.filter(Boolean);
  // Spacing is free in running text, but not where it separates the fields of a format.
  const coded = looksClosed([...texts.join("")], 6);
  const free = !coded && !/single spaces?|space[- ](?:separated|delimited)/.test(prose);
  const spacing = free && /space/.test(prose) ? 0.16 : free ? 0.25 : 0.45;
  const digits = Math.max(9, ...filled.flatMap((text) => text.match(/\d+/g) ?? []).map(({ length }) => length));
  const rules = [
    textRule("has spaces in a row", spacing, (text) => text.includes("  ")),
    textRule("has a space at an end", spacing + 0.03, (text) => text.startsWith(" ") || text.endsWith(" ")),
  ];
  const numerals = [
    textRule("has a very long number", 0.55, (text) =>
      (text.match(/\d+/g) ?? []).some(({ length }) => length > digits),
    ),
    textRule("has a number with a leading zero", judges ? 0.15 : 0.4, (text) => /(?<![\d.])0\d/.test(text)),
    textRule("has the number zero", judges ? 0.13 : 0.35, (text) => /(?<![\d.])0+(?![\d.])/.test(text)),
  ];
  if (!coded) rules.push(...numerals);
  if (judges || filled.length < 2) return rules;
  if (filled.some((text) => /[([{]/.test(text))) {
    rules.push(textRule("has unbalanced brackets", belief(0.4, 0.6 ** filled.length), (text) => !isBalanced(text)));
  }
  const [skeleton = "", ...others] = new Set(filled.map(skeletonOf));
  if (!others.length && skeleton !== "a") {
    const doubt = belief(skeleton.includes("9") ? 0.5 : 0.1, 0.55 ** filled.length);
    rules.push(textRule(`not of the form "${skeleton}"`, doubt, (text) => skeletonOf(text) !== skeleton));
  }
  const words = filled.flatMap(wordsOf);
  if (words.every((word) => word.length === 1) && words.length > filled.length + 3) {
    rules.push(
      textRule("has a word of several characters", 0.75, (text) => wordsOf(text).some((word) => word.length > 1)),
    );
  } else if (looksClosed(words, 12) || (words.length >= 20 && new Set(words).size <= words.length / 2)) {
    rules.push(
      textRule("has a word that no example has", 0.75, (text) => wordsOf(text).some((word) => !words.includes(word))),
    );
  }
  return rules;
}

/** Rules on characters, words and form. A function that judges whether a text is valid must take any text. */
export function textRules(slot: Slot, evidence: Evidence): Rule[] {
  const judges =
    /\b(?:validat\w+|is valid\b.*\b(?:otherwise|false|no)\b|(?:whether|if) (?:\w+ ){1,4}is (?:an? )?valid)/.test(
      evidence.prose,
    );
  const texts = textsOf(slot);
  return [...alphabetRules(texts, evidence, judges), ...formRules(texts, evidence, judges)];
}
