import { topLevelName } from "../grade/definitions.js";
import { withImports } from "./python-imports.js";

/** The stub that a statement ends with, in a fence. */
export function starterIn(statement = ""): string | undefined {
  const fences = [...statement.matchAll(/^```(?:python3?)?\n([\s\S]*?)^```/gm)].map((match) => match[1] as string);
  return fences.findLast((code) => /^class Solution\b[\s\S]*\bdef .*:\s*$/.test(code.replace(/^#.*\n/gm, "")));
}

/**
 * The functions and classes of `library` that a script needs, with their imports. The library's own imports stay
 * behind: they would stand before every solution, and `from math import *` replaces the builtin `pow`.
 */
export function helpersUsedBy(script: string, library: string): string {
  const blocks = library
    .replaceAll("\r\n", "\n")
    .split(/^(?=[^\s#)\]}])/m)
    .map((code) => ({ code: code.trimEnd(), name: topLevelName(code.split("\n", 1)[0] as string, "python") }));
  const used = new Set<string>();
  function follow(code: string): void {
    const words = new Set(code.split(/\W+/));
    for (const block of blocks) {
      if (!block.name || !words.has(block.name) || used.has(block.code)) continue;
      used.add(block.code);
      follow(block.code);
    }
  }
  follow(script);
  return withImports(blocks.flatMap(({ code }) => (used.has(code) ? code : [])).join("\n\n\n"));
}
