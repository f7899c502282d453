/** Limits on numbers and lengths that are told in words. */

import { comparison, holds, type Sign } from "../../../spec/comparisons.js";
import { apply, constant, constantValue, type Expression, plus, variable } from "../../../spec/expression.js";
import { isColumn, type Rule, type Variable } from "../../../spec/model.js";
import { OPEN_COUNT } from "../format/open-ended.js";
import { allOf, isNumber, isText, limit, measureOf, OPERAND, operandOf, type Phrase, type Wording } from "./phrase.js";
import { describedSubjects, namesNothing, subjectsOf } from "./subjects.js";

const NOT = "(?:(?:does|do|will|should|can|must) ?not|(?:doesn|don|won|can)'t|not|no|never)(?: be| have| contain)?";
const SIGNS: [words: string, sign: Sign][] = [
  [
    `${NOT} (?:exceed(?:s|ing)?|(?:greater|more|larger|bigger|longer|higher) th[ae]n)|at most|up to|(?:less|smaller) than or equal to|a maximum of`,
    "≤",
  ],
  [`${NOT} (?:less|smaller|fewer|shorter|lower) th[ae]n|at least|(?:greater|larger|more) than or equal to`, "≥"],
  ["(?:strictly )?(?:less|smaller|fewer|shorter) than", "<"],
  ["(?:strictly )?(?:greater|larger|more|longer) than", ">"],
  [`${NOT} equal(?: to)?|different from`, "≠"],
];
/** "No jar is larger than 9." */
const DENIED: Partial<Record<Sign, Sign>> = { ">": "≤", "<": "≥" };
const UNIT = String.raw`(?: (?:(?:lowercase|uppercase|small|capital|Latin|English|decimal|lower-?|upper-?|case|or|and) )*(?=(digits?|characters?|letters?|symbols?)\b))?`;
const SUM = `(?:sum|total)(?: (lengths?))? of (?:the |all |values? |of )*(?:(lengths?) of (?:the |all |strings? )*)?`;

/** "At least one cell is black" counts things; it bounds no variable. */
const COUNTS_THINGS =
  /^ (?!and\b|or\b|in\b|by\b|inclusive|each\b|separated|which|that\b|where|for\b|with|long\b|but\b|over\b|consist)[a-z]{2}/;
const DERIVED = /\b(?:answer|result|number of|sum|total|product|difference|distance)\b(?![^.]*\band\b)/;

/** Holds the phrase's subjects to a bound: on the value, the length, the number of digits or the absolute value. */
function bound(phrase: Phrase, sign: Sign, written: string | undefined, unit: string | undefined): Rule[] | undefined {
  const { rest, match } = phrase;
  const operand = operandOf(phrase, written);
  const before = rest.slice(0, match.index);
  if (!operand) return undefined;
  const ofLength = unit !== undefined || /\blengths?\b|number of (?:digits|characters|letters)/.test(before);
  const described = phrase.format.stdin && namesNothing(phrase) ? describedSubjects(phrase) : [];
  const fitting = (fits: (one: Variable) => boolean): Variable[] =>
    described.some(fits) ? described.filter(fits) : subjectsOf(phrase, fits);
  const texts = ofLength ? fitting(isText) : [];
  const subjects = texts.length || (unit && !/digit/.test(unit)) ? texts : fitting(isNumber);
  // A contest bounds every value, so a limit that finds one with no bound is its limit, whatever nouns stand near.
  const awaited = phrase.format.stdin && subjects.every(({ name }) => !phrase.bounded.has(name));
  const ownWords = awaited && (described.length > 0 || !namesNothing(phrase)) && !phrase.binding;
  const counts = !unit && COUNTS_THINGS.test(rest.slice(match.index + match[0].length));
  if (counts && (!awaited || /^at least/i.test(match[0]))) return undefined;
  if (
    DERIVED.test(before.replace(/number of (?:digits|characters|letters)/, "")) &&
    (!ownWords || /\bsum\b|\bproduct\b/.test(before))
  )
    return undefined;
  const ofDigits = unit
    ? /digit/.test(unit)
    : /number of digits|\b(?:[Ii]ts length|length of the (?:number|integer))/.test(before);
  const absolute = /absolute|magnitude|modul(?:us|o\b(?! \d))/.test(rest) && (sign === "≤" || sign === "<");
  return allOf(
    subjects.map((one) => {
      if (isNumber(one) && ofDigits) return digitBound(phrase, one, sign, operand);
      return limit(phrase, absolute ? apply("abs", measureOf(one)) : measureOf(one), sign, operand);
    }),
  );
}

function digitBound(phrase: Phrase, one: Variable, sign: Sign, digits: Expression): Rule[] | undefined {
  const size = apply("abs", variable(one.name));
  const under = (count: Expression): Rule[] | undefined => limit(phrase, size, "<", apply("^", constant(10), count));
  const from = (count: Expression): Rule[] | undefined =>
    constantValue(count) === 0n ? [] : limit(phrase, variable(one.name), "≥", apply("^", constant(10), count));
  if (sign === "=") return allOf([under(digits), from(plus(digits, -1))]);
  return sign === "≤" || sign === "<"
    ? under(plus(digits, sign === "<" ? -1 : 0))
    : from(plus(digits, sign === "≥" ? -1 : 0));
}

function eachNumber(phrase: Phrase, rule: (value: Expression) => Rule[] | undefined): Rule[] | undefined {
  const texts = /\blength\b/.test(phrase.rest.slice(0, phrase.match.index)) ? subjectsOf(phrase, isText) : [];
  return allOf((texts.length ? texts : subjectsOf(phrase, isNumber, true)).map((one) => rule(measureOf(one))));
}

function remainder(phrase: Phrase, divisor: Expression | undefined, sign: Sign, left: number): Rule[] | undefined {
  return divisor && eachNumber(phrase, (value) => limit(phrase, apply("%", value, divisor), sign, constant(left)));
}

function sumOf(phrase: Phrase): Rule[] | undefined {
  const [, lengths, lengthsOf, terms = "", words = "", written] = phrase.match;
  const sign = SIGNS.find(([pattern]) => new RegExp(`^(?:${pattern})$`).test(words))?.[1] ?? "=";
  const named = terms.split(/,? and (?:the sum of )?(?:of )?|, /).map((term) => operandOf(phrase, term));
  const unnamed = (): Expression[] =>
    subjectsOf(phrase, lengths || lengthsOf ? isText : (one) => isNumber(one) && isColumn(one)).map(measureOf);
  const summed = named.every((term) => term !== undefined)
    ? named.map((term) => (lengths || lengthsOf ? apply("abs", term) : term))
    : unnamed();
  return allOf(summed.map((term) => limit(phrase, apply("sum", term), sign, operandOf(phrase, written))));
}

export const NUMBER_WORDINGS: Wording[] = [
  {
    pattern: new RegExp(
      String.raw`\b(?:at most|up to|no more than|between \d and) ${OPERAND}(?: (?:test ?cases|cases|lines|data ?sets)\b|(?<=\bcases\b.*))`,
      "gi",
    ),
    read(phrase) {
      const most = phrase.format.variables.has(OPEN_COUNT) && operandOf(phrase, phrase.match[1]);
      return most
        ? [
            holds(comparison(variable(OPEN_COUNT), "≤", most)),
            holds(comparison(variable(OPEN_COUNT), "≥", constant(1))),
          ]
        : undefined;
    },
  },
  {
    pattern: new RegExp(
      String.raw`${SUM}(.+?)(?: (?:over|across|in|for|among|on) (?:all|the|every|a)\b[\w ]*?)?,? (?:is |are |will be |both )?(${SIGNS.map(([words]) => words).join("|")}|equals?(?: to)?|is(?: exactly)?) ${OPERAND}`,
      "gi",
    ),
    read: sumOf,
  },
  {
    pattern: new RegExp(String.raw`\b(?:sums?|adds?)(?: up)? to (?:exactly )?${OPERAND}`, "gi"),
    read(phrase) {
      const summed = subjectsOf(phrase, (one) => isNumber(one) && isColumn(one)).map(measureOf);
      return allOf(summed.map((term) => limit(phrase, apply("sum", term), "=", operandOf(phrase, phrase.match[1]))));
    },
  },
  {
    pattern: new RegExp(
      String.raw`(?:(?:between|from|at least) ${OPERAND} (?:and (?:at most|no more than)|and|to|through|up to) |(?:range|interval|segment) \[(.+?)(?:[,;] ?|\.\.+))${OPERAND}\]?${UNIT}`,
      "gi",
    ),
    read(phrase) {
      const [, from, opening, to, unit] = phrase.match;
      const strict = /\bexclusive|strictly between/.test(phrase.rest);
      return allOf([
        bound(phrase, strict ? ">" : "≥", from ?? opening, unit),
        bound(phrase, strict ? "<" : "≤", to, unit),
      ]);
    },
  },
  ...SIGNS.map(
    ([words, sign]): Wording => ({
      pattern: new RegExp(String.raw`\b(?:${words}) ${OPERAND}${UNIT}`, "gi"),
      read(phrase) {
        const denied = /(?:^|, |\b(?:and|that) )no(?:ne)? [\w ]* $/i.test(phrase.rest.slice(0, phrase.match.index));
        return bound(phrase, (denied && DENIED[sign]) || sign, phrase.match[1], phrase.match[2]);
      },
    }),
  ),
  {
    pattern: new RegExp(
      String.raw`\b(?:of length|length-|length (?:of [\w{}, ]+? )?(?:is|equals)(?: equal)?(?: to)?(?: exactly)?) ?${OPERAND}`,
      "gi",
    ),
    read: (phrase) => {
      const texts = subjectsOf(phrase, isText, true);
      return texts.length
        ? allOf(texts.map((one) => limit(phrase, measureOf(one), "=", operandOf(phrase, phrase.match[1]))))
        : [];
    },
    inAsides: true,
  },
  {
    pattern:
      /\b(?:exactly|consist(?:s|ing) of|has|an?) (\w+)[- ](?:(?:lowercase|uppercase|Latin|English|decimal) )*(?=(digits?|characters?|letters?)\b)/gi,
    read: (phrase) => bound(phrase, "=", phrase.match[1], phrase.match[2]),
  },
  {
    pattern: new RegExp(String.raw`\b(\w+) or (less|fewer|more|greater)\b${UNIT}`, "gi"),
    read: (phrase) =>
      bound(phrase, /less|fewer/.test(phrase.match[2] ?? "") ? "≤" : "≥", phrase.match[1], phrase.match[3]),
  },
  {
    pattern: /\bnon-? ?negative\b/gi,
    read: (phrase) => eachNumber(phrase, (value) => limit(phrase, value, "≥", constant(0))),
  },
  {
    pattern: /\bnon-? ?zero\b/gi,
    read: (phrase) => eachNumber(phrase, (value) => limit(phrase, value, "≠", constant(0))),
  },
  {
    pattern: /\b(?:positive|natural)\b(?: \( ?> 0\))?(?! or\b| and negative)/gi,
    read: (phrase) => eachNumber(phrase, (value) => limit(phrase, value, ">", constant(0))),
  },
  {
    pattern:
      /\b(?:(?:is|are) (?:always |both |all )?(even|odd)\b(?! or)|(even|odd)(?= (?:positive )?(?:integer|number)s?\b(?! of)))/gi,
    read: (phrase) => remainder(phrase, constant(2), "=", /odd/i.test(phrase.match[0]) ? 1 : 0),
    inAsides: true,
  },
  {
    pattern: new RegExp(String.raw`\b(not )?(?:an? )?(?:multiples? of|divisible by) ${OPERAND}`, "gi"),
    read: (phrase) => remainder(phrase, operandOf(phrase, phrase.match[2]), phrase.match[1] ? "≠" : "=", 0),
  },
  {
    pattern: /\b(?:co-?prime|relatively prime)\b/gi,
    read(phrase) {
      const pair = subjectsOf(phrase, isNumber, true).map(measureOf);
      return pair.length === 2 ? limit(phrase, apply("gcd", ...pair), "=", constant(1)) : undefined;
    },
  },
  {
    pattern: /(?<!not (?:an? )?)\bprimes?\b/gi,
    read: (phrase) => eachNumber(phrase, (value) => limit(phrase, apply("prime", value), "=", constant(1))),
  },
];
