/** Reads a format that is told in sentences, as Codeforces tells it. Line breaks are left for the samples to settle. */
import { constant, constantValue, type Expression, plus, referencesIn, variable } from "../expression.js";
import { type Loop, loop, type Node, word } from "../model.js";
import { NUMBER_WORD, wholeExpression } from "../statement/math.js";
import type { Sentence, Statement } from "../statement/sections.js";
import { type Draft, emptyDraft, queryNodes, resolveCount } from "./draft.js";
import { type Mention, mentionsIn, withoutBrackets } from "./mentions.js";

const COUNT = String.raw`(?<![\w^])(${NUMBER_WORD}|\(?(?:\d+ ?[*^]? ?)?(?:[A-Za-z](?:_\w)?|\d+)(?: ?[-+*] ?\w{1,2}\b)*\)?)`;
const ADJECTIVES = String.raw`(?: (?!of\b|lines?\b|and\b|contain)[A-Za-z-]+,?){0,4}?`;
const LINES = new RegExp(`${COUNT} (?:following |next |subsequent |more )?(?:lines|rows)\\b`);
const ITEMS = new RegExp(
  String.raw`${COUNT}(?: (pairs) of)?${ADJECTIVES} (?:(characters|letters|symbols|digits)|(strings|words)|integers|numbers|values|elements)\b`,
);
const ANY_LINE =
  /\b(?:(?:first|second|third|fourth|fifth|next|last|final|following|only|single|one|another)(?: input)? line\b|input (?:data |file )?(?:contains?|consists?|is)|you are given)/i;
const CLAUSE_START =
  /(?<=[,;] |\band |\bthen )(?:and |then )?(?:in |on )?(?:the (?:second|third|fourth|next|last)(?: (?:input )?line| one)? (?:contains|consists|—|has)|each of the (?:next|following)|followed by)/g;
const VERB =
  /\b(?:contain(?:s|ing)?|consists?|consisting|given|follow(?:s|ed)?|there (?:is|are)|holds?|has|have|gives?|comes?|includes?|written|describ\w+|specif\w+)\b/i;
const CASES = /number of (?:test ?cases|tests|cases|(?:input )?(?:data ?)?sets)|\btest ?cases\b/i;
const TEXT = /\b(?:string|word|name|text|sentence|characters?|letters?)\b|\bwhose length\b/;

interface Clause {
  sentence: Sentence;
  at: number;
  text: string;
}

interface Reading {
  /** "The next 3 lines" repeat one row; or they only hold three things. */
  fixedRows: boolean;
  /** A lone first number counts the cases, whatever it is called. */
  cases: boolean;
  queries: boolean;
}

function clausesOf(sentence: Sentence): Clause[] {
  const starts = [0, ...[...withoutBrackets(sentence.text).matchAll(CLAUSE_START)].map((match) => match.index)];
  return starts.map((at, index) => ({ sentence, at, text: sentence.text.slice(at, starts[index + 1]) }));
}

export function proseDrafts(statement: Statement, samples: readonly string[]): Draft[] {
  const clauses = statement.sentences.filter((sentence) => sentence.section === "input").flatMap(clausesOf);
  const readings = [false, true].flatMap((cases) =>
    [false, true].flatMap((queries) => [true, false].map((fixedRows) => ({ cases, queries, fixedRows }))),
  );
  return readings.map((reading) =>
    readClauses(clauses, reading, reading.queries ? queryNodes(statement, "type", samples) : undefined),
  );
}

function readClauses(clauses: Clause[], reading: Reading, queries: Node[] | undefined): Draft {
  const draft = emptyDraft("statement");
  const known = new Set<string>();
  let block = draft.layout;
  let rows: Loop | undefined;
  let awaited = false;

  function countFrom(text: string | undefined): Expression | undefined {
    const parsed = wholeExpression(text ?? "", (name) => known.has(name));
    const count = parsed && resolveCount(parsed, known);
    return count && referencesIn(count).every(({ name }) => known.has(name)) ? count : undefined;
  }

  function declare(clause: Clause, name: string | undefined, at: number, text: boolean): string {
    const given = name ?? `${text ? "text" : "number"}${known.size + 1}`;
    known.add(given);
    if (text) draft.texts.add(given);
    const last = draft.declarations.at(-1);
    const together = last?.sentence === clause.sentence && last.at === clause.at + at;
    if (together) last.names.push(given);
    else draft.declarations.push({ sentence: clause.sentence, at: clause.at + at, names: [given] });
    return given;
  }

  function nodesOf(clause: Clause, head: string): Node[] {
    const mentions = mentionsIn(clause.text, known, awaited);
    const items = ITEMS.exec(head);
    const count = items?.[1] === "a" ? undefined : countFrom(items?.[1]);
    const fixed = count && constantValue(count);
    const single = (mention: Mention): Node =>
      word(declare(clause, mention.indexed && rows ? mention.base : mention.name, mention.group, mention.text), false);
    const listed = (mention: Mention): Node => {
      const end = countFrom(mention.last);
      const turns = end ? plus(end, 1 - mention.first) : count;
      if (items?.[3] && items[3] !== "digits" && !/separated/.test(head) && turns)
        return textOfLength(mention.base, turns);
      return loop(
        turns ?? constant(0),
        [word(declare(clause, mention.base, mention.group, mention.text), false)],
        true,
        mention.first,
      );
    };
    const textOfLength = (name: string | undefined, length: Expression): Node => {
      const given = declare(clause, name, items?.index ?? 0, true);
      draft.lengths.set(given, length);
      return word(given, true);
    };

    if (mentions.some((mention) => mention.last))
      return mentions.filter((one) => one.last || !one.aside).map((one) => (one.last ? listed(one) : single(one)));
    const plain = mentions.filter((mention) => !mention.aside);
    const isArray =
      items &&
      count &&
      (fixed === undefined ||
        (fixed > plain.length &&
          fixed > 1n &&
          (items[3] || fixed > 8n || mentions.some((one) => one.indexed && !rows))));
    if (isArray && awaited) {
      const before = plain.filter((mention) => mention.at < items.index && !mention.text);
      const after = mentions.filter((mention) => !before.includes(mention));
      const lead = before.map(single);
      if (items[3] && !/separated/.test(head)) return [...lead, textOfLength(after[0]?.base, count)];
      const names = items[2] ? [after[0]?.base, after[1]?.base] : [after[0]?.base];
      return [
        ...lead,
        loop(
          count,
          names.map((name) => word(declare(clause, name, items.index, Boolean(items[3] ?? items[4])), false)),
          !lead.length,
        ),
      ];
    }
    if (plain.length) return plain.map(single);
    if (!awaited || !VERB.test(head)) return [];
    if (mentions.length && (fixed === undefined || fixed === BigInt(mentions.length))) return mentions.map(single);
    const object = head.slice(VERB.exec(head)?.index);
    if (!items && !/\b(?:integer|number)\b/.test(object) && !TEXT.test(object)) return [];
    const text = items ? Boolean(items[3] ?? items[4]) : TEXT.test(object);
    return Array.from({ length: Number(fixed ?? 1n) }, () =>
      word(declare(clause, undefined, items?.index ?? 0, text), false),
    );
  }

  for (const clause of clauses) {
    const head = withoutBrackets(clause.text).split(" — ")[0] as string;
    const lines = LINES.exec(head);
    const count = countFrom(lines?.[1]);
    const overview =
      /\b(?:case|input|test) (?:\w+ )?(?:consists of|contains|is given in|described by) \w+ lines[.:]?\s*$/.test(head);
    if (overview) continue;
    if (count && (reading.fixedRows || constantValue(count) === undefined)) {
      // "Then n lines follow. Each of these n lines..." tells of the same rows twice.
      if (!rows || rows.body.length) {
        rows = loop(count, []);
        block.push(rows);
      }
      awaited = true;
    } else if (lines || ANY_LINE.test(head) || (clause.at > 0 && !head.startsWith("followed"))) {
      if (rows?.body.length && !/\bof (?:each|the) (?:query|description|block)/.test(head)) rows = undefined;
      awaited = true;
    } else if (clause.at > 0 || /^each (?:test ?case|line)/i.test(head)) awaited = true;

    const rest = lines
      ? head.slice(0, lines.index) + " ".repeat(lines[0].length) + head.slice(lines.index + lines[0].length)
      : head;
    const nodes = nodesOf(clause, rest);
    if (!nodes.length) continue;
    awaited = false;
    const [first] = nodes;
    if (first?.kind === "word" && !(rows?.body.length ?? 0)) first.newLine = true;
    (rows?.body ?? block).push(...nodes);
    const [only] = known;
    if (only && known.size === 1 && block === draft.layout && (reading.cases || CASES.test(clause.text))) {
      const cases: Loop = { ...loop(variable(only), []), cases: true };
      block.push(cases);
      block = cases.body;
    }
  }
  if (queries && rows) rows.body = structuredClone(queries);
  // "Each of the next t lines holds a case" is the loop over cases again.
  const [inner] = block;
  const outer = draft.layout[1];
  if (
    block.length === 1 &&
    inner?.kind === "loop" &&
    outer?.kind === "loop" &&
    JSON.stringify(referencesIn(inner.count)) === JSON.stringify(referencesIn(outer.count))
  ) {
    outer.body = inner.body;
  }
  return draft;
}
