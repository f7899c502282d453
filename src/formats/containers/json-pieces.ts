import type { Value } from "../../domain/value.js";

const PIECE_LENGTH = 2 ** 20;

/** Roughly the length of a value's JSON. It stops counting beyond `most`. */
function lengthOf(value: Value | undefined, most: number): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 4;
  let length = 2;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    length += lengthOf(item, most - length);
    if (length > most) break;
  }
  return length;
}

function* stringPieces(text: string, size: number): Generator<string> {
  yield '"';
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + size + ((text.codePointAt(start + size - 1) ?? 0) > 0xffff ? 1 : 0);
    yield JSON.stringify(text.slice(start, end)).slice(1, -1);
  }
  yield '"';
}

/** What `stringify` makes of a value, in pieces, so that a large row is never held a second time as text. */
export function* jsonPieces(value: Value, stringify: (value: Value) => string, size = PIECE_LENGTH): Generator<string> {
  if (lengthOf(value, size) <= size) yield stringify(value);
  else if (typeof value === "string") yield* stringPieces(value, size);
  else if (Array.isArray(value)) {
    yield "[";
    for (const [at, item] of value.entries()) {
      if (at > 0) yield ",";
      yield* jsonPieces(item, stringify, size);
    }
    yield "]";
  } else if (typeof value === "object" && value !== null && !Object.keys(value)[0]?.startsWith("$")) {
    yield "{";
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    for (const [at, [key, item]] of entries.entries()) {
      yield `${at > 0 ? "," : ""}${JSON.stringify(key)}:`;
      yield* jsonPieces(item, stringify, size);
    }
    yield "}";
  } else yield stringify(value); // Only `stringify` knows how to write a tag.
}
