import type { Sign } from "../../../spec/comparisons.js";
import { type Expression, referencesIn } from "../../../spec/expression.js";
import { type IsName, parseExpression } from "./math.js";

export type Term = Expression | "...";

/** `1 ≤ a, b < n`: groups of terms with a sign between each two. */
export interface Chain {
  groups: Term[][];
  signs: Sign[];
  start: number;
  end: number;
}

const isConstant = (term: Term | undefined): boolean =>
  term !== undefined && term !== "..." && !referencesIn(term).length;

/** Every chain of comparisons in a sentence. */
export function findChains(text: string, isName: IsName): Chain[] {
  const chains: Chain[] = [];
  if (!/[≤<≥>=≠]/.test(text)) return chains;
  for (let start = 0; start < text.length; start++) {
    if (text[start] === " " || /[\w^']/.test(text[start - 1] ?? "")) continue;
    const run = readRun(text, start, isName);
    if (!run) continue;
    chains.push(...splitRun(run));
    start = run.end - 1;
  }
  return chains;
}

function readGroup(text: string, start: number, isName: IsName): { terms: Term[]; ends: number[] } {
  const terms: Term[] = [];
  const ends: number[] = [];
  for (let at = start; ; ) {
    const dots = /^ *\.\.\./.exec(text.slice(at));
    const parsed = dots ? undefined : parseExpression(text, at, isName);
    if (!dots && !parsed) return { terms, ends };
    at = parsed?.end ?? at + (dots?.[0].length ?? 0);
    terms.push(parsed?.expression ?? "...");
    ends.push(at);
    const comma = /^ *,/.exec(text.slice(at));
    if (!comma) return { terms, ends };
    at += comma[0].length;
  }
}

function readRun(text: string, start: number, isName: IsName): Chain | undefined {
  const run: Chain = { groups: [], signs: [], start, end: start };
  for (let at = start; ; ) {
    const { terms, ends } = readGroup(text, at, isName);
    if (!terms.length) break;
    const sign = /^ *([≤<≥>=≠])/.exec(text.slice(ends.at(-1)));
    // In "n ≤ 100, a string follows", the list ends at the limit.
    const kept =
      !sign && run.signs.at(-1) !== "=" && (isConstant(terms[0]) || /^ \w/.test(text.slice(ends.at(-1))))
        ? 1
        : terms.length;
    run.groups.push(terms.slice(0, kept));
    run.end = ends[kept - 1] as number;
    if (!sign) break;
    run.signs.push(sign[1] as Sign);
    at = (ends.at(-1) as number) + sign[0].length;
  }
  run.signs.length = Math.max(0, run.groups.length - 1);
  return run.signs.length ? run : undefined;
}

/** A comma either lists terms that share their bounds, or ends one chain and starts the next. */
function splitRun({ groups, signs, start, end }: Chain): Chain[] {
  const chains: Chain[] = [];
  const [opening = []] = groups;
  // In "the number n, 1 ≤ n", the chain starts at the limit.
  let current: Chain = { groups: [isConstant(opening.at(-1)) ? opening.slice(-1) : opening], signs: [], start, end };
  for (const [index, sign] of signs.entries()) {
    const group = groups[index + 1] as Term[];
    const next = groups[index + 2];
    current.signs.push(sign);
    const cut = next && group.length > 1 ? cutPoint(current, group, next, signs.length - index - 1) : undefined;
    current.groups.push(group.slice(0, cut));
    if (cut === undefined) continue;
    chains.push(current);
    current = { groups: [group.slice(cut)], signs: [], start, end };
  }
  return [...chains, current];
}

function cutPoint(current: Chain, group: Term[], next: Term[], signsLeft: number): number | undefined {
  if (isConstant(group[0])) return 1;
  if (isConstant(group.at(-1))) return group.length - 1;
  const opensWithLimit = isConstant(current.groups[0]?.[0]);
  if (opensWithLimit && current.signs.length === 1) return undefined;
  // "1 ≤ k ≤ n, m ≤ 100" bounds both n and m.
  const closesWithLimit = isConstant(next[0]) && (signsLeft === 1 || next.length > 1);
  const listed = group.every((term) => term === "..." || term.kind === "variable");
  return (opensWithLimit || current.signs.length === 1) && closesWithLimit && listed ? undefined : 1;
}
