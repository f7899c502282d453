import type { Compare } from "../domain/problem.js";
import { isNear } from "./compare-values.js";

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const NEWLINE = 10;

/** Judges give a program its own system's line ends, whatever the file of tests was saved with. */
export function withUnixLines(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function isSpace(code: number): boolean {
  return code === 32 || (code >= 9 && code <= 13);
}

function skipSpace(text: string, from: number): number {
  let at = from;
  while (at < text.length && isSpace(text.charCodeAt(at))) at++;
  return at;
}

function skipToken(text: string, from: number): number {
  let at = from;
  while (at < text.length && !isSpace(text.charCodeAt(at))) at++;
  return at;
}

function sameToken(actual: string, expected: string, { float_tolerance: tolerance, absolute }: Compare): boolean {
  if (actual === expected) return true;
  if (tolerance === undefined || !DECIMAL.test(expected) || !DECIMAL.test(actual)) return false;
  if (INTEGER.test(expected) && INTEGER.test(actual)) return false;
  // The slack keeps a difference of exactly the tolerance inside it, whatever the rounding.
  return isNear(Number(actual), Number(expected), tolerance * (1 + 1e-9), absolute);
}

/** A run of white space as `lines` sees it: its line breaks, and the indent after the last. */
function layoutOf(space: string): string {
  let breaks = 0;
  for (let at = 0; at < space.length; at++) if (space.charCodeAt(at) === NEWLINE) breaks++;
  return `${breaks}:${space.slice(space.lastIndexOf("\n") + 1)}`;
}

/**
 * Whether a program printed the expected text. `tokens` ignores all white space between words, `lines` only that at
 * the ends of lines and of the text, and `exact` none. It walks both texts once and never splits them.
 */
export function sameOutput(actual: string, expected: string, compare: Compare = {}): boolean {
  if (actual === expected) return true;
  const { mode = "tokens" } = compare;
  const got = compare.ignore_case ? actual.toLowerCase() : actual;
  const wanted = compare.ignore_case ? expected.toLowerCase() : expected;
  for (let gotAt = 0, wantedAt = 0; ; ) {
    const gotStart = skipSpace(got, gotAt);
    const wantedStart = skipSpace(wanted, wantedAt);
    const ended = gotStart === got.length || wantedStart === wanted.length;
    if (mode === "exact" || (mode === "lines" && !ended)) {
      const gotSpace = got.slice(gotAt, gotStart);
      const wantedSpace = wanted.slice(wantedAt, wantedStart);
      if (gotSpace !== wantedSpace && (mode === "exact" || layoutOf(gotSpace) !== layoutOf(wantedSpace))) return false;
    }
    if (ended) return gotStart === got.length && wantedStart === wanted.length;
    gotAt = skipToken(got, gotStart);
    wantedAt = skipToken(wanted, wantedStart);
    if (!sameToken(got.slice(gotStart, gotAt), wanted.slice(wantedStart, wantedAt), compare)) return false;
  }
}
