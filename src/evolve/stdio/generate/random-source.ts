import type { Random } from "../../random.js";
import { clamp, type Interval, least, most } from "../expression.js";
import type { Slot, Source } from "./build-input.js";
import type { Constants } from "./constants.js";
import { type Draw, drawNumber, type NumberKind } from "./draw-numbers.js";
import { drawPalette, drawText } from "./draw-texts.js";

/** The character of the inputs that a source makes. */
export interface Style {
  /** Each variable takes one of these for the whole input. */
  kinds: readonly (readonly [weight: number, kind: NumberKind])[];
  /** The longest array or text, drawn for each input. `Infinity` asks for the longest that is legal. */
  sizes: readonly number[];
  /** How often an array follows a pattern, instead of being drawn value by value. */
  patterned: number;
}

const REMEMBERED = 12;
const MAX_CASES = 12;
/** One text costs little, however long. */
const TEXT_STRETCH = 3;

type Pattern = (turn: number, fresh: () => bigint) => bigint;

function drawPattern(random: Random, turns: number, [low, high]: Interval, first: bigint): Pattern {
  const held = [first];
  const among =
    (count: number, pick: (turn: number) => number): Pattern =>
    (turn, fresh) => {
      while (held.length < count) held.push(fresh());
      return held[pick(turn)] as bigint;
    };
  const special = random.pick([0, turns - 1, random.int(0, turns - 1)]);
  const step = BigInt(random.pick([1, 1, 1, 2, random.int(1, 9)]));
  const start = most(low, least(first, high - step * BigInt(turns - 1)));
  const climbing =
    (height: (turn: number) => number): Pattern =>
    (turn) =>
      start + step * BigInt(height(turn));
  let walked = first;
  const patterns: Pattern[] = [
    () => first,
    among(2, () => random.int(0, 1)),
    among(3, () => random.int(0, 2)),
    among(2, (turn) => turn % 2),
    among(2, (turn) => Number(turn === special)),
    among(2, (turn) => Number(turn > special)),
    climbing((turn) => turn),
    climbing((turn) => turns - 1 - turn),
    climbing((turn) => Math.min(turn, turns - 1 - turn)),
    (turn, fresh) => (turn === special ? fresh() : start + step * BigInt(turn)),
    () => {
      walked = clamp(walked + BigInt(random.int(-2, 2)), [low, high]);
      return walked;
    },
  ];
  return random.pick(patterns);
}

export function randomSource(
  style: Style,
  constants: Constants,
  random: Random,
  known: readonly bigint[] = [],
): Source {
  const size = random.pick(style.sizes);
  const reach = random.pick([2, 3, 4, 6, 10, 10, 20, 50]);
  const numbers = [...known];
  const texts: string[] = [];
  const kept = new Map<string, unknown>();
  const once = <Value>(key: string, make: () => Value): Value => {
    if (!kept.has(key)) kept.set(key, make());
    return kept.get(key) as Value;
  };

  function drawSize({ plan: { variable }, path }: Slot, [low, high]: Interval): bigint {
    if (size === Number.POSITIVE_INFINITY) return high;
    const longest =
      variable.kind === "text" && !path.length ? size * TEXT_STRETCH : path.length ? Math.min(size, MAX_CASES) : size;
    const top = least(high, low + BigInt(longest));
    const named = constants.numbers.filter((value) => value >= low && value <= top + 8n);
    if (named.length && random.chance(0.15)) return random.pick(named) + BigInt(random.int(-1, 1));
    return random.chance(0.2) ? random.pick([low, top, top]) : random.bigint(low, top);
  }

  function drawValue({ plan, path, turns }: Slot, range: Interval): bigint {
    const { name, loops, places } = plan.variable;
    const inArray = loops.length > 0 && !loops.at(-1)?.cases;
    const key = `${name} ${inArray ? path.slice(0, 1 - Number(!loops[0]?.cases)) : path}`;
    const kind = once(`kind ${key}`, () => random.weighted(style.kinds));
    const draw: Draw = {
      random,
      range,
      constants: constants.numbers,
      others: numbers,
      reach: reach * (random.chance(0.5) ? 1 : 10 ** places),
    };
    const fresh = (): bigint => drawNumber(inArray && random.chance(0.1) ? random.weighted(style.kinds) : kind, draw);
    if (!inArray) return fresh();
    const pattern = once(`pattern ${name} ${path.slice(0, -1)}`, () =>
      random.chance(style.patterned) ? drawPattern(random, turns, range, fresh()) : undefined,
    );
    return pattern ? pattern(path.at(-1) ?? 0, fresh) : fresh();
  }

  return {
    number(slot, range) {
      const value = clamp(slot.plan.isSize ? drawSize(slot, range) : drawValue(slot, range), range);
      if (numbers.length < REMEMBERED) numbers.push(value);
      else numbers[random.int(REMEMBERED / 3, REMEMBERED - 1)] = value;
      return value;
    },
    text({ plan: { alphabet } }, length) {
      const draw = { random, alphabet, constants, others: texts };
      const text = drawText(
        draw,
        once(`palette ${alphabet}`, () => drawPalette(draw)),
        length,
      );
      texts.push(text);
      return text;
    },
    option: (_, options) => random.pick(options),
  };
}
