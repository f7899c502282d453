/** What the rules of a slot are inferred from, besides its examples. */
export interface Evidence {
  /** The statement in lower case, less code and worked examples. */
  prose: string;
  /** The references' code. */
  code: string;
}

/**
 * The chance that a pattern is a real constraint, from how common such constraints are, and how likely the examples
 * were to show it by luck.
 */
export function belief(prior: number, luck: number): number {
  return Math.min(0.9, prior / (prior + (1 - prior) * luck));
}

/** Whether the examples seem to have shown every member of their set already: few are seen only once (Good-Turing). */
export function looksClosed(members: string[], most: number): boolean {
  const counts = new Map<string, number>();
  for (const member of members) counts.set(member, (counts.get(member) ?? 0) + 1);
  const once = [...counts.values()].filter((count) => count === 1).length;
  return (
    counts.size <= most && members.length >= 4 * counts.size && members.length >= 8 && once <= members.length * 0.06
  );
}

export function proseOf(statement: string): string {
  const lines = statement.split("\n").filter((line) => !/^\s*(?:>>>|from \S+ import|import |def |assert )/.test(line));
  return lines
    .join(" ")
    .replace(/https?:\S+|[`*$]/g, "")
    .replace(/\s+/g, " ")
    .toLowerCase();
}
