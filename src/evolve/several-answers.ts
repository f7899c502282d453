import { readStatement, splitSentences } from "./read/statement/sections.js";

const WRITE = "(?:print|output|return|display|find|give|choose|report|construct|list|submit)";
const ANSWERS = "(?:answers?|solutions?|outputs?|ways?|variants?|options?)";
/** After "any", these speak of how an answer is spelled, or of the task, and not of which answer it is. */
const NOT_A_CHOICE = String.raw`(?! (?:\w+ )?(?:case|register|letters?|extra|leading|trailing|spaces?|whitespace|precision|number of|format)\b)`;

const ALLOWANCES = [
  String.raw`\b(?:multiple|several|many|more than one|two or more|not unique|ties?)\b.*\b(?:any(?:one)?|either|whichever|arbitrary|one of (?:them|these|those))\b${NOT_A_CHOICE}(?: of (?:them|these|those)| one|\W*$|.*\b(?:accepted|correct|do|fine|allowed|${ANSWERS})\b)`,
  String.raw`\b(?:multiple|several|many|more than one)\b.*\b${WRITE} (?:out )?any\b${NOT_A_CHOICE}`,
  String.raw`(?<!not |n't |never )\b(?:print|output|return) (?:out )?(?:any|an arbitrary)\b${NOT_A_CHOICE}`,
  String.raw`\bany (?:(?:valid|correct|such|optimal|suitable) (?:\w+ )?\w+|of (?:them|these|those)|${ANSWERS} (?:that|which) satisf\w+[^.]*) (?:will be|is|would be|are) (?:also )?(?:accepted|considered correct|judged|fine|acceptable)`,
  String.raw`\b(?:print|output|find|construct|show) one (?:such|possible|of the possible|valid|example)\b`,
  String.raw`\b(?:other|another|different) ${ANSWERS}\b[^.]*\b(?:also )?(?:accepted|correct|acceptable)\b`,
].map((source) => new RegExp(source, "i"));

const ANY_ORDER = [
  String.raw`\b(?:print|output|return|answer|result)(?:ed|s|ing)?\b(?:(?!\b(?:if|whether|of ways)\b)[^.])*\bin (?:any|an? arbitrary|arbitrary|whatever) order\b`,
  String.raw`\border(?:ing)?\b[^.]*\b(?:print|output|return|result|answer)\w*[^.]*(?:(?:does not|doesn't) matter|is (?:not important|irrelevant|arbitrary))`,
  String.raw`\b(?:output|result|answer|returned)\b[^.]*\border (?:does not|doesn't) matter`,
].map((source) => new RegExp(source, "i"));

/** These let one answer be written in several ways, which comparison takes care of. */
const SPELLING =
  /\b(?:absolute|relative) (?:or \w+ )?(?:error|difference)|\b(?:any|either|arbitrary) (?:letter )?case\b|\b(?:upper|lower) ?case\b.*\b(?:accepted|recogni[sz]ed)/i;

function sentencesOf(statement: string | undefined): string[] {
  const { sentences, lines } = readStatement(statement ?? "");
  return [
    ...sentences.filter(({ section }) => section !== "input").map(({ text }) => text),
    ...lines.examples.flatMap(splitSentences),
  ];
}

export function allowsAnyOrder(statement: string | undefined): boolean {
  return sentencesOf(statement).some((text) => ANY_ORDER.some((pattern) => pattern.test(text)));
}

/** The sentence that allows more than one answer, if there is one. With `ordered`, a free order is such a choice. */
export function severalAnswers(statement: string | undefined, ordered = true): string | undefined {
  const patterns = ordered ? [...ALLOWANCES, ...ANY_ORDER] : ALLOWANCES;
  return sentencesOf(statement).find((text) => !SPELLING.test(text) && patterns.some((pattern) => pattern.test(text)));
}
