/** Reads a statement sentence by sentence. What is left of a sentence afterwards shows whether it was understood. */
import type { Claim, Unread } from "../../../domain/spec.js";
import { constantValue } from "../../../spec/expression.js";
import { propertiesOf, type Rule } from "../../../spec/model.js";
import { charactersOf } from "../../../spec/properties/characters.js";
import { isBounded, statedRanges } from "../../../spec/ranges.js";
import { showRule } from "../../../spec/show-rule.js";
import type { InferredFormat } from "../format/infer-format.js";
import type { Shared } from "../shared/shared.js";
import { NAME, parseExpression } from "../statement/math.js";
import { PROMISE, type Sentence, type Statement } from "../statement/sections.js";
import { COLLECTION_WORDINGS, LIST_WORDINGS, TUPLE_WORDINGS } from "./collection-wordings.js";
import { ALLOWANCE, isPromise } from "./explanations.js";
import { formatRules } from "./format-rules.js";
import { GEOMETRY_WORDINGS } from "./geometry-wordings.js";
import { GRAPH_WORDINGS } from "./graph-wordings.js";
import { habitClaims } from "./habits.js";
import { HEDGES, STORY_HEDGES } from "./hedges.js";
import { NUMBER_WORDINGS } from "./number-wordings.js";
import type { Wording } from "./phrase.js";
import { blank, type Progress } from "./progress.js";
import { readFormulas } from "./read-formulas.js";
import { variablesNamed } from "./resolve-names.js";
import { unreadAdjacency } from "./table-habits.js";
import { ALPHABET_WORDING, alphabetRule, CHOICE_WORDINGS, TEXT_WORDINGS, vocabularyRules } from "./text-wordings.js";
import { unreadInStory, unreadOf, withoutAsides } from "./unread.js";

/** Whole sentences that leave the input as free as it was. */
const HARMLESS = new RegExp(
  [
    String.raw`%lld|%I64d|\bpretests?\b|\bhacks?\b|\bsubtask|\bpoints? will be|partial score|^Follow[- ]?up`,
    String.raw`\bcan be (?:shown|proved|proven)\b|\b(?:under|within) the (?:given )?constraints\b|\bconstraints\b.* guarantee`,
    String.raw`^(?:please,? )?note,? that\b.* (?:can|may)\b(?! assume)`,
  ].join("|"),
  "i",
);
const HAS_RANGE = /[≤<].*[≤<]/;
const ANSWER_LIMIT =
  /\b(?:answer|result|output)s? (?:\w+ ){0,5}?(?:fits?\b.*?\b(32|64)[- ]bit|(?:(?:not|n't) exceed|at most|less than(?: or equal to)?|≤|<) (?=\d))/i;
/** Words that look like restrictions and are none. */
const PERMISSIONS: Wording[] = [
  String.raw`\b(?:where|for) (?:all |every |each )?i (?:lies |is )?in (?:the )?range \[[^\]]*\]`,
  String.raw`\bfor (?:all|every|each|any) (?:valid )?(?:index |indices )?i\b(?: and j)?(?![ ,]*[≤<≥>≠=])`,
  String.raw`\bnot necessar(?:il)?y \w+|\bpossibly\b[^,.;)]*`,
  String.raw`\b(?:may|can|might) (?:also )?(?:contain|have|start|begin|coincide|appear|occur|repeat|be (?:equal|the same|negative|zero|empty|multiple|several|more))\b[^,.;)]*`,
  String.raw`\bseparated\b[\w ]*spaces?|\bexactly (?=one (?:line|integer|space|string|number)|\w+ (?:lines|integers|numbers))`,
  String.raw`\b(?:is|are)(?: all| an?)? (?:integers?|integral|real numbers?)(?=\.?\s*$)|\bin the same (?:format|way|manner)`,
  String.raw`(?:(?:at most|exactly|no more than) )?\w+ (?:digits? after the (?:decimal )?point|decimal places?|decimals\b)`,
].map((source) => ({ pattern: new RegExp(source, "gi"), read: () => [], inAsides: true }));
/** In the story, these words open the question, or a definition. */
const NOT_A_FACT = /\b(?:if|whether|determine|find|return|so that|such that|called)\b/i;

export interface Reading {
  claims: Claim[];
  /** What the statement does not say, and its kind of problem often keeps to. */
  habits: Claim[];
  rules: Rule[];
  unread: Unread[];
  answerLimit?: bigint;
}

export interface Examples {
  /** The share of the given inputs that break a rule; nothing where the engine cannot follow the rule. */
  breaking(rule: string): number | undefined;
  /** What they all share. */
  shared: Shared[];
}

function begin(sentence: Sentence, stdin: boolean): Progress {
  const binding = sentence.section === "constraints" || (stdin ? isPromise(sentence) : PROMISE.test(sentence.text));
  return { sentence, binding, rest: sentence.text, rules: [], failed: false };
}

/** A promise in the story is often made again among the constraints, with its formula. */
function restates(later: Sentence, promise: Sentence): boolean {
  const words = promise.text.match(/[\w-]+/g) ?? [];
  const shared = words.filter((word) => later.text.includes(word));
  return promise.section === "legend" && words.length >= 12 && shared.length >= 0.85 * words.length;
}

function answerLimitOf({ text }: Sentence): bigint | undefined {
  const found = HAS_RANGE.test(text) ? null : ANSWER_LIMIT.exec(text);
  if (found?.[1]) return 2n ** (BigInt(found[1]) - 1n) - 1n;
  const limit = found && parseExpression(text, found.index + found[0].length, () => false)?.expression;
  const value = limit ? constantValue(limit) : undefined;
  return value && value - 1n;
}

/** A grid's characters are often brought in one sentence at a time, so each sentence gets all of them. */
function mergeAlphabets(format: InferredFormat, all: Progress[]): void {
  const stated = (name: string | undefined, from: Progress[]): string[] =>
    propertiesOf(
      from.flatMap(({ rules }) => rules),
      "alphabet",
      name,
    ).flatMap(({ args }) => [...charactersOf(String(args[0]))]);
  const merged = new Map(
    [...format.variables.keys()].map((name) => {
      const binding = stated(
        name,
        all.filter(({ sentence }) => sentence.section === "constraints"),
      );
      const told = stated(name, all);
      // Prose often leaves a symbol to a picture or to a word. The given inputs show it.
      const seen = format.stdin ? [...new Set(format.variables.get(name)?.seen.join(""))] : [];
      const completed = seen.filter((one) => told.includes(one)).length > seen.length / 2 ? [...told, ...seen] : told;
      return [name, alphabetRule(format, name, binding.length ? binding : completed)];
    }),
  );
  for (const progress of all) {
    progress.rules = progress.rules.map((rule) =>
      rule.kind === "property" && rule.property === "alphabet" ? (merged.get(rule.names[0] as string) ?? rule) : rule,
    );
  }
}

/** Takes up what the given inputs share and the sentence names. The examples say which values it is about. */
function readHints(format: InferredFormat, progress: Progress, shared: Shared[]): Claim[] {
  const { text } = progress.sentence;
  const named = (text.match(new RegExp(NAME, "g")) ?? [])
    .filter((word) => word !== "a")
    .flatMap((word) => variablesNamed(format, word));
  const before = progress.rest;
  const meant = shared.filter(
    ({ hint, about }) => hint?.test(before) && (!named.length || about.some((name) => named.includes(name))),
  );
  progress.hinted = meant.length > 0;
  for (const { hint } of meant) {
    const { index = 0, 0: words = "" } = hint?.exec(before) ?? {};
    progress.rest = blank(progress.rest, index, index + words.length);
  }
  return meant.map(({ rule }) => ({ rule, by: "statement", quote: text }));
}

export function readRules(format: InferredFormat, statement: Statement, examples: Examples): Reading {
  const limits = statement.sentences.map(answerLimitOf);
  const all = statement.sentences
    .filter(({ text }, at) => limits[at] === undefined && (!HARMLESS.test(text) || HAS_RANGE.test(text)))
    .map((sentence) => begin(sentence, format.stdin));
  const told = all.filter(
    ({ sentence, binding }) => binding || (sentence.section === "input" && /[a-z]{3} |[≤<]/.test(sentence.text)),
  );
  const story = all.filter(({ sentence, binding }) => !binding && sentence.section === "legend");
  const breaking = (rule: Rule): number | undefined => examples.breaking(showRule(format, rule));
  const isKept = (rule: Rule): boolean => breaking(rule) === 0;
  const given = formatRules(format, statement.sentences.map(({ text }) => text).join(" ")).filter(isKept);
  const soFar = (): Rule[] => [...given, ...all.flatMap((progress) => progress.rules)];
  const bounded = new Set<string>();

  function readWordings(progress: Progress, wordings: Wording[], usesUp = true): void {
    for (const { pattern, read, inAsides } of wordings) {
      for (const match of (inAsides ? progress.rest : withoutAsides(progress)).matchAll(pattern)) {
        const rules = read({ ...progress, format, statement, match, earlier: soFar(), bounded, isKept });
        // Outside a promise, words that the examples contradict were about something else.
        if (!rules || (usesUp && !progress.binding && rules.some((rule) => (breaking(rule) ?? 1) >= 0.5))) continue;
        progress.rules.push(...rules);
        if (usesUp) progress.rest = blank(progress.rest, match.index, match.index + match[0].length);
      }
    }
  }

  /** A stated rule binds even where a few given inputs break it. Where half of them do, it was misread. */
  function dropMisread(): void {
    for (const progress of all) {
      const kept = progress.rules.filter(
        (rule) => (breaking(rule) ?? 1) < (told.includes(progress) ? 0.5 : Number.EPSILON),
      );
      // On stdin, a text with no alphabet keeps to the given characters, so a misread one does no harm.
      const harmless = format.stdin && !progress.binding ? propertiesOf(progress.rules, "alphabet") : [];
      progress.failed ||= progress.rules.some((rule) => !kept.includes(rule) && !harmless.some((one) => one === rule));
      progress.rules = kept;
    }
  }

  const hinted = told.flatMap((progress) => readHints(format, progress, examples.shared));
  for (const progress of told) readWordings(progress, [...TUPLE_WORDINGS, ...CHOICE_WORDINGS]);
  // A list of constraints is complete, so the story's formulas are needed only where there is none.
  for (const progress of statement.lines.constraints.length || !format.stdin ? told : [...told, ...story])
    readFormulas(format, progress);
  for (const [name, [, high]] of statedRanges(format, soFar().filter(isKept))) if (isBounded(high)) bounded.add(name);
  for (const progress of told) {
    readWordings(progress, [ALPHABET_WORDING], false);
    readWordings(progress, [
      ...PERMISSIONS,
      ...(format.stdin ? [ALLOWANCE, ...GEOMETRY_WORDINGS] : []),
      ...LIST_WORDINGS,
      ...GRAPH_WORDINGS,
      ...TEXT_WORDINGS,
      ...COLLECTION_WORDINGS,
      ...NUMBER_WORDINGS,
    ]);
  }
  const facts = story.filter(({ sentence }) => !NOT_A_FACT.test(sentence.text));
  for (const progress of facts)
    readWordings(progress, [...GRAPH_WORDINGS, ...(format.stdin ? [...STORY_HEDGES, ...GEOMETRY_WORDINGS] : [])]);
  for (const progress of format.stdin ? told : []) readWordings(progress, HEDGES);
  mergeAlphabets(format, all);
  dropMisread();

  const worded = format.stdin ? vocabularyRules(format, statement, soFar()) : [];
  const claimOf = (rule: Rule, quote?: string): Claim => ({ rule: showRule(format, rule), by: "statement", quote });
  const claims = [
    ...[...given, ...worded].map((rule) => claimOf(rule)),
    ...all.flatMap(({ rules, sentence }) => rules.map((rule) => claimOf(rule, sentence.text))),
    ...hinted,
  ];
  const verdicts = told.map((progress) => ({ progress, unread: unreadOf(format, progress, soFar()) }));
  const understood = verdicts.filter(({ progress, unread }) => progress.binding && !unread);
  const unread = verdicts.flatMap(({ progress, unread }) =>
    unread && !understood.some((other) => restates(other.progress.sentence, progress.sentence)) ? [unread] : [],
  );
  if (format.stdin) unread.push(...unreadInStory(format, story, soFar()), ...unreadAdjacency(format, soFar()));
  return {
    habits: format.stdin ? habitClaims(format, soFar(), statement, isKept) : [],
    claims: [...new Map(claims.map((claim) => [claim.rule, claim])).values()],
    rules: soFar(),
    unread: [...new Map(unread.map((one) => [one.quote, one])).values()],
    answerLimit: limits.find((limit) => limit !== undefined),
  };
}
