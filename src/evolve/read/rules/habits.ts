/** What contests' judges often keep to without saying so. It is kept while the given inputs keep it too. */
import type { Claim } from "../../../domain/spec.js";
import { comparison, holds } from "../../../spec/comparisons.js";
import { constant, variable } from "../../../spec/expression.js";
import { isColumn, namesIn, type Rule, rangeName, rulesOf, wordsIn } from "../../../spec/model.js";
import { PROPERTIES } from "../../../spec/properties/index.js";
import { isBounded, seenRange, statedRanges } from "../../../spec/ranges.js";
import { showRule } from "../../../spec/show-rule.js";
import type { InferredFormat } from "../format/infer-format.js";
import type { Evidence, Shared } from "../shared/shared.js";
import type { Statement } from "../statement/sections.js";
import { isNumber, isText } from "./phrase.js";
import { ofLists, ofWhole } from "./property-rules.js";
import { tableHabits } from "./table-habits.js";

/** More than a lone reference can outweigh, and less than several solutions that agree can. */
const DOUBT = 0.5;
const MAX_SYMBOLS = 8;
function listHabits(format: InferredFormat, rules: readonly Rule[]): Rule[] {
  const ranges = statedRanges(format, rules);
  return [...format.variables.values()].filter(isColumn).flatMap((one) => {
    const { count, body } = one.loops.at(-1) ?? {};
    if (!isNumber(one) || !count || body?.length !== 1) return [];
    // Where nothing says that zero is allowed, a list is not padded with it.
    const padding = isBounded(ranges.get(one.name)?.[0])
      ? []
      : [comparison({ ...variable(one.name), at: -1 }, "≠", constant(0))];
    return padding.map((kept) => holds(kept));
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
function missedBounds(format: InferredFormat, rules: readonly Rule[], isKept: (rule: Rule) => boolean): Rule[] {
  const ranges = statedRanges(format, rules);
  const confined = rulesOf(rules, "property").flatMap(({ property, names }) =>
    PROPERTIES[property]?.confines ? names : [],
  );
  const open = [...format.variables.values()].filter(
    (one) => !one.options && !one.places && !confined.includes(one.name) && !isBounded(ranges.get(rangeName(one))?.[1]),
  );
  if (![...ranges.values()].some(([, high]) => isBounded(high))) return [];
  const sizes = [...format.variables.values()].filter((one) => isNumber(one) && !isColumn(one) && !open.includes(one));
  return open.flatMap((one) => {
    const value = variable(rangeName(one));
    // It may number things that another value counts.
    const counted = (isNumber(one) && !one.hidden ? sizes : []).flatMap(({ name }) => {
      const signs = one.seen.includes(0n) ? (["<", "≤"] as const) : (["≤"] as const);
      return signs.map((sign) => holds(comparison(value, sign, variable(name)))).find(isKept) ?? [];
    });
    return [...counted, holds(comparison(value, "≤", constant(seenRange(one)[1])))];
  });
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
  const missed = missedBounds(format, rules, isKept);
  const told = statement.sentences.map(({ text }) => text).join(" ");
  return [
    ...missed,
    ...tableHabits(format, rules, missed, told),
    ...listHabits(format, rules),
    ...nameHabits(format),
    ...textHabits(format),
  ]
    .filter(isKept)
    .map((rule) => ({ rule: showRule(format, rule), by: "examples", doubt: DOUBT }));
}
