import { PROFILES } from "../../domain/languages/index.js";
import type { Language } from "../../domain/program.js";
import { type Block, fencedBlocks } from "../code-blocks.js";
import { isBlank } from "../definitions.js";
import { answerParts, type Part } from "./answer-parts.js";
import { codeInCall } from "./tool-call.js";

export interface Candidate extends Block {
  /** The text in which `firstLine` counts. Absent where the code was a tool's argument. */
  part?: Part;
}

const NO_LANGUAGE = /^(?:|text|txt|plaintext|code)$/;
const KEYWORD = "def|class|import|from|function|const|let|var|return|for|if|while|using|package|use|fn|public";
const CODE_START = new RegExp(`^(?:\\s+[^\\s*\\d-]|(?:${KEYWORD})\\b|#include|@|[\\w, ]{1,80}= )`);
const CODE_SIGN = /[=({;]|\b(?:return|import|pass)\b/;
const COMMENT = /^\s*(?:#(?!include)|\/\/)/;
const SENTENCE = /^(?:\*\*)?[A-Z][a-z']*[,!]?(?: [^\s=]+)*[.:!?](?:\*\*)?$/;
/** A bullet, or three words in a row, whatever signs follow. */
const PROSE_START = /^(?:[-*] |[A-Z][a-z']+,? (?!(?:if|in|is|and|or|not) )[a-z]+ [a-zA-Z`].*[^;{]$)/;
/** What a terminal shows: a traceback, a prompt or an error. */
const TERMINAL = /^\s*(?:Traceback \(|File ".*", line|[\w.]*(?:Error|Exception): |>>> |\$ |\S+:\d+(?::\d+: \w+:|$))/;

function isProse(line: string): boolean {
  return isBlank(line) || (line.length < 2000 && (SENTENCE.test(line.trimEnd()) || PROSE_START.test(line.trimEnd())));
}

/** Whether the lines before a bare fence are code, which that fence closes. A fence with no partner says so too. */
function startsAsCode(lead: string[], text: string): boolean {
  const code = lead.filter((line) => !isBlank(line) && !COMMENT.test(line));
  const [first = ""] = code;
  if (isProse(first.trim()) || !CODE_SIGN.test(code.join("\n"))) return false;
  const introduces = code.at(-1)?.trimEnd().endsWith(":");
  return CODE_START.test(first) || (!introduces && text.split(/`{3,}/).length % 2 === 0);
}

/** Text with no fence is one block, less any sentences around it. */
function unfenced(lines: string[]): Block[] {
  const firstLine = lines.findIndex((line) => !isProse(line));
  const code = lines.slice(firstLine, lines.findLastIndex((line) => !isProse(line)) + 1);
  return firstLine >= 0 && CODE_SIGN.test(code.join("\n")) ? [{ tag: "", lines: code, firstLine }] : [];
}

function blocksOf(part: Part): { marked: Candidate[]; bare: Candidate[] } {
  // Some templates write a call as JSON alone.
  const passed = part.isCall || /^\s*\[?\{\s*"/.test(part.text) ? codeInCall(part.text) : undefined;
  const text = passed ?? (part.isCall ? "" : part.text);
  const { lead, blocks } = fencedBlocks(text, (lines) => startsAsCode(lines, text));
  if (passed !== undefined) {
    return { marked: blocks.length > 0 ? blocks : [{ tag: "", lines: lead, firstLine: 0 }], bare: [] };
  }
  const placed = (block: Block): Candidate => ({ ...block, part });
  return { marked: blocks.map(placed), bare: blocks.length > 0 ? [] : unfenced(lead).map(placed) };
}

/** The blocks of a reply that may be code in the language, in order. */
export function candidatesIn(completion: string, language: Language, reasoningOpen?: boolean): Candidate[] {
  const found = answerParts(completion, reasoningOpen).map(blocksOf);
  const marked = found.flatMap((blocks) => blocks.marked);
  const fitting = (marked.length > 0 ? marked : found.flatMap((blocks) => blocks.bare)).filter(
    ({ tag, lines }) => (PROFILES[language].fences.test(tag) || NO_LANGUAGE.test(tag)) && !lines.every(isBlank),
  );
  const code = fitting.filter(({ lines }) => !TERMINAL.test(lines.find((line) => !isBlank(line))?.slice(0, 200) ?? ""));
  return code.length > 0 ? code : fitting;
}
