/** Finds a format from the samples alone, by trying the usual shapes of a line one after another. */
import { apply, constant, type Expression, plus, variable } from "../../../spec/expression.js";
import { type Choice, loop, type Node, namesIn, word } from "../../../spec/model.js";
import { readTokens, type Tokens } from "../../../spec/wire/read-stdin.js";

const MAX_STEPS = 8;
const MAX_WIDTH = 12;
const MAX_TRIALS = 3000;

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
  const counted = [1, 2].map((lead) => [
    ...words(lead),
    loop(variable(fresh(lead - 1)), [word(fresh(lead), false)], false),
  ]);
  const fixed = width <= MAX_WIDTH ? words(width) : [loop(constant(width), [word(fresh(0), false)])];

  const widths = new Map(lines.map((line) => [line[0] as string, line.length - 1]));
  let used = 1;
  const options: Choice["options"] = new Map();
  for (const [tag, count] of widths.size <= 5 ? widths : []) {
    options.set(tag, words(Math.min(count, MAX_WIDTH), used));
    used += count;
  }
  const typed: Node[] = [...words(1), { kind: "choice", on: fresh(0), options }];
  const rows = [...arrays.slice(0, scalars.length), fixed, ...counted, typed];
  const repeats = counts.flatMap((count) => rows.map((row) => [loop(count, row)]));
  return [...(width > 1 ? [...arrays, ...repeats] : [...repeats, ...arrays]), fixed, ...counted];
}

export function layoutFromSamples(samples: readonly Tokens[]): Node[] | undefined {
  const guide = samples.reduce((a, b) => (b.texts.length > a.texts.length ? b : a));
  const isWhole = (layout: Node[]): boolean =>
    samples.every((sample) => tokensTaken(layout, sample) === sample.texts.length);
  let trials = 0;

  function extend(layout: Node[], steps: number, finish: (layout: Node[]) => Node[]): Node[] | undefined {
    if (steps > 0 && isWhole(finish(layout))) return finish(layout);
    const start = tokensTaken(layout, guide);
    if (steps === MAX_STEPS || start === undefined || start === guide.texts.length) return undefined;
    for (const step of nextSteps(layout, linesFrom(guide, start))) {
      if (++trials > MAX_TRIALS) return undefined;
      const longer = [...layout, ...step];
      if (tokensTaken(longer, guide) === start || samples.some((sample) => tokensTaken(longer, sample) === undefined))
        continue;
      const found = extend(longer, steps + 1, finish);
      if (found) return found;
    }
    return undefined;
  }

  const header = word("value1", true);
  const asCases = ([, ...body]: Node[]): Node[] => [
    header,
    { ...loop(variable("value1"), body), cases: body.some((node) => node.kind === "loop") },
  ];
  const several = samples.some((sample) => Number(sample.texts[0]) > 1);
  const cases = several && tokensTaken([header], guide) ? extend([header], 0, asCases) : undefined;
  trials = 0;
  return cases ?? extend([], 0, (layout) => layout);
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
