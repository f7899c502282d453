/** Texts that a grammar derives: `E = 't' | 'f' | '&(' E (',' E)* ')'; N = [0-9]+`. The first rule is the start. */
import { NearmissError } from "../../domain/errors.js";
import type { Random } from "../../domain/random.js";
import { charactersOf } from "./characters.js";

type Term =
  | { text: string }
  | { characters: ReadonlySet<string> }
  | { rule: string }
  | { options: Term[][] }
  | { repeated: Term; fewest: number; most: number };

export interface Grammar {
  derives(text: string): boolean;
  /** A text of about this length. */
  draw(random: Random, length: number): string;
}

const TOKEN = /'[^']*'|\[[^\]]+\]|\w+|\S/g;
const REPEATS: Record<string, [number, number]> = { "?": [0, 1], "*": [0, Infinity], "+": [1, Infinity] };
/** Checking takes up to cubic time, so a longer text counts as not derived. */
const MAX_DERIVED = 600;
const MAX_NESTING = 60;

function fail(message: string): never {
  throw new NearmissError("invalid_input", `grammar: ${message}`);
}

function parseRules(source: string): Map<string, Term> {
  const tokens = source.match(TOKEN) ?? [];
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  const used: string[] = [];

  function term(): Term {
    const token = tokens.shift() ?? "";
    let inner: Term;
    if (/^'.*'$/s.test(token)) inner = { text: token.slice(1, -1) };
    else if (/^\[./s.test(token)) inner = { characters: charactersOf(token.slice(1, -1)) };
    else if (/^\w/.test(token) && used.push(token)) inner = { rule: token };
    else inner = token === "(" ? options() : fail(`unexpected ${token}`);
    if (token === "(" && !take(")")) fail("a ( is not closed");
    const [fewest, most] = REPEATS[Object.keys(REPEATS).find(take) ?? ""] ?? [];
    return fewest === undefined || most === undefined ? inner : { repeated: inner, fewest, most };
  }

  function options(): Term {
    const found: Term[][] = [[]];
    while (tokens.length && !/^[;)]$/.test(tokens[0] as string)) {
      if (take("|")) found.push([]);
      else found.at(-1)?.push(term());
    }
    return { options: found };
  }

  const rules = new Map<string, Term>();
  do {
    const name = tokens.shift() ?? "";
    rules.set(name, take("=") ? options() : fail("a rule starts with its name and ="));
  } while (take(";") && tokens.length);
  if (tokens.length) fail(`unexpected ${tokens[0]}`);
  for (const name of used) if (!rules.has(name)) fail(`no rule is named ${name}`);
  return rules;
}

export function parseGrammar(source: string): Grammar {
  const rules = parseRules(source);
  const start: Term = { rule: [...rules.keys()][0] as string };

  function derives(text: string): boolean {
    const known = new Map<string, Set<number>>();
    const after = (term: Term, starts: Iterable<number>): Set<number> =>
      new Set([...starts].flatMap((at) => [...ends(term, at)]));

    /** Every place at which a term that starts here can end. */
    function ends(term: Term, at: number): Iterable<number> {
      if ("text" in term) return text.startsWith(term.text, at) ? [at + term.text.length] : [];
      if ("characters" in term) return term.characters.has(text[at] ?? "") ? [at + 1] : [];
      if ("options" in term)
        return term.options.flatMap((terms) => [...terms.reduce((starts, one) => after(one, starts), new Set([at]))]);
      if ("repeated" in term) {
        const reached = after(term.repeated, [at]);
        if (term.most > 1) for (const from of reached) for (const end of ends(term.repeated, from)) reached.add(end);
        return term.fewest ? reached : reached.add(at);
      }
      const key = `${term.rule} ${at}`;
      if (known.has(key)) return known.get(key) ?? [];
      // A rule that starts with itself sees what it has matched so far, and is tried again while that grows.
      for (let size = -1; size < (known.get(key)?.size ?? 0); ) {
        size = known.get(key)?.size ?? 0;
        known.set(key, new Set(known.get(key)));
        known.set(key, new Set(ends(rules.get(term.rule) as Term, at)));
      }
      return known.get(key) ?? [];
    }
    return text.length <= MAX_DERIVED && new Set(ends(start, 0)).has(text.length);
  }

  function draw(random: Random, length: number): string {
    let room = length;
    const rulesIn = (terms: Term[]): number => terms.filter((one) => "rule" in one || "options" in one).length;
    function derive(term: Term, depth: number): string {
      if (depth > MAX_NESTING || room < -MAX_DERIVED) return "";
      room -= "text" in term ? term.text.length : "characters" in term ? 1 : 0.05;
      if ("text" in term) return term.text;
      if ("characters" in term) return random.pick([...term.characters]);
      if ("rule" in term) return derive(rules.get(term.rule) as Term, depth + 1);
      if ("options" in term) {
        const ending = room <= 0 || depth > MAX_NESTING / 3;
        const fewest = Math.min(...term.options.map(rulesIn));
        const choices = ending ? term.options.filter((terms) => rulesIn(terms) === fewest) : term.options;
        return random.pick(choices).reduce((text, one) => text + derive(one, depth), "");
      }
      let text = "";
      for (let turn = 0; turn < term.most && (turn < term.fewest || (room > 0 && random.chance(0.6))); turn++)
        text += derive(term.repeated, depth);
      return text;
    }
    return derive(start, 0);
  }

  return { derives, draw };
}
