import { PROFILES } from "../../domain/languages/index.js";
import type { Language } from "../../domain/program.js";
import { definedName, indentOf, isBlank } from "../definitions.js";
import type { Candidate } from "./candidates.js";
import { type Outline, outlineOf } from "./outline.js";

export interface ExtractContext {
  language: Language;
  entryPoint?: string;
  prompt?: string;
  reasoningOpen?: boolean;
}

interface Outlined extends Outline {
  block: Candidate;
}

/** Blocks are compared in pairs, so a reply that loops is read from its end. */
const MAX_BLOCKS = 40;

/** Whether the lines are the inside of the function that a prompt leaves open. */
export function isBody(lines: string[], { language, entryPoint }: ExtractContext): boolean {
  const first = lines.find((line) => !isBlank(line) && !line.startsWith("#")) ?? "";
  const defined = definedName(first, language);
  if (indentOf(first) > 0) return defined === undefined || (defined !== entryPoint && defined !== "Solution");
  if (lines.some((line) => /^return\b/.test(line))) return true;
  const declares = lines.some((line) => indentOf(line) === 0 && definedName(line, language) !== undefined);
  return !declares && lines.some((line) => /\breturn\b/.test(line));
}

function takesFrom(user: Outline, giver: Outline): string[] {
  return [...giver.gives].filter((name) => user.lacks.has(name));
}

/** A block that only drops some lines of an earlier one, and stands without them, is a correction and no excerpt. */
function isExcerpt(block: Outline, earlier: Outline): boolean {
  if (block.lines.length >= earlier.lines.length) return false;
  const known = new Set(earlier.lines);
  if (!block.lines.every((line) => known.has(line))) return false;
  const unbroken = earlier.lines.join("\n").includes(block.lines.join("\n"));
  return unbroken || block.abridged || takesFrom(block, earlier).length > 0;
}

/** Whether a block can be put before the chosen one without doing that one's job, or trying it out. */
function canSupport(block: Outlined, chosen: Outlined, { entryPoint }: ExtractContext): boolean {
  if (!entryPoint) return !block.acts || (block.reads && !block.writes && !chosen.reads);
  return !block.acts && (block.defines.has(entryPoint) || !block.lacks.has(entryPoint));
}

/** The chosen block, after those that give what it lacks, and what they lack in turn. */
function withSupport(blocks: Outlined[], chosen: Outlined, context: ExtractContext): Outlined[] {
  const others = blocks.filter((block) => block !== chosen && canSupport(block, chosen, context));
  const taken = new Set([chosen, ...others.filter((block) => block.imports.has("*") && block.defines.size === 0)]);
  const given = new Set([...chosen.gives, ...outlineOf(context.prompt?.split("\n") ?? [], context.language).imports]);
  // A draft may be broken, so it is brought along for a helper but never for an import.
  const gives = (block: Outline, name: string): boolean =>
    block.gives.has(name) && !(block.imports.has(name) && block.defines.has(context.entryPoint ?? ""));
  for (const user of taken) {
    for (const name of user.lacks) {
      const giver = given.has(name) ? undefined : others.findLast((block) => gives(block, name));
      if (!giver) continue;
      taken.add(giver);
      for (const gift of giver.gives) given.add(gift);
    }
  }
  return [...others.filter((block) => taken.has(block)), chosen];
}

/** 3 for a program that reads, prints and stands alone, down to 0 for a block that is none. */
function wholeness(block: Outlined, blocks: Outlined[], context: ExtractContext): number {
  const { compiled, lines } = PROFILES[context.language];
  if (compiled) return lines.program.test(block.lines.join("\n")) ? (block.abridged ? 1 : 3) : 0;
  const parts = withSupport(blocks, block, context);
  const has = (fact: "reads" | "writes"): boolean => parts.some((part) => part[fact]);
  const borrows = blocks
    .slice(0, blocks.indexOf(block))
    .flatMap((earlier) => takesFrom(block, earlier).filter((name) => !earlier.imports.has(name)))
    .some((name) => !parts.some((part) => part.gives.has(name)));
  const runs = block.acts || block.defines.size === 0;
  if (!has("writes") || !runs || borrows || block.abridged) return has("writes") || has("reads") ? 1 : 0;
  return has("reads") ? 3 : 2;
}

function choose(blocks: Outlined[], context: ExtractContext): Outlined | undefined {
  const { entryPoint, prompt } = context;
  if (!entryPoint) {
    const ranks = blocks.map((block) => wholeness(block, blocks, context));
    return blocks[ranks.lastIndexOf(Math.max(1, ...ranks))];
  }
  const isSignature = ({ lines }: Outlined): boolean => lines.every((line) => /[:{]$|^(?:pass|\};?)$/.test(line));
  const defining = blocks.filter((block) => block.defines.has(entryPoint) && !isSignature(block));
  return (
    defining.findLast((block) => !block.abridged) ??
    defining.at(-1) ??
    blocks.findLast((block) => block.gives.has(entryPoint)) ??
    blocks.findLast(({ block }) => Boolean(prompt) && isBody(block.lines, context))
  );
}

/** The blocks that make a reply's program: any helpers, and then the one that answers. */
export function chooseBlocks(candidates: Candidate[], context: ExtractContext): Candidate[] {
  if (candidates.length <= 1) return candidates;
  const { language } = context;
  const all = candidates.slice(-MAX_BLOCKS).map((block) => ({ ...outlineOf(block.lines, language), block }));
  const blocks = all.filter((block, at) => !all.slice(0, at).some((earlier) => isExcerpt(block, earlier)));
  const chosen =
    choose(blocks, context) ??
    blocks.findLast(({ block }) => PROFILES[language].fences.test(block.tag)) ??
    (blocks.at(-1) as Outlined);
  return (PROFILES[language].compiled ? [chosen] : withSupport(blocks, chosen, context)).map(({ block }) => block);
}
