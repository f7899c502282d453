/** Inputs that repeat with no count, up to a sentinel line or to the end of the file. */
import { variable } from "../../../spec/expression.js";
import { loop, type Node, word } from "../../../spec/model.js";
import type { Statement } from "../statement/sections.js";

export const OPEN_COUNT = "len(rows)";
/** A sentence that only tells how the input ends. */
export const ENDING =
  /\b(?:terminat\w+|ends?|ended) (?:with|by|at|when)\b(?=.*\b(?:line|case|file|input)\b)(?<=\b(?:input|list|cases?|file|data|sequence)\b.*)|\bend[- ]of[- ](?:the )?(?:file|input)\b|\bEOF\b|\b(?:last|final) (?:test )?case is followed by|\b(?:terminates|ends) the input|\bnot be processed/i;
const REPEATED =
  /\b(?:several|multiple|a number of|a (?:sequence|series|list) of|one or more|(?:at most|up to|between \S+ and) \S+) (?:test ?cases|cases|lines|data ?sets)\b/i;

export type Wrap = (body: Node[]) => Node[];

function repeatedUntil(until: string | undefined): Wrap {
  return (body) => [
    { ...word(OPEN_COUNT, false), hidden: true },
    { ...loop(variable(OPEN_COUNT), body), until, cases: body.some((node) => node.kind === "loop") },
  ];
}

/** The ways in which the statement lets a layout repeat. A sentinel is the line that ends every sample. */
export function openEndings({ sentences }: Statement, inputs: readonly string[]): Wrap[] {
  const told = sentences.filter(({ section }) => section === "input").map(({ text }) => text);
  const ending = told.filter((text) => ENDING.test(text));
  const [last = "", ...others] = new Set(inputs.map((input) => input.trim().split("\n").at(-1)?.trim()));
  const named = ending.some((text) => text.includes(last.split(" ")[0] ?? "") || /\bzero/.test(text));
  const marked = named && !others.length && /^(?:(-?[01])(?: \1)*|\D+)$/.test(last);
  if (marked) return [repeatedUntil(last)];
  const counted = told.some((text) => /\bnumber of (?:test ?cases|tests|cases|lines)/.test(text));
  return ending.length || (!counted && REPEATED.test(told[0] ?? "")) ? [repeatedUntil(undefined)] : [];
}
