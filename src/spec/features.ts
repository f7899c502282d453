/** Marks that tell legal inputs apart in the ways that unseen faults depend on. */
import { type Interval, magnitude } from "./expression.js";
import { type Format, rangeName, type Scalar, type Values } from "./model.js";
import { compareScalars, scalarsIn } from "./values.js";

const MAX_PAIRED = 6;
const MAX_RANKED = 4;
const MAX_ITEMS = 200;
const MAX_DIGITS = 20;
const FEW_VALUES = 8n;

function sizeClass(value: bigint): string {
  const size = magnitude(value);
  const name =
    size > 2n ** 53n
      ? "past a double"
      : size >= 2n ** 31n
        ? "past 32 bits"
        : size > 50_000n
          ? "large"
          : size > 30n
            ? "middling"
            : "small";
  return value < 0n ? `negative and ${name}` : name;
}

function digitClass(value: bigint): string {
  return `${Math.min(MAX_DIGITS, String(magnitude(value)).length)} digits`;
}

function numberMarks(value: bigint, [low, high]: Interval): string[] {
  if (high - low <= FEW_VALUES) return [String(value)];
  const edge =
    value === high ? "greatest" : value === low ? "least" : magnitude(value) <= 2n ? String(value) : undefined;
  return [`${sizeClass(value)} and ${value % 2n ? "odd" : "even"}`, ...(edge ? [edge] : [])];
}

function sequenceMarks(items: Scalar[]): string[] {
  if (items.length < 2) return [];
  const steps = new Set(items.slice(1).map((item, index) => compareScalars(item, items[index] as Scalar)));
  const kinds = new Set(items).size;
  return [
    kinds === 1 ? "all equal" : kinds === items.length ? "all different" : "some equal",
    steps.has(1) === steps.has(-1) ? "unordered" : steps.has(1) ? "ascending" : "descending",
    ...(items.every((item) => typeof item === "bigint" && item < 0n) ? ["all negative"] : []),
    `ends ${["falling", "level", "rising"][compareScalars(items.at(-1) as Scalar, items.at(-2) as Scalar) + 1]}`,
  ];
}

const classOf = (character = ""): string =>
  character
    .replace(/[c-y]/, "a letter")
    .replace(/^[C-Y]/, "a capital")
    .replace(/[2-8]/, "a digit");

function pairMarks(a: bigint, b: bigint): string[] {
  const order = a === b ? "=" : `${a < b ? "<" : ">"}${magnitude(a - b) === 1n ? " by one" : ""}`;
  const divides = a !== b && magnitude(a) > 1n && magnitude(b) > 1n && (a % b === 0n || b % a === 0n);
  return divides ? [order, `${order} and a multiple`] : [order];
}

export function featuresOf(model: Format, ranges: Map<string, Interval>, values: Values): string[] {
  const features = new Set<string>();
  const lone: [string, bigint][] = [];
  for (const one of model.variables.values()) {
    const measure = rangeName(one);
    const sizes = scalarsIn(values.get(measure)).slice(0, MAX_ITEMS) as bigint[];
    const items = scalarsIn(values.get(one.name)).slice(0, MAX_ITEMS);
    const [first] = items;
    const marks = one.loops.length
      ? sequenceMarks(items)
      : typeof first === "string"
        ? [...sequenceMarks([...first.slice(0, MAX_ITEMS)]), `starts with ${classOf(first[0])}`]
        : [];
    for (const mark of marks) features.add(`${one.name}: ${mark}`);
    for (const size of sizes)
      for (const mark of numberMarks(size, ranges.get(measure) as Interval)) features.add(`${measure}: ${mark}`);
    if (!one.loops.length && typeof first === "bigint") lone.push([one.name, first]);
  }
  const paired = lone.slice(0, MAX_PAIRED);
  for (const [place, [name, value]] of paired.entries()) {
    for (const [other, its] of paired.slice(place + 1))
      for (const mark of pairMarks(value, its)) features.add(`${name}, ${other}: ${mark}`);
  }
  if (lone.length > 2 && lone.length <= MAX_RANKED) {
    features.add(`ranked ${lone.map(([, value]) => lone.filter(([, other]) => other < value).length)}`);
  }
  if (lone.length <= 2) for (const [name, value] of lone) features.add(`${name}: ${digitClass(value)}`);
  const classes = new Set(lone.map(([, value]) => sizeClass(value)));
  if (lone.length > 1 && classes.size === 1) features.add(`all ${[...classes]}`);
  return [...features];
}
