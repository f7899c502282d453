/** What holds among the elements of an array, or the rows of a table. */

import { comparison } from "../../../spec/comparisons.js";
import { apply, constant, variable } from "../../../spec/expression.js";
import { type Comparison, isColumn, type Loop, type Rule, type Variable } from "../../../spec/model.js";
import { allOf, isNumber, limit, OPERAND, operandOf, type Phrase, type Wording } from "./phrase.js";
import { ofLists, ofWhole } from "./property-rules.js";
import { resolveComparison, variablesNamed } from "./resolve-names.js";
import { namesNothing, subjectsOf } from "./subjects.js";

const TUPLE = `[({]([^()]+,[^()]+)[)}]`;
const ROWS =
  /\b(?:points|pairs|cells|segments|positions|coordinates|squares|triples|tuples|intervals|rows|locations|queries|edges|ranges)(?![a-z])/;

/** Columns if the phrase has any in view, and all from one loop. */
function collectionOf(phrase: Phrase): Variable[] {
  const named = subjectsOf(phrase, () => true, true);
  const subjects =
    named.length > 1 && !named.some(isColumn) ? named : subjectsOf({ ...phrase, bounded: new Set() }, isColumn, true);
  return subjects.filter((one) => one.loops.at(-1) === subjects.at(-1)?.loops.at(-1));
}

/** "a and b are sorted" speaks of each list. */
function forEachList(read: Wording["read"]): Wording["read"] {
  return (phrase) => {
    const lists = new Set(subjectsOf({ ...phrase, bounded: new Set() }, isColumn, true).map((one) => one.loops.at(-1)));
    if (lists.size < 2 || phrase.format.stdin) return read(phrase);
    const within = (list: Loop | undefined): Phrase => {
      const variables = new Map([...phrase.format.variables].filter(([, one]) => one.loops.at(-1) === list));
      return { ...phrase, format: { ...phrase.format, variables } };
    };
    return allOf([...lists].map((list) => read(within(list))));
  };
}

function pairs<Item>(items: Item[]): [Item, Item][] {
  return items.flatMap((a, index) => items.slice(index + 1).map((b): [Item, Item] => [a, b]));
}

function distinct(phrase: Phrase): Rule[] | undefined {
  // Where a contest names no value, the hedges cover each that it may mean.
  if (phrase.format.stdin && namesNothing(phrase) && [...phrase.format.variables.values()].some(isColumn))
    return undefined;
  const subjects = collectionOf(phrase);
  const names = subjects.map((one) => one.name);
  const differ = (): Rule[] | undefined =>
    allOf(pairs(names).map(([a, b]) => limit(phrase, variable(a), "≠", variable(b))));
  const ofRows = ROWS.test(phrase.rest) || /\([^()]+,[^()]+\)/.test(phrase.rest);
  if (!subjects.some(isColumn)) {
    if (!ofRows || names.length % 2 || names.length < 4) return differ();
    const points = names.flatMap((name, index) => (index % 2 ? [[names[index - 1] as string, name]] : []));
    return pairs(points).map(([a, b]) => ({
      kind: "holds",
      any: a.map((name, axis) => comparison(variable(name), "≠", variable(b[axis] as string))),
    }));
  }
  const { format } = phrase;
  // Only stdin has rows that are cases of their own; the values of a call's grid differ across its rows too.
  if (names.length === 1)
    return [(format.stdin || ROWS.test(phrase.rest) ? ofLists : ofWhole)(format, "distinct", names)];
  const located = /points|cells|coordinates|positions|squares/.test(phrase.rest) && names.length === 3;
  if (ofRows) return [ofLists(format, "distinct", located ? names.slice(0, 2) : names)];
  const acrossRows = /\b(?:all|no two|pairwise)\b/i.test(phrase.rest);
  return acrossRows ? names.map((name) => ofLists(format, "distinct", [name])) : differ();
}

function unequalTuples(phrase: Phrase): Rule[] | undefined {
  const [left = [], right = []] = phrase.match
    .slice(1)
    .map((list) => list.split(/,(?![^{]*\})/).map((item) => item.trim()));
  if (left.length !== right.length) return undefined;
  if (left.every((item) => item.endsWith("_i")) && right.every((item) => item.endsWith("_j"))) {
    const names = left.flatMap((item) => variablesNamed(phrase.format, item));
    return names.length === left.length ? [ofLists(phrase.format, "distinct", names)] : undefined;
  }
  const any = left.map((item, index): Comparison | undefined => {
    const [a, b] = [operandOf(phrase, item), operandOf(phrase, right[index])];
    return a && b && resolveComparison(phrase.format, comparison(a, "≠", b))?.[0];
  });
  return any.every((one) => one !== undefined) ? [{ kind: "holds", any }] : undefined;
}

function sorted(phrase: Phrase): Rule[] | undefined {
  if (phrase.format.stdin && namesNothing(phrase)) return undefined;
  const words = phrase.match[0].toLowerCase();
  const weak = /non-? ?(?:in|de|a)/.test(words);
  const descending = /decreas|descend/.test(words) !== weak;
  const [first] = collectionOf(phrase).filter(isColumn);
  if (!first) return undefined;
  const rules: Rule[] = [ofLists(phrase.format, descending ? "descending" : "sorted", [first.name])];
  // Plain "increasing" is read strictly unless a given test has a tie, since that is legal either way.
  const ties = first.seen.some((value, index) => value === first.seen[index + 1]);
  return !weak && /creasing|strictly/.test(words) && !ties
    ? [...rules, ofLists(phrase.format, "distinct", [first.name])]
    : rules;
}

function permutation(phrase: Phrase): Rule[] | undefined {
  const subjects = subjectsOf({ ...phrase, bounded: new Set() }, (one) => isNumber(one) && isColumn(one), true);
  const of = phrase.format.stdin ? ofLists : ofWhole;
  const rulesFor = (lists: Variable[]): Rule[] =>
    lists.map(({ name, seen }) => of(phrase.format, "permutation", [name], seen.includes(0n) ? 0 : 1));
  // On stdin the list may have no name, and then the given inputs show which it is.
  const all = [...phrase.format.variables.values()].filter((one) => isNumber(one) && isColumn(one));
  const shown =
    phrase.format.stdin && !rulesFor(subjects).every(phrase.isKept) ? rulesFor(all).filter(phrase.isKept) : [];
  return allOf((shown.length ? shown : rulesFor(subjects)).map((rule) => [rule]));
}

/** These are read before formulas, which would take their signs. */
export const TUPLE_WORDINGS: Wording[] = [
  { pattern: new RegExp(`${TUPLE} ?≠ ?${TUPLE}`, "g"), read: unequalTuples },
  {
    pattern: new RegExp(String.raw`\b(?:there (?:is|are) )?no\b.*such that ${TUPLE} ?= ?${TUPLE}`, "gi"),
    read: unequalTuples,
  },
];

export const COLLECTION_WORDINGS: Wording[] = [
  {
    pattern:
      /\bpermutations?\b(?: of (?:the )?(?:integers |numbers )?(?:[({]?[01], ?(?:\d, ?)*\.\.\. ?,? ?[\w -]+[)}]?|(?:from )?[01] (?:to|through) \w+|(?:length|size) \w+))?|\b(?:each|every) (?:integer|number|value)\b.* exactly once/gi,
    read: permutation,
    inAsides: true,
  },
  {
    pattern:
      /\b(?:(?:sorted|ordered|given|listed) (?:in |by )?(?:the )?)?(?:strictly )?(?:non-? ?)?(?:increasing|decreasing|ascending|descending)\b|\bsorted\b/gi,
    read: forEachList(sorted),
    inAsides: true,
  },
  {
    pattern:
      /\b(?:distinct|different|unique)\b(?! from)|\bno two\b[\w ]*? (?:equal|same|coincide|identical)\b|\b(?:no|without|not (?:contain|have)(?: any)?) (?:duplicates?|repetitions?|repeated \w+)|(?:do not|don't) (?:coincide|repeat)/gi,
    read: forEachList(distinct),
  },
];

/** The length of a call's list, which stdin would give as a number of its own. */
export const LIST_WORDINGS: Wording[] = [
  {
    pattern: new RegExp(
      String.raw`(len\(\w+\)|\b[A-Za-z]+) is (?:an? )?(?:(even|odd)\b|(?:multiple of|divisible by) ${OPERAND})`,
      "g",
    ),
    read(phrase) {
      const [, subject, parity, written] = phrase.match;
      const [length, divisor] = [operandOf(phrase, subject), parity ? constant(2) : operandOf(phrase, written)];
      if (phrase.format.stdin || !length || !divisor) return undefined;
      return limit(phrase, apply("%", length, divisor), "=", constant(Number(parity === "odd")));
    },
  },
  {
    pattern: new RegExp(String.raw`\b(\w+) (?:of|with|has) (?:length|size) (?:at (least|most) )?${OPERAND}`, "g"),
    read(phrase) {
      const [, list = "", side, written] = phrase.match;
      const sign = side ? (side === "least" ? "≥" : "≤") : "=";
      return phrase.format.stdin
        ? undefined
        : limit(phrase, apply("len", variable(list)), sign, operandOf(phrase, written));
    },
  },
];
