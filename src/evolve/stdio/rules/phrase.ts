/** What a wording is given to work with, and whom its words are about. */
import { apply, type Expression, variable } from "../expression.js";
import type { InferredFormat } from "../format/infer-format.js";
import { isEnglishLetter } from "../format/mentions.js";
import type { Rule, Variable } from "../model.js";
import type { Sign } from "../statement/chains.js";
import { NAME, parseExpression } from "../statement/math.js";
import type { Sentence, Statement } from "../statement/sections.js";
import { comparison, comparisonRules } from "./chain-rules.js";
import { variablesNamed } from "./resolve-names.js";

export interface Phrase {
  format: InferredFormat;
  statement: Statement;
  sentence: Sentence;
  /** The sentence with all that is already understood blanked out. */
  rest: string;
  match: RegExpExecArray;
  /** The rules read so far. */
  earlier: readonly Rule[];
  /** Whether a formula gives this variable an upper bound. */
  isBounded(name: string): boolean;
}

/** A way of saying something, and the rules that it means. It gives nothing where it turns out not to apply. */
export interface Wording {
  pattern: RegExp;
  read(phrase: Phrase): Rule[] | undefined;
  /** It also counts in the explanation after a dash, where most words restrict nothing. */
  inAsides?: boolean;
}

/** A number or a short formula among words. */
export const OPERAND = String.raw`(-? ?[\w|(][\w^{}|().]*?(?:(?: ?[-+*/] ?|\^)[\w|({][\w^{}|()]*)*)(?=[ ,;:)]|\.(?!\d)|$)`;

export const isNumber = (one: Variable): boolean => one.kind === "number";
export const isText = (one: Variable): boolean => one.kind === "text";
/** It repeats within one case. */
export const isColumn = (one: Variable): boolean => one.loops.some((around) => !around.cases);

export function operandOf({ format }: Phrase, text: string | undefined): Expression | undefined {
  return parseExpression(text ?? "", 0, (name) => variablesNamed(format, name).length > 0)?.expression;
}

/** The number itself, or a text's length. */
export const measureOf = (one: Variable): Expression =>
  isText(one) ? apply("abs", variable(one.name)) : variable(one.name);

/** Joins the rules of several parts, all of which must have been understood. */
export function allOf(parts: (Rule[] | undefined)[]): Rule[] | undefined {
  return parts.length && parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

export function limit(phrase: Phrase, left: Expression, sign: Sign, right: Expression | undefined): Rule[] | undefined {
  return right && comparisonRules(phrase.format, comparison(left, sign, right));
}

interface Group {
  at: number;
  names: string[];
}

/** The lists of variables that a sentence names, leaving out counts such as the `n` of "n integers". */
function namedGroups({ format, rest, match }: Phrase): Group[] {
  const groups: Group[] = [];
  let end = -1;
  for (const { 0: written, index: at } of rest.matchAll(new RegExp(String.raw`(?<![\w^])${NAME}`, "g"))) {
    const names = variablesNamed(format, written);
    const counts =
      /^ (?:[\w-]+ ){0,2}(?:integers|numbers|lines|characters|strings|elements|letters)\b/.test(
        rest.slice(at + written.length),
      ) && !/^ (?:is|are|and|consists?|contains?)\b/.test(rest.slice(at + written.length));
    const inMatch = at >= match.index && at < match.index + match[0].length;
    if (
      !names.length ||
      counts ||
      inMatch ||
      isEnglishLetter(rest, at, written) ||
      (/["']/.test(rest[at - 1] ?? "") && !/^["'] is\b/.test(rest.slice(at + written.length))) ||
      /\b(?:length|size|to|than|by) $/.test(rest.slice(0, at))
    )
      continue;
    const joined = end >= 0 && /^(?:[ ,.]|and|or)*$/.test(rest.slice(end, at));
    if (joined) groups.at(-1)?.names.push(...names);
    else groups.push({ at, names });
    end = at + written.length;
  }
  return groups;
}

/**
 * The variables that a phrase speaks of: those named next to it, or else those that a pronoun or "all" points back to.
 * An adjective looks ahead first.
 */
export function subjectsOf(phrase: Phrase, fits: (one: Variable) => boolean, adjective = false): Variable[] {
  const { format, statement, sentence, match, rest } = phrase;
  const fitting = (names: string[]): Variable[] =>
    [...new Set(names)].flatMap((name) => format.variables.get(name) ?? []).filter(fits);
  const declared = format.declarations.filter(
    (one) => one.sentence === sentence && one.names.some((name) => format.variables.has(name)),
  );
  const groups = (declared.length ? declared : namedGroups(phrase)).filter((group) => fitting(group.names).length);
  const before = groups.findLast((group) => group.at <= match.index);
  const after = groups.find((group) => group.at > match.index);
  const describesNext =
    adjective && after && /^(?:(?!and )[\w-]+[,:]? +){0,5}$/.test(rest.slice(match.index, after.at));
  const near = describesNext ? after : (before ?? after);
  if (near) return fitting(near.names);
  if (declared.length) return [];

  const place = statement.sentences.indexOf(sentence);
  const past = format.declarations.filter(
    (one) => statement.sentences.indexOf(one.sentence) < place && fitting(one.names).length,
  );
  const everything = fitting([...format.variables.keys()]);
  const open = everything.filter((one) => !phrase.isBounded(one.name));
  const general =
    /\b(?:all|each|every|both|none|any)\b(?! of (?:them|these))|\bthe (?:given |input )?(?:numbers|integers|values|strings)\b/i.test(
      rest.slice(0, match.index + 1),
    );
  const last = past.at(-1);
  if (last && !general)
    return fitting(
      past
        .filter((one) => one.sentence === last.sentence && (one === last || /^(?:They|These|Their)\b/.test(rest)))
        .flatMap((one) => one.names),
    );
  return open.length ? open : everything;
}
