/** Tries a layout on a reference. A program that wants more input than a layout gives it shows that the layout is wrong. */

import { referencesIn } from "../../../spec/expression.js";
import { type Format, type Values, wordsIn } from "../../../spec/model.js";
import { writeStdin } from "../../../spec/wire/write-stdin.js";

/** What a reference prints for each input; nothing where it fails. */
export type Ask = (inputs: string[]) => Promise<(string | undefined)[]>;

type Sampled = Format & { samples: Values[] };

const MAX_SAMPLES = 2;
const MAX_COUNTS = 4;
/** In the units of a layout's score: less than one name of the statement is worth. */
const CRASH = 1;

/** The numbers outside all loops that count a loop's turns. */
function countsOf({ layout, variables }: Sampled): string[] {
  const loops = wordsIn(layout).flatMap((found) => found.loops);
  const names = loops.flatMap(({ count }) => referencesIn(count).map(({ name }) => name));
  return [...new Set(names)].filter((name) => !variables.get(name)?.loops.length && !variables.get(name)?.hidden);
}

/** The samples with one count lowered, and so with the last turn of its loops left out. */
function shortened(format: Sampled): string[] {
  const lower = (values: Values, name: string): string[] => {
    const count = values.get(name);
    return typeof count === "bigint" && count > 1n ? [writeStdin(format, new Map(values).set(name, count - 1n))] : [];
  };
  const counts = countsOf(format).slice(0, MAX_COUNTS);
  return format.samples.slice(0, MAX_SAMPLES).flatMap((values) => counts.flatMap((name) => lower(values, name)));
}

/**
 * How much the reference's runs on shortened samples count against a layout. Where it reads past the end, what it prints
 * depends on what follows, and that rules the layout out. A crash counts a little, since a lower count may break a bound.
 */
async function objection(format: Sampled, inputs: readonly string[], ask: Ask): Promise<number> {
  const whole = `${inputs[0]?.trimEnd()}\n`;
  const lines = whole.trimEnd().split("\n");
  const tails = [
    "",
    `${lines.at(-1)}\n`.repeat(lines.length),
    `${lines.at(-1)?.replace(/\d+/g, "1")}\n`.repeat(lines.length),
  ];
  const probes = [whole, ...shortened(format)];
  const printed = await ask(probes.flatMap((input) => tails.map((tail) => input + tail)));
  const [control, ...others] = probes.map((_, at) => printed.slice(at * tails.length, (at + 1) * tails.length));
  // A program that takes in all of its input at once may heed the tail of a whole sample too. Then only a crash tells.
  const heedsTail = new Set(control).size > 1;
  if (others.some((outputs) => new Set(outputs).size > 1 && (!heedsTail || outputs[0] === undefined))) return Infinity;
  return control?.[0] !== undefined && others.some(([plain]) => plain === undefined) ? CRASH : 0;
}

/** The best of the layouts once the reference has been heard. They come with the highest score first. */
export async function bestRead<Layout extends Sampled>(
  ranked: { format: Layout; score: number }[],
  inputs: readonly string[],
  ask: Ask,
): Promise<Layout | undefined> {
  let best: { format?: Layout; score: number } = { score: -Infinity };
  for (const { format, score } of ranked) {
    if (score <= best.score) break;
    const left = score - (await objection(format, inputs, ask));
    if (left > best.score) best = { format, score: left };
  }
  return best.format;
}
