import type { Problem } from "../../domain/problem.js";
import type { Test } from "../../domain/test.js";

/** As much of a problem as tells whether another is the same one. All its lists are sorted sets of hashes. */
export interface Fingerprint {
  dataset: string;
  id: string;
  /** Each run of three words in the statement. */
  phrases: Uint32Array;
  /** Of the whole statement, whatever its case and punctuation. */
  text: string;
  /** Each test's input, and each input with its answer. */
  inputs: Uint32Array;
  answers: Uint32Array;
  /** The answered tests that are too long to be shared by chance. */
  telling: Uint32Array;
}

const PHRASE_WORDS = 3;
const MAX_WORDS = 3000;
const MAX_TESTS = 50;
const MAX_TEST_LENGTH = 2000;
const TELLING_LENGTH = 24;
/** Scripts that have no spaces between their words count by the character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{N}+|[\p{L}\p{M}]+/gu;
/** What differs between the LaTeX, HTML and plain copies of one statement. */
const MARKUP = /\\[a-z]+|<\/?[a-z]{1,10}>|&[a-z]{2,6};/g;

/** FNV-1a, which is quick enough for ten million words. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

function mix(first: number, second: number): number {
  const mixed = Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + second;
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 0;
}

function sortedSet(hashes: number[]): Uint32Array {
  return Uint32Array.from(hashes)
    .sort()
    .filter((hash, at, all) => hash !== all[at - 1]);
}

function textsOf(test: Test): [input: string, answer: string] {
  if ("script" in test) return [test.script, ""];
  if ("input" in test) return [test.input, test.output];
  return [JSON.stringify([...test.args, ...Object.values(test.kwargs ?? {})]), JSON.stringify(test.expected)];
}

export function fingerprintOf(dataset: string, { id, statement, prompt, tests }: Problem): Fingerprint {
  const plain = (statement || prompt || "")
    .slice(0, 20 * MAX_WORDS)
    .normalize("NFKC")
    .toLowerCase()
    .replace(MARKUP, " ");
  const words = (plain.match(WORD) ?? []).slice(0, MAX_WORDS).map(hashOf);
  const phrases = words
    .slice(PHRASE_WORDS - 1)
    .map((last, at) => mix(mix(words[at] as number, words[at + 1] as number), last));
  const cases = tests
    .slice(0, MAX_TESTS)
    .map(textsOf)
    .filter((texts) => texts.every(({ length }) => length <= MAX_TEST_LENGTH))
    .map((texts) => {
      const [input = "", answer = ""] = texts.map((text) => text.trim().replace(/\s+/g, " "));
      const isTelling = input.length + answer.length >= TELLING_LENGTH;
      return { input: mix(hashOf(input), 0), answer: mix(hashOf(input), hashOf(answer.toLowerCase())), isTelling };
    });
  return {
    dataset,
    id,
    phrases: sortedSet(phrases),
    text: words.length > 0 ? `${words.reduce(mix, 0)} ${words.reduceRight(mix, 1)}` : "",
    inputs: sortedSet(cases.map(({ input }) => input)),
    answers: sortedSet(cases.map(({ answer }) => answer)),
    telling: sortedSet(cases.flatMap(({ answer, isTelling }) => (isTelling ? answer : []))),
  };
}

/** How many hashes two sorted sets share. */
export function shared(first: Uint32Array, second: Uint32Array): number {
  let count = 0;
  for (let [left, right] = [0, 0]; left < first.length && right < second.length; ) {
    const [one, other] = [first[left] as number, second[right] as number];
    count += Number(one === other);
    left += Number(one <= other);
    right += Number(one >= other);
  }
  return count;
}
