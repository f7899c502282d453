import type { Random } from "../../domain/random.js";
import { clamp, type Interval, least, most } from "../expression.js";
import type { Source } from "./build-input.js";
import { drawDecimal, drawNumber, type NumberKind } from "./draw-numbers.js";
import { drawPalette, drawText, longText } from "./draw-texts.js";
import type { VariablePlan } from "./plan.js";
import type { Slot } from "./slot-ranges.js";
import type { Constants, PatternName, Style } from "./styles.js";

const REMEMBERED = 12;
const MAX_INNER_SIZE = 12;
/** One text costs little, however long. */
const TEXT_STRETCH = 3;

type Pattern = (turn: number, fresh: () => bigint) => bigint;

function drawPattern(
  random: Random,
  turns: number,
  [low, high]: Interval,
  first: bigint,
  wanted?: PatternName,
): Pattern {
  const held = [first];
  const among =
    (count: number, pick: (turn: number) => number): Pattern =>
    (turn, fresh) => {
      while (held.length < count) held.push(fresh());
      return held[pick(turn)] as bigint;
    };
  const special = random.pick([0, turns - 1, random.int(0, turns - 1)]);
  const step = BigInt(wanted ? 1 : random.pick([1, 1, 1, 2, random.int(1, 9)]));
  const start = most(low, least(first, high - step * BigInt(turns - 1)));
  const climbing =
    (height: (turn: number) => number): Pattern =>
    (turn) =>
      // Where the range is shorter than the list, the climb is spread over it.
      start + (BigInt(height(turn)) * least(step * BigInt(turns), high - start + 1n)) / BigInt(turns);
  let walked = first;
  const patterns: Record<PatternName, Pattern> = {
    equal: () => first,
    "two values": among(2, () => random.int(0, 1)),
    "three values": among(3, () => random.int(0, 2)),
    alternating: among(2, (turn) => turn % 2),
    "one apart": among(2, (turn) => Number(turn === special)),
    "two runs": among(2, (turn) => Number(turn > special)),
    rising: climbing((turn) => turn),
    falling: climbing((turn) => turns - 1 - turn),
    peak: climbing((turn) => Math.min(turn, turns - 1 - turn)),
    "nearly rising": (turn, fresh) => (turn === special ? fresh() : start + step * BigInt(turn)),
    walk() {
      walked = clamp(walked + BigInt(random.int(-2, 2)), [low, high]);
      return walked;
    },
  };
  return wanted ? patterns[wanted] : random.pick(Object.values(patterns));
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
  const palettes = new Map<string, string[]>();
  const arrays = new Map<VariablePlan, { kind: NumberKind; pattern: Pattern | undefined }>();
  const kinds = Object.entries(style.kinds).map(([kind, weight]) => [weight, kind as NumberKind] as const);

  function drawSize({ plan: { variable }, path }: Slot, [low, high]: Interval): bigint {
    if (style.full) return most(low, least(high, BigInt(path.length ? Math.min(size, style.inner ?? size) : size)));
    const longest = path.length
      ? Math.min(size, MAX_INNER_SIZE)
      : variable.kind === "text"
        ? size * TEXT_STRETCH
        : size;
    const top = least(high, low + BigInt(longest));
    // An empty list or text is one case, so it is drawn seldom.
    if (low === 0n && top > 0n && random.chance(0.7)) return random.bigint(1n, top);
    const named = constants.numbers.filter((value) => value >= low && value <= top + 8n);
    if (named.length && random.chance(0.15)) return random.pick(named) + BigInt(random.int(-1, 1));
    return random.chance(0.2) ? random.pick([low, top, top]) : random.bigint(low, top);
  }

  function drawValue({ plan, path, turns }: Slot, range: Interval): bigint {
    const { loops, places } = plan.variable;
    const draw = (kind: NumberKind): bigint => {
      const context = { random, range, constants: constants.numbers, others: numbers, reach };
      return places ? drawDecimal(kind, context, places) : drawNumber(kind, context);
    };
    if (!loops.length || loops.at(-1)?.cases) return draw(random.weighted(kinds));
    const turn = path.at(-1) ?? 0;
    let array = arrays.get(plan);
    if (!array || turn === 0) {
      // The rows of one table are of one kind.
      const kind = array && !loops.at(-2)?.cases ? array.kind : random.weighted(kinds);
      array = {
        kind,
        pattern: random.chance(style.patterned)
          ? drawPattern(random, turns, range, draw(kind), style.pattern)
          : undefined,
      };
      arrays.set(plan, array);
    }
    const { kind, pattern } = array;
    const fresh = (): bigint => draw(random.chance(0.1) ? random.weighted(kinds) : kind);
    return pattern ? pattern(turn, fresh) : fresh();
  }

  return {
    number(slot, range) {
      const value = clamp(slot.plan.isSize ? drawSize(slot, range) : drawValue(slot, range), range);
      if (numbers.length < REMEMBERED) numbers.push(value);
      else numbers[random.int(REMEMBERED / 3, REMEMBERED - 1)] = value;
      return value;
    },
    text(slot, lengths) {
      const { alphabet, variable } = slot.plan;
      const draw = { random, alphabet, constants, others: texts, given: variable.seen as string[] };
      const palette = palettes.get(alphabet.join("")) ?? drawPalette(draw);
      palettes.set(alphabet.join(""), palette);
      const length = Number(clamp(drawSize(slot, lengths), lengths));
      const text = style.full ? longText(draw, length, style.pattern) : drawText(draw, palette, length);
      if (texts.push(text) > REMEMBERED) texts.shift();
      return text;
    },
    // The items of a list of mixed kinds keep the proportions of the given tests, as a rule.
    option: ({ plan: { variable } }, options) =>
      variable.hidden && variable.seen.length && random.chance(0.7)
        ? String(random.pick(variable.seen))
        : random.pick(options),
  };
}
