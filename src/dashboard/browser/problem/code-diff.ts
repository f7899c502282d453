import { diffLines } from "diff/lib/diff/line.js";
import { diffWordsWithSpace } from "diff/lib/diff/word.js";
import { type Child, h, type Markup } from "../../views/markup.js";
import { count } from "../../views/text.js";

const CONTEXT_LINES = 3;
/** Past this, two programs have too little in common for a diff to be worth the wait. */
const LIMIT = { maxEditLength: 1000 };

function linesOf(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}

function unchanged(lines: string[], first: boolean, last: boolean): Child {
  const [head, tail] = [first ? 0 : CONTEXT_LINES, last ? 0 : CONTEXT_LINES];
  const draw = (shown: string[]): Child => shown.map((line) => h("span.line", line));
  const hidden = lines.length - head - tail;
  if (hidden < 2) return draw(lines);
  return [
    draw(lines.slice(0, head)),
    h("span.line.gap", `${count(hidden, "line")} alike`),
    draw(lines.slice(head + hidden)),
  ];
}

/** Marks the words in which a line differs from its counterpart, where the two are mostly alike. */
function markWords(line: string, counterpart?: string): Child {
  const parts = counterpart === undefined ? undefined : diffWordsWithSpace(counterpart, line, LIMIT);
  const shared = parts?.filter(({ added, removed }) => !added && !removed).map(({ value }) => value.trim());
  if (!parts || (shared?.join("").length ?? 0) < line.trim().length / 3) return line;
  return parts.map(({ added, removed, value }) => !removed && (added ? h("mark", value) : value));
}

/** Undefined where the programs differ too much. */
export function codeDiff(before: string, after: string): Markup | undefined {
  const ended = (code: string): string => `${code.replaceAll("\r\n", "\n").trimEnd()}\n`;
  const changes = diffLines(ended(before), ended(after), LIMIT);
  const drawn = changes?.map(({ added, removed, value }, at) => {
    const lines = linesOf(value);
    if (!added && !removed) return unchanged(lines, at === 0, at === changes.length - 1);
    const other = changes[added ? at - 1 : at + 1];
    const counterparts = other && (added ? other.removed : other.added) ? linesOf(other.value) : [];
    return lines.map((line, row) => h(added ? "ins.line" : "del.line", markWords(line, counterparts[row])));
  });
  return drawn && h("pre.diff", { tabindex: 0 }, h("code", drawn));
}
