/** Whom the words of a phrase are about. */

import type { Variable } from "../../../spec/model.js";
import { isEnglishLetter } from "../format/mentions.js";
import { NAME } from "../statement/math.js";
import type { Phrase } from "./phrase.js";
import { variablesNamed } from "./resolve-names.js";

const NAMES = new RegExp(String.raw`(?<![\w^])${NAME}`, "g");
const VERB = /^["']? (?:is|are|and|has|does|consists?|contains?|[∈=])/;
const COUNTS_SOMETHING =
  /^ (?:[\w-]+ ){0,2}(?:integers|numbers|lines|characters|strings|elements|letters|nodes|digits)\b/;
const GENERAL =
  /\b(?:all|each|every|both|none|any)\b(?! of (?:them|these))|\bthe (?:given |input )?(?:numbers|integers|values|strings)\b/i;
/** A promise that names no variable has to use one of these to be about the input's own values. */
const INPUT_NOUN =
  /\b(?:numbers?|integers?|values?|elements?|coordinates?|strings?|words?|names?|lines?|points|pairs|cells?|characters?|letters?|digits?|lengths?|array|list|sequence|grid|table|field|input|they|them|these|both|all|no two)\b/i;

const SUBJECT = /^(?:.*\bthat )?(.*?) (?:is|are|will|does|do|has|have|consists?|contains?)\b/;

interface Group {
  at: number;
  names: string[];
  /** A verb follows, so it is the subject of what comes next. */
  leads?: boolean;
}

/** The lists of variables that a sentence names, leaving out counts such as the `n` of "n integers". */
function namedGroups({ format, rest, match }: Phrase): Group[] {
  const groups: Group[] = [];
  let end = -1;
  for (const { 0: written, index: at } of rest.matchAll(NAMES)) {
    const [before, after] = [rest.slice(0, at), rest.slice(at + written.length)];
    const leads = VERB.test(after);
    const measures = (COUNTS_SOMETHING.test(after) && !leads) || /\b(?:length|size|to|than|by) $/.test(before);
    const english = isEnglishLetter(rest, at, written) || (/["']$/.test(before) && !/^["'] is\b/.test(after));
    const inMatch = at >= match.index && at < match.index + match[0].length;
    const names = variablesNamed(format, written);
    if (!names.length || measures || english || inMatch) continue;
    const joined = end >= 0 && /^(?:[ ,.()]|and|or)*$/.test(rest.slice(end, at)) && !/ {3}/.test(rest.slice(end, at));
    const previous = joined ? groups.pop() : undefined;
    groups.push({ at: previous?.at ?? at, names: [...(previous?.names ?? []), ...names], leads });
    end = at + written.length;
  }
  return groups;
}

/** Whether a sentence neither brings a variable in nor names one. */
export const namesNothing = (phrase: Phrase): boolean =>
  !namedGroups(phrase).length && !phrase.format.declarations.some(({ sentence }) => sentence === phrase.sentence);

/** The variables with no bound yet that were brought in by the nouns of this clause's subject: "The price is...". */
export function describedSubjects({ format, rest, match, bounded }: Phrase): Variable[] {
  const subject = SUBJECT.exec(
    rest
      .slice(0, match.index)
      .split(/[,;] (?:and )?| and (?=the )/)
      .at(-1) ?? "",
  )?.[1];
  const nouns =
    subject
      ?.toLowerCase()
      .match(/[a-z]{3,}/g)
      ?.filter((word) => !/^(?:the|each|all|every|any|and)$/.test(word)) ?? [];
  return format.declarations
    .filter(
      ({ sentence }) =>
        nouns.length && nouns.every((noun) => sentence.text.toLowerCase().includes(noun.replace(/s$/, ""))),
    )
    .flatMap(({ names }) => names.flatMap((name) => (bounded.has(name) ? [] : (format.variables.get(name) ?? []))));
}

/** The subject of a clause of its own: "...; n is odd" is about n, and not about all that the sentence brought in. */
function ownSubject({ match, rest }: Phrase, named: Group[], declared: Group[]): Group | undefined {
  const subject = named.findLast((group) => group.leads && group.at < match.index);
  if (!subject || declared.some(({ at }) => at >= subject.at && at <= match.index)) return undefined;
  const before = rest.slice(0, subject.at);
  const opensClause = /[,;(] *$|\b(?:where|and|that) ["']?$| {3}$/.test(before);
  const inDeclaration = /\b(?:integers|numbers) [^;(]*$/.test(before.replace(/.* {3}/, ""));
  return opensClause && !inDeclaration ? subject : undefined;
}

/** The values of a stdin layout that only the samples showed. Words that fit no other variable are about them. */
function undeclared(format: Phrase["format"], fitting: (names: string[]) => Variable[]): Variable[] {
  const declared = format.declarations.flatMap(({ names }) => names);
  const names = format.stdin && declared.length ? [...format.variables.keys()] : [];
  return fitting(names.filter((name) => !declared.includes(name)));
}

/** Those that a pronoun or "all" points back to. */
function unnamedSubjects(
  { format, statement, sentence, match, rest, binding, bounded }: Phrase,
  fitting: (names: string[]) => Variable[],
): Variable[] {
  const inMatch = fitting((match[0].match(/\b[A-Za-z]+_\w/g) ?? []).flatMap((name) => variablesNamed(format, name)));
  // A function's only text needs no name.
  const [only, other] = format.stdin ? [] : fitting([...format.variables.keys()]);
  if (only?.kind === "text" && !other) return [only];
  if (inMatch.length || (binding && !INPUT_NOUN.test(sentence.text))) return inMatch;
  const place = statement.sentences.indexOf(sentence);
  const past = format.declarations.filter(
    (one) => statement.sentences.indexOf(one.sentence) < place && fitting(one.names).length,
  );
  const last = past.at(-1);
  const strangers = undeclared(format, fitting);
  if (strangers.length && last?.names.every((name) => bounded.has(name))) return strangers;
  if (last && !GENERAL.test(rest.slice(0, match.index + 1))) {
    const plural = /^(?:They|These|Their)\b|\b(?:lengths|strings|lines|words)\b/.test(sentence.text);
    return fitting(
      past
        .filter(
          (one) => one === last || (plural && (one.sentence === last.sentence || format.texts.has(one.names[0] ?? ""))),
        )
        .flatMap((one) => one.names),
    );
  }
  const everything = fitting([...format.variables.keys()]);
  const open = everything.filter((one) => !bounded.has(one.name));
  return open.length ? open : everything;
}

/** The variables that fit, among those that a phrase speaks of. An adjective looks ahead first. */
export function subjectsOf(phrase: Phrase, fits: (one: Variable) => boolean, adjective = false): Variable[] {
  const { format, sentence, match, rest } = phrase;
  const fitting = (names: string[]): Variable[] =>
    [...new Set(names)].flatMap((name) => format.variables.get(name) ?? []).filter((one) => !one.hidden && fits(one));
  const declared = format.declarations.filter(
    (one) => one.sentence === sentence && one.names.some((name) => format.variables.has(name)),
  );
  const named = namedGroups(phrase);
  const subject = ownSubject(phrase, named, declared);
  if (subject && (declared.length || !fitting(subject.names).length)) return fitting(subject.names);

  const groups = (declared.length ? declared : named).filter((group) => fitting(group.names).length);
  const before = groups.findLast((group) => group.at <= match.index);
  const after = groups.find((group) => group.at > match.index);
  const describesNext =
    adjective && after && /^(?:(?!and )[\w-]+[,:]? +){0,5}$/.test(rest.slice(match.index, after.at));
  const near = describesNext ? after : (before ?? after);
  if (near) return fitting(near.names);
  return declared.length ? undeclared(format, fitting) : unnamedSubjects(phrase, fitting);
}
