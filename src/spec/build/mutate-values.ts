/** Small changes to a parsed input. They may break its rules: `keepingSource` has the builder mend those. */
import type { Random } from "../../domain/random.js";
import { extremes, type Interval, magnitude, referencesIn } from "../expression.js";
import { depthOf, type Nested, type Path, type Scalar, type Values, variableOf } from "../model.js";
import { compareScalars, nestedAt, pathsOf, scalarsIn, setValue, valueAt } from "../values.js";
import type { Source } from "./build-input.js";
import { drawDecimal, drawNumber, type NumberKind } from "./draw-numbers.js";
import { editText } from "./draw-texts.js";
import type { Plan, VariablePlan } from "./plan.js";
import type { Constants } from "./styles.js";

const KINDS: [number, NumberKind][] = [
  [4, "related"],
  [2, "small"],
  [1.5, "boundary"],
  [1, "constant"],
  [1, "structured"],
  [0.7, "large"],
  [1, "spread"],
];

export type Edit = <Item>(items: Item[]) => Item[];

/** Asks for the values of an input again, and leaves what it lacks to another source. */
export function keepingSource(values: Values, otherwise: Source): Source {
  const held = ({ plan, path }: Parameters<Source["option"]>[0]): Scalar | undefined =>
    valueAt(values, plan.variable.name, path);
  return {
    number: (slot, range) => (held(slot) as bigint | undefined) ?? otherwise.number(slot, range),
    text: (slot, lengths) => (held(slot) as string | undefined) ?? otherwise.text(slot, lengths),
    option: (slot, options) =>
      options.find((option) => option === String(held(slot))) ?? otherwise.option(slot, options),
  };
}

/** Changes a size, and edits to match every array and text that it sizes or is tied to. */
export function resize({ model, tied }: Plan, values: Values, size: string, scope: Path, edit: Edit): void {
  const sizes = [...(tied.get(size) ?? [size])].filter((name) => depthOf(model, name) >= scope.length);
  const change =
    BigInt(edit(Array.from({ length: Number(valueAt(values, size, scope)) })).length) -
    (valueAt(values, size, scope) as bigint);
  for (const { name, loops } of model.variables.values()) {
    const levels = [...loops.entries()].flatMap(([level, { count }]) =>
      level >= scope.length && referencesIn(count).some((one) => sizes.includes(one.name)) ? [level] : [],
    );
    for (const path of levels.reverse().flatMap((level) => pathsOf(values, name, level, scope)))
      setValue(values, name, path, structuredClone(edit([...(nestedAt(values, name, path) as Nested[])])));
  }
  for (const measure of sizes) {
    const name = variableOf(model, measure)?.name ?? measure;
    for (const path of pathsOf(values, name, undefined, scope)) {
      const held = valueAt(values, name, path) as Scalar;
      setValue(values, name, path, typeof held === "string" ? edit([...held]).join("") : held + change);
    }
  }
}

/** Numbers of an input that another may well equal: some of its values, and the sum of each list. */
export function numbersIn({ variables }: Plan, values: Values): bigint[] {
  return [...variables.keys()].flatMap((name) => {
    const numbers = scalarsIn(values.get(name)).filter((value) => typeof value === "bigint");
    return numbers.length > 1 ? [...numbers.slice(0, 8), numbers.reduce((a, b) => a + b)] : numbers;
  });
}

function changed(
  plan: Plan,
  one: VariablePlan,
  held: Scalar,
  values: Values,
  constants: Constants,
  random: Random,
): Scalar {
  const { options, alphabet, variable, measure } = one;
  if (options) return typeof held === "string" ? random.pick(options) : BigInt(random.pick(options));
  if (typeof held === "string")
    return editText(held, { random, alphabet, constants, others: [], given: variable.seen as string[] });
  const unit = random.chance(0.7) ? 10n ** BigInt(variable.places) : 1n;
  if (random.chance(0.35)) return held + unit * BigInt(random.pick([1, -1, 1, -1, 2, -2, random.int(-9, 9)]));
  if (random.chance(0.2)) return random.pick([held * 2n, held / 2n, held * 10n, held / 10n, -held, -held, 0n]);
  const range = plan.ranges.get(measure) as Interval;
  const draw = { random, range, constants: constants.numbers, others: numbersIn(plan, values), reach: 6 };
  return variable.places
    ? drawDecimal(random.weighted(KINDS), draw, variable.places)
    : drawNumber(random.weighted(KINDS), draw);
}

/** Moves or stretches the numbers together, which keeps how they compare while it changes how large they are. */
function transform(plan: Plan, values: Values, random: Random): void {
  const free = [...plan.variables.values()].filter((one) => !one.isSize && !one.options);
  const chosen = random.chance(0.6) ? free : free.filter(() => random.chance(0.6));
  const headroom = chosen.flatMap(({ measure }) =>
    scalarsIn(values.get(measure)).map((value) => [(plan.ranges.get(measure) as Interval)[1], BigInt(value)] as const),
  );
  const smallest = (list: bigint[]): bigint => extremes(list)?.[0] ?? 0n;
  const shift = smallest(headroom.map(([high, value]) => high - value));
  const factor = smallest(headroom.flatMap(([high, value]) => (value > 0n ? [high / value] : [])));
  const [times, plus] = random.pick([
    [1n, shift],
    [1n, random.bigint(-2n, shift)],
    [factor, 0n],
    [random.bigint(1n, factor), 0n],
    [-1n, 0n],
    [1n, -1n],
    [2n, 0n],
  ] as const);
  for (const { measure } of chosen)
    for (const path of pathsOf(values, measure))
      setValue(values, measure, path, BigInt(valueAt(values, measure, path) ?? 0n) * times + plus);
}

function rowEdit(count: number, random: Random): Edit {
  const at = random.int(0, count);
  const edits: [number, Edit][] = [
    [3, (items) => items.toSpliced(Math.min(at, items.length - 1), 1)],
    [3, (items) => items.toSpliced(at, 0, ...items.slice(Math.max(0, at - 1), at || 1))],
    [1, (items) => items.toReversed()],
    [1, (items) => [...items.slice(at), ...items.slice(0, at)]],
    [1, (items) => [...items, ...items.slice(0, at)]],
    [1, (items) => items.slice(0, Math.min(at, 2))],
    [1, (items) => items.slice(at)],
    [0.5, (items) => [...items, ...items.toReversed().slice(at % 2)]],
    [0.5, (items) => items.map((item) => items[at] ?? items[0] ?? item)],
  ];
  return random.weighted(edits);
}

function rearranged(items: Scalar[], random: Random): Scalar[] {
  const sorted = items.toSorted(compareScalars);
  const negative = items.map((item) => (typeof item === "bigint" ? -magnitude(item) : item));
  return random.pick([sorted, sorted.toReversed(), random.shuffled(items), negative]);
}

export function mutateValues(plan: Plan, values: Values, constants: Constants, random: Random): void {
  const present = [...plan.variables.values()].filter(
    ({ variable }) => !plan.model.kept.includes(variable.name) && pathsOf(values, variable.name).length,
  );
  if (!present.length) return;
  const one = random.pick(present);
  const { name, kind, loops } = one.variable;
  const paths = pathsOf(values, name);
  const path = random.pick([paths[0] as Path, paths.at(-1) as Path, random.pick(paths), random.pick(paths)]);
  const held = valueAt(values, name, path) as Scalar;
  const row = loops.length ? nestedAt(values, name, path.slice(0, -1)) : undefined;
  if (one.isSize && typeof held === "bigint") {
    if (held >= 0n && held < 500n && random.chance(0.8))
      resize(plan, values, name, path, rowEdit(Number(held), random));
    else setValue(values, name, path, held + BigInt(random.pick([-1, 1, 2])));
  } else if (random.chance(0.08)) transform(plan, values, random);
  else if (row && random.chance(0.1)) setValue(values, name, path.slice(0, -1), rearranged(scalarsIn(row), random));
  else if (random.chance(0.17)) {
    const alike = present.filter(
      (other) =>
        other.variable.kind === kind &&
        other.variable.places === one.variable.places &&
        !other.options === !one.options &&
        other.isSize === one.isSize,
    );
    const other = loops.length && random.chance(0.7) ? name : random.pick(alike).variable.name;
    const there = random.pick(pathsOf(values, other));
    setValue(values, name, path, valueAt(values, other, there));
    if (random.chance(0.5)) setValue(values, other, there, held);
  } else setValue(values, name, path, changed(plan, one, held, values, constants, random));
}
