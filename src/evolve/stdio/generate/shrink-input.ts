import { createRandom } from "../../random.js";
import { type Interval, magnitude } from "../expression.js";
import { parseInput } from "../format/parse-input.js";
import type { Path, Scalar, Values } from "../model.js";
import { pathsOf, setValue, valueAt } from "../values.js";
import type { Source } from "./build-input.js";
import { originOf } from "./draw-numbers.js";
import { keepingSource, resize } from "./mutate-values.js";
import type { Plan } from "./plan.js";
import { writeInput } from "./write-input.js";

const MAX_CANDIDATES = 32;
const MAX_BYTES = 50_000;
const CELLS_A_VARIABLE = 6;

type Cut = (values: Values) => void;
type Removal = <Item>(items: Item[]) => Item[];

const SIMPLEST: Source = {
  number: (_, range) => originOf(range),
  text: ({ plan }, length) => (plan.alphabet[0] as string).repeat(length),
  option: (_, options) => options[0] as string,
};

/** Halves, then quarters, then single items. */
function removals(count: number): Removal[] {
  const sizes = [...new Set([count >> 1, count >> 2, 1])].filter(Boolean);
  const starts = (size: number): number[] =>
    Array.from({ length: Math.min(CELLS_A_VARIABLE, Math.ceil(count / size)) }, (_, step) =>
      Math.max(0, count - size * (step + 1)),
    );
  return sizes.flatMap((size) =>
    starts(size).map(
      (start): Removal =>
        (items) =>
          items.toSpliced(start, size),
    ),
  );
}

function cutsOf(plan: Plan, values: Values): Cut[] {
  const shorter: Cut[] = [];
  const together: Cut[] = [];
  const singly: Cut[] = [];
  const numbers = [...plan.variables.values()].filter(({ isSize, options }) => !isSize && !options);
  for (const divisor of [1_000_000n, 1000n, 10n, 2n]) {
    together.push((copy) => {
      for (const { measure } of numbers)
        for (const path of pathsOf(copy, measure))
          setValue(copy, measure, path, (valueAt(copy, measure, path) as bigint) / divisor);
    });
  }
  for (const { variable, isSize, options, measure } of plan.variables.values()) {
    const set =
      (path: Path, value: Scalar): Cut =>
      (copy) =>
        setValue(copy, variable.name, path, value);
    for (const path of options ? [] : pathsOf(values, variable.name).slice(0, CELLS_A_VARIABLE)) {
      const held = valueAt(values, variable.name, path) as Scalar;
      if (typeof held === "string")
        shorter.push(...removals(held.length).map((remove) => set(path, remove([...held]).join(""))));
      else if (isSize)
        shorter.push(
          ...removals(Number(held)).map(
            (remove): Cut =>
              (copy) =>
                resize(plan, copy, variable.name, path, remove),
          ),
        );
      else {
        const origin = originOf(plan.model.ranges.get(measure) as Interval);
        singly.push(
          ...[origin, magnitude(held) > 100n ? held % 100n : held - (held > 0n ? 1n : -1n), held / 2n].map((value) =>
            set(path, value),
          ),
        );
      }
    }
  }
  return [...shorter, ...together, ...singly];
}

export function shrinkInput(plan: Plan, input: string): string[] {
  const values = input.length <= MAX_BYTES ? parseInput(plan.model, input) : undefined;
  const smaller = new Set<string>();
  const random = createRandom("shrink");
  for (const cut of values ? cutsOf(plan, values) : []) {
    const copy = structuredClone(values as Values);
    cut(copy);
    const text = writeInput(plan, keepingSource(copy, SIMPLEST), random, MAX_BYTES);
    if (text && (text.length < input.length || (text.length === input.length && text < input))) smaller.add(text);
    if (smaller.size === MAX_CANDIDATES) break;
  }
  return [...smaller];
}
