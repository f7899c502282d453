import { toNumber, type Value, type View, view } from "../../../domain/value.js";
import { FORBIDDEN, itemsOf, lengthOf, type Rule, type Slot } from "../slot.js";
import { belief, type Evidence } from "./evidence.js";

const THINGS = "(?:int(?:eger)?s|numbers|values|elements|items|strings|words)";
const SAID_DISTINCT = new RegExp(
  String.raw`(?:of|given|have|has|contains?|with) (?:\w+ )?(?:unique|distinct) (?:\w+ )?${THINGS}|(?:are|be) (?:all |pairwise )?(?:unique|distinct|different)|(?:not contain|no|without)(?: any)? (?:duplicate|repeat)|exactly once`,
);
const SAID_SORTED =
  /(?:given|in|of|two|from) (?:an? |the |two |given )*sorted|(?:is|are) (?:already )?sorted|binary search/;

export function compareItems(a: Value, b: Value): number {
  const [x, y] = [toNumber(a), toNumber(b)];
  if (x !== undefined && y !== undefined) return x - y;
  const [left, right] = [a, b].map((value) => (typeof value === "string" ? value : JSON.stringify(value))) as [
    string,
    string,
  ];
  return left < right ? -1 : Number(left > right);
}

export const isSorted = (items: Value[]): boolean =>
  items.every((item, at) => at === 0 || compareItems(items[at - 1] ?? null, item) <= 0);
export const hasRepeat = (items: Value[]): boolean =>
  new Set(items.map((item) => JSON.stringify(item))).size < items.length;

const cellsOf = (seen: View): Value[] => itemsOf(seen).flatMap((row) => (Array.isArray(row) ? row : [row]));
const widthsOf = (seen: View): number[] => itemsOf(seen).flatMap((row) => lengthOf(view(row)) ?? []);

function isPermutation(items: Value[], from: number): boolean {
  return (
    !hasRepeat(items) && items.every((item) => typeof item === "number" && item >= from && item < from + items.length)
  );
}

/** Rules on order, repeats and shape. */
export function collectionRules(slot: Slot, { prose }: Evidence): Rule[] {
  if (!slot.item || slot.kinds.includes("dict")) return [];
  const examples = [...new Map(slot.examples.map((example) => [JSON.stringify(example), view(example)])).values()];
  const count = (least: number): number => examples.filter((seen) => itemsOf(seen).length >= least).length;
  // People write their examples sorted and without repeats out of habit, so that is weak evidence.
  const rules: Rule[] = [
    {
      trait: "has a repeat",
      doubt:
        SAID_DISTINCT.test(prose) && slot.depth === 0
          ? FORBIDDEN
          : Math.max(0.13, belief(0.05, 0.8 ** Math.min(12, count(3)))),
      breaks: (seen) => hasRepeat(itemsOf(seen)),
    },
    {
      trait: "not in order",
      doubt: SAID_SORTED.test(prose)
        ? FORBIDDEN
        : Math.max(0.13, belief(slot.depth || count(3) === 0 ? 0.15 : 0.04, 0.6 ** count(2))),
      breaks: (seen) => !isSorted(itemsOf(seen)),
    },
  ];
  for (const from of [0, 1]) {
    const doubt = /permutation|exactly once/.test(prose) ? FORBIDDEN : belief(0.02, 0.4 ** count(2));
    if (count(2) >= 2)
      rules.push({
        trait: `not a permutation from ${from}`,
        doubt,
        breaks: (seen) => !isPermutation(cellsOf(seen), from),
      });
  }
  const gridded = /matrix|matrices|grid|board|2d|rectang/.test(prose);
  if (count(1) && (slot.item.item || (gridded && slot.item.kinds.includes("str")))) {
    rules.push(
      {
        trait: "has rows of unequal length",
        doubt: belief(gridded ? 0.8 : 0.3, 0.7 ** count(2)),
        breaks: (seen) => new Set(widthsOf(seen)).size > 1,
      },
      {
        trait: "not square",
        doubt: /square|\bn ?[x*×] ?n\b|n rows and n col/.test(prose) ? FORBIDDEN : belief(0.15, 0.6 ** count(2)),
        breaks: (seen) => widthsOf(seen).some((width) => width !== itemsOf(seen).length),
      },
    );
  }
  return rules;
}
