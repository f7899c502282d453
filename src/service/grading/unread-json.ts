import { createHash } from "node:crypto";
import type { Value } from "../../domain/value.js";

/** The fields in which a request gives a whole problem. `labels[]` is an item of the list `labels`. */
const PROBLEM_FIELDS = new Set(["problem", "ground_truth", "verification_info", "label", "labels[]"]);
const LEAST_CHARACTERS = 4096;
const MARK = /["[\]{}]/g;

/** JSON that has been set aside. No request can make one, so its hash can be believed. */
export class UnreadJson {
  readonly text: string;
  readonly hash: string;

  constructor(text: string) {
    this.text = text;
    this.hash = createHash("sha256").update(text).digest("hex");
  }
}

/** It travels inside a plain object, which the routes' schemas take for a problem. */
export function unreadIn(value: unknown): UnreadJson | undefined {
  const inside = (value as { unread?: unknown } | undefined)?.unread;
  return inside instanceof UnreadJson ? inside : undefined;
}

/** Just past the quote that ends the string at `start`, or 0 if none does. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text[before] === "\\") before--;
    if ((end - before) % 2 === 1) return end + 1;
  }
  return 0;
}

/** Just past the string, list or object at `start`, or 0 if there is none, or it never ends. */
function endOfValue(text: string, start: number): number {
  if (!'"[{'.includes(text[start] ?? " ")) return 0;
  let [at, depth] = [start, 0];
  do {
    MARK.lastIndex = at;
    if (!MARK.test(text)) return 0;
    const mark = text[MARK.lastIndex - 1];
    at = mark === '"' ? endOfString(text, MARK.lastIndex - 1) : MARK.lastIndex;
    if (mark !== '"') depth += mark === "[" || mark === "{" ? 1 : -1;
  } while (at > 0 && depth > 0);
  return at;
}

/**
 * For `parseJson`'s `setAside`, on one body. A group of rollouts carries the same large row many times over, so a large
 * problem is only hashed here, and parsed later by a thread that does not have it yet.
 */
export function largeProblems(): (field: string, text: string, at: number) => [Value, number] | undefined {
  let last: UnreadJson | undefined;
  return (field, text, at) => {
    if (!PROBLEM_FIELDS.has(field)) return undefined;
    if (!last || text.slice(at, at + last.text.length) !== last.text) {
      const end = endOfValue(text, at);
      if (end - at < LEAST_CHARACTERS) return undefined;
      last = new UnreadJson(text.slice(at, end));
    }
    return [{ unread: last } as unknown as Value, at + last.text.length];
  };
}
