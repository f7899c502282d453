import { indentOf } from "./definitions.js";

export interface Block {
  /** The fence's language, in lower case; empty if it names none. */
  tag: string;
  lines: string[];
}

const THINK_OPENER = /^[ \t]{0,8}<(think|thinking|reasoning)>/gm;
const THINK_TAG = /(["'`]?)<(\/?)(?:think|thinking|reasoning)>/;
const FINAL_CHANNEL = "<|channel|>final<|message|>";
const END_OF_TURN = /(?:<\|\w{1,20}\|>|<\/s>|<｜end▁of▁sentence｜>|<end_of_turn>|<eos>)$/;
const ANSWER_TAG = /^<\/?(?:answer|solution|code)>|<\/(?:answer|solution|code)>$|^\[\/?PYTHON\]$/gm;
const FENCE = /(?:^ *(~{3,})|(`{3,})) ?([\w+#]*)([^`]*)$/;
const FENCE_LINE_LIMIT = 200;

/** A completion less its reasoning and special tokens. Reasoning that never ends takes the rest with it. */
export function answerText(completion: string): string {
  let text = completion.replaceAll("\r\n", "\n");
  if (text.includes(FINAL_CHANNEL)) text = text.slice(text.lastIndexOf(FINAL_CHANNEL) + FINAL_CHANNEL.length);
  // Chat templates often put the opening tag in the prompt.
  const firstTag = THINK_TAG.exec(text);
  if (firstTag?.[2] && !firstTag[1]) text = text.slice(firstTag.index + firstTag[0].length);
  let answer = "";
  let from = 0;
  for (const opener of text.matchAll(THINK_OPENER)) {
    if (opener.index < from) continue;
    answer += text.slice(from, opener.index);
    const closer = `</${opener[1]}>`;
    const end = text.indexOf(closer, opener.index);
    from = end < 0 ? text.length : end + closer.length;
  }
  answer += text.slice(from);
  for (;;) {
    const trimmed = answer.trimEnd();
    const token = END_OF_TURN.exec(trimmed.slice(-30));
    if (!token) return answer.replace(ANSWER_TAG, "");
    answer = trimmed.slice(0, -token[0].length);
  }
}

interface Fence {
  mark: string;
  indent: number;
  block: Block;
}

function opening(line: string): Fence | undefined {
  if (!line.includes("```") && !line.includes("~~~")) return undefined;
  const match = FENCE.exec(line.slice(-FENCE_LINE_LIMIT));
  if (!match) return undefined;
  const afterProse = line.trimStart().length > match[0].trimStart().length;
  if (afterProse && (match[4]?.trim() || line.indexOf("```") < line.length - match[0].length)) return undefined;
  const block = { tag: (match[3] ?? "").toLowerCase(), lines: [] };
  return { mark: match[1] ?? match[2] ?? "", indent: afterProse ? 0 : indentOf(line), block };
}

/**
 * The fenced blocks, and the lines before the first fence. A block that is cut off runs to the end.
 * `startsInside` says from those first lines that the opening fence was in the prompt.
 */
export function fencedBlocks(
  text: string,
  startsInside: (lines: string[]) => boolean,
): { lead: string[]; blocks: Block[] } {
  const lead: string[] = [];
  const blocks: Block[] = [];
  let open: Fence | undefined;
  for (const line of text.split("\n")) {
    if (!open) {
      open = opening(line);
      if (blocks.length === 0 && open && open.indent >= 4 && startsInside(lead))
        return { lead: text.split("\n"), blocks };
      if (!open) {
        if (blocks.length === 0) lead.push(line);
      } else if (blocks.length === 0 && open.block.tag === "" && startsInside(lead)) {
        blocks.push({ tag: "", lines: lead });
        open = undefined;
      } else blocks.push(open.block);
      continue;
    }
    const trimmed = line.trim();
    const inner = line.slice(Math.min(open.indent, indentOf(line)));
    // A fence that is indented further belongs to a docstring.
    const fenceLine = trimmed.startsWith(open.mark);
    if (fenceLine && indentOf(inner) < 4) {
      open = /^[`~]+[a-z]/.test(trimmed) ? opening(line) : undefined;
      if (open) blocks.push(open.block);
    } else if (!fenceLine && trimmed.endsWith(open.mark) && !/^(?:#|\/\/|\*)/.test(trimmed)) {
      open.block.lines.push(inner.trimEnd().slice(0, -open.mark.length));
      open = undefined;
    } else open.block.lines.push(inner);
  }
  return { lead, blocks };
}
