import type { Compare } from "../domain/problem.js";

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const LARGEST_TOLERANCE = 0.1;
const LONGEST_SENTENCE = 600;

/** `5*10^-7`, `10^-6`, `1e-6`, `0.000001`, and `10 - 6`, which is what a scraped superscript leaves. */
const SMALL_NUMBER =
  /(?<![\d.])(?:(?:(\d) ?\* ?)?10 ?\^? ?\(? ?- ?(\d{1,2})|(\d(?:\.\d+)?e-\d{1,2}|0\.0*[1-5]))(?!\.?\d| ?\*| ?(?:<|≤|\\le))/g;
const LEADS_A_BOUND =
  /(?:\b(?:exceed\w*|most|within|than|over|under|to|of|below|is|be|errors?|tolerance|precision)|≤|±|\\pm|\\le\w*|<=?)[ :(]*$/;
const ENDS_A_BOUND = /^\)? (?:absolute|relative|error|precision|accuracy|tolerance)/;
const NAMES_AN_ERROR = /\b(?:errors?|toleran\w+|precision|accura\w+|epsilon|inaccuracy)\b/;
const NAMES_A_GAP = /\b(?:within|differ\w*|deviat\w*)\b|\| ?\w+ ?- ?\w+ ?(?:\\right)?\||\babs ?\(/;
const NAMES_ACCEPTANCE =
  /\b(?:accept\w*|correct\w*|jury|judge\w*|(?:actual|true|exact|expected|real) (?:answer|value))\b/;
const CHECKER_FORMULA = /\bchecker\b.*\bcorrect\b/;
const DIGITS = new RegExp(
  `\\b(?:at least|accura\\w+ (?:up )?(?:to|of)|(?:correct|precise) (?:up )?to|precision of|no (?:less|fewer) than) (?:at least )?` +
    `(\\d{1,2}|${NUMBER_WORDS.join("|")}) (?:correct )?(?:decimal (?:places|digits)|(?:digits|places) after)`,
);
/** A tolerance grows with the answer only where the statement says so, in words or by dividing by the answer. */
const RELATIVE = [
  /\brelative(?:ly)?\b.{0,40}\b(?:error|absolute|precision|toleran|accura|differen|deviat)/,
  /\b(?:absolute\w*|errors?|precision|tolerance)\b.{0,60}\brelative(?:ly)?\b/,
  /(?:\||\babs\b).{0,40}max ?(?:\\left)?\((?: ?1(?:\.0)? ?,|.{1,20}, ?1 ?(?:\\right)?\))/,
  /\bsignificant (?:digits|figures)/,
];
const ANY_CASE = [
  /\b(?:print|output|write)\b.{0,80}\bin (?:any|arbitrary|either|an arbitrary) (?:letter )?(?:case|register)(?: ?[.(:;]|$| you|,? (?:for example|e\.g|i\.e|upper|lower))/,
  /\b(?:printed|output|written|letters?)\b.{0,40}\bin (?:either )?(?:upper|lower)[- ]?(?:case)? or (?:in )?(?:lower|upper)[- ]?case\b.{0,40}\baccepted\b/,
  /\b(?:may|can) (?:print|output)\b.{0,60}\b(?:upper|lower)[- ]?(?:case)? or (?:in )?(?:lower|upper)[- ]?case/,
  /\b(?:output|answer|checker|judge)s? (?:is|are) (?:case[- ]insensitive|not case[- ]sensitive)/,
  /\b(?:print|output)\b.{0,40}\b(?:yes|no)\b.{0,60}\(case[- ]insensitive\)/,
  /"yes".{0,30}"yes".{0,30}"yes".{0,60}\b(?:recogni[sz]ed|accepted)\b/,
];

/** Plain lower-case sentences, with LaTeX and HTML reduced to what they would read as. */
function sentencesOf(statement: string): string[] {
  return statement
    .toLowerCase()
    .replace(
      /⁻([⁰¹²³⁴-⁹]{1,2})/g,
      (_, digits: string) => `^-${[...digits].map((it) => SUPERSCRIPTS.indexOf(it)).join("")}`,
    )
    .replace(/<sup[^<>]{0,80}>|\*\*(?= ?\(?-\d)/g, "^")
    .replace(/\\(?:times|cdot)|[×·⋅]/g, "*")
    .replace(/[−–‑]|&minus;/g, "-")
    .replace(/<\/?[a-z][^<>]{0,80}>|\\(?:text\w*|math\w+|rm|[,!;()])|[${}`]/g, "")
    .split(/(?<=[.!?])\s|\n[ \t\r]{0,8}\n/)
    .filter((sentence) => sentence.length <= LONGEST_SENTENCE)
    .map((sentence) => sentence.replace(/\s+/g, " "));
}

function toleranceIn(sentence: string): number | undefined {
  const allowsError =
    NAMES_AN_ERROR.test(sentence) ||
    CHECKER_FORMULA.test(sentence) ||
    (NAMES_A_GAP.test(sentence) && NAMES_ACCEPTANCE.test(sentence));
  for (const match of allowsError ? sentence.matchAll(SMALL_NUMBER) : []) {
    const [, factor = "1", exponent, plain] = match;
    const [before, after] = [sentence.slice(0, match.index), sentence.slice(match.index + match[0].length)];
    if (!LEADS_A_BOUND.test(before) && !ENDS_A_BOUND.test(after)) continue;
    const tolerance = Number(plain ?? `${factor}e-${exponent}`);
    if (tolerance > 0 && tolerance <= LARGEST_TOLERANCE) return tolerance;
  }
  return undefined;
}

function digitsIn(sentence: string): number | undefined {
  const count = DIGITS.exec(sentence)?.[1];
  const digits = count && (NUMBER_WORDS.includes(count) ? NUMBER_WORDS.indexOf(count) : Number(count));
  return digits ? Number(`1e-${digits}`) : undefined;
}

/** The tolerance and the freedom of letter case that a statement grants. */
export function compareFromStatement(statement: string): Compare {
  const sentences = sentencesOf(statement);
  const tolerance = [...sentences.map(toleranceIn), ...sentences.map(digitsIn)].find((it) => it !== undefined);
  const anyCase = sentences.some((sentence) => ANY_CASE.some((wording) => wording.test(sentence)));
  const absolute = tolerance !== undefined && !sentences.some((sentence) => RELATIVE.some((it) => it.test(sentence)));
  return {
    ...(tolerance !== undefined && { float_tolerance: tolerance }),
    ...(absolute && { absolute }),
    ...(anyCase && { ignore_case: true }),
  };
}
