import { negation } from "../../../spec/comparisons.js";
import type { Comparison, Rule } from "../../../spec/model.js";
import type { InferredFormat as Format } from "../format/infer-format.js";
import { withoutBrackets } from "../format/mentions.js";
import { type Chain, findChains } from "../statement/chains.js";
import { chainRules, comparisonsOf, isQuantifier } from "./chain-rules.js";
import { blank, type Progress, spaces } from "./progress.js";
import { isName, resolveComparison } from "./resolve-names.js";

const CONDITION = /\b(?:if|when)\b/i;
const EXISTENCE = /\b(?:there (?:is|are|exists?)|for some|at least one)\b/i;

function resolved(format: Format, chains: Chain[]): Comparison[] | undefined {
  const comparisons = chains.flatMap(comparisonsOf).map((one) => resolveComparison(format, one)?.[0]);
  return comparisons.length && comparisons.every((one) => one !== undefined) ? comparisons : undefined;
}

function conditional(format: Format, rest: string, [first, ...others]: Chain[]): Rule[] | undefined {
  if (!first || /\bor\b|otherwise/.test(rest)) return undefined;
  const parts = [resolved(format, [first]), resolved(format, others)];
  const [conditions, results] = rest.search(CONDITION) > first.start ? parts.toReversed() : parts;
  return conditions && results?.map((result) => ({ kind: "holds", any: [...conditions.map(negation), result] }));
}

/** One of several single comparisons holds; with `some`, for one element at least. */
function alternatives(format: Format, chains: Chain[], some: boolean): Rule[] | undefined {
  const any = resolved(format, chains);
  return any?.length === chains.length ? [{ kind: "holds", any, some }] : undefined;
}

/** Chains that "or" joins belong together. */
function joinedByOr(text: string, chains: Chain[]): Chain[][] {
  const groups: Chain[][] = [];
  for (const [place, chain] of chains.entries()) {
    if (place > 0 && /^[ ,]*or *$/.test(text.slice(chains[place - 1]?.end, chain.start))) groups.at(-1)?.push(chain);
    else groups.push([chain]);
  }
  return groups;
}

/** Outside a list of constraints, a formula may only tell what a value means: "if t = 1, the query is...". */
function restricts(format: Format, { sentence: { text, section }, binding }: Progress, chain: Chain): boolean {
  if (binding) return true;
  const open = withoutBrackets(text);
  const bracketed = open[chain.start] === " ";
  const equation = chain.signs.includes("=");
  if (section !== "input") return !equation && (bracketed || (chain.signs.length > 1 && !CONDITION.test(open)));
  // "a = 1 for a cat and a = 2 for a dog" tells what values mean.
  if (equation && /^ (?:for|if|means|when)\b(?! (?:all|each|every))/.test(text.slice(chain.end))) return false;
  if (bracketed) return !CONDITION.test(text.slice(0, chain.start).split("(").at(-1) ?? "");
  const asserted = format.stdin && /\b(?:always|must|satisf\w+|have|holds?|for (?:all|each|every))\b|^\S+ =/.test(open);
  return (!equation || asserted) && !/\b(?:if|when|means?)\b/i.test(open);
}

/** Turns a sentence's formulas into rules, and blanks them out. */
export function readFormulas(format: Format, progress: Progress): void {
  const found = findChains(progress.rest, (name) => isName(format, name));
  const quantifiers = found.filter((chain) => isQuantifier(format, chain));
  const chains = found.filter((chain) => !quantifiers.includes(chain) && restricts(format, progress, chain));
  // The "if" of "if i ≠ j" goes with its quantifier.
  const startOf = (chain: Chain): number =>
    chain.start -
    (quantifiers.includes(chain) ? (/\b(?:if|when) $/i.exec(progress.rest.slice(0, chain.start))?.[0].length ?? 0) : 0);
  let rest = found.reduce((text, chain) => blank(text, startOf(chain), chain.end), progress.rest);
  const take = (rules: Rule[] | undefined): void => {
    progress.rules.push(...(rules ?? []));
    progress.failed ||= !rules;
  };

  if (chains.length && progress.binding && CONDITION.test(rest)) {
    take(conditional(format, rest, chains));
    rest = rest.replace(/\b(?:if|when|then)\b/gi, spaces);
  } else if (
    format.stdin &&
    progress.sentence.section === "input" &&
    /^If\b/.test(rest) &&
    found.length > 1 &&
    !chains.length
  ) {
    progress.rules.push(...(conditional(format, rest, found) ?? []));
  } else if (chains.length && progress.binding && EXISTENCE.test(rest)) {
    const single = joinedByOr(rest, chains).length === 1 && !/\b(?:no|each|every|all)\b/i.test(rest);
    take(single ? alternatives(format, chains, true) : undefined);
    rest = rest.replace(new RegExp(String.raw`${EXISTENCE.source}|\bsuch that|\bsatisf\w+`, "gi"), spaces);
  } else {
    for (const group of joinedByOr(rest, chains)) {
      const { rules, whole } = chainRules(format, group[0] as Chain, quantifiers);
      if (group.length > 1) take(alternatives(format, group, false));
      // The story has letters of its own, so half a formula there is about something else.
      else if (whole || progress.sentence.section !== "legend") take(rules);
      progress.failed ||= !whole;
    }
  }
  progress.rest = rest;
}
