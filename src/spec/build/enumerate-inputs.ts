import type { Random } from "../../domain/random.js";
import type { Input } from "../../domain/test.js";
import { type Interval, least, most } from "../expression.js";
import { buildInput, type Source } from "./build-input.js";
import { originOf } from "./draw-numbers.js";
import type { Plan, VariablePlan } from "./plan.js";

/** A domain with no more inputs than this is tried whole. */
const WHOLE_DOMAIN = 1200;
/** Of a larger one, the corner nearest to zero with at most this many. */
const CORNER = 300;
const WIDTHS = [2, 3, 4, 5, 6, 8, 10, 13, 17, 40, 130];

/** Of a large alphabet, the characters that the given tests use come first. */
const usualFirst = ({ alphabet, variable }: VariablePlan): string[] =>
  alphabet.length > 30 ? [...new Set([...variable.seen.slice(0, 3).join("").slice(0, 60), ...alphabet])] : alphabet;

/** Every input in which each choice is among its `width` first, as an odometer would count them; nothing if too many. */
function enumerate(plan: Plan, width: number, limit: number, random: Random): Map<string, Input> | undefined {
  const inputs = new Map<string, Input>();
  const digits: { value: number; base: number }[] = [];
  for (let built = 0; built < limit * 2 && inputs.size <= limit; built++) {
    let place = 0;
    const choose = (options: number): number => {
      digits[place] ??= { value: 0, base: Math.min(options, width) };
      return digits[place++]?.value ?? 0;
    };
    const near = ([low, high]: Interval): bigint => {
      const start = most(low, least(originOf([low, high]) - BigInt(width >> 1), high - BigInt(width - 1)));
      return start + BigInt(choose(Number(least(high - low + 1n, BigInt(width)))));
    };
    const source: Source = {
      number({ plan: { variable } }, [low, high]) {
        // Decimals go by halves.
        const step = variable.places ? 10n ** BigInt(variable.places) / 2n : 1n;
        return near([low / step, high / step]) * step;
      },
      text(slot, lengths) {
        const alphabet = usualFirst(slot.plan);
        return Array.from({ length: Number(near(lengths)) }, () => alphabet[choose(alphabet.length)]).join("");
      },
      option: (_, options) => options[choose(options.length)] as string,
    };
    const input = buildInput(plan, source, random, 100);
    if (input) inputs.set(JSON.stringify(input), input);
    while (digits.length && (digits.at(-1)?.value ?? 0) + 1 >= (digits.at(-1)?.base ?? 0)) digits.pop();
    const last = digits.at(-1);
    if (!last) return inputs;
    last.value++;
  }
  return undefined;
}

export function enumerateInputs(plan: Plan, random: Random): { inputs: Input[]; whole: boolean } {
  const fixedSize = [...plan.variables.values()].every(
    ({ isSize, options, variable, measure }) =>
      !isSize || options || (variable.kind === "text" && (plan.ranges.get(measure)?.[1] ?? 0n) <= 12n),
  );
  const narrowRanges = [...plan.ranges.values()].every(([low, high]) => high - low < WHOLE_DOMAIN);
  const exact =
    !plan.properties.some(({ property }) => !["one_of", "alphabet"].includes(property)) &&
    [...plan.variables.values()].every(({ variable }) => !variable.places);
  const whole = fixedSize && narrowRanges && exact ? enumerate(plan, WHOLE_DOMAIN, WHOLE_DOMAIN, random) : undefined;
  if (whole) return { inputs: [...whole.values()], whole: true };
  const inputs = new Map<string, Input>();
  for (const width of WIDTHS) {
    const wider = enumerate(plan, width, CORNER, random);
    if (!wider) break;
    for (const [key, input] of random.shuffled([...wider])) inputs.set(key, input);
  }
  return { inputs: [...inputs.values()], whole: false };
}
