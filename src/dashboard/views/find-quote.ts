type Span = [start: number, end: number];

/** The share of a quote's words that a passage must have, in order, to be taken for it. */
const LEAST_LIKENESS = 0.6;
/** Markup may stand between two of a quote's words, but not this many words of it. */
const MAX_GAP = 6;

function wordsOf(text: string): { word: string; span: Span }[] {
  return [...text.matchAll(/\p{L}+|\p{N}+/gu)].map(({ 0: word, index }) => ({
    word: word.toLowerCase(),
    span: [index, index + word.length],
  }));
}

/** Where a statement says a sentence. A quote has lost the statement's markup, so words are compared, not bytes. */
export function findQuote(statement: string, quote: string): Span | undefined {
  const exact = quote ? statement.indexOf(quote) : -1;
  if (exact >= 0) return [exact, exact + quote.length];
  const words = wordsOf(statement);
  const wanted = wordsOf(quote).map(({ word }) => word);
  let best: { found: number; span: Span } | undefined;
  for (const [first, { word, span }] of words.entries()) {
    const from = wanted.indexOf(word);
    if (from < 0) continue;
    let [at, found] = [first, 1];
    for (const next of wanted.slice(from + 1)) {
      const gap = words.slice(at + 1, at + 1 + MAX_GAP).findIndex((other) => other.word === next);
      if (gap >= 0) [at, found] = [at + 1 + gap, found + 1];
    }
    const end = words[at]?.span[1] ?? span[1];
    const isTighter = found === best?.found && end - span[0] < best.span[1] - best.span[0];
    if (found > (best?.found ?? 0) || isTighter) best = { found, span: [span[0], end] };
  }
  return best && best.found >= LEAST_LIKENESS * wanted.length ? best.span : undefined;
}

/** A statement in pieces, in order. Those at odd places are the quoted ones. */
export function splitAtQuotes(statement: string, quotes: string[]): string[] {
  const spans = quotes.map((quote) => findQuote(statement, quote)).filter((span) => span !== undefined);
  const pieces: string[] = [];
  let done = 0;
  for (const [start, end] of spans.sort((one, other) => one[0] - other[0])) {
    if (end <= done) continue;
    pieces.push(statement.slice(done, Math.max(done, start)), statement.slice(Math.max(done, start), end));
    done = end;
  }
  return [...pieces, statement.slice(done)];
}
