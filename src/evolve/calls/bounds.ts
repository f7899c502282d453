import type { Value } from "../../domain/value.js";
import {
  constantValue,
  type Expression,
  evaluate,
  type Interval,
  least,
  most,
  referencesIn,
} from "../stdio/expression.js";
import { findChains, type Sign } from "../stdio/statement/chains.js";
import type { Relation } from "./rules/relations.js";
import { FORBIDDEN, isNumeric, lengthOf, type Slot, walk, withInnerSlots } from "./slot.js";

/** A slot's value or its length, which the statement may bound. */
interface Quantity {
  slot: Slot;
  of: "range" | "length";
}

const label = ({ slot, of }: Quantity): string => (of === "length" ? `len(${slot.name})` : slot.name);

/** The slot that a name such as `grid[i][j]` means. A statement may shorten a name, or use its own for the only one. */
function resolve(slots: Slot[], base: string, indices: string, wantLength: boolean): Quantity | undefined {
  const name = base.toLowerCase();
  const near = slots.filter((slot) => name.length >= 3 && slot.name.toLowerCase().startsWith(name));
  let slot: Slot | undefined =
    slots.find((one) => one.name.toLowerCase() === name) ?? (near.length === 1 ? near[0] : undefined);
  const sized = slots.filter((one) => one.item || one.kinds.includes("str"));
  if (!slot && (wantLength || indices) && sized.length === 1) slot = sized[0];
  for (const [, index = ""] of indices.matchAll(/\[([^\]]*)\]/g)) slot = slot?.fields?.get(index) ?? slot?.item;
  return slot && (wantLength || isNumeric(slot)) ? { slot, of: wantLength ? "length" : "range" } : undefined;
}

const PLACE = String.raw`([A-Za-z_]\w*)((?:\[[^\][]{1,8}\])*)`;
const QUANTITY = new RegExp(
  String.raw`(?:\b(?:len\(|length of (?:the )?)|\|)${PLACE}[)|]?|\b${PLACE}(\.(?:length|size)(?:\(\))?)?`,
  "g",
);

const WORDED: [RegExp, string][] = [
  [/^\s*[-*•] /, ""],
  [/\*\*/g, "^"],
  [/`|\$/g, ""],
  [/<=|\\leq?\b/g, "≤"],
  [/>=|\\geq?\b/g, "≥"],
  [/!=/g, "≠"],
  [/==+/g, "="],
  [/(?<=\d),(?=\d{3}\b)/g, ""],
  [/(?: numbers?| values?)? (?:is|are|will be)(?: always)? (?:less|smaller) than or equal to /g, " ≤ "],
  [/(?: numbers?| values?)? (?:is|are|will be)(?: always)? (?:greater|larger) than or equal to /g, " ≥ "],
  [/(?: numbers?| values?)? (?:is|are|will be)(?: always)? (?:less|smaller) than /g, " < "],
  [/(?: numbers?| values?)? (?:is|are|will be)(?: always)? (?:greater|larger) than /g, " > "],
  [
    /((?:\w+(?:, | and ))*\S+) (?:is |are |will be )?(?:an integer |integers )?(?:(?:between|from) (-?\d+) (?:and|to)|in the range \[(-?\d+),) ?([-\d^]+)\]?/g,
    "$2$3 ≤ $1 ≤ $4",
  ],
];

/** Comparisons in a condition or an example describe what the function does, not what it is given. */
const NOT_A_PROMISE = /\b(?:if|when|whether|unless|otherwise|returns?|such that|else|while)\b|>>>|=>|->|➞/i;

/** The numeric ranges that promises of the statement give, whatever they are about. */
export function statedRanges(statement: string): { sentence: string; low: number; high: number }[] {
  return sentencesOf(statement).flatMap((sentence) =>
    [...worded(sentence).matchAll(/(-?\d+) ≤ [^≤]{1,40} ≤ (\d+)(?![\d^*e]| ?\*)/g)].map(([, low, high]) => ({
      sentence,
      low: Number(low),
      high: Number(high),
    })),
  );
}

function sentencesOf(statement: string): string[] {
  return statement.split(/\n|(?<=[a-z)])\. /).filter((line) => line.length <= 400 && !NOT_A_PROMISE.test(line));
}

const worded = (sentence: string): string => WORDED.reduce((text, [from, to]) => text.replace(from, to), sentence);

function valuesOf(quantity: Quantity, slots: Slot[], args: Value[]): bigint[] {
  const values: bigint[] = [];
  for (const [at, slot] of slots.entries()) {
    walk(at < args.length ? slot : undefined, args[at] ?? null, (inner, seen) => {
      if (inner !== quantity.slot) return;
      const value = quantity.of === "length" ? lengthOf(seen) : seen.kind === "int" ? seen.value : undefined;
      if (value !== undefined) values.push(BigInt(value));
    });
  }
  return values;
}

const HOLDS: Record<Sign, (a: Interval, b: Interval) => boolean> = {
  "≤": (a, b) => a[1] <= b[0],
  "<": (a, b) => a[1] < b[0],
  "≥": (a, b) => a[0] >= b[1],
  ">": (a, b) => a[0] > b[1],
  "=": (a, b) => a[0] === b[0] && a[1] === b[1],
  "≠": (a, b) => a[0] !== b[0],
};
const MIRRORED: Partial<Record<Sign, Sign>> = { "≤": "≥", "<": ">", "≥": "≤", ">": "<" };

function narrow({ slot, of }: Quantity, sign: Sign | undefined, limit: bigint): void {
  if (sign === "≤" || sign === "<") slot[of].high = limit - BigInt(sign === "<");
  if (sign === "≥" || sign === ">") slot[of].low = limit + BigInt(sign === ">");
}

/**
 * Reads constraints such as `1 <= k <= len(arr)` and `0 <= nums[i] <= 10^4`. Constant bounds go into the slots; the
 * others are returned. One that a known call breaks was misread, and is dropped.
 */
export function readBounds(statement: string, slots: Slot[], calls: Value[][]): Relation[] {
  const quantities = new Map<string, Quantity>();
  const all = withInnerSlots(slots);
  function rename(whole: string, ...groups: (string | undefined)[]): string {
    const [inLength, lengthIndices = "", base = "", indices = "", suffix] = groups;
    const quantity = inLength
      ? resolve(slots, inLength, lengthIndices, true)
      : resolve(slots, base, indices, Boolean(suffix));
    if (!quantity) return whole;
    const name = `Q${quantity.of}${"x".repeat(all.indexOf(quantity.slot))}`;
    quantities.set(name, quantity);
    return name;
  }

  const relations: Relation[] = [];
  function consider(left: Expression, sign: Sign, right: Expression): void {
    const names = [left, right].flatMap(referencesIn).map(({ name }) => name);
    const used = names.flatMap((name) => quantities.get(name) ?? []);
    if (!used.length || used.length < names.length || (sign === "=" && used.length < 2)) return;
    const breaks = (args: Value[]): boolean => {
      const [a, b] = [left, right].map((side) =>
        evaluate(side, (leaf) => {
          const values = "name" in leaf ? valuesOf(quantities.get(leaf.name) as Quantity, slots, args) : [];
          return values.length
            ? [values.reduce((x, y) => least(x, y)), values.reduce((x, y) => most(x, y))]
            : undefined;
        }),
      );
      return a !== undefined && b !== undefined && !HOLDS[sign](a, b);
    };
    if (calls.some(breaks)) return;
    const [low, high] = [constantValue(left), constantValue(right)];
    if (sign !== "≠" && left.kind === "variable" && high !== undefined) narrow(used[0] as Quantity, sign, high);
    else if (sign !== "≠" && right.kind === "variable" && low !== undefined)
      narrow(used[0] as Quantity, MIRRORED[sign], low);
    else
      relations.push({
        trait: `breaks the stated ${sign} on ${used.map(label).join(" and ")}`,
        doubt: FORBIDDEN,
        breaks,
      });
  }

  for (const sentence of sentencesOf(statement)) {
    const text = worded(sentence).replace(QUANTITY, rename);
    for (const { groups, signs } of findChains(text, (name) => quantities.has(name))) {
      const terms = groups.map((group) => group.filter((term) => term !== "..."));
      signs.forEach((sign, at) => {
        // `1 ≤ k ≤ n ≤ 100` also bounds k above and n below.
        const reach = signs.findIndex((other, next) => next > at && !/[≤<]{2}|[≥>]{2}|=/.test(sign + other));
        const later = terms.slice(at + 1, reach < 0 ? undefined : reach + 1);
        for (const left of terms[at] ?? []) {
          for (const right of later[0] ?? []) consider(left, sign, right);
          const far = later
            .slice(1)
            .flat()
            .filter((right) => (left.kind === "variable") !== (right.kind === "variable"));
          for (const right of far) consider(left, sign === "=" ? (signs[at + 1] as Sign) : sign, right);
        }
      });
    }
  }
  return relations;
}
