import { NearmissError } from "./errors.js";
import { LIMITS } from "./limits.js";
import { dict, float, int, readTag, type Value } from "./value.js";

// JSON.parse rounds big integers, forgets that 2.0 was a float and reorders keys made of digits, and lossless-json
// refuses the NaN that Python writes. So users' JSON is read here.

export interface ParseOptions {
  /** Read `{"$tuple": [...]}` and the like as tags. Turn it off for other tools' data. Default: true. */
  tags?: boolean;
  /** Keep numbers and keys exact only below these keys, and give plain JSON elsewhere. Default: exact everywhere. */
  exactUnder?: readonly string[];
  /**
   * Asked about each value of a field that is not exact, and as `field[]` about each item of its list. It may give
   * something to stand for the value, with the position at which that ends.
   */
  setAside?(field: string, text: string, at: number): [value: Value, end: number] | undefined;
}

const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|NaN|-?Infinity/y;
const WHOLE_NUMBERS = /\[[-\d, ]{32}[-\d, ]*\]/y;
const INEXACT = /\d{16}|-0/;
const WORDS = [true, false, null] as const;

/** Parses JSON with every digit kept. Throws `bad_request`, with the position, on broken or too deeply nested text. */
export function parseJson(text: string, options: ParseOptions = {}): Value {
  const { tags = true, exactUnder, setAside } = options;
  let at = 0;

  function fail(wanted: string): never {
    const found = at < text.length ? JSON.stringify(text[at]) : "the end";
    throw new NearmissError("bad_request", `broken JSON: expected ${wanted} at character ${at + 1}, found ${found}`);
  }

  function peek(): string | undefined {
    for (let code = text.charCodeAt(at); code === 32 || code === 10 || code === 13 || code === 9; ) {
      code = text.charCodeAt(++at);
    }
    return text[at];
  }

  function take(mark: string): boolean {
    if (peek() !== mark) return false;
    at++;
    return true;
  }

  function readString(): string {
    for (let end = text.indexOf('"', at + 1); end >= 0; end = text.indexOf('"', end + 1)) {
      let before = end - 1;
      while (text[before] === "\\") before--;
      if ((end - before) % 2 === 0) continue;
      try {
        // Also makes a copy: a slice would keep the whole text alive.
        const read: string = JSON.parse(text.slice(at, end + 1));
        at = end + 1;
        return read;
      } catch {
        fail("a string with valid escapes and no raw line break");
      }
    }
    fail("a string that ends");
  }

  function readScalar(exact: boolean): Value {
    NUMBER.lastIndex = at;
    const match = NUMBER.exec(text);
    if (!match) {
      const word = WORDS.find((candidate) => text.startsWith(String(candidate), at));
      if (word === undefined) fail("a value");
      at += String(word).length;
      return word;
    }
    at = NUMBER.lastIndex;
    const digits = match[0];
    if (!exact) return Number(digits);
    if (match[1] || match[2] || !/\d$/.test(digits)) return float(Number(digits));
    return int(digits.length < 16 ? Number(digits) : BigInt(digits));
  }

  function readItems<Item>(close: string, readItem: () => Item): Item[] {
    const items: Item[] = [];
    if (take(close)) return items;
    do items.push(readItem());
    while (take(","));
    if (!take(close)) fail(`"," or "${close}"`);
    return items;
  }

  function readObject(depth: number, exact: boolean): Value {
    const entries = readItems("}", (): [string, Value] => {
      if (peek() !== '"') fail("a key in double quotes");
      const key = readString();
      if (!take(":")) fail('":"');
      return [key, read(depth + 1, exact || exactUnder?.includes(key) === true, setAside && !exact ? key : undefined)];
    });
    const only = entries.length === 1 ? entries[0] : undefined;
    const isTag = tags && only?.[0].startsWith("$") && readTag(...only);
    return isTag || !exact ? Object.fromEntries(entries) : dict([...new Map(entries)]);
  }

  /** Large tests are mostly long lists of small integers, which `JSON.parse` reads rightly and ten times as fast. */
  function readWholeNumbers(): Value | undefined {
    WHOLE_NUMBERS.lastIndex = at;
    const list = WHOLE_NUMBERS.exec(text)?.[0];
    if (!list || INEXACT.test(list)) return undefined;
    try {
      const numbers: number[] = JSON.parse(list);
      at += list.length;
      return numbers;
    } catch {
      return undefined;
    }
  }

  function readList(depth: number, exact: boolean, field?: string): Value {
    const numbers = depth < LIMITS.nesting ? readWholeNumbers() : undefined;
    if (numbers) return numbers;
    const itemField = field && `${field}[]`;
    at++;
    return readItems("]", () => read(depth + 1, exact, itemField));
  }

  function read(depth: number, exact: boolean, field?: string): Value {
    if (depth > LIMITS.nesting)
      throw new NearmissError("bad_request", `JSON nests deeper than ${LIMITS.nesting} levels`);
    const next = peek();
    const aside = field && setAside?.(field, text, at);
    if (aside) {
      at = aside[1];
      return aside[0];
    }
    if (next === '"') return readString();
    if (next === "[") return readList(depth, exact, field);
    return take("{") ? readObject(depth, exact) : readScalar(exact);
  }

  const value = read(0, !exactUnder);
  if (peek() !== undefined) fail("nothing more");
  return value;
}

/** The keys under which a request or a `nearmiss` row holds values. */
export const VALUE_KEYS = ["args", "kwargs", "expected", "also", "extra"] as const;

// Inside a JSON string every quote is escaped, so this matches only real tags.
const NUMBER_TAG = /\{"\$(?:int|float)":"(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)"\}/g;

/** Writes strict JSON for users, with big integers and whole floats as bare numbers. `parseJson` reads it back. */
export function stringifyJson(data: unknown): string {
  return JSON.stringify(data).replace(NUMBER_TAG, (tag, digits: string) =>
    tag.startsWith('{"$float') && !/[.eE]/.test(digits) ? `${digits}.0` : digits,
  );
}
