/** What contests' judges often keep to without saying so. It is kept while the given inputs keep it too. */
import type { Claim, Unread } from "../../../domain/spec.js";
import { comparison, holds } from "../../../spec/comparisons.js";
import { constant, plus, referencesIn, sameExpression, variable } from "../../../spec/expression.js";
import { isColumn, namesIn, propertiesOf, type Rule, rangeName, rulesOf, wordsIn } from "../../../spec/model.js";
import { PROPERTIES } from "../../../spec/properties/index.js";
import { isBounded, seenRange, statedRanges } from "../../../spec/ranges.js";
import { safeName, showRule } from "../../../spec/show-rule.js";
import type { InferredFormat } from "../format/infer-format.js";
import type { Evidence, Shared } from "../shared/shared.js";
import type { Statement } from "../statement/sections.js";
import { ceilingOf, edgeList } from "./edge-list.js";
import { isNumber, isText } from "./phrase.js";
import { ofLists, ofWhole } from "./property-rules.js";

/** More than a lone reference can outweigh, and less than several solutions that agree can. */
const DOUBT = 0.5;
const MAX_SYMBOLS = 8;
const MAY_REPEAT =
  /\b(?:may|can|might|possibl[ey])\b[^.]*\b(?:multiple|several|more than one|same|itself|loops?|parallel)\b/i;
const MAY_BE_APART =
  /\b(?:impossible|not possible|unreachable|cannot (?:be )?reach|no (?:such )?(?:path|way|route)|components?|not (?:necessarily |be )?connected)|-1\b/i;

function graphHabits(format: InferredFormat, rules: readonly Rule[], { sentences }: Statement): Rule[] {
  const edges = edgeList(format, rules);
  if (!edges?.numbered) return [];
  const told = sentences.map(({ text }) => text).join(" ");
  const linked = /\b(?:road|edge|graph|network|connect|link|bridge|street|tunnel|corridor|friend|cable|pipe)/i.test(
    told,
  );
  const sparse = edges.count.kind === "apply" && edges.oneShort;
  const traits = [
    ...(MAY_REPEAT.test(told) || !linked ? [] : ["no_loops", "no_repeats"]),
    ...(MAY_BE_APART.test(told.replace(/\w ?- ?1\b/g, "")) ||
    !/\b(?:travel|reach|route|path|walk|drive)/.test(told) ||
    !linked
      ? []
      : ["connected"]),
    ...(sparse ? ["tree"] : []),
  ];
  return traits.map((trait) => ofLists(format, "graph", edges.ends, edges.vertices, edges.first, trait));
}

function listHabits(format: InferredFormat, rules: readonly Rule[]): Rule[] {
  const ranges = statedRanges(format, rules);
  const permuted = propertiesOf(rules, "permutation").flatMap(({ names }) => names);
  return [...format.variables.values()].filter(isColumn).flatMap((one) => {
    const { count, body } = one.loops.at(-1) ?? {};
    if (!isNumber(one) || !count || body?.length !== 1 || permuted.includes(one.name)) return [];
    // Where nothing says that zero is allowed, a list is not padded with it.
    const padding = isBounded(ranges.get(one.name)?.[0])
      ? []
      : [comparison({ ...variable(one.name), at: -1 }, "≠", constant(0))];
    const top = ceilingOf(format, rules, one.name);
    const first = [0, 1].find((start) => top && sameExpression(top, plus(count, start - 1)));
    const itself = first === undefined ? [] : [comparison(variable(one.name), "≠", plus({ kind: "position" }, first))];
    return [...padding, ...itself].map((kept) => holds(kept));
  });
}

/** Names in a later list are those of the first, as the players of a game are those of the team. */
function nameHabits(format: InferredFormat): Rule[] {
  const [listed, ...later] = [...format.variables.values()].filter((one) => isText(one) && isColumn(one));
  const others = later.filter((one) => one.loops.at(-1) !== listed?.loops.at(-1));
  if (!listed || !others.length) return [];
  return [
    ofLists(format, "distinct", [listed.name]),
    ...others.map(
      ({ name }): Rule => ({ kind: "property", property: "subset", names: [name, listed.name], depth: 0, args: [] }),
    ),
    ...others.slice(1).map((one, at) => holds(comparison(variable(others[at]?.name ?? ""), "≠", variable(one.name)))),
  ];
}

/** A symbol that each given grid has once is a start or a goal, and a wall all round it is meant to be there. */
function textHabits(format: InferredFormat): Rule[] {
  const lines = wordsIn(format.layout).flatMap(({ word }) => (word.spaces ? namesIn([word]) : []));
  return [...format.variables.values()].filter(isText).flatMap((one) => {
    if (lines.includes(one.name)) return [ofWhole(format, "single_spaces", [one.name])];
    const cells = one.seen.join("");
    const symbols = [...new Set(cells)];
    if (symbols.length < 3 || symbols.length > MAX_SYMBOLS || cells.length < 3 * symbols.length) return [];
    const isGrid = isColumn(one) && one.seen.some((row) => String(row).length > 2);
    return symbols.flatMap((symbol) => [
      ofWhole(format, "occurs", [one.name], symbol, 1, 1),
      ...(isGrid && /[#X*]/.test(symbol) ? [ofWhole(format, "bordered", [one.name], symbol)] : []),
    ]);
  });
}

/** A contest bounds every value. So where some bounds were read, one that is missing was missed, and may be tight. */
function missedBounds(format: InferredFormat, rules: readonly Rule[]): Rule[] {
  const ranges = statedRanges(format, rules);
  const confined = rulesOf(rules, "property").flatMap(({ property, names }) =>
    PROPERTIES[property]?.confines ? names : [],
  );
  const open = [...format.variables.values()].filter(
    (one) => !one.options && !one.places && !confined.includes(one.name) && !isBounded(ranges.get(rangeName(one))?.[1]),
  );
  if (![...ranges.values()].some(([, high]) => isBounded(high))) return [];
  return open.map((one) => holds(comparison(variable(rangeName(one)), "≤", constant(seenRange(one)[1]))));
}

/**
 * Contests give one or two small examples, so numbers in them often agree by chance: a grid is square, or a count is
 * also an item. Where the statement settles a text's length, or no text is long enough to have one stated, that is all.
 */
export function isCoincidence({ rule, about }: Shared, { model, stated }: Evidence): boolean {
  if (!model.stdin) return false;
  const named = about.flatMap((name) => model.variables.get(name) ?? []);
  const [text, ...others] = named.filter(isText);
  if (!text) return /^majority/.test(rule) || (/^subset/.test(rule) && !named.every(isColumn));
  const settled = isBounded(stated.get(rangeName(text))?.[1]) || seenRange(text)[1] < 2n;
  return settled && !others.length && named.length > 1;
}

export function habitClaims(
  format: InferredFormat,
  rules: readonly Rule[],
  statement: Statement,
  isKept: (rule: Rule) => boolean,
): Claim[] {
  return [
    ...graphHabits(format, rules, statement),
    ...listHabits(format, rules),
    ...nameHabits(format),
    ...textHabits(format),
    ...missedBounds(format, rules),
  ]
    .filter(isKept)
    .map((rule) => ({ rule: showRule(format, rule), by: "examples", doubt: DOUBT }));
}

/**
 * A row that lists other rows by their numbers is a graph in a form that has no properties. It is seldom free: a row may
 * not list itself, or must be listed in return.
 */
export function unreadAdjacency(format: InferredFormat, rules: readonly Rule[]): Unread[] {
  return [...format.variables.values()].flatMap(({ name, loops }) => {
    const [rows, own] = loops.filter(({ cases }) => !cases);
    const top = ceilingOf(format, rules, name);
    const ragged =
      own && referencesIn(own.count).some((count) => format.variables.get(count.name)?.loops.includes(rows ?? own));
    const refers = rows && top && [0, 1].some((offset) => sameExpression(plus(top, offset), rows.count));
    const quote = format.declarations.find(({ names }) => names.includes(name))?.sentence.text;
    return ragged && refers && quote ? [{ quote, keeps: [safeName(name)] }] : [];
  });
}
