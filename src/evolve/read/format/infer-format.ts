import { constant, type Expression } from "../../../spec/expression.js";
import {
  type Format,
  type Loop,
  type Node,
  namesIn,
  type Values,
  type Variable,
  type Word,
  wordsIn,
} from "../../../spec/model.js";
import { scalarsIn } from "../../../spec/values.js";
import {
  DECIMAL,
  escapeRegExp,
  INTEGER,
  readStdin,
  readTokens,
  type Tokens,
  tokenize,
} from "../../../spec/wire/read-stdin.js";
import { splitName } from "../statement/math.js";
import type { Statement } from "../statement/sections.js";
import { compoundParts, ONE_LETTER } from "./compound-words.js";
import { type Draft, emptyDraft } from "./draft.js";
import { blockDrafts } from "./layout-block.js";
import { proseDrafts } from "./layout-prose.js";
import { layoutsFromSamples, uncountedLines } from "./layout-samples.js";
import { isBoundedByFormula, toldVariables, withToldNames } from "./match-names.js";
import { openEndings, type Wrap } from "./open-ended.js";
import { type Ask, bestRead } from "./probe-layout.js";

export interface InferredFormat extends Format, Draft {
  samples: Values[];
  /** Other names that a statement has for variables: `edges` for both of its columns. */
  aliases?: Map<string, string[]>;
  /** Names that a statement defines by a length, such as the `n` of "n == nums.length". */
  defined?: Map<string, Expression>;
}

/** So many of the likeliest layouts are tried on a reference. */
const MAX_PROBED = 10;

/** What the statement tells, as far as it fits the samples. */
function toldDraft(drafts: Draft[], endings: Wrap[], samples: readonly Tokens[]): Draft | undefined {
  const open = endings.flatMap((wrap) =>
    drafts.map((draft) => {
      const layout = structuredClone(draft.layout);
      return { ...draft, layout: layout.length ? wrap(layout) : [] };
    }),
  );
  return [...open, ...drafts].find((draft) => fitSamples(draft.layout, samples));
}

/**
 * The statement's own layout, if it fits every sample and has a place for each value that a formula bounds. Otherwise
 * the layouts that fit the samples compete for the statement's names, and a reference rules out those it does not read.
 */
export async function inferFormat(
  statement: Statement,
  inputs: readonly string[],
  ask?: Ask,
): Promise<InferredFormat | undefined> {
  const samples = inputs.map(tokenize);
  const drafts = [...blockDrafts(statement, inputs), ...proseDrafts(statement, inputs)];
  const endings = openEndings(statement, inputs);
  const exact = toldDraft(drafts, endings, samples);
  const lined = exact ? undefined : toldDraft(drafts.map(withWholeLines), endings, samples);
  const stated = exact ?? (lined && isRagged(lined, samples) ? lined : undefined);
  const told = toldVariables(statement, stated ?? drafts.find(({ declarations }) => declarations.length));
  const placed = new Set(namesIn(stated?.layout ?? []).flatMap((name) => [name, splitName(name).base]));
  const drawn = stated && !stated.declarations.length;
  const complete = told.every((one) => !isBoundedByFormula(one) || placed.has(one.name));
  if (stated && (drawn || complete)) return formatFrom(stated, statement, inputs);

  const found = layoutsFromSamples(samples, endings);
  const guessed = (found.length ? found : [uncountedLines(samples) ?? []]).map((layout) => emptyDraft(layout));
  const ranked = [...(stated ? [stated] : []), ...guessed]
    .flatMap((draft) => {
      const read = fitSamples(draft.layout, samples);
      return read ? [withToldNames(draft, read, told, statement)] : [];
    })
    .sort((a, b) => b.score - a.score);
  const typed = ranked.slice(0, MAX_PROBED).flatMap(({ draft, score }) => {
    const format = formatFrom(draft, statement, inputs);
    return format ? [{ format, score }] : [];
  });
  return ask ? bestRead(typed, inputs, ask) : typed[0]?.format;
}

/** Whether its texts are free lines, and not rows of words and numbers that it has failed to tell apart. */
function isRagged({ layout, texts }: Draft, samples: readonly Tokens[]): boolean {
  const read = fitSamples(layout, samples) ?? [];
  return [...texts].every((name) => {
    const shapes = new Set(tokensOf(read, name).map((line) => line.replace(/[^\d ]\S*/g, "a").replace(/\d+/g, "0")));
    return shapes.size > 1 || !/ 0|0 /.test([...shapes].join());
  });
}

/** Gives a draft's variables their types from the samples; nothing if it does not fit them. */
function formatFrom(draft: Draft, statement: Statement, inputs: readonly string[]): InferredFormat | undefined {
  const samples = inputs.map(tokenize);
  splitCompounds(draft, samples, statement);
  const raw = fitSamples(draft.layout, samples) ?? [];
  const variables = new Map<string, Variable>();
  for (const { word, loops } of wordsIn(draft.layout)) {
    for (const name of namesIn([word])) {
      const text = word.parts.length === 1 && (draft.texts.has(name) || calledText(name, statement));
      variables.set(name, { name, loops, hidden: word.hidden, seen: [], ...typeOf(tokensOf(raw, name), text, name) });
    }
  }
  const format = { ...draft, variables, stdin: true };
  const parsed = inputs.map((input) => readStdin(format, input));
  if (!parsed.every((values) => values !== undefined)) return undefined;
  for (const one of variables.values()) one.seen = parsed.flatMap((values) => scalarsIn(values.get(one.name)));
  return { ...format, samples: parsed };
}

/** Reads the samples with a layout, and teaches it where they break their lines. They must all break alike. */
function fitSamples(layout: Node[], samples: readonly Tokens[]): Values[] | undefined {
  const breaks = new Map<Word | Loop, boolean>();
  const learn = (node: Word | Loop, startsLine: boolean): boolean => {
    if (!breaks.has(node)) breaks.set(node, startsLine);
    return breaks.get(node) === startsLine;
  };
  const read = samples.map((sample) => readTokens({ layout, variables: new Map() }, sample, learn));
  if (!layout.length || read.some((one, index) => one?.used !== samples[index]?.texts.length)) return undefined;
  for (const [node, startsLine] of breaks) node.newLine = startsLine;
  return read.flatMap((one) => (one ? [one.values] : []));
}

const tokensOf = (samples: Values[], name: string): string[] =>
  samples.flatMap((values) => scalarsIn(values.get(name)).map(String));

function withWholeLines(draft: Draft): Draft {
  const copy = { ...draft, layout: structuredClone(draft.layout) };
  for (const { word } of wordsIn(copy.layout)) word.spaces = namesIn([word]).some((name) => draft.texts.has(name));
  return copy;
}

function splitCompounds(draft: Draft, samples: readonly Tokens[], statement: Statement): void {
  const raw = fitSamples(draft.layout, samples) ?? [];
  const taken = new Set<string>();
  for (const { word } of wordsIn(draft.layout)) {
    const [name = ""] = namesIn([word]);
    const parts = draft.textLengths.has(name) ? undefined : compoundParts(word, tokensOf(raw, name), statement);
    if (!parts) continue;
    const others = namesIn(draft.layout).filter((other) => other !== name);
    word.parts = parts.map((part) =>
      "name" in part && others.includes(part.name) ? { ...part, name: `${part.name}_${taken.size + 1}` } : part,
    );
    taken.add(name);
    for (const declared of draft.declarations)
      declared.names = declared.names.flatMap((one) => (one === name ? namesIn([word]) : one));
    for (const part of word.parts)
      if ("name" in part && part.pattern === ONE_LETTER) draft.textLengths.set(part.name, constant(1));
  }
}

function calledText(name: string, { lines }: Statement): boolean {
  const written = String.raw`(?<![\w|])${escapeRegExp(splitName(name).base)}(?:_\w|_\{[^{}]*\})?(?!\w)`;
  const patterns = [
    String.raw`\b(?:string|strings|length of) (?:\w+(?:,| and) )*${written}(?! [a-z]+s\b)(?<! a)`,
    String.raw`${written}(?:(?:,| and) \w+)* (?:is|are) (?:an? )?(?:[\w-]+ ){0,2}strings?\b`,
  ];
  return new RegExp(patterns.join("|")).test([...lines.input, ...lines.constraints].join("\n"));
}

function typeOf(tokens: string[], text: boolean, name: string): Pick<Variable, "kind" | "places" | "width"> {
  const width = tokens[0]?.length ?? 0;
  const padded =
    /^(hh|mm|ss|dd|yy|yyyy)(_\d)?$/i.test(name) || (name.includes(".") && tokens.some((token) => /^0\d/.test(token)));
  if (padded && tokens.every((token) => /^\d+$/.test(token) && token.length === width))
    return { kind: "number", places: 0, width };
  if (text) return { kind: "text", places: 0 };
  if (tokens.every((token) => INTEGER.test(token))) return { kind: "number", places: 0 };
  const places = tokens.reduce((longest, token) => Math.max(longest, DECIMAL.exec(token)?.[2]?.length ?? 0), 0);
  return places && tokens.every((token) => DECIMAL.test(token))
    ? { kind: "number", places }
    : { kind: "text", places: 0 };
}
