/** Sets of characters, written with ranges: `a-z0-9_`. A `-` at either end stands for itself. */
import { LRUCache } from "lru-cache";

export function span(from: string, to: string): string {
  const start = from.charCodeAt(0);
  const length = Math.max(0, to.charCodeAt(0) - start + 1);
  return Array.from({ length }, (_, step) => String.fromCharCode(start + step)).join("");
}

/** A rule's set is needed for every input, and may have all of Unicode in it. */
const expanded = new LRUCache<string, ReadonlySet<string>>({
  max: 64,
  memoMethod: (written) => new Set(written.replace(/(.)-(.)/gs, (_, from, to) => span(from, to))),
});

export function charactersOf(written: string): ReadonlySet<string> {
  return expanded.memo(written);
}

export function showCharacters(characters: Iterable<string>): string {
  const sorted = [...new Set(characters)].sort();
  const runs: string[][] = [];
  for (const character of sorted.filter((one) => one !== "-")) {
    const run = runs.at(-1);
    if (run?.at(-1)?.charCodeAt(0) === character.charCodeAt(0) - 1) run.push(character);
    else runs.push([character]);
  }
  const shown = runs.map((run) => (run.length > 3 ? `${run[0]}-${run.at(-1)}` : run.join("")));
  return shown.join("") + (sorted.includes("-") ? "-" : "");
}
