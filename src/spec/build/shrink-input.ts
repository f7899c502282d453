import { createRandom } from "../../domain/random.js";
import { type Input, showInput } from "../../domain/test.js";
import { type Interval, magnitude } from "../expression.js";
import type { Path, Scalar, Values } from "../model.js";
import { pathsOf, setValue, valueAt } from "../values.js";
import { buildInput, type Source } from "./build-input.js";
import { originOf } from "./draw-numbers.js";
import { type Edit, keepingSource, resize } from "./mutate-values.js";
import type { Plan } from "./plan.js";

const MAX_CANDIDATES = 32;
const MAX_BYTES = 50_000;
const CELLS_A_VARIABLE = 6;

type Cut = (values: Values) => void;

const SIMPLEST: Source = {
  number: (_, range) => originOf(range),
  text: () => "",
  option: (_, options) => options[0] as string,
};

/** Halves, then quarters, then single items. */
function removals(count: number): Edit[] {
  const sizes = [...new Set([count >> 1, count >> 2, 1])].filter(Boolean);
  const starts = (size: number): number[] =>
    Array.from({ length: Math.min(CELLS_A_VARIABLE, Math.ceil(count / size)) }, (_, step) =>
      Math.max(0, count - size * (step + 1)),
    );
  return sizes.flatMap((size) =>
    starts(size).map(
      (start): Edit =>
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
        for (const separator of held.includes(" ") ? [" ", ""] : [""]) {
          const pieces = held.split(separator);
          shorter.push(...removals(pieces.length).map((remove) => set(path, remove(pieces).join(separator))));
        }
      else if (isSize)
        shorter.push(
          ...removals(Number(held)).map(
            (remove): Cut =>
              (copy) =>
                resize(plan, copy, variable.name, path, remove),
          ),
        );
      else {
        const origin = originOf(plan.ranges.get(measure) as Interval);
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

/** Shorter inputs that keep the plan's rules, the boldest cuts first. */
export function shrinkInput(plan: Plan, input: Input): Input[] {
  const shown = showInput(input);
  const values = shown.length <= MAX_BYTES ? plan.model.wire.read(input) : undefined;
  const smaller = new Map<string, Input>();
  const random = createRandom("shrink");
  for (const cut of values ? cutsOf(plan, values) : []) {
    const copy = structuredClone(values as Values);
    cut(copy);
    const built = buildInput(plan, keepingSource(copy, SIMPLEST), random, MAX_BYTES);
    const text = built ? showInput(built) : shown;
    if (built && (text.length < shown.length || (text.length === shown.length && text < shown)))
      smaller.set(text, built);
    if (smaller.size === MAX_CANDIDATES) break;
  }
  return [...smaller.values()];
}
