/** What the given inputs share about the sign and size of a number, and the length of a list or text. */
import { type Interval, magnitude, most } from "../../../spec/expression.js";
import { isColumn, rangeName, type Variable } from "../../../spec/model.js";
import { isBounded, seenRange } from "../../../spec/ranges.js";
import { showDecimal } from "../../../spec/show-rule.js";
import { type Evidence, levelsOf, looksClosed, luckOf, measureText, type Shared } from "./shared.js";

const NEGATIVE = /(?<!non-?|non |not |no )negative/;
const POSITIVE = /(?<!non-?|non )\b(?:positive|natural)\b/;
/** Things that are not negative even where nobody says so. */
const AMOUNT =
  /\b(?:length|side|height|width|radius|area|volume|count|number of|size|age|price|cost|weight|capacity|n-?th|times|index|digits?|binary|bits?|base|factorial|prime|divisors?)s?\b/;
/** Things that are not zero either. */
const MEASURE =
  /\b(?:sides?|radius|diameter|area|volume|perimeter|triangle|rectangle|cylinder|cone|sphere|gcd|lcm|divisors?|factors?|n-?th)\b/;
/** Quantities that have a range by their nature, known by a parameter's name. */
const NATURAL_RANGES: [RegExp, number, number][] = [
  [/month/i, 1, 12],
  [/^hours?$/i, 0, 23],
  [/^base$/i, 2, 10],
];

function signs(one: Variable, x: string, { model, prose, code }: Evidence): Shared[] {
  const about = [one.name];
  const item = isColumn(one);
  const amount = AMOUNT.test(prose) || POSITIVE.test(prose);
  let [negative, zero] = item
    ? [amount ? 0.42 : 0.2, MEASURE.test(prose) ? 0.5 : 0.2]
    : [amount || /^[nkm]$/.test(one.name) ? 0.75 : 0.5, 0.45];
  if (MEASURE.test(prose) && !item) zero = 0.72;
  // A reference that singles out zero was written with it in mind.
  else if (!item && new RegExp(String.raw`\b${one.name} ?(?:===?|<=) ?0\b`).test(code)) zero = 0.3;
  if (POSITIVE.test(prose) && !NEGATIVE.test(prose)) [negative, zero] = [Math.max(negative, 0.6), Math.max(zero, 0.6)];
  if (NEGATIVE.test(prose)) negative = 0.15;
  if (seenRange(one)[0] < 0n) zero = 0.1;
  if (model.stdin) [negative, zero] = [0.8, 0.6];
  return [
    { rule: `${x} >= 0`, about, doubt: negative },
    { rule: `${x} != 0`, about, doubt: zero, hint: /\b(?:no|not contain any) zeroe?s\b/i },
    ...(item || one.places ? [] : [{ rule: `${x} != 1`, about, doubt: 0.25 }]),
  ];
}

function sizes(one: Variable, x: string, [below, above]: boolean[], stdin: boolean): Shared[] {
  const unit = 10n ** BigInt(one.places);
  const top = most(...seenRange(one).map(magnitude), unit);
  const lone = !isColumn(one) || stdin;
  // A lone number is often a count that plain solutions loop up to.
  const tiers: [bigint, number][] = [
    [top, stdin ? 0.3 : lone ? 0.22 : 0.13],
    [most(10n * top, 100n * unit), stdin ? 0.6 : lone ? 0.35 : 0.18],
    [most(1000n * top, 100_000n * unit), stdin ? 0.8 : lone ? 0.55 : 0.3],
    [most(10n ** 9n * top, 10n ** 18n), 0.8],
  ];
  return tiers.map(([limit, doubt]) => {
    const shown = showDecimal(limit, one.places).replace(/\.0+$/, "");
    return {
      rule: `${below ? `-${shown} <= ` : ""}${x}${above ? ` <= ${shown}` : ""}`,
      about: [one.name],
      doubt,
      size: true,
    };
  });
}

/** A binary or an octal number is often passed as the decimal number with the same digits. */
function writtenInBase(x: string, about: string[]): Shared[] {
  return Object.entries({ binary: "1", octal: "7" }).map(([base, digit]) => {
    const digits = Array.from({ length: 12 }, (_, at) => `${x} % 10^${at + 1} <= ${digit.repeat(at + 1)}`);
    const rule = [`0 <= ${x} < 10^${digits.length}`, ...digits].join(" and ");
    return { rule, about, doubt: [0, 1], sign: new RegExp(String.raw`\b${base} (?:number |value )?(?:in)?to\b`) };
  });
}

export function sharedByNumber(one: Variable, evidence: Evidence): Shared[] {
  const { model, stated, confined } = evidence;
  const [x, about] = [measureText(model, one), [one.name]];
  const [below = false, above = false] = (stated.get(one.name) as Interval).map(
    (end) => !isBounded(end) && !confined.has(one.name),
  );
  const values = [...new Set(one.seen)];
  const found: Shared[] = [
    ...(below ? signs(one, x, evidence) : []),
    ...(below || above ? sizes(one, x, [below, above], model.stdin) : []),
  ];
  if (one.places) return [...found, { rule: `0 <= ${x} <= 1`, about, doubt: [0, 1], sign: /probabilit|\bchances?\b/ }];
  if (above && !model.stdin) found.push(...writtenInBase(x, about));
  for (const [name, low, high] of above ? NATURAL_RANGES : [])
    if (name.test(one.name)) found.push({ rule: `${low} <= ${x} <= ${high}`, about, doubt: 0.9 });
  const closed = isColumn(one) && above && looksClosed(one.seen.map(String), 3);
  if (closed) found.push({ rule: `one_of(${one.name}, ${values.join(", ")})`, about, doubt: 0.8 });
  return [
    ...found,
    {
      rule: `0 <= ${x} <= 1`,
      about,
      doubt: [0.1, luckOf(0.5, one.seen.length)],
      hint: /\bbinary(?= (?:\w+ )?(?:array|matrix|grid|list))/i,
    },
    { rule: `0 <= ${x} <= 9`, about, doubt: [0, 1], hint: /(?<=(?:array|list) of )digits\b/i },
    ...[0, 1].map(
      (left): Shared => ({ rule: `${x} % 2 == ${left}`, about, doubt: [0.02, luckOf(0.6, values.length)] }),
    ),
    {
      rule: `power_of(${one.name}, 2)`,
      about,
      doubt: [0.01, luckOf(0.5, values.length)],
      hint: /\b(?:only (?:of )?)?(?:non-negative )?(?:an? )?powers? of (?:2|two)\b/i,
    },
  ];
}

/** `one` is a text, or the hidden length of a list. */
export function sharedByLength(one: Variable, { model, stated, prose }: Evidence): Shared[] {
  const length = measureText(model, one);
  const about = one.hidden
    ? [...model.variables.values()]
        .filter((other) => other.loops.some(({ count }) => count.kind === "variable" && count.name === one.name))
        .map(({ name }) => name)
    : [one.name];
  const [low, high] = stated.get(rangeName(one)) as Interval;
  const [shortest, longest] = seenRange(one);
  const examples = one.kind === "text" ? new Set(one.seen).size : one.seen.length;
  const inner = levelsOf(one) > 0;
  const found: Shared[] = [];
  if (!isBounded(high)) {
    const doubt = /\bempty\b/.test(prose) && !/non-? ?empty/.test(prose) ? 0.15 : 0.45;
    const atLeast = (count: number, word: string): RegExp =>
      new RegExp(
        `(?:(?:of )?(?:length|size) )?at least (?:${count}|${word})\\b(?: (?:elements|items|numbers|integers|characters)|(?! \\w))`,
        "i",
      );
    if (low < 1n)
      found.push({
        rule: `${length} >= 1`,
        about,
        doubt,
        hint: /\bnon-? ?empty\b|\b(?:not|never) (?:be )?empty\b|at least one (?:element|item|character|number)/i,
      });
    found.push(
      { rule: `${length} != 1`, about, doubt: inner ? 0.3 : 0.18 },
      { rule: `${length} >= 2`, about, doubt: [0, 1], hint: atLeast(2, "two") },
      { rule: `${length} >= 3`, about, doubt: [0, 1], hint: atLeast(3, "three") },
      { rule: `${length} <= ${longest}`, about, doubt: model.stdin ? 0.3 : 0, size: true },
      { rule: `${length} <= ${2n * longest + 8n}`, about, doubt: model.stdin ? 0.6 : 0.15, size: true },
      { rule: `${length} <= ${4n * longest + 100n}`, about, doubt: 0.8, size: true },
    );
    // A text that is always one character is a character.
    const isCharacter = longest === 1n && !one.hidden && !inner;
    const prior = isCharacter ? 0.8 : model.stdin ? 0.4 : longest <= 3n && one.hidden ? 0.25 : 0.06;
    if (shortest === longest && longest > 0n)
      found.push({ rule: `${length} == ${longest}`, about, doubt: [prior, luckOf(0.55, examples - 1)] });
  }
  if (!inner) return found;
  const sign = /matri(?:x|ces)|grid|board|rectang|\b[a-z]+ x [a-z]+\b/;
  const rows = one.loops.at(-1)?.count;
  const before = length.replace(/\[(\w)\]\)$/, "[$1-1])");
  const hint = /\b(?:same|equal) (?:length|size|width)s?\b|\brectangular\b/i;
  found.push({
    rule: `${before} == ${length}`,
    about,
    doubt: [one.hidden ? 0.3 : 0.1, luckOf(0.7, examples - model.samples.length)],
    hint,
    sign,
  });
  if (rows?.kind === "variable") {
    const square = /\bsquare (?:matri|grid)|\b(\w) [x*] \1\b|n rows and n col/i;
    found.push({
      rule: `${length} == ${rows.name}`,
      about,
      doubt: [0.15, luckOf(0.6, model.samples.length)],
      hint: square,
      sign: square,
    });
  }
  return found;
}
