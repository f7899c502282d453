import { isLatex, withoutLatex } from "./latex.js";
import { plainText } from "./plain-text.js";
import { splitSentences } from "./sections.js";

const marksOf = (text: string): string[] => text.toLowerCase().match(/[a-z]+|\d+|[≤<≥>=≠]/g) ?? [];

/** Sentences are read in a notation of our own. This finds the statement's own words for one, for people to see. */
export function quoterOf(statement: string): (read: string) => string {
  const text = statement.slice(0, 40_000);
  const written = (isLatex(text) ? withoutLatex(text) : text)
    .split(/\n\s*\n/)
    .flatMap((paragraph) => [...paragraph.split("\n"), ...(paragraph.includes("\n") ? [paragraph] : [])])
    .flatMap(splitSentences)
    .map((text) => ({ text, marks: new Set(marksOf(plainText(text))) }));
  return (read) => {
    const wanted = new Set(marksOf(read));
    let best = { text: read, score: 0.7 };
    for (const { text, marks } of written) {
      const found = [...wanted].filter((mark) => marks.has(mark)).length;
      // Of two sentences that hold all of it, the shorter is meant.
      const score = found / wanted.size - (marks.size - found) / 1000;
      if (score > best.score) best = { text, score };
    }
    return best.text;
  };
}
