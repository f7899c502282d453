/** Tells a contest statement's explanations, which restrict nothing, from its promises. */
import { PROMISE, type Sentence } from "../statement/sections.js";
import { blank, type Progress, spaces } from "./progress.js";

/** Words that give "you may assume" a claim on the input. Without one, a story only settles the rules of its world. */
const ABOUT_INPUT =
  /[≤<≥>≠]|\b(?:no (?:two|three)|exists?|unique|always|never|at (?:least|most)|exactly|possible|distinct|different|connected|reach\w*|valid|correct|consistent|answer|solution|input|given|there (?:is|are|will)|all|every|ties?)\b/i;
const RESTATES = /,? \(?\b(?:i\.e\.|that is,|in other words|(?:more )?formally),? /i;
const ALLOWS = /\b(?:may|can|might|could|it is possible (?:that|for)|not necessarily)\b/i;
const FORBIDS =
  /\b(?:not|no|only|never|cannot|at (?:most|least)|exactly|always|but|reach\w*|(?:any|every) other)\b|n't/i;
const MEANINGS = [
  // What follows a name and its bounds: "n (1 ≤ n ≤ 9), the number of different jars".
  /(?<=[)\d]|\b\w(?:_\w)?|integers|numbers)[,:] (?:the|how|giving|which is|specifying|telling)\b(?:(?!\b(?:integers?|followed|each|all)\b)[^()])*/g,
  /\b\w(?:_\w)? (?:\([^()]*\) )?(?:is|are) the (?!same)(?:(?!\b(?:integers?|followed)\b)[^()])*/g,
  /^(?:This|That|These|It) (?:means|indicates?|describes?|are the|is the)\b.*/g,
  /^If\b(?!.*\b(?:must|always|never|also|will (?:not )?be)\b).*/g,
  /\bin the (?:same )?order\b[^,.;]*|\bexactly (?=(?:one|two|\w) (?:lines?|words?|sequences?|integers?))/g,
];

export function isPromise({ text, section }: Sentence): boolean {
  if (section === "input" && /\bit (?:also |always )?holds that\b|\binput (?:is|will be) such that\b/i.test(text))
    return true;
  return PROMISE.test(text) && (section !== "legend" || !/\bassume\b/.test(text) || ABOUT_INPUT.test(text));
}

/** Whether a sentence only allows something: "Several may arrive at the same time." */
export const onlyAllows = (text: string): boolean =>
  ALLOWS.test(text) &&
  !FORBIDS.test(text.replace(/not necessarily/, "")) &&
  !PROMISE.test(text) &&
  !/[≤<].*[≤<]|\blines?\b.*\bcontain/.test(text);

/** What is left of a sentence without its explanations. Words that a formula restates go with the formula. */
export function withoutExplanations({ sentence: { text }, rest, binding, rules }: Progress): string {
  const led = rest.replace(/\b(?:such that|satisf\w+|it holds that)(?= {4})/gi, spaces);
  const restated = RESTATES.exec(text);
  const halves = restated ? [led.slice(0, restated.index), led.slice(restated.index + restated[0].length)] : [];
  if (rules.length && halves.some((half) => !/[a-z]{2}/i.test(half.replace(/\b(?:and|for|all|each)\b/g, ""))))
    return "";
  if (binding) return led;
  const meanings = MEANINGS.flatMap((pattern) => [...text.matchAll(pattern)]);
  return meanings.reduce((left, { index, 0: words }) => blank(left, index, index + words.length), led);
}
