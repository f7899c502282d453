/** What judges keep to where rows stand for things that are linked: graphs, parents, pointers and grids. */
import type { Unread } from "../../../domain/spec.js";
import { comparison, holds } from "../../../spec/comparisons.js";
import { plus, referencesIn, sameExpression, variable } from "../../../spec/expression.js";
import { casesAround, isColumn, propertiesOf, type Rule, type Variable } from "../../../spec/model.js";
import { safeName } from "../../../spec/show-rule.js";
import type { InferredFormat } from "../format/infer-format.js";
import { ceilingOf, edgeList } from "./edge-list.js";
import { isNumber, isText } from "./phrase.js";
import { ofLists, ofWhole } from "./property-rules.js";

export const CORNER = "(?:top|upper|bottom|lower)[- ](?:left|right)|(?:north|south)-? ?(?:west|east)|corners?";
const LINKS = /\b(?:road|edge|graph|network|connect|link|bridge|street|tunnel|corridor|friend|cable|pipe|tree)/i;
const TRAVEL = /\b(?:travel|reach|route|path|walk|drive)/;
const MAY_REPEAT =
  /\b(?:may|can|might|possibl[ey])\b[^.]*\b(?:multiple|several|more than one|same|itself|loops?|parallel)\b/i;
const MAY_BE_APART =
  /\b(?:impossible|not possible|unreachable|cannot (?:be )?reach|no (?:such )?(?:path|way|route)|components?|not (?:necessarily |be )?connected)|-1\b/i;

function gridsOf({ variables }: InferredFormat): Variable[] {
  return [...variables.values()].filter(
    (one) => !one.hidden && one.loops.length - casesAround(one) === (isText(one) ? 1 : 2),
  );
}

const cellsOf = (grid: Variable): (string | bigint)[] => (isText(grid) ? [...grid.seen.join("")] : grid.seen);

function graphHabits(format: InferredFormat, rules: readonly Rule[], told: string): Rule[] {
  const edges = edgeList(format, rules);
  if (!edges?.numbered) return [];
  const linked = LINKS.test(told);
  const traits = [
    ...(linked && !MAY_REPEAT.test(told) ? ["no_loops", "no_repeats"] : []),
    ...(linked && TRAVEL.test(told) && !MAY_BE_APART.test(told.replace(/\w ?- ?1\b/g, "")) ? ["connected"] : []),
    ...(edges.count.kind === "apply" && edges.oneShort ? ["tree"] : []),
  ];
  return traits.map((trait) => ofLists(format, "graph", edges.ends, edges.vertices, edges.first, trait));
}

/** Nothing is linked to itself: not by a list of pointers, by an edge, or on the diagonal of a table. */
export function notItself(format: InferredFormat, rules: readonly Rule[]): Rule[] {
  const permuted = propertiesOf(rules, "permutation").flatMap(({ names }) => names);
  const pointers = [...format.variables.values()].flatMap(({ name, loops }) => {
    const [{ count, body } = {}, top] = [loops.at(-1), ceilingOf(format, rules, name)];
    if (!count || !top || body?.length !== 1 || permuted.includes(name)) return [];
    const first = [0, 1].find((start) => sameExpression(top, plus(count, start - 1)));
    return first === undefined ? [] : [holds(comparison(variable(name), "≠", plus({ kind: "position" }, first)))];
  });
  const edges = edgeList(format, rules);
  const [from = "", to = ""] = edges?.ends ?? [];
  return [
    ...pointers,
    ...(edges?.numbered ? [holds(comparison(variable(from), "≠", variable(to)))] : []),
    ...diagonals(format),
  ];
}

/** The grids whose two sides are counted by the same value. */
function squaresOf(format: InferredFormat): Variable[] {
  return gridsOf(format).filter((grid) => {
    const [rows, columns] = grid.loops.slice(casesAround(grid)).map(({ count }) => count);
    const width = columns ?? format.textLengths.get(grid.name);
    return rows && width && sameExpression(rows, width);
  });
}

const diagonals = (format: InferredFormat): Rule[] =>
  squaresOf(format).map((grid) => ofWhole(format, "diagonal", [grid.name], cellsOf(grid)[0] ?? ""));

/** A way through a grid starts and ends in corners that are free. */
export function fixedCorners(format: InferredFormat): Rule[] {
  return gridsOf(format).flatMap((grid) =>
    [...new Set(cellsOf(grid))]
      .slice(0, 4)
      .flatMap((value) =>
        [0, -1].flatMap((row) => [0, -1].map((column) => ofWhole(format, "cell", [grid.name], row, column, value))),
      ),
  );
}

/** A list with one item fewer than there are things gives each but the first a parent that comes before it. */
function parentHabits(format: InferredFormat): Rule[] {
  return [...format.variables.values()]
    .filter((one) => isNumber(one) && isColumn(one) && one.loops.at(-1)?.count.kind === "apply")
    .filter(({ loops }) => loops.at(-1)?.body.length === 1)
    .flatMap(({ name }) =>
      [0, 1].map((first) => holds(comparison(variable(name), "≤", plus({ kind: "position" }, first)))),
    );
}

/** `guessed` are bounds that only the given inputs show. */
export function tableHabits(format: InferredFormat, rules: readonly Rule[], guessed: Rule[], told: string): Rule[] {
  const paired = edgeList(format, rules)?.numbered && (!LINKS.test(told) || MAY_REPEAT.test(told));
  const cornered = new RegExp(String.raw`\b(?:${CORNER})\b|\((?:1, ?1|0, ?0)\)`).test(told);
  return [
    ...graphHabits(format, [...rules, ...guessed], told),
    ...(paired ? [] : notItself(format, rules)),
    ...squaresOf(format).map(({ name }) => ofWhole(format, "symmetric", [name])),
    ...(cornered
      ? fixedCorners(format).filter((rule) => rule.kind === "property" && typeof rule.args[2] === "string")
      : []),
    ...(/\b(?:tree|parent|boss|manager|superior)/.test(told) ? parentHabits(format) : []),
  ];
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
