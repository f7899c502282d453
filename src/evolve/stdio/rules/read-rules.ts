/** Reads a statement sentence by sentence. What is left of a sentence afterwards shows whether it was understood. */
import type { InferredFormat } from "../format/infer-format.js";
import { withoutBrackets } from "../format/mentions.js";
import { type Rule, rulesOf } from "../model.js";
import type { Sentence, Statement } from "../statement/sections.js";
import { ruleHolds } from "./check-rules.js";
import { COLLECTION_WORDINGS, TUPLE_WORDINGS } from "./collection-wordings.js";
import { describeRule } from "./describe-rules.js";
import { formatRules } from "./format-rules.js";
import { GRAPH_WORDINGS } from "./graph-wordings.js";
import { NUMBER_WORDINGS } from "./number-wordings.js";
import type { Wording } from "./phrase.js";
import { blank, type Progress } from "./progress.js";
import { isBounded, statedRanges } from "./ranges.js";
import { readFormulas } from "./read-formulas.js";
import { ALPHABET_WORDING, CHOICE_WORDINGS, TEXT_WORDINGS, vocabularyRules } from "./text-wordings.js";

const anyOf = (...sources: string[]): string => sources.join("|");

const PROMISE = /\bguarantee|\b(?:may|can) assume\b|\bit is (?:assured|ensured) that\b/i;
/** Words that restrict. One that no wording has used up marks its sentence as unread. */
const RESTRICTION = new RegExp(
  anyOf(
    String.raw`[≤<≥>≠∈]|\[image\]`,
    String.raw`\b(?:at (?:least|most)|exactly|(?:more|less|greater|smaller|longer) than|exceeds?|equal|same)\b`,
    String.raw`\b(?:distinct|different|unique|sorted|(?:in|de)creasing|no two|permutation|connected)\b`,
    String.raw`\b(?:always|never|must|cannot|there (?:is|are) no|exists?|such that|satisf\w+)\b`,
    String.raw`\b(?:valid|correct|divisible|multiples? of|power of|palindrome|balanced|regular|convex)\b`,
    String.raw`(?:\bnot|n't) (?:contain|have|intersect|overlap|appear|occur|start|begin|end|coincide|lie)\b`,
  ),
  "i",
);
/** Whole sentences that leave the input as free as it was. */
const HARMLESS = new RegExp(
  anyOf(
    String.raw`%lld|%I64d|\bpretests?\b|\bhacks?\b|\bsubtask|\bpoints? will be|partial score`,
    String.raw`\bcan be (?:shown|proved|proven)\b|\b(?:under|within) the (?:given )?constraints\b|\bconstraints\b.* guarantee`,
    String.raw`\banswer\b.* (?:fits?|(?:not|n't) exceed|at most|less than)\b|^(?:please,? )?note,? that\b.* (?:can|may)\b`,
  ),
  "i",
);
const HAS_RANGE = /[≤<].*[≤<]/;
/** Words that look like restrictions and are none. */
const PERMISSIONS: Wording[] = [
  String.raw`\bnot necessar(?:il)?y \w+|\bpossibly\b[^,.;)]*`,
  String.raw`\b(?:may|can|might) (?:also )?(?:contain|have|start|begin|coincide|appear|occur|repeat|be (?:equal|the same|negative|zero|empty|multiple|several|more))\b[^,.;)]*`,
  String.raw`\bseparated\b[\w ]*spaces?|\bexactly (?=one (?:line|integer|space|string|number)|\w+ (?:lines|integers|numbers))`,
  String.raw`\b(?:is|are)(?: all| an?)? (?:integers?|integral|real numbers?)(?=\.?\s*$)|\bin the same (?:format|way|manner)`,
  String.raw`(?:(?:at most|exactly|no more than) )?\w+ (?:digits? after the (?:decimal )?point|decimal places?)`,
].map((source) => ({ pattern: new RegExp(source, "gi"), read: () => [], inAsides: true }));
/** In the story, these words open the question, or a definition. */
const NOT_A_FACT = /\b(?:if|whether|determine|find|so that|such that|called)\b/i;
const ASIDE =
  /(?: — |, where |\b(?:denoting|representing|meaning|describing)\b).*?(?=\b(?:second|third|next) line\b|\band (?:an? |the )?(?:\w+ )?integer|\b(?:where|and) ["']?\w["']? is\b|$)/g;

export interface Reading {
  rules: Rule[];
  unread: string[];
}

/** Blanks what follows a dash, which says what a variable means, up to the next thing that the line holds. */
function withoutAsides({ sentence, rest, binding }: Progress): string {
  if (binding) return rest;
  const asides = [...withoutBrackets(sentence.text).matchAll(ASIDE)].filter(
    ([aside]) => !/^, where ["']?\w["']? is\b/.test(aside),
  );
  return asides.reduce((text, aside) => blank(text, aside.index, aside.index + aside[0].length), rest);
}

function begin(sentence: Sentence): Progress {
  const binding = sentence.section === "constraints" || PROMISE.test(sentence.text);
  return { sentence, binding, rest: sentence.text, rules: [], touched: false, failed: false };
}

/** A promise in the story is often made again in the Input section, with its formula. */
function restates(later: Sentence, promise: Sentence): boolean {
  const words = promise.text.match(/[\w-]+/g) ?? [];
  const shared = words.filter((word) => later.text.includes(word));
  return promise.section === "legend" && words.length >= 12 && shared.length >= 0.85 * words.length;
}

/** A grid's characters are often brought in one sentence at a time. */
function mergeAlphabets(rules: Rule[]): Rule[] {
  const alphabets = new Map<string, string>();
  for (const { name, characters } of rulesOf(rules, "alphabet"))
    alphabets.set(name, (alphabets.get(name) ?? "") + characters);
  const merged = [...alphabets].map(
    ([name, characters]): Rule => ({ kind: "alphabet", name, characters: [...new Set(characters)].sort().join("") }),
  );
  return [...rules.filter((rule) => rule.kind !== "alphabet"), ...merged];
}

/** So are a graph's traits. */
function mergeGraphs(rules: Rule[]): Rule[] {
  const graphs = new Map<string, Rule>();
  for (const rule of rulesOf(rules, "graph")) graphs.set(rule.from, { ...graphs.get(rule.from), ...rule });
  return [...rules.filter((rule) => rule.kind !== "graph"), ...graphs.values()];
}

export function readRules(format: InferredFormat, statement: Statement): Reading {
  const all = statement.sentences.filter(({ text }) => !HARMLESS.test(text) || HAS_RANGE.test(text)).map(begin);
  const told = all.filter(
    ({ sentence, binding }) => binding || (sentence.section === "input" && /[a-z]{3} |[≤<]/.test(sentence.text)),
  );
  const story = all.filter(({ sentence, binding }) => !binding && sentence.section === "legend");
  const given = formatRules(format, statement.sentences.map(({ text }) => text).join(" "));
  const soFar = (): Rule[] => [...given, ...all.flatMap((progress) => progress.rules)];
  const holds = (rule: Rule): boolean => format.samples.every((values) => ruleHolds(format, rule, values));
  const bounded = new Set<string>();

  function readWordings(progress: Progress, wordings: Wording[], usesUp = true): void {
    for (const { pattern, read, inAsides } of wordings) {
      for (const match of (inAsides ? progress.rest : withoutAsides(progress)).matchAll(pattern)) {
        const rules = read({ ...progress, format, statement, match, earlier: soFar(), bounded });
        if (!rules) continue;
        progress.rules.push(...rules);
        progress.touched = true;
        if (usesUp) progress.rest = blank(progress.rest, match.index, match.index + match[0].length);
      }
    }
  }

  for (const progress of told) readWordings(progress, [...TUPLE_WORDINGS, ...CHOICE_WORDINGS]);
  // A list of constraints is complete, so the story's formulas are needed only where there is none.
  for (const progress of statement.lines.constraints.length ? told : [...told, ...story])
    readFormulas(format, progress);
  for (const [name, [, high]] of statedRanges(format, soFar().filter(holds))) if (isBounded(high)) bounded.add(name);
  for (const progress of told) {
    readWordings(progress, [ALPHABET_WORDING], false);
    readWordings(progress, [
      ...PERMISSIONS,
      ...GRAPH_WORDINGS,
      ...TEXT_WORDINGS,
      ...COLLECTION_WORDINGS,
      ...NUMBER_WORDINGS,
    ]);
  }
  for (const progress of story) if (!NOT_A_FACT.test(progress.sentence.text)) readWordings(progress, GRAPH_WORDINGS);

  const rules = [...mergeAlphabets(soFar()), ...vocabularyRules(format, statement, soFar())];
  const misread = new Set(rules.filter((rule) => !holds(rule)));
  const isUnread = (progress: Progress): boolean =>
    progress.failed ||
    progress.rules.some((rule) => misread.has(rule)) ||
    (progress.binding && (!progress.touched || /\b(?:not|no|neither|first|last|except|but)\b/.test(progress.rest))) ||
    RESTRICTION.test(withoutAsides(progress));
  const understood = told.filter((progress) => progress.binding && !isUnread(progress));
  const unread = told.filter(
    (progress) => isUnread(progress) && !understood.some((other) => restates(other.sentence, progress.sentence)),
  );
  const kept = new Map(rules.filter((rule) => !misread.has(rule)).map((rule) => [describeRule(rule), rule]));
  return { rules: mergeGraphs([...kept.values()]), unread: [...new Set(unread.map(({ sentence }) => sentence.text))] };
}
