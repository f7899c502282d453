/** Small changes to a parsed input. They may break its rules: `keepingSource` has the builder mend those. */
import type { Random } from "../../random.js";
import { type Interval, least, referencesIn } from "../expression.js";
import type { Nested, Path, Scalar, Values } from "../model.js";
import { plainComparisons } from "../rules/ranges.js";
import { referencesOf } from "../rules/resolve-names.js";
import { nestedAt, pathsOf, scalarsIn, setValue, valueAt } from "../values.js";
import type { Source } from "./build-input.js";
import type { Constants } from "./constants.js";
import { drawNumber, type NumberKind } from "./draw-numbers.js";
import { editText, fitted } from "./draw-texts.js";
import type { Plan, VariablePlan } from "./plan.js";

const KINDS: NumberKind[] = [
  "related",
  "related",
  "related",
  "related",
  "small",
  "small",
  "boundary",
  "constant",
  "structured",
  "large",
  "spread",
];

/** Asks for the values of an input again, and leaves what it lacks to another source. */
export function keepingSource(values: Values, otherwise: Source): Source {
  return {
    number(slot, range) {
      const held = valueAt(values, slot.plan.variable.name, slot.path);
      return typeof held === "string" ? BigInt(held.length) : (held ?? otherwise.number(slot, range));
    },
    text(slot, length) {
      const held = valueAt(values, slot.plan.variable.name, slot.path);
      return held ? fitted(String(held), length) : otherwise.text(slot, length);
    },
    option(slot, options) {
      const held = String(valueAt(values, slot.plan.variable.name, slot.path));
      return options.includes(held) ? held : otherwise.option(slot, options);
    },
  };
}

/** Changes a count, and edits to match every array and text that it sizes. */
export function resize(
  { model }: Plan,
  values: Values,
  size: string,
  scope: Path,
  edit: <Item>(items: Item[]) => Item[],
): void {
  const count = Number(valueAt(values, size, scope));
  const lengths = plainComparisons(model.rules)
    .filter((one) => one.relation === "=" && referencesOf(one).some(({ name }) => name === size))
    .flatMap(referencesOf);
  for (const { name, loops } of model.variables.values()) {
    const levels = [...loops.keys()].filter(
      (level) =>
        level >= scope.length &&
        referencesIn(loops[level]?.count ?? { kind: "position" }).some((one) => one.name === size),
    );
    for (const path of levels.reverse().flatMap((level) => pathsOf(values, name, level, scope))) {
      setValue(values, name, path, structuredClone(edit(nestedAt(values, name, path) as Nested[])));
    }
    if (!lengths.some((one) => one.name === `|${name}|`)) continue;
    for (const path of pathsOf(values, name, undefined, scope))
      setValue(values, name, path, edit([...String(valueAt(values, name, path))]).join(""));
  }
  setValue(values, size, scope, BigInt(edit(Array.from({ length: count })).length));
}

export function numbersIn({ variables }: Plan, values: Values): bigint[] {
  return [...variables.keys()]
    .flatMap((name) => scalarsIn(values.get(name)).slice(0, 8))
    .filter((value) => typeof value === "bigint");
}

function changed(
  plan: Plan,
  one: VariablePlan,
  held: Scalar,
  values: Values,
  constants: Constants,
  random: Random,
): Scalar {
  if (one.options) return typeof held === "string" ? random.pick(one.options) : held + BigInt(random.pick([-1, 1]));
  if (typeof held === "string") return editText(held || "a", { random, alphabet: one.alphabet, constants, others: [] });
  if (random.chance(0.35)) return held + BigInt(random.pick([1, -1, 1, -1, 2, -2, random.int(-9, 9)]));
  if (random.chance(0.15)) return random.pick([held * 2n, held / 2n, held * 10n, held / 10n, -held]);
  const range = plan.model.ranges.get(one.measure) as Interval;
  return drawNumber(random.pick(KINDS), {
    random,
    range,
    constants: constants.numbers,
    others: numbersIn(plan, values),
    reach: 6,
  });
}

/** Moves or stretches the numbers together, which keeps how they compare while it changes how large they are. */
function transform(plan: Plan, values: Values, random: Random): void {
  const free = [...plan.variables.values()].filter((one) => !one.isSize && !one.options);
  const chosen = random.chance(0.6) ? free : free.filter(() => random.chance(0.6));
  const headroom = chosen.flatMap(({ measure }) =>
    scalarsIn(values.get(measure)).map(
      (value) => [(plan.model.ranges.get(measure) as Interval)[1], BigInt(value)] as const,
    ),
  );
  const smallest = (list: bigint[]): bigint => list.reduce((a, b) => least(a, b), list[0] ?? 0n);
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

export function mutateValues(plan: Plan, values: Values, constants: Constants, random: Random): void {
  const present = [...plan.variables.values()].filter(({ variable }) => pathsOf(values, variable.name).length);
  const one = random.pick(present);
  const { name, kind, loops } = one.variable;
  const paths = pathsOf(values, name);
  const path = random.pick([paths[0] as Path, paths.at(-1) as Path, random.pick(paths), random.pick(paths)]);
  const held = valueAt(values, name, path) as Scalar;
  if (one.isSize && typeof held === "bigint") {
    const at = random.int(0, Number(held));
    const edits: (<Item>(items: Item[]) => Item[])[] = [
      (items) => items.toSpliced(Math.min(at, items.length - 1), 1),
      (items) => items.toSpliced(at, 0, ...items.slice(Math.max(0, at - 1), at || 1)),
      (items) => items.toReversed(),
      (items) => [...items.slice(at), ...items.slice(0, at)],
      (items) => [...items, ...items.slice(0, at)],
    ];
    if (held < 500n && random.chance(0.8)) resize(plan, values, name, path, random.pick(edits));
    else setValue(values, name, path, held + BigInt(random.pick([-1, 1, 2])));
  } else if (random.chance(0.1)) transform(plan, values, random);
  else if (random.chance(0.15)) {
    const alike = present.filter(
      (other) =>
        other.variable.kind === kind &&
        !other.options === !one.options &&
        `${other.alphabet}` === `${one.alphabet}` &&
        other.isSize === one.isSize,
    );
    const other = loops.length && random.chance(0.7) ? name : random.pick(alike).variable.name;
    const there = random.pick(pathsOf(values, other));
    setValue(values, name, path, valueAt(values, other, there));
    if (random.chance(0.6)) setValue(values, other, there, held);
  } else setValue(values, name, path, changed(plan, one, held, values, constants, random));
}
