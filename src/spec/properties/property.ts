import type { Random } from "../../domain/random.js";
import type { Scalar } from "../model.js";

/** What a property is asked about. */
export interface Subject {
  /** The items of the first column, row after row. */
  items: Scalar[];
  /** The same for each column. */
  columns: Scalar[][];
  /** The length of a row, for a property that reads rows. */
  width: number;
  args: Scalar[];
}

export interface Mending extends Subject {
  random: Random;
  /** A value that the first column may hold. */
  fresh(): Scalar;
}

/** Something that may be true of a column, with a way to check it and a way to make it true. */
export interface Property {
  /** For errors, the manual and prompts. */
  usage: string;
  meaning: string;
  /** How many of its operands are columns. */
  columns: number;
  /** Matches the kinds of its operands, a letter each: `n` for a number and `t` for a text. */
  takes: RegExp;
  /** `values` leaves texts whole. `items` takes a lone text as its characters, and `rows` so takes each text of a list. */
  reads: "values" | "items" | "rows";
  /** It confines the first column's values, so they need no bounds of their own. */
  confines?: boolean;
  /** Throws where its text operands are malformed. */
  prepare?(texts: string[]): void;
  holds(subject: Subject): boolean;
  /** Changes the items in place, but not their number. It may fall short, since every input is checked afterwards. */
  mend?(subject: Mending): void;
  /** In place of `mend`: the order in which whole rows must stand. */
  arrange?(subject: Subject): number[];
}

export function refill(items: Scalar[], from: readonly Scalar[]): void {
  for (const [at, item] of from.slice(0, items.length).entries()) items[at] = item;
}

export function tally(items: readonly Scalar[]): Map<Scalar, number> {
  const counts = new Map<Scalar, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Up to `count` different values: those of the items first, then fresh ones. */
export function differentValues({ items, fresh }: Mending, count: number): Scalar[] {
  const values = new Set(items);
  for (let tries = 0; values.size < count && tries < 8 * count; tries++) values.add(fresh());
  return [...values].slice(0, count);
}

/** An operand in the kind of the items, so that `1` names the character of a text as it does the number. */
export const like = (items: readonly Scalar[], arg: Scalar | undefined): Scalar =>
  typeof items[0] === "string" ? String(arg) : /^-?\d+$/.test(String(arg)) ? BigInt(arg as Scalar) : String(arg);

/** A value other than this one. */
export function otherThan({ fresh }: Mending, avoided: Scalar): Scalar {
  for (let tries = 0; tries < 30; tries++) {
    const value = fresh();
    if (value !== avoided) return value;
  }
  return avoided;
}
