/** Turns the formulas of a sentence into rules. */
import { apply, constant, type Expression, type Reference, referencesIn, substitute, variable } from "../expression.js";
import { type Comparison, depthOf, type Format, type Rule } from "../model.js";
import type { Chain, Sign, Term } from "../statement/chains.js";
import { INDEX_LETTER, referencesOf, resolveComparison, variablesNamed, writtenName } from "./resolve-names.js";

export function comparison(left: Expression, sign: Sign, right: Expression): Comparison {
  if (sign === "≥" || sign === ">") return { left: right, relation: sign === "≥" ? "≤" : "<", right: left };
  return { left, relation: sign, right };
}

export function negation({ left, relation, right }: Comparison): Comparison {
  return comparison(left, ({ "≤": ">", "<": "≥", "=": "≠", "≠": "=" } as const)[relation], right);
}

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
  const rules: Rule[] = [{ kind: "sorted", name, descending: sign === ">" || sign === "≥" }];
  if (sign === "<" || sign === ">") rules.push({ kind: "distinct", names: [name] });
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

function totalRule(format: Format, { left, relation, right }: Comparison): Rule | undefined {
  const onLeft = left.kind === "apply" && left.operator === "sum";
  const [sum, limit] = onLeft ? [left, right] : [right, left];
  const of = sum.kind === "apply" && sum.operator === "sum" ? sum.operands[0] : undefined;
  if (!of || relation === "≠") return undefined;
  const bound = relation === "<" ? apply(onLeft ? "-" : "+", limit, constant(1)) : limit;
  const deepest = (expression: Expression): number =>
    Math.max(0, ...referencesIn(expression).map(({ name }) => depthOf(format, name)));
  // A cap with no variable in it may be meant over all cases, and holds for each one then.
  const depth = onLeft && relation !== "=" ? deepest(bound) : deepest(of) - 1;
  return { kind: "total", of, relation: relation === "=" ? "=" : onLeft ? "≤" : "≥", bound, depth: Math.max(0, depth) };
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
  if (letters.size > 1 && new Set(looped.map((one) => one.subscript?.replace(/^i,j$/, "i"))).size > 1) {
    const same = left.kind === "variable" && right.kind === "variable" && left.name === right.name;
    if (same && relation === "≠") return [{ kind: "distinct", names: variablesNamed(format, left.name) }];
    // `F_{i,j} ≤ C_i` reads along one path; `A_i ≠ B_j` is about all pairs.
    if (!looped.some((one) => one.subscript?.includes(","))) return undefined;
  }
  return resolveComparison(format, written)?.flatMap((one): Rule[] => {
    const total = totalRule(format, one);
    if (total) return [total];
    const [a, b] = [one.left, one.right];
    const neighbours =
      a.kind === "variable" && b.kind === "variable" && a.name === b.name && (a.back ?? 0) + (b.back ?? 0) === 1;
    if (!neighbours || !/[<≤]/.test(one.relation)) return [{ kind: "holds", any: [one] }];
    const sorted: Rule = { kind: "sorted", name: a.name, descending: !a.back };
    return one.relation === "<" ? [sorted, { kind: "distinct", names: [a.name] }] : [sorted];
  });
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

/** `whole` is false where a part of the chain could not be followed. */
export function chainRules(format: Format, chain: Chain, quantifiers: Chain[]): { rules: Rule[]; whole: boolean } {
  const folded = foldSeries(format, chain);
  if (!folded) return { rules: [], whole: false };
  const parts = comparisonsOf(folded.chain)
    .flatMap((written) => atBothEnds(format, written, quantifiers))
    .map((written) => comparisonRules(format, written));
  return { rules: [...folded.rules, ...parts.flatMap((part) => part ?? [])], whole: !parts.includes(undefined) };
}
