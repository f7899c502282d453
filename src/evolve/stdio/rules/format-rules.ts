/** The rules that a format brings with it, stated or not. */
import { constant, lengthName, variable } from "../expression.js";
import { ONE_LETTER } from "../format/compound-words.js";
import type { InferredFormat } from "../format/infer-format.js";
import { type Choice, type Comparison, type Node, type Rule, wordsIn } from "../model.js";
import type { Sign } from "../statement/chains.js";
import { comparison } from "./chain-rules.js";

const SHORT_MONTHS: [month: number, days: number][] = [
  [2, 28],
  [4, 30],
  [6, 30],
  [9, 30],
  [11, 30],
];

const holds = (...any: Comparison[]): Rule => ({ kind: "holds", any });
const is = (name: string, sign: Sign, value: number): Comparison => comparison(variable(name), sign, constant(value));

function choicesIn(nodes: Node[]): Choice[] {
  return nodes.flatMap((node) => (node.kind === "loop" ? choicesIn(node.body) : node.kind === "choice" ? [node] : []));
}

/** The parts of times and dates, known by the names that statements give them. */
function calendarRules({ variables }: InferredFormat, twelveHours: boolean): Rule[] {
  const parts = [...variables.values()].filter((one) => one.width === 2).map((one) => one.name);
  return parts.flatMap((name) => {
    const sibling = (letters: string): string | undefined =>
      parts.find((other) => other.toLowerCase() === letters + name.slice(2));
    const range = (low: number, high: number): Rule[] => [holds(is(name, "≥", low)), holds(is(name, "≤", high))];
    const [month, unit] = [sibling("mm"), name.slice(0, 2).toLowerCase()];
    if (unit === "hh") return twelveHours ? range(1, 12) : range(0, 23);
    if (unit === "mm" && sibling("dd")) return range(1, 12);
    if (unit !== "dd") return unit === "yy" ? [] : range(0, 59);
    return [
      ...range(1, 31),
      ...(month ? SHORT_MONTHS.map(([short, days]) => holds(is(month, "≠", short), is(name, "≤", days))) : []),
    ];
  });
}

/** A chess square is a letter from a to h and a digit from 1 to 8, which statements seldom spell out. */
function squareRules({ layout }: InferredFormat): Rule[] {
  return wordsIn(layout).flatMap(({ word }): Rule[] => {
    const [file, rank, ...more] = word.parts.flatMap((part) => ("name" in part ? [part] : []));
    if (file?.pattern !== ONE_LETTER || !rank || more.length) return [];
    return [
      { kind: "alphabet", name: file.name, characters: "abcdefgh" },
      holds(is(rank.name, "≥", 1)),
      holds(is(rank.name, "≤", 8)),
    ];
  });
}

export function formatRules(format: InferredFormat, told: string): Rule[] {
  return [
    ...choicesIn(format.layout).map(
      ({ on, options }): Rule => ({ kind: "one-of", name: on, values: [...options.keys()] }),
    ),
    ...[...format.lengths].map(([name, length]) => holds(comparison(variable(lengthName(name)), "=", length))),
    ...(/\bchess/i.test(told) ? squareRules(format) : []),
    ...calendarRules(format, /\b12-hour/.test(told) && !/\b24-hour/.test(told)),
  ];
}
