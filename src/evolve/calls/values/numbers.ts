import { float, int, toNumber, type Value, type View } from "../../../domain/value.js";
import type { Slot } from "../slot.js";
import type { Style } from "./style.js";

const LANDMARKS = [9, 10, 11, 25, 49, 99, 100, 101, 121, 127, 128, 255, 256, 999, 1000, 1001].map(BigInt);
const HUGE = [2n ** 31n, 2n ** 32n, 2n ** 53n, 2n ** 63n, 10n ** 9n, 10n ** 18n];

const givenNumbers = (slot: Slot): number[] =>
  slot.examples.map(toNumber).filter((value) => value !== undefined && Number.isFinite(value)) as number[];

function magnitude(slot: Slot, { random, scale, constants }: Style): bigint {
  const near = (value: bigint): bigint => value + BigInt(random.pick([-1, 0, 0, 1]));
  const top = givenNumbers(slot).reduce((most, value) => Math.max(most, Math.abs(value)), 5);
  switch (scale) {
    case "tiny":
      return BigInt(random.int(0, 3));
    case "small":
      return BigInt(random.int(0, 12));
    case "given":
      return random.bigint(0n, BigInt(Math.ceil(top * random.pick([0.3, 1, 1, 2]))));
    case "digits":
      return random.bigint(0n, 10n ** BigInt(random.int(1, slot.depth ? 4 : 3)));
    case "marked":
      return near(random.pick(constants.numbers.length && random.chance(0.6) ? constants.numbers : LANDMARKS));
    case "wide":
      if (random.chance(0.2)) return near(random.pick(HUGE));
      if (random.chance(0.4)) return near(BigInt(random.int(2, 60)) ** BigInt(random.int(2, 5)));
      return random.bigint(0n, 10n ** BigInt(random.int(3, 9)));
  }
}

export function freshInteger(slot: Slot, style: Style): bigint {
  const { random, sign } = style;
  const { low, high } = slot.range;
  const signed = sign === "mixed" || givenNumbers(slot).some((value) => value < 0) || (low ?? 0n) < 0n;
  const value = magnitude(slot, style) * (sign === "negative" || (signed && random.chance(0.4)) ? -1n : 1n);
  if (low !== undefined && value < low) return high === undefined ? low + (low - value) - 1n : random.bigint(low, high);
  if (high !== undefined && value > high) return random.chance(0.3) ? high : random.bigint(low ?? high - 10n, high);
  return value;
}

export function freshFloat(slot: Slot, style: Style): Value {
  const { random } = style;
  const whole = Number(freshInteger(slot, style));
  const fraction = random.pick([
    0,
    0.5,
    0.5,
    0.25,
    0.1,
    0.9,
    0.001,
    random.int(1, 99) / 100,
    random.int(1, 999) / 1000,
  ]);
  return float(Number((whole + fraction).toPrecision(12)));
}

export function mutateNumber(slot: Slot, seen: View & { kind: "int" | "float" }, style: Style): Value {
  const { random } = style;
  if (seen.kind === "float") {
    const { value } = seen;
    const moved = random.pick([
      -value,
      value + 1,
      value - 1,
      value + 0.5,
      value * 10,
      value / 10,
      value + 0.001,
      Math.round(value),
    ]);
    return random.chance(0.3) ? freshFloat(slot, style) : float(Number(moved.toPrecision(12)));
  }
  const { value } = seen;
  const step = BigInt(random.int(1, 9));
  const moved = random.pick([
    value + 1n,
    value - 1n,
    value + 1n,
    value - 1n,
    -value,
    value * 2n,
    value / 2n,
    value * 10n,
    value * 10n + step,
    value + step,
    value - step,
    value * value,
  ]);
  return int(random.chance(0.3) ? freshInteger(slot, style) : moved);
}

export function edgeIntegers(slot: Slot, { constants }: Style): bigint[] {
  const { low, high } = slot.range;
  const stated = [low, high].flatMap((bound) => (bound === undefined ? [] : [bound, bound + 1n, bound - 1n]));
  const marked = [...constants.numbers.slice(0, 12), 10n, 100n].flatMap((value) => [
    value,
    value - 1n,
    value + 1n,
    -value,
    1n - value,
  ]);
  return [...new Set([0n, 1n, -1n, 2n, 3n, -2n, ...stated, ...marked])];
}
