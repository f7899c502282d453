/** Reads a format that is told in sentences, as Codeforces tells it. Line breaks are left for the samples to settle. */
import { constantValue, sameExpression, variable } from "../../../spec/expression.js";
import { type Loop, loop, type Node, word } from "../../../spec/model.js";
import type { Sentence, Statement } from "../statement/sections.js";
import { COUNT, countFrom, type Item, itemsIn } from "./clause-items.js";
import { type Draft, emptyDraft, queryNodes } from "./draft.js";
import { withoutBrackets } from "./mentions.js";
import { ENDING } from "./open-ended.js";

const LINES = new RegExp(
  `${COUNT} (?:following |next |subsequent |more |other )?(?:lines|rows)\\b|^Then,? ${COUNT} (?:descriptions|entries|records)\\b`,
);
const ANY_LINE =
  /\b(?:(?:first|second|third|fourth|fifth|next|last|final|following|only|single|one|another)(?: input)? line\b|input (?:data |file )?(?:contains?|consists?|is)|you are given|(?:first|second|third|next) contains)/i;
const CLAUSE_START =
  /(?<=[,;] |\band |\bthen )(?:and |then )?(?:in |on )?(?:the (?:second|third|fourth|next|last)(?: (?:input )?line| one)?(?: contains| consists| has| ?—|,? (?:an?|the) )|each of the (?:next|following)|followed by)/g;
const OVERVIEW = /\b(?:case|input|test) (?:\w+ )?(?:consists of|contains|is given in|described by) \w+ lines[.:]?\s*$/;
const CASES = /number of (?:test ?cases|tests|cases|(?:input )?(?:data ?)?sets)|\btest ?cases\b/i;

interface Clause {
  sentence: Sentence;
  at: number;
  text: string;
}

/** Where prose is open to doubt, each reading is tried. */
interface Reading {
  /** "The next 3 lines" repeat one row; or they only hold three things. */
  fixedRows: boolean;
  /** A lone first number counts the cases, whatever it is called. */
  cases: boolean;
  /** What the last rows hold, if they are queries of several types. */
  queries: Node[] | undefined;
}

function clausesOf(sentence: Sentence): Clause[] {
  const starts = [0, ...[...withoutBrackets(sentence.text).matchAll(CLAUSE_START)].map((match) => match.index)];
  return starts.map((at, index) => ({ sentence, at, text: sentence.text.slice(at, starts[index + 1]) }));
}

export function proseDrafts(statement: Statement, samples: readonly string[]): Draft[] {
  const clauses = statement.sentences
    .filter((sentence) => sentence.section === "input" && !ENDING.test(sentence.text))
    .flatMap(clausesOf);
  const typed = queryNodes(statement, samples);
  return [false, true].flatMap((cases) =>
    [undefined, ...(typed ? [typed] : [])].flatMap((queries) =>
      [true, false].map((fixedRows) => readClauses(clauses, { cases, queries, fixedRows })),
    ),
  );
}

/** Adds an item's variables to the draft, and gives its place in the layout. */
function declare(draft: Draft, known: Set<string>, clause: Clause, item: Item): Node {
  const names = item.names.map((name, place) => name ?? `${item.text ? "text" : "number"}${known.size + place + 1}`);
  for (const name of names) {
    if (item.text) draft.texts.add(name);
    if (item.length) draft.textLengths.set(name, item.length);
  }
  for (const name of [...names, ...(item.parts ?? [])]) known.add(name);
  const [at, last] = [clause.at + item.at, draft.declarations.at(-1)];
  if (last?.sentence === clause.sentence && last.at === at) last.names.push(...names);
  else draft.declarations.push({ sentence: clause.sentence, at, names });
  const words = names.map((name) => word(name, false));
  return item.turns ? loop(item.turns.count, words, false, item.turns.first) : (words[0] as Node);
}

function readClauses(clauses: Clause[], reading: Reading): Draft {
  const draft = emptyDraft();
  const known = new Set<string>();
  let cases: Loop | undefined;
  let rows: Loop | undefined;
  let [awaited, newLine] = [true, true];

  for (const [place, clause] of clauses.entries()) {
    const head = withoutBrackets(clause.text).split(" — ")[0] as string;
    if (OVERVIEW.test(head) && !/^(?:Each|Every) (?:of them|line|one)/.test(clauses[place + 1]?.text ?? "")) continue;
    const lines = LINES.exec(head);
    const count = countFrom(lines?.[1] ?? lines?.[2], known);
    const block = cases?.body ?? draft.layout;
    // "Then t lines follow" may be the loop over cases again, and "each of these n lines" the rows just announced.
    const again =
      (cases && !block.length && count && sameExpression(count, cases.count)) || (rows && !rows.body.length);
    const sameLine = clause.at > 0 && head.startsWith("followed");
    if (count && !again && (reading.fixedRows || constantValue(count) === undefined)) {
      rows = loop(count, []);
      block.push(rows);
      [awaited, newLine] = [true, true];
    } else if (lines || ANY_LINE.test(head) || (clause.at > 0 && !sameLine)) {
      if (rows?.body.length && !/\bof (?:each|the) (?:query|description|block)/.test(head)) rows = undefined;
      [awaited, newLine] = [true, true];
    } else if (sameLine || /^each (?:test ?case|line|description|entry)/i.test(head)) awaited = true;

    const rest = lines ? head.replace(lines[0], " ".repeat(lines[0].length)) : head;
    const items = itemsIn(clause.text, rest, { known, awaited, inRows: rows !== undefined });
    const nodes = items.map((item) => declare(draft, known, clause, item));
    const [first] = nodes;
    if (!first) continue;
    if (first.kind !== "choice") first.newLine = newLine;
    [awaited, newLine] = [false, false];
    (rows?.body ?? block).push(...nodes);
    const [only, ...others] = known;
    if (only && !others.length && !cases && (reading.cases || CASES.test(clause.text))) {
      cases = { ...loop(variable(only), []), cases: true };
      draft.layout.push(cases);
    }
  }
  if (reading.queries && rows) rows.body = structuredClone(reading.queries);
  return draft;
}
