import type { Random } from "../../random.js";
import { least, most } from "../expression.js";
import type { Source } from "./build-input.js";
import { originOf } from "./draw-numbers.js";
import type { Plan } from "./plan.js";
import { writeInput } from "./write-input.js";

/** A domain with no more inputs than this is tried whole. */
const WHOLE_DOMAIN = 1200;
/** Of a larger one, the corner nearest to zero with at most this many. */
const CORNER = 300;
const WIDTHS = [2, 3, 4, 5, 6, 8, 10, 13, 17, 40, 130];

/** Every input in which each choice is among its `width` first, as an odometer would count them; nothing if too many. */
function enumerate(plan: Plan, width: number, limit: number, random: Random): string[] | undefined {
  const inputs = new Set<string>();
  const digits: { value: number; base: number }[] = [];
  for (let built = 0; built < limit * 2 && inputs.size <= limit; built++) {
    let place = 0;
    const choose = (options: number): number => {
      digits[place] ??= { value: 0, base: Math.min(options, width) };
      return digits[place++]?.value ?? 0;
    };
    const source: Source = {
      number(_, [low, high]) {
        const start = most(low, least(originOf([low, high]) - BigInt(width >> 1), high - BigInt(width - 1)));
        return start + BigInt(choose(Number(least(high - low + 1n, BigInt(width)))));
      },
      text: ({ plan: { alphabet } }, length) =>
        Array.from({ length }, () => alphabet[choose(alphabet.length)]).join(""),
      option: (_, options) => options[choose(options.length)] as string,
    };
    const input = writeInput(plan, source, random, 100);
    if (input) inputs.add(input);
    while (digits.length && (digits.at(-1)?.value ?? 0) + 1 >= (digits.at(-1)?.base ?? 0)) digits.pop();
    const last = digits.at(-1);
    if (!last) return [...inputs];
    last.value++;
  }
  return undefined;
}

export function enumerateInputs(plan: Plan, random: Random): { inputs: string[]; whole: boolean } {
  const fixedSize = [...plan.variables.values()].every(
    ({ isSize, variable, measure }) =>
      !isSize || (variable.kind === "text" && (plan.model.ranges.get(measure)?.[1] ?? 0n) <= 12n),
  );
  const narrowRanges = [...plan.model.ranges.values()].every(([low, high]) => high - low < WHOLE_DOMAIN);
  const whole = fixedSize && narrowRanges ? enumerate(plan, WHOLE_DOMAIN, WHOLE_DOMAIN, random) : undefined;
  if (whole) return { inputs: whole, whole: true };
  let inputs: string[] = [];
  for (const width of WIDTHS) {
    const wider = enumerate(plan, width, CORNER, random);
    if (!wider) break;
    inputs = [...new Set([...inputs, ...random.shuffled(wider)])];
  }
  return { inputs, whole: false };
}
