import type { Submission } from "../domain/grading.js";
import { PROFILES } from "../domain/languages/index.js";
import { LIMITS } from "../domain/limits.js";
import type { Suite } from "../domain/problem.js";
import type { Language } from "../domain/program.js";
import { indentOf, isBlank } from "./definitions.js";
import { type Candidate, candidatesIn } from "./extract/candidates.js";
import { chooseBlocks, type ExtractContext, isBody } from "./extract/choose-blocks.js";
import { continuePrompt } from "./prompt.js";

export type { ExtractContext };

export function extractContextOf(suite: Suite, submission: Submission): ExtractContext {
  const { language = suite.language ?? "python", reasoning_open: reasoningOpen } = submission;
  const prompt = (suite.language ?? language) === language ? suite.prompt : undefined;
  return { language, entryPoint: suite.entry_point, prompt, reasoningOpen };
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

function blocksOf(completion: string, context: ExtractContext): Candidate[] {
  return chooseBlocks(candidatesIn(completion, context.language, context.reasoningOpen), context);
}

/**
 * The program in a model's reply, or undefined if it has none. One rule, set out in docs/grading.md: reasoning is
 * dropped, then the last block that defines the entry point (or, with none, the last whole program) is taken.
 * Nothing is run to choose, so a reply gains nothing from several attempts. Time is linear in the text.
 */
export function extractCode(completion: string, context: ExtractContext): string | undefined {
  const { language, prompt } = context;
  const blocks = blocksOf(completion, context).map(({ lines }) => lines);
  const chosen = blocks.pop();
  if (!chosen) return undefined;
  const last =
    prompt && PROFILES[language].functions && isBody(chosen, context)
      ? continuePrompt(prompt, chosen.join("\n"), language)
      : asProgram(chosen, language);
  const code = `${[...blocks.map((lines) => asProgram(lines, language)), last].join("\n").trimEnd()}\n`;
  // A reply that runs on beyond the limit is the policy's fault, and must not fail its whole batch.
  return code.length <= LIMITS.codeBytes ? code : undefined;
}

/**
 * Where the block that answers lies in the completion, in UTF-16 units. Its lines are the last of the program.
 * Undefined where there is none, or it was a tool's argument.
 */
export function codeSpan(completion: string, context: ExtractContext): [number, number] | undefined {
  const { part, firstLine = 0, lines = [] } = blocksOf(completion, context).at(-1) ?? {};
  if (!part) return undefined;
  const written = part.text.split("\n");
  const startOf = (line: number): number =>
    written.slice(0, firstLine + line).reduce((at, text) => at + text.length + 1, part.start);
  const last = lines.findLastIndex((line) => !isBlank(line));
  const end = startOf(last) + indentOf(written[firstLine + last] ?? "") + (lines[last] ?? "").trim().length;
  return [startOf(lines.findIndex((line) => !isBlank(line))), end];
}
