/** What holds among the elements of an array, or the rows of a table. */
import { constant, plus, variable } from "../expression.js";
import type { Comparison, Rule, Variable } from "../model.js";
import { comparison } from "./chain-rules.js";
import { allOf, isColumn, isNumber, limit, operandOf, type Phrase, type Wording } from "./phrase.js";
import { resolveComparison, variablesNamed } from "./resolve-names.js";
import { subjectsOf } from "./subjects.js";

const TUPLE = `[({]([^()]+,[^()]+)[)}]`;
const ROWS =
  /\b(?:points|pairs|cells|segments|positions|coordinates|squares|triples|tuples|intervals|rows|locations|queries)\b/;

/** Columns if the phrase has any in view, and all from one loop. */
function collectionOf(phrase: Phrase): Variable[] {
  const named = subjectsOf(phrase, () => true, true);
  const subjects =
    named.length > 1 && !named.some(isColumn) ? named : subjectsOf({ ...phrase, bounded: new Set() }, isColumn, true);
  return subjects.filter((one) => one.loops.at(-1) === subjects.at(-1)?.loops.at(-1));
}

function pairs<Item>(items: Item[]): [Item, Item][] {
  return items.flatMap((a, index) => items.slice(index + 1).map((b): [Item, Item] => [a, b]));
}

function distinct(phrase: Phrase): Rule[] | undefined {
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
  if (names.length === 1) return [{ kind: "distinct", names }];
  if (ofRows)
    return [
      {
        kind: "distinct",
        names:
          /points|cells|coordinates|positions|squares/.test(phrase.rest) && names.length === 3
            ? names.slice(0, 2)
            : names,
      },
    ];
  const acrossRows = /\b(?:all|no two|pairwise)\b/i.test(phrase.rest);
  return acrossRows ? names.map((name) => ({ kind: "distinct", names: [name] })) : differ();
}

function unequalTuples(phrase: Phrase): Rule[] | undefined {
  const [left = [], right = []] = phrase.match
    .slice(1)
    .map((list) => list.split(/,(?![^{]*\})/).map((item) => item.trim()));
  if (left.length !== right.length) return undefined;
  if (left.every((item) => item.endsWith("_i")) && right.every((item) => item.endsWith("_j"))) {
    const names = left.flatMap((item) => variablesNamed(phrase.format, item));
    return names.length === left.length ? [{ kind: "distinct", names }] : undefined;
  }
  const any = left.map((item, index): Comparison | undefined => {
    const [a, b] = [operandOf(phrase, item), operandOf(phrase, right[index])];
    return a && b && resolveComparison(phrase.format, comparison(a, "≠", b))?.[0];
  });
  return any.every((one) => one !== undefined) ? [{ kind: "holds", any }] : undefined;
}

function sorted(phrase: Phrase): Rule[] | undefined {
  const words = phrase.match[0].toLowerCase();
  const weak = /non-? ?(?:in|de|a)/.test(words);
  const descending = /decreas|descend/.test(words) !== weak;
  const [first] = collectionOf(phrase).filter(isColumn);
  if (!first) return undefined;
  const rules: Rule[] = [{ kind: "sorted", name: first.name, descending }];
  // Plain "increasing" is read strictly unless a given test has a tie, since that is legal either way.
  const ties = first.seen.some((value, index) => value === first.seen[index + 1]);
  return !weak && /creasing|strictly/.test(words) && !ties
    ? [...rules, { kind: "distinct", names: [first.name] }]
    : rules;
}

function permutation(phrase: Phrase): Rule[] | undefined {
  const subjects = subjectsOf({ ...phrase, bounded: new Set() }, (one) => isNumber(one) && isColumn(one), true);
  return allOf(
    subjects.map(({ name, loops, seen }) => {
      const start = seen.includes(0n) ? 0 : 1;
      const count = loops.at(-1)?.count;
      return allOf([
        [{ kind: "distinct", names: [name] }],
        limit(phrase, variable(name), "≥", constant(start)),
        limit(phrase, variable(name), "≤", count && plus(count, start - 1)),
      ]);
    }),
  );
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
    read: sorted,
    inAsides: true,
  },
  {
    pattern:
      /\b(?:distinct|different|unique)\b(?! from)|\bno two\b[\w ]*? (?:equal|same|coincide|identical)\b|\b(?:no|without) (?:duplicates?|repetitions?|repeated \w+)|(?:do not|don't) (?:coincide|repeat)/gi,
    read: distinct,
  },
];
