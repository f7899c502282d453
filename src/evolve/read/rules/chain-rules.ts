/** Turns the formulas of a sentence into rules. */
import { comparison, hasSum, holds, type Sign, totalRule } from "../../../spec/comparisons.js";
import {
  constant,
  type Expression,
  type Reference,
  referencesIn,
  sameExpression,
  substitute,
  variable,
} from "../../../spec/expression.js";
import { type Comparison, depthOf, type Rule, referencesOf } from "../../../spec/model.js";
import type { InferredFormat as Format } from "../format/infer-format.js";
import type { Chain, Term } from "../statement/chains.js";
import { ofLists } from "./property-rules.js";
import { INDEX_LETTER, innermostLoop, resolveComparison, variablesNamed, writtenName } from "./resolve-names.js";

const expressionsOf = (terms: Term[]): Expression[] => terms.filter((term) => term !== "...");
const chainReferences = (chain: Chain): Reference[] => expressionsOf(chain.groups.flat()).flatMap(referencesIn);
const isIndex = (format: Format, { name, subscript }: Reference): boolean =>
  !subscript && INDEX_LETTER.test(name) && !format.variables.has(name);

/** `1 ≤ i < j ≤ N` says which elements a sentence is about, and restricts nothing itself. */
export function isQuantifier(format: Format, chain: Chain): boolean {
  const bare = expressionsOf(chain.groups.flat()).filter((term) => term.kind === "variable");
  const subscripted = chainReferences(chain).filter((one) => one.subscript);
  const last = expressionsOf(chain.groups.at(-1) ?? []).flatMap(referencesIn);
  const lists =
    chain.signs.join() === "=" &&
    chain.groups[1]?.includes("...") &&
    !variablesNamed(format, writtenName(bare[0] ?? variable(""))).length;
  if (lists) return true;
  return (
    bare.some((one) => isIndex(format, one)) &&
    subscripted.every((one) => last.includes(one) && chain.groups.length > 2)
  );
}

function withoutIndex(term: Term): Term {
  return term === "..." ? term : substitute(term, (one) => (one.subscript ? { ...one, subscript: "i" } : one));
}

/** Folds `a_1 < a_2 < ... < a_n` into `a_i`, with a rule for its order. */
function foldSeries(format: Format, chain: Chain): { chain: Chain; rules: Rule[] } | undefined {
  const groups = chain.groups.map((group) =>
    group.length > 1 && group.includes("...") ? expressionsOf(group.map(withoutIndex)) : group,
  );
  const dots = groups.findIndex((group) => group[0] === "...");
  if (dots < 0) return { chain: { ...chain, groups }, rules: [] };
  const baseAt = (index: number): string | undefined => {
    const term = groups[index]?.[0];
    return term && term !== "..." && term.kind === "variable" && term.subscript ? term.name : undefined;
  };
  const base = baseAt(dots - 1);
  const [name] = variablesNamed(format, `${base}_i`);
  const sign = chain.signs[dots - 1] as Sign;
  if (!name || baseAt(dots + 1) !== base || !depthOf(format, name)) return undefined;
  let [start, end] = [dots - 1, dots + 1];
  while (baseAt(start - 1) === base) start--;
  while (baseAt(end + 1) === base) end++;
  const rules: Rule[] = [ofLists(format, sign === ">" || sign === "≥" ? "descending" : "sorted", [name])];
  if (sign === "<" || sign === ">") rules.push(ofLists(format, "distinct", [name]));
  const folded = groups.toSpliced(start, end - start + 1, (groups[start] as Term[]).map(withoutIndex));
  return { chain: { ...chain, groups: folded, signs: chain.signs.toSpliced(start, end - start) }, rules };
}

/** The comparisons of a chain, as written. */
export function comparisonsOf({ groups, signs }: Chain): Comparison[] {
  return signs.flatMap((sign, index) =>
    expressionsOf(groups[index] ?? []).flatMap((left) =>
      expressionsOf(groups[index + 1] ?? []).map((right) => comparison(left, sign, right)),
    ),
  );
}

/** The rules for one comparison as written, or nothing where it cannot be followed. */
export function comparisonRules(format: Format, written: Comparison): Rule[] | undefined {
  const { left, relation, right } = written;
  const letters = new Set(
    referencesOf(written).flatMap(({ subscript }) => /(?:^|,)([ijk])(?:[+-]\d)?$/.exec(subscript ?? "")?.[1] ?? []),
  );
  const looped = referencesOf(written).filter((one) =>
    variablesNamed(format, writtenName(one)).some((name) => depthOf(format, name)),
  );
  // Only the last index is followed, so `a[i][i]` and `a[i][j] = a[j][i]` would be misread.
  const outer = new Set(looped.flatMap(({ subscript }) => /^(.*),/.exec(subscript ?? "")?.[1] ?? []));
  if (outer.size > 1 || looped.some(({ subscript }) => /^(\w),\1$/.test(subscript ?? ""))) return undefined;
  if (letters.size > 1 && new Set(looped.map((one) => one.subscript?.replace(/^i,j$/, "i"))).size > 1) {
    const same = left.kind === "variable" && right.kind === "variable" && left.name === right.name;
    if (same && relation === "≠") return [ofLists(format, "distinct", variablesNamed(format, left.name))];
    // `F_{i,j} ≤ C_i` reads along one path; `A_i ≠ B_j` is about all pairs.
    if (!looped.some((one) => one.subscript?.includes(","))) return undefined;
  }
  const rules = resolveComparison(format, written)?.flatMap((one): (Rule | undefined)[] => {
    const [a, b] = [one.left, one.right];
    if (hasSum(a) || hasSum(b)) return [totalRule(format, one)];
    // A definition such as "n = len(a)" has nothing left to say.
    if (one.relation === "=" && (sameExpression(a, b) || !referencesOf(one).length)) return [];
    const neighbours =
      a.kind === "variable" && b.kind === "variable" && a.name === b.name && (a.back ?? 0) + (b.back ?? 0) === 1;
    if (!neighbours || !/[<≤]/.test(one.relation) || !format.variables.has(a.name)) return [holds(one)];
    const sorted = ofLists(format, a.back ? "sorted" : "descending", [a.name]);
    return one.relation === "<" ? [sorted, ofLists(format, "distinct", [a.name])] : [sorted];
  });
  return rules?.every((rule) => rule !== undefined) ? rules : undefined;
}

/** `a - i*d ≥ 0 for all 0 ≤ i ≤ t - 1` is checked at the two ends of the index. */
function atBothEnds(format: Format, written: Comparison, quantifiers: Chain[]): Comparison[] {
  const index = referencesOf(written).find((one) => isIndex(format, one));
  const isOver = ({ groups: [, middle], signs }: Chain): boolean =>
    signs.join("") === "≤≤" && expressionsOf(middle ?? []).flatMap(referencesIn)[0]?.name === index?.name;
  const range = index && quantifiers.find(isOver);
  if (!range || referencesOf(written).some((one) => INDEX_LETTER.test(one.subscript ?? ""))) return [written];
  return expressionsOf([...(range.groups[0] ?? []), ...(range.groups[2] ?? [])]).map((end) => {
    const at = (side: Expression): Expression => substitute(side, (one) => (one.name === index.name ? end : one));
    return { ...written, left: at(written.left), right: at(written.right) };
  });
}

/** "For all i ≥ 1", of a list that counts from 0, leaves the first item free. */
function fromLaterTurn(format: Format, rule: Rule, quantifiers: Chain[]): Rule {
  const skipsFirst = quantifiers.flatMap(comparisonsOf).some(({ left, relation, right }) => {
    const start = left.kind === "number" && right.kind === "variable" ? left.value + BigInt(relation === "<") : 0n;
    return relation === "≠" ? right.kind === "number" && right.value === 0n : start === 1n;
  });
  const items =
    rule.kind === "holds"
      ? rule.any.flatMap(referencesOf).filter(({ name }) => innermostLoop(format, name)?.first === 0)
      : [];
  if (rule.kind !== "holds" || !skipsFirst || !items.length || items.some(({ back, at }) => back || at !== undefined))
    return rule;
  return holds(comparison({ kind: "position" }, "=", constant(0)), ...rule.any);
}

/** `whole` is false where a part of the chain could not be followed. */
export function chainRules(format: Format, chain: Chain, quantifiers: Chain[]): { rules: Rule[]; whole: boolean } {
  const folded = foldSeries(format, chain);
  if (!folded) return { rules: [], whole: false };
  const parts = comparisonsOf(folded.chain)
    .flatMap((written) => atBothEnds(format, written, quantifiers))
    .map((written) => comparisonRules(format, written));
  const rules = [...folded.rules, ...parts.flatMap((part) => part ?? [])];
  return { rules: rules.map((rule) => fromLaterTurn(format, rule, quantifiers)), whole: !parts.includes(undefined) };
}
