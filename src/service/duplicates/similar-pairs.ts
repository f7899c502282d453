import { type Fingerprint, shared } from "./fingerprint.js";

// Each problem is indexed under a sample of its phrases and tests, and looks up all of its own. The index
// keeps a bounded number of problems for each, so the work grows in step with the size of the data.

const KEYS_INDEXED = 12;
const MAX_POSTINGS = 32;
/** A phrase in more than this many statements, and this share of them, belongs to a template. */
const TEMPLATE = { count: 10, share: 0.01 };
/** A statement with fewer phrases may be part of a longer one by chance. */
const CONTAINED_PHRASES = 12;
const SHARED_TESTS = { count: 3, share: 0.8 };
const COUNTER_BITS = 24;

export interface Likeness {
  similarity: number;
  by: "statement" | "tests";
}

/** Takes out the phrases of prompt templates, which would make all of a dataset's statements alike. */
export function dropTemplates(prints: Fingerprint[]): void {
  const counts = new Uint16Array(2 ** COUNTER_BITS);
  const distinct = new Map(prints.map((print) => [print.text, print]));
  const slot = (hash: number): number => hash >>> (32 - COUNTER_BITS);
  for (const { phrases } of distinct.values()) {
    for (const hash of phrases) counts[slot(hash)] = Math.min((counts[slot(hash)] as number) + 1, 0xffff);
  }
  const most = Math.max(TEMPLATE.count, TEMPLATE.share * distinct.size);
  for (const print of prints) print.phrases = print.phrases.filter((hash) => (counts[slot(hash)] as number) <= most);
}

function likenessOf(one: Fingerprint, other: Fingerprint, threshold: number): Likeness | undefined {
  const agreed = shared(one.answers, other.answers);
  // Statements that differ in one word, such as "odd" for "even", are told apart by their answers.
  const disagree = shared(one.inputs, other.inputs) > agreed;
  if (one.text && one.text === other.text) return { similarity: 1, by: "statement" };
  if (disagree) return undefined;
  const common = shared(one.phrases, other.phrases);
  const smaller = Math.min(one.phrases.length, other.phrases.length);
  const similarity =
    common / (smaller >= CONTAINED_PHRASES ? smaller : one.phrases.length + other.phrases.length - common);
  if (common >= 3 && similarity >= threshold) return { similarity, by: "statement" };
  const tests = shared(one.telling, other.telling);
  const share = tests / Math.min(one.telling.length, other.telling.length);
  return tests >= SHARED_TESTS.count && share >= SHARED_TESTS.share ? { similarity: share, by: "tests" } : undefined;
}

/** The problems that others are compared with. */
export class ProblemIndex {
  readonly #prints: Fingerprint[];
  readonly #postings = new Map<number | string, number[]>();

  constructor(prints: Fingerprint[]) {
    this.#prints = prints;
    for (const [at, { phrases, telling, text }] of prints.entries()) {
      // The smallest hashes are a sample that every copy of a statement draws alike.
      for (const key of [text, ...phrases.subarray(0, KEYS_INDEXED), ...telling.subarray(0, KEYS_INDEXED / 2)]) {
        const list = this.#postings.get(key) ?? [];
        if (list.length === 0) this.#postings.set(key, list);
        if (key !== "" && list.length < MAX_POSTINGS) list.push(at);
      }
    }
  }

  /** The indexed problems that are like this one, or are contained in it. */
  matches(print: Fingerprint, threshold: number): [Fingerprint, Likeness][] {
    const hits = new Map<number, number>((this.#postings.get(print.text) ?? []).map((at) => [at, KEYS_INDEXED]));
    for (const keys of [print.phrases, print.telling]) {
      for (const key of keys) for (const at of this.#postings.get(key) ?? []) hits.set(at, (hits.get(at) ?? 0) + 1);
    }
    return [...hits].flatMap(([at, count]): [Fingerprint, Likeness][] => {
      const other = this.#prints[at] as Fingerprint;
      const likeness = other !== print && count >= 2 && likenessOf(print, other, threshold);
      return likeness ? [[other, likeness]] : [];
    });
  }
}
