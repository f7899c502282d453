/** The kinds of number at which solutions tend to go wrong. */
import { checkPrimeSync } from "node:crypto";
import type { Random } from "../../domain/random.js";
import { clamp, type Interval, least, magnitude, most } from "../expression.js";

export interface Draw {
  random: Random;
  range: Interval;
  /** From the statement and the code. */
  constants: readonly bigint[];
  /** Other numbers of the same input. */
  others: readonly bigint[];
  /** How far from zero a small number goes. */
  reach: number;
}

/** Where 32 bits, a double and 64 bits run out, alone, in a sum or in a square. */
const OVERFLOWS = [15n, 16n, 30n, 31n, 32n, 53n, 62n, 63n, 64n]
  .map((bits) => 2n ** bits)
  .concat(46_341n, 94_906_267n, 3_037_000_500n);
const SMALL_PRIMES = [2n, 2n, 2n, 3n, 3n, 5n, 7n, 11n, 13n];

/** The legal value nearest to zero. */
export const originOf = (range: Interval): bigint => clamp(0n, range);

const between = (random: Random, low: number, high: number): bigint => BigInt(random.int(low, high));
const nudged = ({ random }: Draw, value: bigint): bigint => value + random.pick([0n, 0n, 0n, 1n, -1n]);
const signed = ({ random, range }: Draw, value: bigint): bigint =>
  range[0] < 0n && (range[1] <= 0n || random.chance(0.4)) ? -value : value;
const topOf = ({ range }: Draw): bigint => most(magnitude(range[0]), magnitude(range[1]), 1n);

/** Every number of digits is as likely as any other. */
function anyMagnitude(random: Random, top: bigint): bigint {
  const bits = between(random, 1, top.toString(2).length);
  return random.bigint(1n << (bits - 1n), least(top, (1n << bits) - 1n));
}

function root(value: bigint, degree: number): bigint {
  return most(1n, BigInt(Math.floor(Number(value) ** (1 / degree))));
}

function primeBelow(value: bigint): bigint {
  let candidate = least(value, 2n ** 64n);
  while (
    candidate > 2n &&
    (SMALL_PRIMES.some((prime) => candidate > prime && candidate % prime === 0n) || !checkPrimeSync(candidate))
  )
    candidate--;
  return most(candidate, 2n);
}

function small(draw: Draw): bigint {
  const { range, reach } = draw;
  const origin = originOf(range);
  return uniform({ ...draw, range: [most(range[0], origin - BigInt(reach)), least(range[1], origin + BigInt(reach))] });
}

function boundary({ random, range: [low, high] }: Draw): bigint {
  return random.pick([
    low,
    low,
    low,
    high,
    high,
    high,
    low + 1n,
    high - 1n,
    originOf([low, high]),
    low < -1n ? random.pick([-1n, 1n]) : high - between(random, 0, 9),
  ]);
}

function large(draw: Draw): bigint {
  const top = topOf(draw);
  const limits = OVERFLOWS.filter((limit) => limit <= top);
  const { random } = draw;
  if (limits.length && random.chance(0.2)) return signed(draw, nudged(draw, random.pick(limits)));
  return signed(draw, random.chance(0.4) ? top - between(random, 0, 12) : random.bigint(top / 8n, top));
}

function fromConstants(draw: Draw): bigint {
  const { random } = draw;
  const top = topOf(draw);
  const usable = draw.constants.filter((value) => value <= top + 1n);
  if (!usable.length) return small(draw);
  const multiple = (): bigint => {
    const value = random.pick(usable);
    return value * (random.chance(0.7) ? between(random, 1, 5) : anyMagnitude(random, top / value + 1n));
  };
  const kind = random.int(0, 4);
  return signed(draw, nudged(draw, kind < 2 ? random.pick(usable) : kind < 4 ? multiple() : multiple() + multiple()));
}

function digitPattern(draw: Draw, size: bigint): bigint {
  const { random, constants } = draw;
  const named = constants.filter((value) => value < 10n).map(String);
  const digits = Array.from({ length: random.int(1, 3) }, () =>
    random.pick([...named, "0", "0", "9", "1", String(random.int(0, 9))]),
  );
  const text = Array.from(String(size), () => random.pick(digits))
    .join("")
    .replace(/^0/, String(random.int(1, 9)));
  const half = text.slice(0, Math.ceil(text.length / 2));
  return BigInt(
    random.chance(0.25)
      ? half +
          [...half]
            .reverse()
            .join("")
            .slice(text.length % 2)
      : text,
  );
}

function structured(draw: Draw): bigint {
  const { random } = draw;
  const size = random.chance(0.25) ? topOf(draw) : anyMagnitude(random, topOf(draw));
  const product = (factor: () => bigint): bigint => {
    let value = 1n;
    for (let next = factor(); value * next <= size; next = factor()) value *= next;
    return value;
  };
  const base = random.pick([2n, 2n, 10n, 10n, 3n, between(random, 2, 12)]);
  const degree = random.pick([2, 2, 3]);
  const shapes = [
    () =>
      nudged(
        draw,
        product(() => base),
      ),
    () => nudged(draw, product(() => base) * between(random, 1, 9)),
    () => nudged(draw, root(size, degree) ** BigInt(degree)),
    () => nudged(draw, (root(size, 2) * (root(size, 2) + 1n)) / between(random, 1, 2)),
    () => product(() => random.pick(SMALL_PRIMES)),
    () => primeBelow(size),
    () => primeBelow(root(size, 2)) * primeBelow(root(size, 2) - between(random, 0, 1)),
    () => digitPattern(draw, size),
    () => digitPattern(draw, size),
  ];
  return signed(draw, random.pick(shapes)());
}

/** Equal to another number, or its multiple, power, sum or difference, give or take one. */
function related(draw: Draw): bigint {
  const { random, others } = draw;
  if (!others.length) return small(draw);
  const [a, b] = [random.pick(others), random.pick(others)];
  const room = topOf(draw) / most(magnitude(b), 1n) + 1n;
  const times = random.chance(0.6) ? between(random, 1, 4) : anyMagnitude(random, room);
  const exponent = between(
    random,
    2,
    Math.max(2, Math.floor(Math.log(Number(topOf(draw))) / Math.log(Math.max(2, Number(magnitude(a)))))),
  );
  const results = [
    a,
    a,
    a,
    -a,
    a + b,
    a - b,
    a * b,
    b * times,
    b * times,
    a + b * times,
    a + b * times,
    a - b * times,
    a / between(random, 2, 4),
    a / (b || 1n),
    a % (b || 2n),
    a ** exponent,
  ];
  return nudged(draw, random.pick(results));
}

function uniform({ random, range: [low, high] }: Draw): bigint {
  // Long arrays are drawn this way, and plain numbers are several times as quick.
  return high - low < 2n ** 31n ? low + between(random, 0, Number(high - low)) : random.bigint(low, high);
}

const DRAWS = {
  small,
  boundary,
  large,
  constant: fromConstants,
  structured,
  related,
  negative: (draw: Draw): bigint => -magnitude(small(draw)),
  spread: (draw: Draw): bigint => signed(draw, anyMagnitude(draw.random, topOf(draw))),
  uniform,
};

export type NumberKind = keyof typeof DRAWS;

export function drawNumber(kind: NumberKind, draw: Draw): bigint {
  const [low, high] = draw.range;
  for (let tries = 0; tries < 4 && low < high; tries++) {
    const value = DRAWS[kind](draw);
    if (value >= low && value <= high) return value;
  }
  return uniform(draw);
}

/** A decimal, held times 10^places: a whole number of this kind, with a fraction at which rounding matters. */
export function drawDecimal(kind: NumberKind, draw: Draw, places: number): bigint {
  const { random, range } = draw;
  if (kind === "related" || kind === "boundary" || kind === "uniform") return drawNumber(kind, draw);
  const unit = 10n ** BigInt(places);
  const whole = drawNumber(kind, { ...draw, range: [range[0] / unit, range[1] / unit] }) * unit;
  const tenths = (unit / 10n) * between(random, 1, 9);
  const fraction = random.pick([
    0n,
    0n,
    unit / 2n,
    unit / 2n,
    unit / 4n,
    tenths,
    tenths,
    1n,
    random.bigint(0n, unit - 1n),
  ]);
  return clamp(whole + fraction, range);
}
