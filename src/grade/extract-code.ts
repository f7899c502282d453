import { PROFILES } from "../domain/languages/index.js";
import type { Language } from "../domain/program.js";
import { answerText, type Block, fencedBlocks } from "./code-blocks.js";
import { definedName, indentOf, topLevelName } from "./definitions.js";
import { continuePrompt } from "./prompt.js";

export interface ExtractContext {
  language: Language;
  entryPoint?: string;
  prompt?: string;
}

const NO_LANGUAGE = /^(?:|text|txt|plaintext|code)$/;
const CODE_START =
  /^(?:\s+[^\s*\d-]|(?:def|class|import|from|function|const|let|var|return|for|if|while)\b|#include|@)/;
const CODE_SIGN = /[=({;]|\b(?:return|import|pass)\b/;
const SENTENCE = /^(?:\*\*)?[A-Z][a-z']*[,!]?(?: [^\s=]+)*[.:!?](?:\*\*)?$/;
/** A bullet, or three words in a row, whatever signs follow. */
const PROSE_START = /^(?:[-*] |[A-Z][a-z']+,? (?!(?:if|in|is|and|or|not) )[a-z]+ [a-zA-Z`].*[^;{]$)/;
const CONSTANT = /^(?:const )?([A-Z][A-Z\d_]*) *= (?!.*(?:input|stdin|read))/;
const IMPORT = /^(?:import|from) /;
const CALL = /(?<![\w.$])([\w$]{1,200})\(/g;

function isBlank(line: string): boolean {
  return line.trim() === "";
}

function isProse(line: string): boolean {
  return isBlank(line) || (line.length < 2000 && (SENTENCE.test(line.trimEnd()) || PROSE_START.test(line.trimEnd())));
}

function startsAsCode(lines: string[]): boolean {
  const first = lines.find((line) => !isBlank(line)) ?? "";
  const assigns = /^[\w, ]{1,80}= /.test(first);
  return (assigns || CODE_START.test(first)) && !isProse(first.trim()) && CODE_SIGN.test(lines.join("\n"));
}

/** Text with no fence is one block, less any sentences around it. */
function unfenced(lines: string[]): Block[] {
  const first = lines.findIndex((line) => !isProse(line));
  const code = lines.slice(first, lines.findLastIndex((line) => !isProse(line)) + 1);
  return first >= 0 && CODE_SIGN.test(code.join("\n")) ? [{ tag: "", lines: code }] : [];
}

function definedNames(block: Block, language: Language): string[] {
  return block.lines.flatMap((line) => definedName(line, language) ?? []);
}

function isBody({ lines }: Block, { language, entryPoint }: ExtractContext): boolean {
  const first = lines.find((line) => !isBlank(line) && !line.startsWith("#")) ?? "";
  const defined = definedName(first, language);
  if (indentOf(first) > 0) return defined === undefined || (defined !== entryPoint && defined !== "Solution");
  if (lines.some((line) => /^return\b/.test(line))) return true;
  const declares = lines.some((line) => indentOf(line) === 0 && definedName(line, language) !== undefined);
  return !declares && lines.some((line) => /\breturn\b/.test(line));
}

/** The last block that reads or prints, and neither calls what an earlier block defined nor merely quotes it. */
function lastProgram(blocks: Block[], language: Language): Block | undefined {
  const earlier = new Set<string>();
  let found: Block | undefined;
  let foundLines = new Set<string>();
  for (const block of blocks) {
    const text = block.lines.join("\n");
    const own = new Set(definedNames(block, language));
    const borrows = [...text.matchAll(CALL)].some(([, name = ""]) => earlier.has(name) && !own.has(name));
    const reads = /\binput\(|\bstdin\b|\breadFileSync\b/.test(text);
    const lines = block.lines.map((line) => line.trim());
    const quotes = !PROFILES[language].compiled && lines.every((line) => line === "" || foundLines.has(line));
    if (PROFILES[language].lines.program.test(text) && (reads || !(borrows || quotes) || !found)) {
      [found, foundLines] = [block, new Set(lines)];
    }
    for (const name of own) earlier.add(name);
  }
  return found;
}

function isSignature({ lines }: Block): boolean {
  const [only, second] = lines.filter((line) => !isBlank(line));
  return second === undefined && /[:{]$/.test(only?.trimEnd() ?? "");
}

function chooseBlock(blocks: Block[], context: ExtractContext): Block | undefined {
  const { language, entryPoint, prompt } = context;
  if (blocks.length <= 1) return blocks[0];
  const answers = (block: Block): boolean =>
    definedNames(block, language).includes(entryPoint ?? "") && !isSignature(block);
  const binds = (block: Block): boolean => block.lines.some((line) => topLevelName(line, language) === entryPoint);
  const chosen = entryPoint
    ? (blocks.findLast(answers) ??
      blocks.findLast(binds) ??
      blocks.findLast((block) => Boolean(prompt) && isBody(block, context)))
    : lastProgram(blocks, language);
  return chosen ?? blocks.findLast((block) => PROFILES[language].fences.test(block.tag)) ?? blocks.at(-1);
}

/** Other blocks that only import, or only define things, one of which the chosen block uses and lacks. */
function supportingBlocks(blocks: Block[], chosen: Block, language: Language): Block[] {
  if (blocks.length === 1 || PROFILES[language].compiled) return [];
  const own = new Set(definedNames(chosen, language));
  const lacking = new Set([...chosen.lines.join("\n").matchAll(CALL)].map(([, name = ""]) => name));
  for (const name of own) lacking.delete(name);
  const words = new Set(chosen.lines.join("\n").split(/\W+/));
  for (const word of words) if (/^[A-Z][A-Z\d_]*$/.test(word)) lacking.add(word);
  for (const line of chosen.lines) lacking.delete(topLevelName(line, language) ?? "");
  const supports = (block: Block): boolean => {
    const top = block.lines.filter(
      (line) => !isBlank(line) && indentOf(line) === 0 && !/^(?:[#@})]|\/[/*])/.test(line),
    );
    const names = top
      .filter((line) => !IMPORT.test(line))
      .map((line) => definedName(line, language) ?? CONSTANT.exec(line)?.[1]);
    if (block === chosen || names.some((name) => name === undefined || own.has(name))) return false;
    if (names.length === 0) return top.some((line) => words.has(line.trim().split(/\W/).at(-1) || " "));
    const needed = names.filter((name) => lacking.delete(name ?? "")).length > 0;
    if (needed) for (const word of block.lines.join("\n").split(/\W+/)) words.add(word);
    return needed;
  };
  return blocks.toReversed().filter(supports).reverse();
}

/** Removes the first line's indent from every line. A lone method gets its class back. */
function asProgram(lines: string[], language: Language): string {
  const first = lines.find((line) => !isBlank(line)) ?? "";
  const indent = indentOf(first);
  if (PROFILES[language].indented && indent > 0 && /^def \w+\(self\b/.test(first.trim())) {
    return ["class Solution:", ...lines].join("\n");
  }
  return lines.map((line) => line.slice(Math.min(indent, indentOf(line)))).join("\n");
}

/**
 * The program in a model's reply, or undefined if it has none. One rule, set out in docs/grading.md: reasoning is
 * dropped, then the last block that defines the entry point (or, with none, the last whole program) is taken.
 * Nothing is run to choose, so a reply gains nothing from several attempts. Time is linear in the text.
 */
export function extractCode(completion: string, context: ExtractContext): string | undefined {
  const { language, prompt } = context;
  const { lead, blocks: fenced } = fencedBlocks(answerText(completion), startsAsCode);
  const blocks = (fenced.length > 0 ? fenced : unfenced(lead)).filter(
    ({ tag, lines }) => (PROFILES[language].fences.test(tag) || NO_LANGUAGE.test(tag)) && !lines.every(isBlank),
  );
  const chosen = chooseBlock(blocks, context);
  if (!chosen) return undefined;
  const support = supportingBlocks(blocks, chosen, language).map((block) => block.lines.join("\n"));
  const code =
    prompt && PROFILES[language].functions && isBody(chosen, context)
      ? continuePrompt(prompt, chosen.lines.join("\n"), language)
      : asProgram(chosen.lines, language);
  return `${[...support, code].join("\n").trimEnd()}\n`;
}
