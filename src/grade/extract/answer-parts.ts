import { CLOSES_REASONING, EMPTY_MARKS, SECTIONS } from "./sections.js";

/** A stretch of what the policy answered. */
export interface Part {
  text: string;
  /** Where it starts in the completion. */
  start: number;
  isCall: boolean;
}

function everywhere(source: string): RegExp {
  return new RegExp(source, "gm");
}

/** One group for each section, then one for the end of reasoning. The empty marks have none. */
const ANY_MARK = everywhere(
  [...SECTIONS.map(({ opens }) => opens), CLOSES_REASONING]
    .map(({ source }) => `(${source})`)
    .concat(EMPTY_MARKS.map(({ source }) => source))
    .join("|"),
);
const CLOSERS = SECTIONS.map(({ closes }) => everywhere(closes.source));
const REASONING_CLOSER = everywhere(CLOSES_REASONING.source);
const FENCE = /`{3,}(?:([a-zA-Z][\w+#]{0,11})(?: [^\n`]{0,80})?\r?\n)?/g;
/** An apostrophe in a word neither opens nor closes one. */
const QUOTATION = /(?<![\w`])(?:[rbfu]{0,2}(["'])(?:\\.|(?!\1)[^\\\n])*\1|`[^`\n]+`)(?![\w`])/g;
const QUOTATION_REACH = 200;

function inQuotation(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - QUOTATION_REACH), at);
  const head = before.slice(before.lastIndexOf("\n") + 1);
  if (!/["'`]/.test(head)) return false;
  const line = head + text.slice(at, at + QUOTATION_REACH);
  return [...line.matchAll(QUOTATION)].some(
    ({ index, 0: quoted }) => index < head.length && index + quoted.length > head.length,
  );
}

/** Finds marks in order of position, passing over those that a program or a quotation merely holds. */
function markFinder(text: string): (pattern: RegExp, from: number) => RegExpExecArray | undefined {
  let inCode: Uint8Array | undefined;

  function closedBlocks(): Uint8Array {
    const inside = new Uint8Array(text.length);
    let opened: number | undefined;
    for (const fence of text.matchAll(FENCE)) {
      if (opened !== undefined && !fence[1]) inside.fill(1, opened, fence.index);
      opened = fence[1] ? fence.index + fence[0].length : undefined;
    }
    return inside;
  }

  return (pattern, from) => {
    pattern.lastIndex = from;
    for (let mark = pattern.exec(text); mark; mark = pattern.exec(text)) {
      inCode ??= closedBlocks();
      if (!inCode[mark.index] && !inQuotation(text, mark.index)) return mark;
      pattern.lastIndex = mark.index + 1;
    }
    return undefined;
  };
}

function endOf(mark: RegExpExecArray): number {
  return mark.index + mark[0].length;
}

/**
 * What the policy answered and which tools it called, without its reasoning, others' turns and special tokens.
 * Reasoning that never ends takes the rest with it.
 */
export function answerParts(completion: string, reasoningOpen = false): Part[] {
  const find = markFinder(completion);
  const parts: Part[] = [];
  const neverClosed = new Set<number>();
  let from = 0;
  let turnStart = 0;
  const keep = (start: number, end: number | undefined, isCall: boolean): void => {
    const text = completion.slice(start, end);
    if (text.trim()) parts.push({ text, start, isCall });
  };

  if (reasoningOpen) {
    const closer = find(REASONING_CLOSER, 0);
    if (!closer) return [];
    from = endOf(closer);
  }
  for (let mark = find(ANY_MARK, from); mark; mark = find(ANY_MARK, Math.max(from, endOf(mark)))) {
    const which = mark.findIndex((group, at) => at > 0 && group !== undefined) - 1;
    const section = SECTIONS[which];
    const closer = section && !neverClosed.has(which) ? find(CLOSERS[which] as RegExp, endOf(mark)) : undefined;
    if (section?.mustClose && !closer) {
      neverClosed.add(which);
      continue;
    }
    keep(from, mark.index, false);
    if (which === SECTIONS.length) parts.length = turnStart;
    if (section?.kind === "call") keep(endOf(mark), closer?.index, true);
    if (section && section.kind !== "reasoning") turnStart = parts.length;
    if (section && !closer) return parts;
    from = endOf(closer ?? mark);
  }
  keep(from, undefined, false);
  return parts;
}

/** The plain text of the answer. */
export function answerText(completion: string): string {
  const parts = answerParts(completion.replaceAll("\r\n", "\n"));
  return parts.flatMap(({ text, isCall }) => (isCall ? [] : text)).join("");
}
