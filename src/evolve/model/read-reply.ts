import { NearmissError } from "../../domain/errors.js";
import { parseJson } from "../../domain/json.js";
import { LIMITS } from "../../domain/limits.js";
import type { Program } from "../../domain/program.js";
import type { Input } from "../../domain/test.js";
import { contains, type Value, view } from "../../domain/value.js";
import { type Block, fencedBlocks } from "../../grade/code-blocks.js";
import { type ExtractContext, extractCode } from "../../grade/extract-code.js";

/** A reply that runs on does not get to flood the search. */
const MAX_INPUTS = 100;

function blocksOf(text: string): Block[] {
  return fencedBlocks(text, () => false).blocks;
}

export function readProgram(text: string, context: ExtractContext): Program | undefined {
  const code = extractCode(text, context);
  return code && code.length <= LIMITS.codeBytes ? { language: context.language, code } : undefined;
}

/** One program for each fenced block. */
export function readPrograms(text: string, context: ExtractContext): Program[] | undefined {
  const blocks = blocksOf(text).map(({ tag, lines }) => [`~~~~${tag}`, ...lines, "~~~~"].join("\n"));
  const programs = (blocks.length ? blocks : [text]).flatMap((block) => readProgram(block, context) ?? []);
  return programs.length ? programs : undefined;
}

/** The JSON values in a reply, last first: those in fences, and then one that stands bare among prose. */
export function readJson(text: string): Value[] {
  const fenced = blocksOf(text).map(({ lines }) => lines.join("\n"));
  const end = Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1;
  const starts = [text.search(/^[[{]/m), text.search(/[[{]/)].filter((start) => start >= 0);
  return [...fenced.reverse(), ...starts.map((start) => text.slice(start, end))].flatMap((candidate) => {
    try {
      return [parseJson(candidate)];
    } catch (error) {
      if (error instanceof NearmissError) return [];
      throw error;
    }
  });
}

export function member(value: Value, key: string): Value | undefined {
  const seen = view(value);
  return seen.kind === "dict" ? seen.entries.find(([name]) => name === key)?.[1] : undefined;
}

/** Models also wrap an input in an object, often beside an answer. The answer is never read. */
export function readInput(item: Value, stdio: boolean): Input[] {
  const input = member(item, "args") ?? member(item, "input") ?? item;
  if (stdio) return typeof input === "string" ? [{ input: input.endsWith("\n") ? input : `${input}\n` }] : [];
  return Array.isArray(input) && !contains(input, ({ kind }) => kind === "object") ? [{ args: input }] : [];
}

/** An empty list is an answer too: the model found nothing to expose. */
export function readInputs(text: string, stdio: boolean): Input[] | undefined {
  for (const value of readJson(text)) {
    const items = member(value, "inputs") ?? member(value, "tests") ?? value;
    if (!Array.isArray(items)) continue;
    const inputs = items.slice(0, MAX_INPUTS).flatMap((item) => readInput(item, stdio));
    if (inputs.length || !items.length) return inputs;
  }
  return undefined;
}
