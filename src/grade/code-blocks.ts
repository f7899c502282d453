import { indentOf } from "./definitions.js";

export interface Block {
  /** The fence's language, in lower case; empty if it names none. */
  tag: string;
  lines: string[];
  /** The number of its first line in the text, from 0. */
  firstLine: number;
}

const FENCE = /(?:^ *(~{3,})|(`{3,})) ?([\w+#]*)([^`]*)$/;
const FENCE_LINE_LIMIT = 200;
const LONG_QUOTE = /"""|'''/;
/** Short strings and comments are matched too, so that the long quotes in them are passed over. */
const PYTHON_TEXT = /"""|'''|"(?:\\.|[^"\\]){0,500}"|'(?:\\.|[^'\\]){0,500}'|#.*/g;

interface Fence {
  mark: string;
  indent: number;
  block: Block;
  /** The quotes of a Python string that is open. */
  string?: string;
}

function opening(line: string, at: number): Fence | undefined {
  if (!line.includes("```") && !line.includes("~~~")) return undefined;
  const match = FENCE.exec(line.slice(-FENCE_LINE_LIMIT));
  if (!match) return undefined;
  const afterProse = line.trimStart().length > match[0].trimStart().length;
  if (afterProse && (match[4]?.trim() || line.indexOf("```") < line.length - match[0].length)) return undefined;
  const block = { tag: (match[3] ?? "").toLowerCase(), lines: [], firstLine: at + 1 };
  return { mark: match[1] ?? match[2] ?? "", indent: afterProse ? 0 : indentOf(line), block };
}

/** The quotes of the string that is open at the end of a line, given those open at its start. */
function stringAfter(line: string, before: string | undefined): string | undefined {
  if (!LONG_QUOTE.test(line)) return before;
  let open = before;
  for (let at = 0; ; ) {
    if (open) {
      const end = line.indexOf(open, at);
      if (end < 0) return open;
      at = end + open.length;
    }
    PYTHON_TEXT.lastIndex = at;
    const text = PYTHON_TEXT.exec(line)?.[0];
    if (!text) return undefined;
    open = text === '"""' || text === "'''" ? text : undefined;
    at = PYTHON_TEXT.lastIndex;
  }
}

/**
 * The fenced blocks, and the lines before the first fence. A block that is cut off runs to the end.
 * `startsInside` says from those first lines that the opening fence was in the prompt.
 */
export function fencedBlocks(
  text: string,
  startsInside: (lead: string[]) => boolean,
): { lead: string[]; blocks: Block[] } {
  const lines = text.split(/\r?\n/);
  const lastQuoted = lines.findLastIndex((line) => LONG_QUOTE.test(line));
  const lead: string[] = [];
  const blocks: Block[] = [];
  let open: Fence | undefined;
  for (const [at, line] of lines.entries()) {
    if (!open) {
      open = opening(line, at);
      if (blocks.length === 0 && open && open.indent >= 4 && startsInside(lead)) return { lead: lines, blocks };
      const unfenced = open ? line.slice(0, Math.max(0, line.lastIndexOf(open.mark))) : line;
      if (!open) {
        if (blocks.length === 0) lead.push(line);
      } else if (blocks.length === 0 && open.block.tag === "" && startsInside([...lead, unfenced])) {
        blocks.push({ tag: "", lines: [...lead, unfenced], firstLine: 0 });
        open = undefined;
      } else blocks.push(open.block);
      continue;
    }
    const trimmed = line.trim();
    const inner = line.slice(Math.min(open.indent, indentOf(line)));
    const fenceLine = trimmed.startsWith(open.mark);
    const inString = open.string !== undefined && at < lastQuoted;
    open.string = stringAfter(inner, open.string);
    // A fence that is indented further belongs to a docstring.
    if (!inString && fenceLine && indentOf(inner) < 4) {
      open = /^[`~]+[a-z]/.test(trimmed) ? opening(line, at) : undefined;
      if (open) blocks.push(open.block);
    } else if (!inString && !fenceLine && trimmed.endsWith(open.mark) && !/^(?:#|\/\/|\*)/.test(trimmed)) {
      open.block.lines.push(inner.trimEnd().slice(0, -open.mark.length));
      open = undefined;
    } else open.block.lines.push(inner);
  }
  return { lead, blocks };
}
