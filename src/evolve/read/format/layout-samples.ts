/** Finds a format from the samples alone, by trying the usual shapes of a line one after another. */
import { apply, constant, type Expression, plus, referencesIn, variable } from "../../../spec/expression.js";
import { type Choice, loop, type Node, namesIn, type Word, word, wordsIn } from "../../../spec/model.js";
import { readTokens, type Tokens } from "../../../spec/wire/read-stdin.js";
import type { Wrap } from "./open-ended.js";

const MAX_STEPS = 8;
const MAX_WIDTH = 12;
const MAX_TRIALS = 3000;
const MAX_LAYOUTS = 30;
/** The search looks at this many samples. What it finds is tried on all of them later. */
const MAX_SAMPLES = 6;

/** How many tokens of a sample the layout takes, if it stops at the end of a line and breaks its lines there too. */
function tokensTaken(layout: Node[], sample: Tokens): number | undefined {
  const used = readTokens({ layout, variables: new Map() }, sample, (node, starts) => node.newLine === starts)?.used;
  return used !== undefined && sample.startsLine[used] !== false ? used : undefined;
}

function linesFrom({ texts, startsLine }: Tokens, start: number): string[][] {
  const lines: string[][] = [];
  for (let at = start; at < texts.length; at++) {
    if (startsLine[at]) lines.push([]);
    lines.at(-1)?.push(texts[at] as string);
  }
  return lines;
}

/** The shapes that the coming lines could have, those that explain a length by a count first. */
function nextSteps(layout: Node[], lines: string[][]): Node[][] {
  const taken = namesIn(layout).length;
  const fresh = (offset: number): string => `value${taken + offset + 1}`;
  const scalars = layout.flatMap((node) => (node.kind === "word" ? namesIn([node]) : [])).map(variable);
  const counts: Expression[] = [
    ...scalars,
    ...scalars.map((one) => plus(one, -1)),
    ...scalars.flatMap((one) => [apply("*", constant(2), one), plus(one, 1)]),
  ];
  const width = lines[0]?.length ?? 0;
  const words = (count: number, from = 0): Node[] =>
    Array.from({ length: count }, (_, index) => word(fresh(from + index), from + index === 0));
  const arrays = counts.map((count) => [loop(count, [word(fresh(0), false)])]);
  const leads = [1, 2, 3].filter((lead) => lead <= width);
  const led = (lead: number, count: Expression, columns = 1): Node[] => [
    ...words(lead),
    loop(count, words(columns, lead), false),
  ];
  const counted = leads.flatMap((lead) => [1, 2].map((columns) => led(lead, variable(fresh(lead - 1)), columns)));
  const headed = scalars.map((count) => led(1, count));
  // A block is a line that ends with a count, and then so many values on one line, or so many rows.
  const below = Math.min(lines[1]?.length ?? 1, MAX_WIDTH);
  const [first, ...others] = words(below, width) as Word[];
  const blocks = [words(1, width), [{ ...(first as Word), newLine: true }, ...others]].flatMap((row) =>
    leads.includes(width) ? [[...words(width), loop(variable(fresh(width - 1)), row)]] : [],
  );
  const fixed = width <= MAX_WIDTH ? words(width) : [loop(constant(width), [word(fresh(0), false)])];

  const widths = new Map(lines.map((line) => [line[0] as string, line.length - 1]));
  let used = 1;
  const options: Choice["options"] = new Map();
  for (const [tag, count] of widths.size <= 5 ? widths : []) {
    options.set(tag, words(Math.min(count, MAX_WIDTH), used));
    used += count;
  }
  const typed: Node[] = [...words(1), { kind: "choice", on: fresh(0), options }];
  const rows = [
    ...arrays.slice(0, scalars.length),
    fixed,
    ...counted,
    ...headed,
    ...blocks,
    ...(new Set(widths.values()).size > 1 ? [typed] : []),
  ];
  const repeats = counts.flatMap((count) => rows.map((row) => [loop(count, row)]));
  return [...(width > 1 ? [...arrays, ...repeats] : [...repeats, ...arrays]), fixed, ...counted];
}

/** The layouts that fit, those of fewest steps first, once `wrap` has put them in their place. */
function search(samples: readonly Tokens[], start: Node[], wrap: Wrap): Node[][] {
  const guide = samples.reduce((a, b) => (b.texts.length > a.texts.length ? b : a));
  const isWhole = (layout: Node[]): boolean =>
    samples.every((sample) => tokensTaken(layout, sample) === sample.texts.length);
  const found: Node[][] = [];
  const queue = [{ layout: start, steps: 0 }];
  let trials = 0;
  for (const { layout, steps } of queue) {
    const from = tokensTaken(layout, guide);
    if (steps === MAX_STEPS || from === undefined || from === guide.texts.length) continue;
    for (const step of nextSteps(layout, linesFrom(guide, from))) {
      if (++trials > MAX_TRIALS || found.length === MAX_LAYOUTS) return found;
      const longer = [...layout, ...step];
      if (tokensTaken(longer, guide) === from || samples.some((sample) => tokensTaken(longer, sample) === undefined))
        continue;
      if (isWhole(wrap(longer))) found.push(structuredClone(wrap(longer)));
      else queue.push({ layout: longer, steps: steps + 1 });
    }
  }
  return found;
}

/** `endings` are the ways in which the statement says that the input repeats. */
export function layoutsFromSamples(all: readonly Tokens[], endings: Wrap[]): Node[][] {
  const samples = all.filter((_, at) => at % Math.ceil(all.length / MAX_SAMPLES) === 0);
  const open = endings.flatMap((wrap) => search(samples, [], wrap));
  if (open.length) return open;
  const header = word("value1", true);
  const asCases = ([, ...body]: Node[]): Node[] => [
    header,
    { ...loop(variable("value1"), body), cases: body.some((node) => node.kind === "loop") },
  ];
  const several = samples.some((sample) => Number(sample.texts[0]) > 1);
  // A case's own lists are not counted by the number of cases.
  const cases = (several ? search(samples, [header], asCases) : []).filter(([, turns]) =>
    wordsIn(turns?.kind === "loop" ? turns.body : []).every(({ loops }) =>
      loops.every(({ count }) => referencesIn(count).every(({ name }) => name !== "value1")),
    ),
  );
  return [...cases, ...search(samples, [], (layout) => layout)];
}

/** The last resort: as many lines in each sample, and each line a list with no count. */
export function uncountedLines(samples: readonly Tokens[]): Node[] | undefined {
  const split = samples.map((sample) => linesFrom(sample, 0));
  const count = split[0]?.length ?? 0;
  if (count > MAX_STEPS || split.some((lines) => lines.length !== count)) return undefined;
  return Array.from({ length: count }, (_, at): Node[] => {
    const name = `value${at + 1}`;
    if (split.every((lines) => lines[at]?.length === 1)) return [word(name, true)];
    return [{ ...word(`len(${name})`, false), hidden: true }, loop(variable(`len(${name})`), [word(name, false)])];
  }).flat();
}
