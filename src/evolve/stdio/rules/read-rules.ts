/** Reads a statement sentence by sentence. What is left of a sentence afterwards shows whether it was understood. */
import { lengthName, variable } from "../expression.js";
import type { InferredFormat } from "../format/infer-format.js";
import { withoutBrackets } from "../format/mentions.js";
import { type Choice, type Comparison, type Node, type Rule, rulesOf } from "../model.js";
import { type Chain, findChains } from "../statement/chains.js";
import type { Sentence, Statement } from "../statement/sections.js";
import { chainRules, comparison, comparisonsOf, isQuantifier, negation } from "./chain-rules.js";
import { ruleHolds } from "./check-rules.js";
import { COLLECTION_WORDINGS, TUPLE_WORDINGS } from "./collection-wordings.js";
import { GRAPH_WORDINGS } from "./graph-wordings.js";
import { NUMBER_WORDINGS } from "./number-wordings.js";
import type { Wording } from "./phrase.js";
import { isBounded, statedRanges } from "./ranges.js";
import { resolveComparison, variablesNamed } from "./resolve-names.js";
import { ALPHABET_WORDING, CHOICE_WORDINGS, TEXT_WORDINGS } from "./text-wordings.js";

const PROMISE = /\bguarantee|\b(?:you )?(?:may|can) assume\b|\bit is (?:known|assured|ensured) that\b/i;
const RESTRICTION =
  /[≤<≥>≠∈]|\[image\]|\b(?:distinct|different|unique|sorted|(?:in|de)creasing|at (?:least|most)|exactly|no two|(?:more|less|greater|smaller|longer) than|exceeds?|always|never|valid|correct|connected|divisible|multiples? of|must|cannot|(?:not|n't) (?:contain|have|intersect|overlap|appear)|there (?:is|are) no|exists?|permutation|palindrome|balanced|regular|convex|equal|same|power of|such that|satisf\w+)\b/i;
/** Whole sentences that leave the input as free as it was. */
const HARMLESS =
  /%lld|%I64d|\bpretests?\b|\bhacks?\b|\bcan be (?:shown|proved|proven)\b|\b(?:under|within) the (?:given )?constraints\b|\bconstraints\b.* guarantee|\banswer\b.* (?:fits?|(?:not|n't) exceed|at most|less than)\b|^(?:please )?note that\b.* (?:can|may)\b|\bsubtask|\bpoints? will be|partial score/i;
/** Words that look like restrictions and are none. */
const FILLER =
  /\bnot necessar(?:il)?y \w+|\b(?:may|can|might|possibly)\b(?! assume| be reached| reach| get| travel)[^,.;]*|\bseparated\b[\w ]*spaces?|\bexactly (?=one (?:line|integer|space|string|number)|\w+ (?:lines|integers|numbers))|\b(?:is|are)(?: all| an?)? integers?(?=\.?\s*$)/gi;

export interface Reading {
  rules: Rule[];
  unread: string[];
}

interface Progress {
  sentence: Sentence;
  rest: string;
  rules: Rule[];
  /** Some of it was recognised. */
  touched: boolean;
  failed: boolean;
  /** It is there to restrict the input, so it must be understood. */
  binding: boolean;
}

const blank = (text: string, start: number, end: number): string =>
  text.slice(0, start) + " ".repeat(end - start) + text.slice(end);

/** Blanks what follows a dash, which says what a variable means, up to the next thing that the line holds. */
function withoutAsides({ sentence, rest }: Progress): string {
  if (sentence.section !== "input" || PROMISE.test(sentence.text)) return rest;
  const asides = withoutBrackets(sentence.text).matchAll(
    /(?: — |, where |\b(?:denoting|representing|meaning|describing)\b).*?(?=\b(?:second|third|next) line\b|\band (?:an? |the )?(?:\w+ )?integer|$)/g,
  );
  return [...asides].reduce((text, aside) => blank(text, aside.index, aside.index + aside[0].length), rest);
}

function formatRules(format: InferredFormat): Rule[] {
  const choices = (nodes: Node[]): Choice[] =>
    nodes.flatMap((node) => (node.kind === "loop" ? choices(node.body) : node.kind === "choice" ? [node] : []));
  return [
    ...choices(format.layout).map(
      ({ on, options }): Rule => ({ kind: "one-of", name: on, values: [...options.keys()] }),
    ),
    ...[...format.lengths].map(
      ([name, length]): Rule => ({ kind: "holds", any: [comparison(variable(lengthName(name)), "=", length)] }),
    ),
  ];
}

/** Formulas joined by "or", "if" or "there is": each alone would say too much. */
function compoundRules(format: InferredFormat, rest: string, chains: Chain[]): Rule[] | undefined {
  const resolved = chains.map((chain) => comparisonsOf(chain).map((one) => resolveComparison(format, one)?.[0]));
  if (resolved.flat().includes(undefined)) return undefined;
  const [first = [], ...others] = resolved as Comparison[][];
  if (/\b(?:if|when)\b/i.test(rest)) {
    const conditionLast = rest.search(/\b(?:if|when)\b/i) > (chains[0]?.start ?? 0);
    const [conditions, results] = conditionLast ? [others.flat(), first] : [first, others.flat()];
    if (!conditions.length || !results.length || /\bor\b|otherwise/.test(rest)) return undefined;
    return results.map((result) => ({ kind: "holds", any: [...conditions.map(negation), result] }));
  }
  if (resolved.some((comparisons) => comparisons.length > 1) || /\bno\b/i.test(rest)) return undefined;
  const either = /\bor\b/.test(rest);
  return either || chains.length === 1 ? [{ kind: "holds", any: [first, ...others].flat(), some: !either }] : undefined;
}

function readFormulas(format: InferredFormat, progress: Progress): void {
  const all = findChains(progress.rest, (name) => variablesNamed(format, name).length > 0);
  const quantifiers = all.filter((chain) => isQuantifier(format, chain));
  const { sentence, binding } = progress;
  const open = withoutBrackets(sentence.text);
  // Outside a list of constraints, a formula in running text tells what a value means: "if t = 1, the query is...".
  const restricts = (chain: Chain): boolean => {
    const bracketed = open[chain.start] === " ";
    if (binding) return true;
    if (sentence.section !== "input") return bracketed && !chain.signs.includes("=");
    return bracketed
      ? !/\b(?:if|when|or)\b[^()]*$/.test(sentence.text.slice(0, chain.start).split("(").at(-1) ?? "")
      : !/\b(?:if|when|then|means?)\b/i.test(open) && !chain.signs.includes("=");
  };
  const chains = all.filter((chain) => !quantifiers.includes(chain) && restricts(chain));
  let rest = progress.rest;
  for (const { start, end } of all) rest = blank(rest, start, end);
  const excused = quantifiers.length
    ? rest.replace(/\b(?:if|when)\b(?= {4})/gi, (words) =>
        chains.some((chain) => chain.start < (quantifiers[0]?.start ?? 0)) && chains.length > 1
          ? words
          : " ".repeat(words.length),
      )
    : rest;
  const between = excused.slice(chains[0]?.start, chains.at(-1)?.end);
  const compound =
    chains.length > 0 &&
    (/^ *,? *or *$/.test(between) ||
      (binding && /\b(?:if|when|there (?:is|are|exists?)|for some|at least one)\b/i.test(excused)));
  if (compound) {
    const rules = compoundRules(format, excused, chains);
    progress.rules.push(...(rules ?? []));
    progress.failed ||= !rules;
    rest = rest.replace(/\b(?:there (?:is|are|exists?)|at least one|such that|satisf\w+)\b/gi, (words) =>
      " ".repeat(words.length),
    );
  }
  for (const chain of compound ? [] : chains) {
    const { rules, whole } = chainRules(format, chain, quantifiers);
    if (whole || sentence.section !== "legend") progress.rules.push(...rules);
    progress.failed ||= !whole;
  }
  progress.touched ||= chains.length > 0;
  progress.rest = rest;
}

export function readRules(format: InferredFormat, statement: Statement): Reading {
  const listed = statement.lines.constraints.length > 0;
  const all = statement.sentences
    .filter((sentence) => !HARMLESS.test(sentence.text) || /[≤<].*[≤<]/.test(sentence.text))
    .map((sentence): Progress => {
      const binding = sentence.section === "constraints" || PROMISE.test(sentence.text);
      return { sentence, rest: sentence.text, rules: [], touched: false, failed: false, binding };
    });
  const isTold = ({ sentence, binding }: Progress): boolean =>
    binding ||
    (sentence.section === "input" &&
      !statement.lines.input.some((line) => listed && line === sentence.text && !/[a-z]{3} /.test(line)));
  const told = all.filter(isTold);
  const story = all.filter((progress) => !isTold(progress) && progress.sentence.section === "legend");
  const holds = (rule: Rule): boolean => format.samples.every((values) => ruleHolds(format, rule, values));
  const soFar = (): Rule[] => [...formatRules(format), ...all.flatMap((progress) => progress.rules)];
  let stated = new Map();

  function readWordings(progress: Progress, wordings: Wording[], usesUp = true): void {
    for (const { pattern, read, inAsides } of wordings) {
      for (const match of (inAsides || !usesUp ? progress.rest : withoutAsides(progress)).matchAll(pattern)) {
        const { sentence, rest } = progress;
        const rules = read({
          format,
          statement,
          sentence,
          rest,
          match,
          earlier: soFar(),
          isBounded: (name) => isBounded(stated.get(name)?.[1]),
        });
        if (!rules) continue;
        progress.rules.push(...rules);
        progress.touched = true;
        if (usesUp) progress.rest = blank(rest, match.index, match.index + match[0].length);
      }
    }
  }

  for (const progress of told) readWordings(progress, [...TUPLE_WORDINGS, ...CHOICE_WORDINGS]);
  for (const progress of listed ? told : [...told, ...story]) readFormulas(format, progress);
  stated = statedRanges(format, soFar().filter(holds));
  for (const progress of told) {
    readWordings(progress, [ALPHABET_WORDING], false);
    progress.rest = progress.rest.replace(FILLER, (words) => {
      progress.touched ||= /integer|necessar|^(?:may|can)/.test(words);
      return " ".repeat(words.length);
    });
    readWordings(progress, [...GRAPH_WORDINGS, ...TEXT_WORDINGS, ...COLLECTION_WORDINGS, ...NUMBER_WORDINGS]);
  }
  for (const progress of story.filter(
    ({ sentence }) => !/\b(?:if|whether|determine|find|so that|such that|called)\b/i.test(sentence.text),
  )) {
    readWordings(progress, GRAPH_WORDINGS);
  }

  const rules = mergeAlphabets(soFar());
  const broken = new Set(rules.filter((rule) => !holds(rule)));
  const isUnread = (progress: Progress): boolean =>
    progress.failed ||
    (progress.binding && !progress.touched) ||
    progress.rules.some((rule) => broken.has(rule)) ||
    RESTRICTION.test(withoutAsides(progress));
  const unique = new Map(
    rules
      .filter((rule) => !broken.has(rule))
      .map((rule) => [JSON.stringify(rule, (_, value) => (typeof value === "bigint" ? String(value) : value)), rule]),
  );
  return {
    rules: [...unique.values()],
    unread: [...new Set(told.filter(isUnread).map(({ sentence }) => sentence.text))],
  };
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
