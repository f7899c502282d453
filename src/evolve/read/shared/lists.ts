/** What the given inputs share about the order and the repeats of a list, and the shape of a grid. */
import type { Scalar, Variable } from "../../../spec/model.js";
import { tally } from "../../../spec/properties/property.js";
import { nestedAt, pathsOf, scalarsIn } from "../../../spec/values.js";
import { escapeRegExp } from "../../../spec/wire/read-stdin.js";
import { type Evidence, levelsOf, listText, luckOf, type Shared, valueText } from "./shared.js";

const THINGS = "(?:int(?:eger)?s|numbers|values|elements|items|strings|words)";
const SAID_DISTINCT = new RegExp(String.raw`\b(?:of|given|with) (?:\w+ )?(?:unique|distinct) (?:\w+ )?${THINGS}`);
const SAID_SORTED = /\b(?:given|in|of|two|from) (?:an? |the |two |given )*sorted (?!order)|binary search/;
const ONE_MISSING =
  /^(?!.*\b(?:first|smallest|k-?th) missing).*\bthe (?:only |one )?missing (?:one|number|integer|element)\b/;
const CORNERS = [
  ["0, 0", "0,0"],
  ["-1, -1", String.raw`\w-1,\w-1`],
];
const COUNTS = ["no", "one", "two", "three"];
/** "Each value appears twice, except for one", and "only one number is repeated". */
const REPEATS =
  /(?:\b(?:where |in which )?(?:each|every|all)\b.*\b(?:appears?|occurs?)\b.*(?:\bexcept|\bbut|, only)\b|\b(?:exactly|only|precisely) (?:one|two)\b.*\b(?:appears?|occurs?|repeated|duplicated?)\b)(?!.*\b[a-z] times).*/i;

/** Each innermost list of the given inputs, once. */
function listsOf({ model }: Evidence, { name, loops }: Variable): Scalar[][] {
  const lists = model.samples.flatMap((values) =>
    pathsOf(values, name, loops.length - 1).map((path) => scalarsIn(nestedAt(values, name, path))),
  );
  return [...new Map(lists.map((list) => [list.join(), list])).values()];
}

/** How often values come as a rule, how many values are exceptions, and how often those come. */
function repeatsOf(lists: Scalar[][]): string | undefined {
  const counts = lists.map((list) => [...tally(list).values()]);
  for (const exceptions of [1, 2]) {
    for (const usual of [2, 3, 1]) {
      const odd = counts.map((own) => own.filter((count) => count !== usual));
      const times = new Set(odd.flat());
      if (odd.every((own) => own.length === exceptions) && counts.some((own) => own.includes(usual)))
        return `${usual}, ${exceptions}, ${times.size === 1 ? [...times] : 0}`;
    }
  }
  return undefined;
}

/** What lists of numbers share about their totals and the steps between their items. */
function sharedByArithmetic(one: Variable, lists: Scalar[][], x: string): Shared[] {
  const about = [one.name];
  const [before, after] = ["-1", "+1"].map((shift) => x.replace(/\]$/, `${shift}]`));
  const total = lists[0]?.reduce<bigint>((sum, item) => sum + BigInt(item), 0n);
  // To count up or down is a habit of examples, so only a list that turns is evidence of small steps.
  const turning = lists.filter((list) => new Set(list).size < list.length && new Set(list).size > 2);
  const bags = new Set(lists.map((list) => list.toSorted().join()));
  return [
    { rule: `sum(${one.name}) == ${total}`, about, doubt: [0.05, luckOf(0.03, Math.max(0, bags.size - 1))] },
    { rule: `abs(${x} - ${before}) == 1`, about, doubt: [0.02, luckOf(0.45, turning.flat().length)] },
    { rule: `${x} - ${before} == ${after} - ${x}`, about, doubt: [0, 1], sign: /arithmetic (?:progression|sequence)/ },
    ...[`distinct(${one.name})`, `${x} >= 0`, `${x} >= 1`, `${x} <= len(${one.name}) + 1`].map(
      (rule): Shared => ({ rule, about, doubt: [0, 1], sign: ONE_MISSING }),
    ),
  ];
}

export function sharedByList(one: Variable, evidence: Evidence): Shared[] {
  const [a, x, about] = [listText(one), valueText(evidence.model, one), [one.name]];
  const lists = listsOf(evidence, one);
  const count = (least: number): number => lists.filter((list) => list.length >= least).length;
  const rare = (each: number): [number, number] => [0.02, luckOf(each, count(3))];
  const profile = repeatsOf(lists);
  const ordered = [-1, 1].some((sign) =>
    lists.every((list) =>
      list.every((item, at) => !at || (sign > 0 ? item >= (list[at - 1] ?? item) : item <= (list[at - 1] ?? item))),
    ),
  );
  // People write their examples sorted and without repeats out of habit, so those are weak evidence.
  const found: Shared[] = [
    { rule: `distinct(${a})`, about, doubt: [0.05, luckOf(0.8, count(3))], sign: SAID_DISTINCT },
    {
      rule: `sorted(${a})`,
      about,
      doubt: [levelsOf(one) > 1 || !count(3) ? 0.15 : 0.04, luckOf(0.6, count(2))],
      sign: SAID_SORTED,
    },
    { rule: `descending(${a})`, about, doubt: rare(0.4), sign: /\bsorted in (?:non-increasing|descending)/ },
    {
      rule: `majority(${a})`,
      about,
      doubt: rare(0.4),
      hint: /\b(?:an? |the )?majority (?:element|value)\b.*/i,
      sign: /majority|more than half/,
    },
    ...(profile
      ? [
          {
            rule: `repeats(${a}, ${profile})`,
            about,
            doubt: rare(0.4),
            hint: REPEATS,
            sign: /\b(?:appears? (?:\w+ )?(?:once|twice)|duplicated|repeated (?:number|element)|odd number of times)\b/,
          },
        ]
      : []),
    ...(ordered
      ? []
      : [
          {
            rule: `rotated(${a})`,
            about,
            doubt: rare(0.3),
            hint: /\b(?:\w+ an? )?(?:sorted|ascending)\b.*\brotated\b.*|\b(?:possibly )?rotated\b.*/i,
            sign: /\brotated\b/,
          },
        ]),
  ];
  const searched = /\bbinary search trees?\b(?: \(BST\))?|\b(?:valid )?BSTs?\b/i;
  if (evidence.model.variables.has(`${one.name}.depth`))
    return ["sorted", "distinct"].map((name) => ({
      rule: `${name}(${a})`,
      about,
      doubt: [0.05, luckOf(0.5, count(3))],
      hint: searched,
      sign: searched,
    }));
  if (one.kind === "text" || one.places) return found;
  const ranged = /\b(?:from|range|between|numbers?) \[?[01](?:,| to| and) ?n\b/;
  return [
    ...found,
    ...(levelsOf(one) === 1 && !evidence.model.stdin ? sharedByArithmetic(one, lists, x) : []),
    ...[0, 1].map(
      (first): Shared => ({
        rule: `permutation(${one.name}, ${first})`,
        about,
        doubt: rare(0.4),
        sign: /permutation(?! of (?!the|integers|numbers|length|size)[a-z]{2})|exactly once/,
      }),
    ),
    { rule: `mountain(${a})`, about, doubt: rare(0.3), hint: /\bmountain\b(?: array)?/i, sign: /mountain|bitonic/ },
    {
      rule: `parents(${a})`,
      about,
      doubt: rare(0.15),
      hint: /\b(?:valid )?(?:rooted )?tree\b/i,
      sign: /\btree\b|parent/,
    },
    { rule: `parents(${a})`, about, doubt: [0, 1], hint: /\brooted at (?:node )?0\b/i },
    { rule: `${x} < i`, about, doubt: rare(0.4) },
    ...(evidence.confined.has(one.name) ? [] : [{ rule: `${x} <= len(${a})`, about, doubt: rare(0.7), sign: ranged }]),
    { rule: `half(${a}, "even")`, about, doubt: [0, 1], hint: /\bhalf\b.*\b(?:even|odd)\b.*/i },
    {
      rule: `half(${a}, "positive")`,
      about,
      doubt: [0, 1],
      hint: /\b(?:an )?equal number of positive and negative\b/i,
    },
  ];
}

/** A cell's value as a word of its own in a sentence, in quotes or not. */
const named = (value: string): string => `(?<= )["']?${escapeRegExp(value.replace(/"/g, ""))}["']?(?![\\w'"])`;

/** `one` has its values in rows: it is a list of lists, or a list of texts. */
export function sharedByGrid(one: Variable, { model, prose }: Evidence): Shared[] {
  const [grid, about] = [one.name, [one.name]];
  const rare = (each: number): [number, number] => [0.02, luckOf(each, model.samples.length)];
  const cells = new Set(one.kind === "text" ? one.seen.join("") : one.seen);
  const values = [...cells].slice(0, 8).map((cell) => (typeof cell === "string" ? JSON.stringify(cell) : `${cell}`));
  const cell = String.raw`\w+_\{(\w),(\w)\}`;
  const byColumn =
    /\b(?:(?:all|each|every|the) )*(?:rows? and )?(?:(?:each|every|the) )?columns?\b.*\b(?:sorted|ascending|increasing|decreasing)\b.*|\bsorted\b.*\bcolumn.*/i;
  const following = /\bfirst \w+ of each row is (?:greater|larger) than the last\b.*/i;
  const maze = /maze|grid|map|board|start/.test(prose);
  return [
    ...["sorted", "descending"].flatMap((order): Shared[] => [
      { rule: `${order}_columns(${grid})`, about, doubt: rare(0.5), hint: byColumn, sign: byColumn },
      ...(levelsOf(one) > 1
        ? [
            {
              rule: `${order}(${listText(one)})`,
              about,
              doubt: [0, 1] as [number, number],
              hint: byColumn,
              sign: byColumn,
            },
          ]
        : []),
    ]),
    ...(levelsOf(one) > 1
      ? ["sorted", "distinct"].map(
          (name): Shared => ({ rule: `${name}(${grid})`, about, doubt: [0, 1], hint: following, sign: following }),
        )
      : []),
    {
      rule: `symmetric(${grid})`,
      about,
      doubt: rare(0.3),
      hint: new RegExp(String.raw`${cell} = \w+_\{\2,\1\}|\bsymmetric\b`),
      sign: /symmetric|adjacency/,
    },
    ...values.flatMap((value): Shared[] => [
      ...CORNERS.map(
        ([place, index]): Shared => ({
          rule: `cell(${grid}, ${place}, ${value})`,
          about,
          doubt: [0, 1],
          hint: new RegExp(String.raw`\w+_\{${index}\}(?: = \S+)* = ${named(value)}`),
        }),
      ),
      { rule: `diagonal(${grid}, ${value})`, about, doubt: [0, 1], hint: /\w+_\{(\w),\1\} = \S+/ },
      {
        rule: `bordered(${grid}, ${value})`,
        about,
        doubt: [0.02, luckOf(0.2, model.samples.length)],
        hint: /\b(?:edges?|border|boundary|outermost)\b.*\b(?:walls?|obstacles?|surrounded)\b.*/i,
      },
      {
        rule: `occurs(${grid}, ${value}, 1, 1)`,
        about,
        doubt: [maze ? 0.5 : 0.1, luckOf(0.3, model.samples.length)],
        hint: new RegExp(String.raw`\b(?:exactly|only) one\b.*${named(value)}.*`),
      },
      {
        rule: `occurs(${grid}, ${value}, 1)`,
        about,
        doubt: [0, 1],
        hint: new RegExp(String.raw`\bat least one\b[\w ]{0,12}${named(value)}`),
      },
      ...(/^"?[1#]/.test(value)
        ? [1, 2, 3].map(
            (count): Shared => ({
              rule: `islands(${grid}, ${value}, ${count})`,
              about,
              doubt: [0, 1],
              hint: new RegExp(`exactly (?:${count}|${COUNTS[count]}) islands?(?: \\(.*\\))?`, "i"),
            }),
          )
        : []),
    ]),
  ];
}

/** `one` names the operations on an object. Some of them may need the object to hold something. */
export function sharedByOperations({ name, options = [], hidden }: Variable): Shared[] {
  const adds = options.find((method) => /^(?:push|add|insert|en[qQ]ueue|append|put)/.test(method));
  const takes = options.find((method) => /^(?:pop|de[qQ]ueue|poll)/.test(method)) ?? "";
  const needing = options.filter((method) => method !== adds && method !== takes && !/empty|size/i.test(method));
  if (hidden || !adds) return [];
  const hint =
    /^.*\b(?:non-?empty|not (?:be )?empty|calls\b.* (?:are|be) valid|at least one element\b.* (?:before|when))\b.*/i;
  const rule = `stocked(${name}, ${[adds, takes, ...needing].map((method) => JSON.stringify(method)).join(", ")})`;
  return [{ rule, about: [name], doubt: takes ? [0.5, 0.3] : [0.05, 0.5], hint }];
}
