/** The rules that a format brings with it, stated or not. */
import { comparison, holds, type Sign } from "../../../spec/comparisons.js";
import { constant, lengthName, variable } from "../../../spec/expression.js";
import type { Comparison, Rule } from "../../../spec/model.js";
import type { InferredFormat } from "../format/infer-format.js";

const SHORT_MONTHS: [month: number, days: number][] = [
  [2, 28],
  [4, 30],
  [6, 30],
  [9, 30],
  [11, 30],
];

const is = (name: string, sign: Sign, value: number): Comparison => comparison(variable(name), sign, constant(value));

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

export function formatRules(format: InferredFormat, told: string): Rule[] {
  return [
    ...[...format.textLengths].map(([name, length]) => holds(comparison(variable(lengthName(name)), "=", length))),
    ...calendarRules(format, /\b12-hour/.test(told) && !/\b24-hour/.test(told)),
  ];
}
