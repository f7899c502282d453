/** Properties of the order of a list's items. */
import type { Scalar } from "../model.js";
import { compareScalars } from "../values.js";
import { differentValues, type Property, refill, type Subject } from "./property.js";

const stepsOf = (items: Scalar[]): number[] =>
  items.slice(1).map((item, at) => compareScalars(item, items[at] as Scalar));

function ordered(usage: string, meaning: string, direction: 1 | -1): Property {
  return {
    usage,
    meaning,
    columns: 1,
    takes: /^.$/,
    reads: "items",
    holds: ({ items }) => !stepsOf(items).includes(-direction),
    arrange: ({ items }) =>
      [...items.keys()].sort((a, b) => direction * compareScalars(items[a] as Scalar, items[b] as Scalar)),
  };
}

/** The operations in an order in which each that needs an item waits until there is one. One that never gets an item gives way to a copy of the first. */
function inStock({ items, args: [adds, takes, ...needing] }: Subject): number[] {
  const order: number[] = [];
  const waiting: number[] = [];
  let [stock, next] = [0, 0];
  for (const [at, item] of items.entries()) {
    if (item === takes || needing.includes(item)) waiting.push(at);
    else stock += Number(order.push(at) && item === adds);
    for (; stock > 0 && next < waiting.length; next++)
      stock -= Number(order.push(waiting[next] as number) && items[waiting[next] as number] === takes);
  }
  return next < waiting.length ? [...order, ...waiting.slice(next).map(() => order[0] ?? -1)] : order;
}

export const ORDER_PROPERTIES: Record<string, Property> = {
  sorted: ordered("sorted(a)", "no item is less than the one before", 1),
  descending: ordered("descending(a)", "no item is greater than the one before", -1),
  rotated: {
    usage: "rotated(a)",
    meaning: "a sorted list, rotated by any amount",
    columns: 1,
    takes: /^.$/,
    reads: "items",
    holds: ({ items }) => stepsOf([...items, ...items.slice(0, 1)]).filter((step) => step < 0).length <= 1,
    mend({ items, random }) {
      const [sorted, cut] = [items.toSorted(compareScalars), random.int(0, items.length)];
      refill(items, [...sorted.slice(cut), ...sorted.slice(0, cut)]);
    },
  },
  mountain: {
    usage: "mountain(a)",
    meaning: "it strictly rises, then strictly falls",
    columns: 1,
    takes: /^n$/,
    reads: "items",
    holds: ({ items }) =>
      /^2+0+$/.test(
        stepsOf(items)
          .map((step) => step + 1)
          .join(""),
      ),
    mend(subject) {
      const { items, random } = subject;
      const sorted = differentValues(subject, items.length).sort(compareScalars);
      const share = random.next();
      const rising = sorted.map((_, at) => at === 0 || (at > 1 && random.chance(share)));
      const peak = sorted.splice(-1);
      refill(items, [
        ...sorted.filter((_, at) => rising[at]),
        ...peak,
        ...sorted.filter((_, at) => !rising[at]).reverse(),
      ]);
    },
  },
  stocked: {
    usage: 'stocked(operation, "push", "pop", "top")',
    meaning:
      "the first operation adds an item, the second takes one, and no listed one but the first meets an empty store",
    columns: 1,
    takes: /^tttt*$/,
    reads: "values",
    holds: (subject) => inStock(subject).every((from, at) => from === at),
    arrange: (subject) => inStock(subject).map((from) => Math.max(0, from)),
  },
  palindrome: {
    usage: "palindrome(a)",
    meaning: "it reads the same backwards",
    columns: 1,
    takes: /^.$/,
    reads: "items",
    holds: ({ items }) => items.every((item, at) => item === items.at(-1 - at)),
    mend: ({ items }) =>
      refill(
        items,
        items.map((_, at) => items[Math.min(at, items.length - 1 - at)] as Scalar),
      ),
  },
};
