/** Gives a layout the statement's names, by lining its columns up with the variables in the order that they are told. */
import { constantValue, type Expression, referencesIn, substitute, variable } from "../../../spec/expression.js";
import { type Loop, type Node, namesIn, type Scalar, type Values, wordsIn } from "../../../spec/model.js";
import { scalarsIn } from "../../../spec/values.js";
import { repeatsLines } from "../../../spec/wire/read-stdin.js";
import { findChains } from "../statement/chains.js";
import type { Sentence, Statement } from "../statement/sections.js";
import { COUNT, countFrom } from "./clause-items.js";
import type { Declaration, Draft } from "./draft.js";
import { mentionsIn } from "./mentions.js";

const COUNTS = new RegExp(String.raw`${COUNT} (?:[\w-]+ ){0,2}?(?!is\b|has\b|contains\b)([a-z]+s)\b`, "g");
/** What each sign is worth in telling that a name, or a layout, is the right one. */
const WORTH = { bounded: 3, declared: 1.5, mentioned: 0.3, agrees: 1, count: 2, column: -0.6, untoldLoop: -0.5 };

export interface Told extends Omit<Declaration, "names"> {
  name: string;
  worth: number;
  text: boolean;
  indexed: boolean;
  /** The constant limits that formulas give it. */
  limits: [low?: bigint, high?: bigint];
}

interface Column {
  name: string;
  looped: boolean;
  values: Scalar[];
}

/** For each name in a range such as `1 ≤ a < b ≤ 9`, the constants at its two ends. */
function limitsIn(sentences: Sentence[]): Map<string, Told["limits"]> {
  const limits = new Map<string, Told["limits"]>();
  for (const { groups, signs } of sentences.flatMap(({ text }) => findChains(text, () => false))) {
    if (!signs.every((sign) => sign === "≤" || sign === "<")) continue;
    const [low, high] = [groups[0]?.[0], groups.at(-1)?.[0]].map((end) =>
      end && end !== "..." && !(end.kind === "number" && end.places) ? constantValue(end) : undefined,
    );
    for (const term of groups.flat()) {
      if (term === "..." || term.kind !== "variable") continue;
      const name = /^(?:[ijk]*|[a-z],[a-z])$/.test(term.subscript ?? "") ? term.name : `${term.name}_${term.subscript}`;
      if (!limits.has(name) && (!/^[ij]$/.test(name) || high !== undefined)) limits.set(name, [low, high]);
    }
  }
  return limits;
}

/** All that may be a variable, in order: what the draft declares, and any other letter that the Input section names. */
export function toldVariables({ sentences }: Statement, draft: Draft | undefined): Told[] {
  const section = sentences.filter((sentence) => sentence.section === "input");
  const limits = limitsIn(sentences.filter((sentence) => sentence.section !== "output"));
  const told = new Map<string, Told>();
  const add = (one: Omit<Told, "limits">): void => {
    const own = limits.get(one.name);
    if (!told.has(one.name)) told.set(one.name, { ...one, limits: own ?? [], worth: own ? WORTH.bounded : one.worth });
  };
  for (const sentence of section) {
    const mentioned = mentionsIn(sentence.text, new Set(told.keys()), true).map(({ indexed, last, ...mention }) => {
      const listed = indexed || last !== undefined;
      return {
        ...mention,
        at: mention.group,
        name: listed ? mention.base : mention.name,
        indexed: listed,
        worth: WORTH.mentioned,
      };
    });
    const declared = (draft?.declarations ?? [])
      .filter((one) => one.sentence === sentence)
      .flatMap(({ names, at }) =>
        names.map((name) => {
          const mention = mentioned.find((one) => one.name === name);
          return { at, indexed: false, ...mention, name, text: draft?.texts.has(name) ?? false, worth: WORTH.declared };
        }),
      );
    const others = mentioned.filter(({ name }) => !declared.some((one) => one.name === name));
    for (const one of [...declared, ...others].sort((a, b) => a.at - b.at)) add({ ...one, sentence });
  }
  return [...told.values()];
}

export const isBoundedByFormula = ({ worth }: Told): boolean => worth === WORTH.bounded;

function fitOf({ name, worth, text, indexed, limits: [low, high] }: Told, column: Column): number {
  const words = column.values.some((value) => typeof value === "string" && !/^-?[\d.]+$/.test(value));
  const outside = column.values.some(
    (value) => typeof value === "bigint" && (value < (low ?? value) || value > (high ?? value)),
  );
  if (outside || (words && (low ?? high) !== undefined)) return -1;
  // A name that the draft made up, such as `number3`, gives way to one that the statement uses.
  const same = name === column.name && !/^(?:number|text)\d+$/.test(name);
  const signs = [text && words, indexed && column.looped, same, same];
  return worth + WORTH.agrees * signs.filter(Boolean).length - (text === words ? 0 : WORTH.agrees);
}

/** The best pairing that keeps both orders, by dynamic programming. */
function lineUp(told: Told[], columns: Column[]): { score: number; pairs: [string, Told][] } {
  const none = { score: 0, pairs: [] as [string, Told][] };
  let row = [none, ...columns.map(() => none)];
  for (const one of told) {
    const next = [none];
    for (const [at, column] of columns.entries()) {
      const { score, pairs } = row[at] ?? none;
      const paired = { score: score + fitOf(one, column), pairs: [...pairs, [column.name, one] as [string, Told]] };
      next.push([next[at] ?? none, row[at + 1] ?? none, paired].reduce((a, b) => (b.score > a.score ? b : a)));
    }
    row = next;
  }
  return row.at(-1) ?? none;
}

function rename(nodes: Node[], to: (name: string) => string): Node[] {
  return nodes.map((node) => {
    if (node.kind === "word")
      return { ...node, parts: node.parts.map((part) => ("name" in part ? { ...part, name: to(part.name) } : part)) };
    if (node.kind === "loop")
      return { ...node, count: substitute(node.count, ({ name }) => variable(to(name))), body: rename(node.body, to) };
    const options = new Map([...node.options].map(([tag, body]) => [tag, rename(body, to)]));
    return { ...node, on: to(node.on), options };
  });
}

/** A loop is likelier where the statement counts something with its count, as in "n - 1 lines". */
function loopsScore(layout: Node[], { sentences }: Statement): number {
  const known = new Set(namesIn(layout));
  const keyOf = (count: Expression | undefined): string =>
    JSON.stringify(count, (_, value) => (typeof value === "bigint" ? `${value}` : value));
  const told = sentences
    .filter(({ section }) => section === "input")
    .flatMap(({ text }) => [...text.matchAll(COUNTS)])
    .map(([, count, noun]) => ({ count: keyOf(countFrom(count, known)), lines: noun === "lines" }));
  const loops = [...new Set(wordsIn(layout).flatMap((found) => found.loops))].filter(
    ({ count }) => referencesIn(count).length,
  );
  const tells = ({ count, lines }: (typeof told)[number], loop: Loop): boolean =>
    count === keyOf(loop.count) && (!lines || repeatsLines(loop));
  const named = new Set(told.filter((one) => loops.some((loop) => tells(one, loop))).map((one) => JSON.stringify(one)));
  const untold = loops.filter((loop) => !told.some((one) => tells(one, loop)));
  return (
    WORTH.count * named.size +
    WORTH.untoldLoop *
      (told.length ? 1.5 : 1) *
      (untold.length + untold.filter(({ count }) => count.kind === "apply").length)
  );
}

/** Names that are listed together share the words around them. */
function declarationsOf(told: Told[]): Declaration[] {
  const declarations: Declaration[] = [];
  for (const { sentence, at, name } of told) {
    const last = declarations.at(-1);
    if (last?.sentence === sentence && last.at === at) last.names.push(name);
    else declarations.push({ sentence, at, names: [name] });
  }
  return declarations;
}

/** `samples` are as the draft reads them. A higher score means that the statement is likelier to mean this layout. */
export function withToldNames(
  draft: Draft,
  samples: Values[],
  told: Told[],
  statement: Statement,
): { draft: Draft; score: number } {
  const columns = wordsIn(draft.layout).flatMap(({ word, loops }) =>
    namesIn(word.hidden ? [] : [word]).map((name) => ({
      name,
      looped: loops.length > 0,
      values: samples.flatMap((values) => scalarsIn(values.get(name))),
    })),
  );
  const { score, pairs } = lineUp(told, [...new Map(columns.map((column) => [column.name, column])).values()]);
  const names = new Map(pairs.map(([own, one]) => [own, one.name]));
  const taken = new Set(names.values());
  const to = (name: string): string => names.get(name) ?? (taken.has(name) ? `${name}_` : name);
  const layout = rename(draft.layout, to);
  const lengths = [...draft.textLengths].map(
    ([name, length]) => [to(name), substitute(length, (one) => variable(to(one.name)))] as const,
  );
  return {
    score: score + WORTH.column * columns.length + loopsScore(layout, statement),
    draft: {
      ...draft,
      layout,
      texts: new Set(pairs.flatMap(([, { name, text }]) => (text ? name : []))),
      textLengths: new Map(lengths),
      declarations: declarationsOf(pairs.map(([, one]) => one)),
    },
  };
}
