import { z } from "zod";
import type { Spec } from "../domain/spec.js";
import type { Input } from "../domain/test.js";
import { compileSpec, type Model } from "../spec/compile-spec.js";
import { extremes, type Interval } from "../spec/expression.js";
import { rangeName, type Values, type Variable } from "../spec/model.js";
import { isBounded, statedRanges } from "../spec/ranges.js";
import { scalarsIn } from "../spec/values.js";

const end = z.object({
  bound: z.string().nullable().describe("What the rules allow, or null where they set no bound"),
  given: z.string().nullable().describe("The furthest that the given tests go"),
  latest: z.string().nullable().describe("The furthest that the latest suite goes"),
});

export const boundsSchema = z.array(z.object({ name: z.string(), least: end, greatest: end }));
export type Bounds = z.infer<typeof boundsSchema>;

/** The engine holds a decimal as a whole number, times 10 to the power of its places. */
function shown(value: bigint | undefined, { places }: Variable): string | null {
  if (value === undefined || !isBounded(value)) return null;
  return String(places > 0 ? Number(value) / 10 ** places : value);
}

function reach(all: Values[], { name }: Variable): Interval | undefined {
  const scalars = all.flatMap((values) => scalarsIn(values.get(name)));
  return extremes(scalars.map((value) => (typeof value === "string" ? BigInt(value.length) : value)));
}

function readAll({ wire }: Model, inputs: Input[]): Values[] {
  return inputs.flatMap((input) => wire.read(input) ?? []);
}

/** For each number and length of a spec, how near the given tests and the latest suite come to its bounds. */
export function suiteBounds(spec: Spec, given: Input[], latest: Input[]): Bounds {
  const model = compileSpec(spec, given);
  const sure = model.claims.filter(({ doubt }) => doubt === 1).flatMap(({ rules }) => rules);
  const ranges = statedRanges(model, sure);
  const [givenValues, latestValues] = [readAll(model, given), readAll(model, latest)];
  const measured = [...model.variables.values()].filter(({ kind, options, hidden }) =>
    kind === "number" ? true : !options && !hidden,
  );
  return measured.map((one) => {
    const [allowed, before, after] = [ranges.get(rangeName(one)), reach(givenValues, one), reach(latestValues, one)];
    const at = (side: 0 | 1): Bounds[number]["least"] => ({
      bound: shown(allowed?.[side], one),
      given: shown(before?.[side], one),
      latest: shown(after?.[side], one),
    });
    return { name: one.kind === "text" ? `len(${one.name})` : one.name, least: at(0), greatest: at(1) };
  });
}
