/** What the given inputs share between two of their values. */
import { isColumn, type Variable } from "../../../spec/model.js";
import { isBounded } from "../../../spec/ranges.js";
import { showExpression } from "../../../spec/show-rule.js";
import { lettered } from "../calls/call-statement.js";
import type { EdgeList } from "../rules/edge-list.js";
import { type Evidence, levelsOf, listText, luckOf, measureText, type Shared, valueText } from "./shared.js";

/** With more values than this, only neighbours are compared. */
const MAX_PAIRED = 8;
const MATRIX_PRODUCT =
  /\b(?:multipl(?:y|ies|ication)|product)\b[\w ]*\bmatri(?:x|ces)|\bmatrix (?:multiplication|product)/;
const CHOICE = /\b(?:choos\w+|select|pick) \w+ (?:\w+ )?(?:out of|from) \w\b|\bn[cp]r\b|binomial coefficient/;

const isLength = (one: Variable): boolean => (one.hidden ? one.kind === "number" : one.kind === "text" && !one.options);
const isWhole = (one: Variable): boolean => one.kind === "number" && !one.hidden && !one.options && !one.places;

function sharedByPair(a: Variable, b: Variable, first: boolean, { model, prose }: Evidence): Shared[] {
  const [x, y] = [measureText(model, a), measureText(model, b)];
  const listed = (one: Variable): string[] =>
    one.hidden
      ? [...model.variables.values()]
          .filter(({ loops }) => loops.some(({ count }) => count.kind === "variable" && count.name === one.name))
          .map(({ name }) => name)
      : [one.name];
  const about = [...listed(a), ...listed(b)];
  const luck = (each: number): number => luckOf(each, model.samples.length);
  const found = (rule: string, prior: number, each: number, hint?: RegExp): Shared => ({
    rule,
    about,
    doubt: [prior, luck(each)],
    hint,
    sign: hint,
  });
  const [inA, inB] = [levelsOf(a), levelsOf(b)];
  const sameRow = inA > 0 && a.loops.at(-1) === b.loops.at(-1);
  const pairs: Shared[] = [];
  if (isLength(a) && isLength(b) && first && inA === inB)
    pairs.push(
      found(
        `${x} == ${y}`,
        0.3,
        0.55,
        /\b(?:of (?:the )?)?(?:same|equal) (?:length|size)s?\b|\b(?:both|each) of (?:length|size) \w\b/i,
      ),
    );
  if (isLength(a) && isLength(b) && inA === 1 && !inB && about[0] !== about.at(-1))
    pairs.push({ ...found(`${x} == ${y}`, 0, 1), sign: MATRIX_PRODUCT });
  if (isWhole(a) && isWhole(b) && !inA && !inB) pairs.push({ ...found(`${x} <= ${y}`, 0, 1), sign: CHOICE });
  if (isWhole(a) && isLength(b) && (!inA || !inB || sameRow)) {
    if (!inA || sameRow) pairs.push(found(`${x} == ${y}`, 0.5, 0.1), found(`${x} == ${y} - 1`, 0.1, 0.2));
    const indexes = /\bind(?:ex|ices)\b|\bk-?th\b|\bn-?th\b|position/.test(prose);
    if (!inA || (inA > 0 && !inB && !about.slice(1).includes(a.name)))
      pairs.push(
        found(
          `${x} <= ${y}`,
          inA ? 0.05 : indexes ? 0.7 : 0.35,
          0.8,
          inA ? undefined : /\bat most (?:its|the) length\b/i,
        ),
        found(`${x} < ${y}`, inA ? 0.05 : indexes ? 0.5 : 0.15, 0.9),
      );
  }
  if (isWhole(a) && isWhole(b)) {
    const ranged = /\b(?:range|interval|between|start)s?\b/.test(prose);
    if ((!inA && !inB) || sameRow) pairs.push(found(`${x} <= ${y}`, ranged ? 0.5 : 0.12, sameRow ? 0.5 : 0.75));
    if (sameRow && first) {
      const apart = /\b(?:pairwise )?(?:disjoint|non-?overlapping|(?:do not|don't) overlap)\b/i;
      const before = y.replace(/\[(\w)\]$/, "[$1-1]");
      pairs.push(
        found(`${x} != ${y}`, 0.15, 0.7),
        found(`${before} < ${x}`, 0.02, 0.4, apart),
        found(`${before} <= ${x}`, 0.02, 0.4, apart),
      );
    }
    if (inA && !inB) pairs.push(found(`${x} <= ${y}`, 0.1, 0.6), found(`${x} < ${y}`, 0.05, 0.6));
  }
  if (a.kind === b.kind && !a.hidden && !b.hidden && a.places === b.places && !sameRow) {
    // The examples often fit both ways round, so the sentence must name the two in their order.
    const between = (words: string): RegExp =>
      new RegExp(
        String.raw`(?<=\b${lettered(a.name)}(?![A-Za-z]).*)\b(?:${words})(?= (?:the )?(?:array |list |string )?${lettered(b.name)}\b)`,
      );
    const inside = between(
      "(?:is|are|exists?|appears?|occurs?|also appear) (?:also )?(?:present |contained )?in|subset of|(?:an|one) (?:element|integer|value) (?:of|from|in)|one of the (?:values|elements) (?:of|in)",
    );
    if (inB)
      pairs.push({ ...found(`subset(${a.name}, ${b.name})`, inA ? 0.03 : 0.12, 0.75, inside), sign: /\bsubset\b/ });
    if (inA === inB && (inA === 1 || a.kind === "text"))
      pairs.push(
        found(`rearranged(${a.name}, ${b.name})`, 0.03, 0.15, between("(?:permutation|anagram|rearrangement) of")),
      );
  }
  return pairs;
}

/** Each side of a triangle is shorter than the other two together. */
function sharedBySides(all: Variable[], { model }: Evidence): Shared[] {
  const about = all.filter((one) => one.kind === "number" && !one.hidden && !isColumn(one)).map(({ name }) => name);
  if (about.length !== 3 || model.stdin) return [];
  const rule = about.map((side) => `${side} < ${about.filter((other) => other !== side).join(" + ")}`).join(" and ");
  return [{ rule, about, doubt: [0, 1], sign: /^(?!.*\b(?:valid|whether|if)\b).*\btriangle\b/ }];
}

export function sharedByPairs(evidence: Evidence): Shared[] {
  const all = [...evidence.model.variables.values()].filter((one) => one.seen.length && !one.options);
  const near = (at: number, other: number): boolean =>
    at !== other && (all.length <= MAX_PAIRED || Math.abs(at - other) <= 2);
  const switches = all.filter(
    (one) => isWhole(one) && !isColumn(one) && !isBounded(evidence.stated.get(one.name)?.[1]),
  );
  const binary =
    switches.length > 1 && switches.every(({ seen }) => seen.every((value) => value === 0n || value === 1n));
  return [
    ...all.flatMap((a, at) =>
      all.flatMap((b, other) => (near(at, other) ? sharedByPair(a, b, at < other, evidence) : [])),
    ),
    ...sharedBySides(all, evidence),
    // One value of 0 or 1 says little, but several side by side say more.
    ...(binary
      ? switches.map((one) => ({ rule: `0 <= ${valueText(evidence.model, one)} <= 1`, about: [one.name], doubt: 0.8 }))
      : []),
  ];
}

export function sharedByEdges({ ends, vertices, first, oneShort }: EdgeList, { model }: Evidence): Shared[] {
  const [from, to] = ends.map((name) => model.variables.get(name));
  if (!from || !to) return [];
  const graph = (trait: string, prior: number, each: number, sign?: RegExp): Shared => ({
    rule: `graph(${listText(from)}, ${listText(to)}, ${showExpression(model, vertices)}, ${first}, ${trait})`,
    about: ends,
    doubt: [prior, luckOf(each, model.samples.length)],
    sign,
  });
  return [
    graph('"simple"', 0.3, 0.6),
    graph('"connected"', 0.1, 0.6),
    graph(
      '"acyclic", "directed"',
      0.05,
      0.7,
      /^(?!.*undirected).*(?:acyclic|\bdag\b|no (?:\w+ )?cycles?|consistent|contradict)/,
    ),
    ...(oneShort ? [graph('"tree"', 0.5, 0.1), graph('"rooted"', 0.1, 0.6, /\bparent|(?<!un)directed/)] : []),
  ];
}
