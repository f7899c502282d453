import { constant, type Expression, substitute, variable } from "../../../spec/expression.js";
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
import { layoutFromSamples, uncountedLines } from "./layout-samples.js";

export interface InferredFormat extends Format, Draft {
  samples: Values[];
  /** Other names that a statement has for variables: `edges` for both of its columns. */
  aliases?: Map<string, string[]>;
  /** Names that a statement defines by a length, such as the `n` of "n == nums.length". */
  defined?: Map<string, Expression>;
}

/** The first reading that fits every sample: the statement's, a reference's (`coded`), or one from the samples alone. */
export function inferFormat(
  statement: Statement,
  inputs: readonly string[],
  coded: Draft[],
): InferredFormat | undefined {
  const samples = inputs.map(tokenize);
  const told = [...blockDrafts(statement, inputs), ...proseDrafts(statement, inputs)];
  const fitting = (draft: Draft): boolean => fitSamples(draft.layout, samples) !== undefined;
  const draft =
    told.find(fitting) ??
    told.map(withWholeLines).find(fitting) ??
    withToldNames(coded.find(fitting) ?? guessedDraft(samples), told);
  return draft && formatFrom(draft, statement, inputs);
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

function guessedDraft(samples: readonly Tokens[]): Draft | undefined {
  const layout = layoutFromSamples(samples) ?? uncountedLines(samples);
  return layout && { ...emptyDraft("samples"), layout };
}

/** Takes the statement's names: all of them where it has as many variables, or else those of the first line. */
function withToldNames(draft: Draft | undefined, told: Draft[]): Draft | undefined {
  if (!draft) return undefined;
  const own = namesIn(draft.layout);
  const whole = told.find((other) => namesIn(other.layout).length === own.length);
  const [ownHead, toldHead] = [draft, told.at(-1)].map((one) => firstLine(one?.layout ?? [])) as [string[], string[]];
  const partial = ownHead.length === toldHead.length && draft.source === "samples" ? told.at(-1) : undefined;
  const names = whole ? namesIn(whole.layout) : partial ? toldHead : [];
  const layout = rename(draft.layout, (name) => names[own.indexOf(name)] ?? name);
  const { texts, declarations, textLengths } = whole ?? partial ?? draft;
  return { ...draft, layout, texts, declarations, textLengths: whole ? textLengths : draft.textLengths };
}

function firstLine(layout: Node[]): string[] {
  const end = layout.findIndex((node, place) => node.kind !== "word" || (place > 0 && node.newLine));
  return namesIn(end < 0 ? layout : layout.slice(0, end));
}

function rename(nodes: Node[], to: (name: string) => string): Node[] {
  return nodes.map((node) => {
    if (node.kind === "word")
      return { ...node, parts: node.parts.map((part) => ("name" in part ? { name: to(part.name) } : part)) };
    if (node.kind === "loop")
      return { ...node, count: substitute(node.count, ({ name }) => variable(to(name))), body: rename(node.body, to) };
    return {
      ...node,
      on: to(node.on),
      options: new Map([...node.options].map(([tag, body]) => [tag, rename(body, to)])),
    };
  });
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
