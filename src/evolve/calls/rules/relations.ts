import { toNumber, type Value, view } from "../../../domain/value.js";
import { FORBIDDEN, itemsOf, lengthOf, type Slot } from "../slot.js";
import { belief, type Evidence } from "./evidence.js";

/** Something that holds between the arguments of all the given calls. */
export interface Relation {
  trait: string;
  doubt: number;
  breaks(args: Value[]): boolean;
}

/** Undefined where the relation does not apply to values of these kinds. */
type Holds = (a: Value, b: Value) => boolean | undefined;

const size = (value: Value): number | undefined => lengthOf(view(value));
const both = (
  a: number | undefined,
  b: number | undefined,
  test: (a: number, b: number) => boolean,
): boolean | undefined => (a === undefined || b === undefined ? undefined : test(a, b));

function shapeOf(value: Value): string {
  return Array.isArray(value) ? `[${value.map(shapeOf)}]` : `${size(value) ?? ""}`;
}

/** Each with how common it is as a constraint, and the chance that one example shows it by luck. */
const RELATIONS: { broken: string; holds: Holds; prior: number; luck: number; said?: RegExp; hinted?: RegExp }[] = [
  {
    broken: "A and B differ in length",
    holds: (a, b) => both(size(a), size(b), (x, y) => x === y),
    prior: 0.3,
    luck: 0.55,
    said: /(?:same|equal) (?:length|size)/,
  },
  {
    broken: "A and B differ in shape",
    holds: (a, b) =>
      Array.isArray(a) && Array.isArray(a[0]) && Array.isArray(b) ? shapeOf(a) === shapeOf(b) : undefined,
    prior: 0.3,
    luck: 0.5,
  },
  {
    broken: "A is not the length of B",
    holds: (a, b) => both(toNumber(a), size(b), (x, y) => x === y),
    prior: 0.5,
    luck: 0.1,
  },
  {
    broken: "A is not the last index of B",
    holds: (a, b) => both(toNumber(a), size(b), (x, y) => x === y - 1),
    prior: 0.1,
    luck: 0.2,
  },
  {
    broken: "A exceeds the length of B",
    holds: (a, b) => both(toNumber(a), size(b), (x, y) => x <= y),
    prior: 0.35,
    luck: 0.8,
  },
  {
    broken: "A reaches the length of B",
    holds: (a, b) => both(toNumber(a), size(b), (x, y) => x < y),
    prior: 0.15,
    luck: 0.9,
  },
  {
    broken: "A exceeds B",
    holds: (a, b) => both(toNumber(a), toNumber(b), (x, y) => x <= y),
    prior: 0.12,
    luck: 0.75,
    hinted: /\b(?:range|interval|between)\b/,
  },
  {
    broken: "A is not in B",
    holds: (a, b) => (size(a) === undefined && Array.isArray(b) ? itemsOf(view(b)).includes(a) : undefined),
    prior: 0.12,
    luck: 0.75,
  },
];

export function inferRelations(slots: Slot[], calls: Value[][], { prose }: Evidence): Relation[] {
  const relations = new Map<string, Relation>();
  for (const [first, a] of slots.entries()) {
    for (const [second, b] of slots.entries()) {
      for (const { broken, holds, prior, luck, said, hinted } of RELATIONS) {
        if (first === second || (broken.includes(" and ") && first > second)) continue;
        const check = (args: Value[]): boolean | undefined => holds(args[first] ?? null, args[second] ?? null);
        if (!calls.every(check)) continue;
        const trait = broken.replace(/\b[AB]\b/g, (letter) => (letter === "A" ? a.name : b.name));
        const believed = belief(hinted?.test(prose) ? 0.5 : prior, luck ** Math.min(12, calls.length));
        const doubt = said?.test(prose) ? FORBIDDEN : Math.max(0.13, believed);
        relations.set(trait, { trait, doubt, breaks: (args) => check(args) === false });
      }
    }
  }
  return [...relations.values()];
}
