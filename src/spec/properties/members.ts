/** Properties of which values a list has, and how often. */
import type { Scalar } from "../model.js";
import { differentValues, like, otherThan, type Property, refill, type Subject, tally } from "./property.js";

const HALVES: Record<string, { has(value: bigint): boolean; flip(value: bigint): bigint }> = {
  even: { has: (value) => value % 2n === 0n, flip: (value) => value + (value > 1n ? -1n : 1n) },
  positive: { has: (value) => value > 0n, flip: (value) => -value || 1n },
};

function isPower(value: bigint, base: bigint): boolean {
  let power = 1n;
  while (base > 1n && power < value) power *= base;
  return power === value;
}

function rowsDiffer({ items, columns }: Subject): boolean {
  const rows = columns.length > 1 ? items.map((_, row) => columns.map((column) => column[row]).join("\0")) : items;
  return new Set<Scalar>(rows).size === items.length;
}

export const MEMBER_PROPERTIES: Record<string, Property> = {
  one_of: {
    usage: 'one_of(x, 1, 5) or one_of(s, "on", "off")',
    meaning: "each value is one of those listed",
    columns: 1,
    takes: /^(?:n{2,}|t{2,})$/,
    reads: "values",
    confines: true,
    holds: ({ items, args }) => items.every((item) => args.includes(item)),
  },
  power_of: {
    usage: "power_of(x, 2)",
    meaning: "each value is a power of the base",
    columns: 1,
    takes: /^nn$/,
    reads: "values",
    holds: ({ items, args: [base] }) => items.every((item) => isPower(item as bigint, base as bigint)),
    mend({ items, args }) {
      const base = args[0] as bigint;
      const below = (value: bigint): bigint => base ** BigInt(value.toString(Number(base)).length - 1);
      if (base > 1n && base <= 36n)
        refill(
          items,
          items.map((item) => below(item as bigint)),
        );
    },
  },
  distinct: {
    usage: "distinct(a) or distinct(x, y)",
    meaning: "no item, or row of these columns, comes twice",
    columns: Number.POSITIVE_INFINITY,
    takes: /^.+$/,
    reads: "items",
    holds: rowsDiffer,
    mend: (subject) => refill(subject.items, differentValues(subject, subject.items.length)),
  },
  permutation: {
    usage: "permutation(a, 1)",
    meaning: "each number from the given first one comes once",
    columns: 1,
    takes: /^nn$/,
    reads: "values",
    confines: true,
    holds(subject) {
      const first = subject.args[0] as bigint;
      const end = first + BigInt(subject.items.length);
      return rowsDiffer(subject) && subject.items.every((item) => (item as bigint) >= first && (item as bigint) < end);
    },
    mend({ items, args: [first], random }) {
      const order = random
        .shuffled([...items.keys()])
        .sort((a, b) => Number((items[a] as bigint) - (items[b] as bigint)));
      for (const [rank, at] of order.entries()) items[at] = (first as bigint) + BigInt(rank);
    },
  },
  rearranged: {
    usage: "rearranged(b, a)",
    meaning: "b has the items of a, in any order",
    columns: 2,
    takes: /^(?:nn|tt)$/,
    reads: "items",
    confines: true,
    holds({ items, columns: [, model = []] }) {
      const wanted = tally(model);
      return items.length === model.length && [...tally(items)].every(([item, count]) => wanted.get(item) === count);
    },
    mend({ items, columns: [, model = []], random }) {
      // Orders near the model's are the telling ones, and a shuffle seldom gives them.
      const reach = random.pick([2, 4, model.length]);
      const moved = model.map((item, at) => ({ item, place: at + random.next() * reach }));
      const order = moved.sort((a, b) => a.place - b.place).map(({ item }) => item);
      refill(items, random.chance(0.3) ? order.reverse() : order);
    },
  },
  subset: {
    usage: "subset(x, a)",
    meaning: "each value of x is an item of a",
    columns: 2,
    takes: /^(?:nn|tt)$/,
    reads: "values",
    confines: true,
    holds({ items, columns: [, pool = []] }) {
      const members = new Set(pool);
      return items.every((item) => members.has(item));
    },
    mend({ items, columns: [, pool = []], random }) {
      const [members, used] = [new Set(pool), new Set(items)];
      const spare = random.shuffled([...members].filter((member) => !used.has(member)));
      if (pool.length)
        refill(
          items,
          items.map((item) => (members.has(item) ? item : (spare.pop() ?? random.pick(pool)))),
        );
    },
  },
  majority: {
    usage: "majority(a)",
    meaning: "one value fills more than half of the list",
    columns: 1,
    takes: /^.$/,
    reads: "items",
    holds: ({ items }) => [...tally(items).values()].some((count) => 2 * count > items.length),
    mend({ items, random }) {
      const winner = items.length ? random.pick(items) : 0n;
      const others = random.shuffled([...items.keys()].filter((at) => items[at] !== winner));
      for (const at of others.slice((items.length - 1) >> 1)) items[at] = winner;
    },
  },
  repeats: {
    usage: "repeats(a, 2, 1, 1)",
    meaning: "each value comes 2 times, but for 1 value that comes 1 time; a last 0 means any other number of times",
    columns: 1,
    takes: /^.nnn$/,
    reads: "items",
    holds({ items, args }) {
      const [usual, exceptions, times] = args.map(Number);
      const odd = [...tally(items).values()].filter((count) => count !== usual);
      return odd.length === exceptions && odd.every((count) => !times || count === times);
    },
    mend(subject) {
      const { items, args, random } = subject;
      const [usual = 1, exceptions = 0, wanted] = args.map(Number);
      const times = wanted || random.pick([usual + 1, random.int(1, items.length)]);
      const values = random.shuffled(
        differentValues(subject, exceptions + (items.length - exceptions * times) / usual),
      );
      const all = values.flatMap((value, at) =>
        Array<Scalar>(Math.min(items.length, at < exceptions ? times : usual)).fill(value),
      );
      refill(items, random.shuffled(all));
    },
  },
  occurs: {
    usage: 'occurs(grid, "S", 1, 1)',
    meaning: "the value or character comes at least and at most so often; with one number, at least so often",
    columns: 1,
    takes: /^..nn?$/,
    reads: "rows",
    holds({ items, args: [value, fewest, most = items.length] }) {
      const count = tally(items).get(like(items, value)) ?? 0;
      return count >= Number(fewest) && count <= Number(most);
    },
    mend(subject) {
      const { items, args, random } = subject;
      const [value, counts] = [like(items, args[0]), tally(items)];
      const places = random.shuffled([...items.keys()]);
      const hits = places.filter((at) => items[at] === value);
      for (const at of hits.slice(Number(args[2] ?? items.length))) items[at] = otherThan(subject, value);
      // A value that comes once may be what another rule asks for.
      const free = places.filter((at) => items[at] !== value);
      free.sort((a, b) => Number(counts.get(items[a] as Scalar) === 1) - Number(counts.get(items[b] as Scalar) === 1));
      for (const at of free.slice(0, Math.max(0, Number(args[1]) - hits.length))) items[at] = value;
    },
  },
  half: {
    usage: 'half(a, "even") or half(a, "positive")',
    meaning: "just half of the items are so",
    columns: 1,
    takes: /^nt$/,
    reads: "values",
    holds: ({ items, args: [kind] }) =>
      2 * items.filter((item) => HALVES[kind as string]?.has(item as bigint)).length === items.length,
    mend({ items, args: [kind], random }) {
      const half = HALVES[kind as string];
      for (const [rank, at] of half ? random.shuffled([...items.keys()]).entries() : []) {
        if (half?.has(items[at] as bigint) !== (rank % 2 === 0)) items[at] = half?.flip(items[at] as bigint) ?? 0n;
      }
    },
  },
};
