import { findChains } from "../statement/chains.js";
import { NAME, SUBSCRIPT, splitName } from "../statement/math.js";

/** A variable that a clause names for the first time. */
export interface Mention {
  name: string;
  base: string;
  at: number;
  /** Where the list of names that it belongs to starts. */
  group: number;
  /** Written with a running index: `a_i`. */
  indexed: boolean;
  /** For `a_1, ..., a_n`, the two ends. */
  first: number;
  last?: string;
  text: boolean;
  /** Named only in brackets or in the explanation after a dash. */
  aside: boolean;
}

const SERIES = new RegExp(
  String.raw`^([A-Za-z]+)(${SUBSCRIPT})(?:,? ?\1${SUBSCRIPT})*,? ?\.\.\. ?,? ?\1(${SUBSCRIPT})`,
);
const NOUN = /\b(?:integers?|numbers?|values?|reals?|(strings?|words?|characters?|letters?))[,:]? (?:— )?$/;
const JOINER = /^\s*(?:,|,? ?and)?\s*$/;
const ENGLISH =
  /^(?:and|or|the|of|in|on|is|are|to|not|no|an|as|at|by|it|its|all|for|if|so|can|may|has|one|two|six|ten|you|we|i|each|with|per|but|that|such|how)$/i;

/** Blanks out what is in round brackets, keeping every offset. Counts such as `(n - 1)` stay. */
export function withoutBrackets(text: string): string {
  return text.replace(/\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g, (aside) =>
    /^\(\w ?[-+*] ?\w\)$/.test(aside) ? aside : " ".repeat(aside.length),
  );
}

/** Whether the letter at this place is English: the article, or the `s` of a possessive. */
export function isEnglishLetter(text: string, at: number, name: string): boolean {
  const after = text.slice(at + name.length);
  if (/\bletters? from (?:\S+ to )?["']?$/.test(text.slice(0, at))) return true;
  if (
    /^-?th\b|^-[a-z]{3}/.test(after) ||
    /\w['-]$/.test(text.slice(0, at)) ||
    /^\.[eg]\.|(?<=^\.) ?e\./.test(after) ||
    /\b[ie]\. ?$/.test(text.slice(0, at))
  )
    return true;
  return /^[aAI]$/.test(name) && /^ (?!and\b|or\b|is\b|are\b|of\b|consist|contain|has\b|does\b|and\b)["\w]/.test(after);
}

/** With `awaited`, a line has been announced, so a bare name counts. Otherwise it needs a noun: "an integer k". */
export function mentionsIn(clause: string, known: ReadonlySet<string>, awaited: boolean): Mention[] {
  const open = withoutBrackets(clause);
  const dash = open.search(/ — |, (?:where|which|denoting|representing)\b|\b(?:denoting|representing|meaning)\b/);
  const compared = findChains(clause, (name) => !ENGLISH.test(name));
  const mentions: Mention[] = [];
  let previous: { end: number; mention: Mention } | undefined;
  for (const { 0: written, index: at } of clause.matchAll(new RegExp(String.raw`(?<![\w^])${NAME}`, "g"))) {
    if (
      /^[A-Za-z]"/.test(clause.slice(at)) &&
      /\b(?:is|letters?|characters?|and|or|,) "$|-"$/.test(clause.slice(0, at))
    )
      continue;
    if (previous && at < previous.end) continue;
    const { base, subscript } = splitName(written);
    const series = SERIES.exec(clause.slice(at));
    const end = at + (series?.[0] ?? written).length;
    const inside = open[at] === " ";
    const noun = inside ? null : NOUN.exec(open.slice(0, at));
    const joined = previous && !inside && JOINER.test(open.slice(previous.end, at)) ? previous.mention : undefined;
    const bounded = compared.some((chain) => new RegExp(`\\b${base}\\b`).test(clause.slice(chain.start, chain.end)));
    const short = base.length === 1 || subscript !== undefined;
    if (
      short
        ? isEnglishLetter(clause, at, written)
        : ENGLISH.test(base) || !(bounded || (base.length <= 3 && (noun || joined)))
    )
      continue;

    const indexed = /^(?:[ijk](?:,?[ijk])?|[a-z],[a-z])$/.test(subscript ?? "");
    const name = written.replace(/[{}]/g, "");
    const taken = known.has(name) || (known.has(base) && (indexed || series !== null || subscript === undefined));
    if (taken || (/^[ij]$/.test(name) && !noun && !joined)) continue;
    const explained =
      dash >= 0 && at > dash && !noun && !(joined && !joined.aside) && !/^ (?:\([^()]*[≤<]|—)/.test(clause.slice(end));
    const ends = [series?.[2], series?.[3]].map((part) =>
      splitName(`x${part}`)
        .subscript?.split(",")
        .at(-1)
        ?.replace(/^i(?=\w)/, ""),
    );
    const mention: Mention = {
      name,
      base,
      at,
      group: joined?.group ?? at,
      indexed,
      first: series ? Number(ends[0]) || Number(ends[0] !== "0") : 1,
      ...(series && { last: ends[1] ?? "" }),
      text: noun ? noun[1] !== undefined : (joined?.text ?? false),
      aside: inside || explained,
    };
    const twin = mentions.findIndex(
      (other) =>
        other.name === name || (other.base === base && (indexed || other.last !== undefined || series !== null)),
    );
    previous = { end, mention };
    if (
      !awaited &&
      (mention.aside ||
        !(noun || (joined && mentions.includes(joined))) ||
        !/\b(?:contains?|follows?|given|then)\b/i.test(open.slice(0, at)))
    )
      continue;
    if (twin < 0) mentions.push(mention);
    else if (series || (mentions[twin]?.aside && !mention.aside)) mentions.splice(twin, 1, mention);
  }
  return mentions;
}
