/** Polygons and sets of points. */
import { isColumn, type Rule } from "../../../spec/model.js";
import { isNumber, type Phrase, type Wording } from "./phrase.js";
import { ofLists } from "./property-rules.js";

/** With one of these, a polygon has a form that no property says. */
const SPECIAL = /\b(?:axis|axes|rectilinear|orthogonal|horizontal|vertical|monotone|origin|inside|within|interior)\b/i;

/** Each table whose rows are a pair of numbers. */
function pointLists({ format }: Phrase): string[][] {
  const columns = [...format.variables.values()].filter((one) => isNumber(one) && isColumn(one));
  const loops = [...new Set(columns.map((one) => one.loops.at(-1)))];
  const tables = loops.map((loop) => columns.filter((one) => one.loops.at(-1) === loop).map(({ name }) => name));
  return tables.filter(({ length }) => length === 2);
}

/** A polygon is convex if the statement has that word and the given ones are. They also show which way it runs. */
function polygon(phrase: Phrase): Rule[] | undefined {
  const told = phrase.statement.sentences.filter(({ section }) => section !== "output").map(({ text }) => text);
  const [corners, ...others] = pointLists(phrase);
  if (!corners || others.length || told.some((text) => /polygon|sides|edges/.test(text) && SPECIAL.test(text)))
    return undefined;
  const shapes = told.some((text) => /\bconvex\b/.test(text)) ? [["convex"], []] : [[]];
  const readings = shapes.flatMap((shape) =>
    [[], ["clockwise"]].map((way) => ofLists(phrase.format, "polygon", corners, ...shape, ...way)),
  );
  const meant = readings.find(phrase.isKept);
  return meant && [meant];
}

function generalPosition(phrase: Phrase): Rule[] | undefined {
  const [points, ...others] = pointLists(phrase);
  if (!points || others.length) return undefined;
  // A polygon has no straight corners as it is.
  if (/consecutive|adjacent/.test(phrase.match[0])) return polygon(phrase);
  return [ofLists(phrase.format, "general_position", points)];
}

export const GEOMETRY_WORDINGS: Wording[] = [
  {
    pattern: /\bno three\b[\w ]*(?:col+inear|(?:a|one|same|common)(?: straight| single)? line)\b/gi,
    read: generalPosition,
    inAsides: true,
  },
  {
    pattern:
      /\b(?:(?:strictly )?convex |simple )?polygon\b(?: is (?:strictly )?(?:convex|simple))?|\b(?:counter-? ?|anti-? ?)?clockwise(?: order)?|(?:\bnot|n't) (?:intersect|touch|cross)(?: or \w+)? itself/gi,
    read: polygon,
    inAsides: true,
  },
];
