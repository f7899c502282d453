/**
 * Reads a contest's promise by keeping more than it asks. "No two frogs sit on the same stone" does not say which values
 * it means, so every reading of its kind that the given inputs keep becomes a rule. Too strict a rule only loses tests.
 */
import { comparison, holds } from "../../../spec/comparisons.js";
import { constant, evaluate, type Interval, type Reference, referencesIn, variable } from "../../../spec/expression.js";
import { isColumn, type Loop, type Rule, type Variable } from "../../../spec/model.js";
import { isBounded, statedRanges } from "../../../spec/ranges.js";
import { edgeList } from "./edge-list.js";
import { graph } from "./graph-wordings.js";
import { allOf, clause, isNumber, isText, limit, OPERAND, operandOf, type Phrase, type Wording } from "./phrase.js";
import { ofLists, ofWhole } from "./property-rules.js";
import { CORNER, fixedCorners, notItself } from "./table-habits.js";

/** A promise about one of these is about something that is worked out from the input, which no hedge covers. */
export const DERIVED =
  /\b(?:answers?|solutions?|outputs?|results?|optimal|best|shortest|longest|winner|ways?|paths?|sums?|total|products?|differences?|distances?|ratios?|averages?|angles?|slopes?|areas?|end ?points|prefix|suffix|substring|anagram|cycles?|valid|possible|three|intersect\w*|overlap\w*|adjacent|neighbou?r\w*|consecutive|number of)\b/i;
const PLACE = /\b(?:position|point|coordinate|location|place|spot|cell|square|coincide)/i;
const MAX_SYMBOLS = 8;

function tablesOf({ format }: Phrase): [Loop, Variable[]][] {
  const columns = [...format.variables.values()].filter((one) => isColumn(one) && !one.hidden);
  const loops = [...new Set(columns.map((one) => one.loops.at(-1) as Loop))];
  return loops.map((loop) => [loop, columns.filter((one) => one.loops.at(-1) === loop)]);
}

function noRepeats(phrase: Phrase): Rule[] {
  const { format, earlier, match, isKept } = phrase;
  const ranges = statedRanges(format, earlier);
  const rangeOf = (name: string): Interval | undefined => ranges.get(name);
  const edges = edgeList(format, earlier);
  return tablesOf(phrase).flatMap(([{ count }, columns]) => {
    const names = columns.map(({ name }) => name);
    const distinct = (among: string[]): Rule[] => [ofLists(format, "distinct", among)].filter(isKept);
    if (edges?.numbered && names.includes(edges.ends[0])) {
      const readings = [["no_loops", "no_repeats"], ["no_repeats"]].map((traits) => graph(phrase, traits) ?? []);
      return readings.find((rules) => rules.every(isKept)) ?? distinct(edges.ends);
    }
    if (edges?.numbered && /\b(?:pairs?|between|connect\w*)\b/.test(match[0])) return [];
    if (PLACE.test(match[0]) && names.length > 1) {
      const axes = names.filter((name) => /^[xyzrc]/i.test(name));
      const alone = /\b[xy]\W+(?:or|coord)/i.test(match[0]) ? axes.flatMap((axis) => distinct([axis])) : [];
      return [...alone, ...distinct(axes.length ? axes : names.slice(0, 2))];
    }
    // A column with fewer values than it may have rows is not the one that is meant.
    const rows = evaluate(count, (leaf) => (leaf.kind === "variable" ? rangeOf(leaf.name) : undefined))?.[1] ?? 0n;
    const roomy = columns.filter((one) => {
      const [low, high] = rangeOf(one.name) ?? [0n, rows];
      return names.length === 1 || isText(one) || high - low + 1n >= rows;
    });
    return [...roomy.flatMap(({ name }) => distinct([name])), ...(names.length > 1 ? distinct(names) : [])];
  });
}

function inOrder(phrase: Phrase): Rule[] {
  const { format, match, isKept } = phrase;
  const orders = /decreas|descend|reverse/.test(match[0]) ? ["descending", "sorted"] : ["sorted", "descending"];
  return tablesOf(phrase).flatMap(([, columns]) => {
    const readings = orders.flatMap((order) =>
      columns.map(({ name }) => ({ name, rule: ofLists(format, order, [name]) })),
    );
    const meant = readings.find(({ rule }) => isKept(rule));
    // Rows that do not tie are in order whatever would break a tie.
    const strict = meant && (columns.length > 1 || /(?<!non-?)(?:in|de)creas|strict/.test(match[0]));
    return meant ? [meant.rule, ...(strict ? [ofLists(format, "distinct", [meant.name])].filter(isKept) : [])] : [];
  });
}

/** Each symbol of a grid or of a row of switches, so many times over. */
function symbolCounts({ format, isKept }: Phrase, ...times: number[]): Rule[] {
  return [...format.variables.values()]
    .filter(isText)
    .flatMap(({ name, seen }) => {
      const symbols = [...new Set(seen.join(""))];
      return symbols.length > MAX_SYMBOLS ? [] : symbols.map((one) => ofWhole(format, "occurs", [name], one, ...times));
    })
    .filter(isKept);
}

/** "At least one is..." and "not all are..." rule out the input in which nothing happens. */
function notDegenerate(phrase: Phrase): Rule[] {
  const all = [...phrase.format.variables.values()];
  const texts = all.filter((one) => isText(one) && !isColumn(one)).map(({ name }) => variable(name));
  const unequal = texts.slice(1).map((text, at) => holds(comparison(texts[at] ?? text, "≠", text)));
  const signed = /\b(?:zero|0|positive|non-?zero)\b/.test(phrase.match[0]) ? all.filter(isNumber) : [];
  const positive = signed.map(
    (one): Rule => ({ kind: "holds", any: [comparison(variable(one.name), ">", constant(0))], some: isColumn(one) }),
  );
  return [...symbolCounts(phrase, 1), ...[...unequal, ...positive].filter(phrase.isKept)];
}

/** What is promised of each row or column is more than a count over the whole input can keep. */
const ofAll =
  (readings: (phrase: Phrase) => Rule[]) =>
  (phrase: Phrase): Rule[] =>
    /(?<!not )\b(?:each|every|any|per)\b/i.test(phrase.sentence.text) ? [] : readings(phrase);

function neighboursDiffer(phrase: Phrase): Rule[] {
  const before = (name: string): Reference => ({ ...variable(name), back: 1 });
  return tablesOf(phrase)
    .flatMap(([, columns]) => columns.map(({ name }) => holds(comparison(before(name), "≠", variable(name)))))
    .filter(phrase.isKept);
}

/** "The first is 0" and "the last is the end of the road": what the given lists have at their ends. */
function fixedEnds({ format, match, isKept }: Phrase): Rule[] {
  const all = [...format.variables.values()].filter(isNumber);
  const scalars = all.filter((one) => !isColumn(one)).map(({ name }) => variable(name));
  const named = (match[0].match(/\b\d+\b/g) ?? []).map((digits) => constant(BigInt(digits)));
  const at = /\bfirst\b/.test(match[0]) ? 0 : -1;
  return all
    .filter(isColumn)
    .flatMap(({ name }) =>
      [...named, ...scalars].map((value) => holds(comparison({ ...variable(name), at }, "=", value))),
    )
    .filter(isKept);
}

/** The two ends of a row differ: its halves, as `x_1 y_1` and `x_2 y_2`. */
function endsDiffer(phrase: Phrase): Rule[] {
  return tablesOf(phrase)
    .flatMap(([, columns]) => {
      const half = columns.length >> 1;
      const [from, to] = [columns.slice(0, half), columns.slice(half)];
      const axes = from.map(({ name }, axis) => comparison(variable(name), "≠", variable(to[axis]?.name ?? name)));
      return half ? [holds(...axes)] : [];
    })
    .filter(phrase.isKept);
}

/**
 * With `idle`, a promise that no reading fits is about something that the input does not hold. `own` are
 * the derived things that the readings do cover.
 */
function hedge(cue: string, readings: (phrase: Phrase) => Rule[], { idle = false, own = /^$/ } = {}): Wording {
  return {
    pattern: clause(cue),
    inAsides: true,
    read(phrase) {
      if (DERIVED.test(phrase.match[0].replace(own, ""))) return undefined;
      const rules = readings(phrase);
      return rules.length || (idle && tablesOf(phrase).length) ? rules : undefined;
    },
  };
}

/** "The towns are numbered from 1 to n" bounds each integer that has no bound yet, and is given within that range. */
const NUMBERING: Wording = {
  pattern: new RegExp(
    String.raw`\b(?:numbered|labell?ed|indexed|identified)\b[a-z ]* ([01])(?: to | through | and |,(?: \d,)* \.\.\.,? )${OPERAND}`,
    "g",
  ),
  inAsides: true,
  read(phrase) {
    const { format, match, earlier, isKept } = phrase;
    const ranges = statedRanges(format, earlier);
    const last = operandOf(phrase, match[2]);
    const open = [...format.variables.values()].filter(
      (one) => isNumber(one) && !one.places && !isBounded(ranges.get(one.name)?.[1]),
    );
    return open.flatMap(({ name }) => {
      if (!last || referencesIn(last).some((count) => count.name === name)) return [];
      const rules = allOf([
        limit(phrase, variable(name), "≥", constant(Number(match[1]))),
        limit(phrase, variable(name), "≤", last),
      ]);
      return rules?.every(isKept) ? rules : [];
    });
  },
};

const SAME = "(?:same|equal|identical|coincide|twice|more than (?:once|one))";
const NO_TWO = `(?:no|never|not) [^,;()]*${SAME}`;

const DIFFER = `(?:${NO_TWO}|different|distinct|differ)`;
const NEXT = "(?:consecutive|adjacent|neighbou?ring|successive)";

export const HEDGES: Wording[] = [
  NUMBERING,
  hedge(`(?=[^,;()]*${DIFFER})[^,;()]*${NEXT}`, neighboursDiffer, { own: new RegExp(NEXT) }),
  hedge(`(?:two|its) end ?points [^,;()]*${DIFFER}|(?:positive|non-?zero) length`, endsDiffer, { own: /end ?points/ }),
  hedge(
    `${NO_TWO}|distinct|different|unique|duplicates?|(?:at most|exactly|only) once|at most one [^,;()]*(?:between|each|every|any|per)`,
    noRepeats,
    { idle: true },
  ),
  hedge(
    "(?<!not (?:necessarily )?)(?:sorted|ordered|(?:chronological|ascending|descending|(?:in|de)creasing) order|chronologically)",
    inOrder,
    { idle: true },
  ),
  hedge(
    "(?:exactly|only|precisely) one(?! (?:line|word|string|sequence|space))",
    ofAll((phrase) => symbolCounts(phrase, 1, 1)),
  ),
  hedge("at least one|not (?:all|every)", ofAll(notDegenerate)),
  hedge(
    "the (?:first|last)(?! (?:\\w+ )?(?:lines?|integer|number|part|contains)\\b) [\\w ]*(?:is|will be)",
    ofAll(fixedEnds),
  ),
  hedge(`(?:no|nobody|never|not) [^,;()]*(?:(?:it|him|her)self|themsel(?:f|ves)|own)`, ({ format, earlier, isKept }) =>
    notItself(format, earlier).filter(isKept),
  ),
  hedge(CORNER, ({ format, isKept }) => fixedCorners(format).filter(isKept)),
];

/** A story has these words in many senses, so only the plainest counts there. */
export const STORY_HEDGES: Wording[] = [
  NUMBERING,
  hedge(
    `no two [^,;()]*${SAME}|(?:distinct|different|unique) (?:height|position|point|location|weight|name|value|integer|size)s?|(?:all|pairwise) (?:distinct|different)`,
    noRepeats,
  ),
];
