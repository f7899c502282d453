/** Tells a contest statement's explanations, which restrict nothing, from its promises. */
import { PROMISE, type Sentence } from "../statement/sections.js";
import { clause, type Wording } from "./phrase.js";
import { blank, type Progress, spaces } from "./progress.js";

/** Words that give "you may assume" a claim on the input. Without one, a story only settles the rules of its world. */
const ABOUT_INPUT =
  /[≤<≥>≠]|\b(?:no (?:two|three)|exists?|unique|always|never|at (?:least|most)|exactly|possible|distinct|different|connected|reach\w*|valid|correct|consistent|answer|solution|input|given|there (?:is|are|will)|all|every|ties?)\b/i;
const RESTATES = /,? \(?\b(?:i\.e\.|that is,|in other words|(?:more )?formally),? /i;
const ALLOWS = "may|can|might|could|it is possible (?:that|for)|not necessarily";
const UNIVERSAL =
  /^\s*(?:(?:Note|Also|Furthermore|Moreover|Additionally),? (?:that )?)?(?:no|nobody|none|every|everyone|all|each|any)\b/i;
const DESCRIBES =
  /\b(?:lines?|separated|given|describ\w+|represent\w*|denot\w+|means?|correspond\w*|indicat\w+|specif\w+|numbered|labell?ed|identified|indexed|measured|written|consists?|starts? with|begins? with|integers?|following|either|one of|form|format|cases?|directions?|bidirectional|two-way|undirected)\b/i;
const FORBIDS =
  /\b(?:not|no|only|never|cannot|at (?:most|least)|exactly|always|but|reach\w*|(?:any|every) other|between \d|from \d|up to|either|(?:more|less) than (?!on))\b|n't/i;
const MEANINGS = [
  // What follows a name and its bounds: "n (1 ≤ n ≤ 9), the number of different jars".
  /(?<=[)\d]|\b\w(?:_\w)?|integers|numbers)[,:] (?:the|how|giving|which is|specifying|telling)\b(?:(?!\b(?:integers?|followed|each|all)\b)[^()])*/g,
  /\b\w(?:_\w)? (?:\([^()]*\) )?(?:is|are) the (?!same)(?:(?!\b(?:integers?|followed)\b)[^()])*/g,
  /^(?:This|That|These|It) (?:means|indicates?|describes?|are the|is the)\b.*/g,
  /\b(?:is|are) (?:numbered|labell?ed|indexed)\b[^;]*/g,
  /^If\b(?!.*\b(?:must|always|never|also|will (?:not )?be)\b).*/g,
  /\bin the (?:same )?order\b[^,.;]*|\bexactly (?=(?:one|two|\w) (?:lines?|words?|sequences?|integers?))/g,
];

export function isPromise({ text, section }: Sentence): boolean {
  if (section === "input" && /\bit (?:also |always )?holds that\b|\binput (?:is|will be) such that\b/i.test(text))
    return true;
  return PROMISE.test(text) && (section !== "legend" || !/\bassume\b/.test(text) || ABOUT_INPUT.test(text));
}

/** A clause that only allows something: "several may arrive at the same time". */
export const ALLOWANCE: Wording = {
  pattern: clause(ALLOWS),
  read: ({ match: [words], binding }) =>
    binding || FORBIDS.test(words.replace(/not necessarily/, "")) ? undefined : [],
  inAsides: true,
};

/**
 * Whether a clause that is left says what holds of all things of a kind, or of none: "Nobody knows himself." Those that
 * tell how things are written or what they stand for do not.
 */
export const statesFact = (left: string): boolean =>
  left
    .split(/[;:]|, and /)
    .some((part) => UNIVERSAL.test(part) && !DESCRIBES.test(part) && /\w+ \w+ \w+ \w+/.test(part));

/** What is left of a sentence without its explanations. Words that a formula restates go with the formula. */
export function withoutExplanations({ sentence: { text }, rest, binding, rules }: Progress): string {
  const led = rest.replace(/"[<>]"/g, spaces).replace(/\b(?:such that|satisf\w+|it holds that)(?= {4})/gi, spaces);
  const restated = RESTATES.exec(text);
  const halves = restated ? [led.slice(0, restated.index), led.slice(restated.index + restated[0].length)] : [];
  if (rules.length && halves.some((half) => !/[a-z]{2}/i.test(half.replace(/\b(?:and|for|all|each)\b/g, ""))))
    return "";
  if (binding) return led;
  const meanings = MEANINGS.flatMap((pattern) => [...text.matchAll(pattern)]);
  return meanings.reduce((left, { index, 0: words }) => blank(left, index, index + words.length), led);
}
