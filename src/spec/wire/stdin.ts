/** An input as words and lines on stdin. */
import type { LaidOut } from "../fields.js";
import { type Loop, type Node, type Word, wordsIn } from "../model.js";
import { readStdin, readTokens, tokenize } from "./read-stdin.js";
import type { Wire } from "./wire.js";
import { writeStdin } from "./write-stdin.js";

const loopsIn = (layout: Node[]): Set<Loop> => new Set(wordsIn(layout).flatMap(({ loops }) => loops));

/** Settles the line breaks that the spec leaves open, by the first given input that reaches each. */
function learnBreaks(format: LaidOut, given: readonly string[]): void {
  // Until an input shows otherwise, a list starts a line, and so does each row of several values.
  for (const node of loopsIn(format.layout)) {
    const [first, second] = node.body.filter((inner) => inner.kind !== "word" || !inner.hidden);
    const ownLines = first?.kind === "loop" || second !== undefined || node.until !== undefined;
    if (format.open.has(node)) node.newLine = true;
    if (first && first.kind !== "choice" && format.open.has(first) && ownLines) first.newLine = true;
  }
  const learn = (node: Word | Loop, startsLine: boolean): boolean => {
    if (format.open.delete(node)) node.newLine = startsLine;
    return node.newLine === startsLine;
  };
  for (const input of given) readTokens(format, tokenize(input), learn);
}

export function stdinWire(format: LaidOut, given: readonly string[]): Wire {
  learnBreaks(format, given);
  // A row of a list with no count may pass for the list's end.
  const uncounted = [...format.variables.values()].some(({ hidden }) => hidden);
  return {
    read: (input) => ("input" in input ? readStdin(format, input.input) : undefined),
    write(values) {
      const input = writeStdin(format, values);
      return !uncounted || readStdin(format, input) ? { input } : undefined;
    },
  };
}
