import type { Program } from "../../domain/program.js";
import { dict, float, int, sequence, type Value, view } from "../../domain/value.js";
import { runValidator } from "../../grade/helper-programs.js";
import type { Sandbox } from "../../sandbox/run.js";
import { restoreKeys } from "../input-output.js";
import { allTuples, type Change, distinct, innerTuples } from "./value-readings.js";

// MBPP+ keeps its inputs as JSON, which lost their tuples, sets and complex numbers. Its asserts and contract did not.

const INPUTS_TRIED = 4;
const MOST_READINGS = 216;
const DECIMAL = String.raw`\d+(?:\.\d*)?(?:e[+-]?\d+)?`;
const COMPLEX = new RegExp(`^\\(?(?:(-?${DECIMAL})(?=[+-]))?([+-]?${DECIMAL})j\\)?$`);
const REAL = new RegExp(`^-?${DECIMAL}$`);

/** A number that was saved as Python prints it. */
function asNumber(value: Value): Value {
  if (typeof value !== "string") return value;
  const [, real = "0", imaginary] = COMPLEX.exec(value) ?? [];
  if (imaginary) return { $complex: [float(Number(real)), float(Number(imaginary))] };
  return /^-?\d+$/.test(value) ? int(BigInt(value)) : REAL.test(value) ? float(Number(value)) : value;
}

/** The value with the types that examples of it have. */
function conform(value: Value, examples: Value[]): Value {
  const models = examples.map(view);
  const seen = view(value);
  if (seen.kind === "str") {
    const numeric = models.length > 0 && models.every(({ kind }) => ["int", "float", "complex"].includes(kind));
    return numeric ? asNumber(value) : value;
  }
  if (seen.kind === "dict") {
    const entries = models.flatMap((model) => (model.kind === "dict" ? model.entries : []));
    const [keys, items] = [entries.map(([key]) => key), entries.map(([, item]) => item)];
    return dict(seen.entries.map(([key, item]) => [conform(key, keys), conform(item, items)]));
  }
  const lists = models.flatMap((model) => ("items" in model ? model : []));
  if (seen.kind !== "list" || !lists[0]) return value;
  const inner = lists.flatMap(({ items }) => items);
  const items = seen.items.map((item) => conform(item, inner));
  const { kind } = lists[0];
  return kind.endsWith("set") ? sequence(kind, distinct(items.map(allTuples))) : sequence(kind, items);
}

const OTHER_TYPES: Change[] = [
  (value) => (Array.isArray(value) ? sequence("tuple", value) : asNumber(restoreKeys(value))),
  innerTuples,
  allTuples,
  (value) => (Array.isArray(value) ? sequence("set", distinct(value.map(allTuples))) : value),
];

type Reading = Change[];

function read(reading: Reading, args: Value[]): Value[] {
  return args.map((value, at) => reading[at]?.(value) ?? value);
}

/** Every choice of a type for each argument. The first is that of the examples. */
function readingsOf(sample: Value[][], examples: Value[][]): Reading[] {
  const arity = Math.max(...sample.map(({ length }) => length));
  let readings: Reading[] = [[]];
  for (let at = 0; at < arity; at++) {
    const models = examples.flatMap((args) => args.slice(at, at + 1));
    const changes: Change[] = [(value) => conform(value, models), (value) => value, ...OTHER_TYPES];
    const effects = changes.map((change) => JSON.stringify(sample.map((args) => change(args[at] ?? null))));
    const useful = changes.filter((_, index) => effects.indexOf(effects[index] as string) === index);
    readings = readings.flatMap((reading) => useful.map((change) => [...reading, change])).slice(0, MOST_READINGS);
  }
  return readings;
}

/** The inputs with their types back, less those that the contract refuses under every reading that it takes. */
export async function restoreTypes(
  sandbox: Sandbox,
  inputs: Value[][],
  examples: Value[][],
  contract: Program | undefined,
): Promise<Value[][]> {
  if (inputs.length === 0) return inputs;
  const sample = inputs.slice(0, INPUTS_TRIED);
  const readings = readingsOf(sample, examples);
  if (!contract) return inputs.map((args) => read(readings[0] as Reading, args));
  const areLegal = (calls: Value[][]): Promise<boolean[]> =>
    runValidator(
      sandbox,
      contract,
      calls.map((args) => ({ args })),
      { priority: "evolve" },
    );
  const rulings = await areLegal(readings.flatMap((reading) => sample.map((args) => read(reading, args))));
  const scores = readings.map(
    (_, at) => rulings.slice(at * sample.length, (at + 1) * sample.length).filter(Boolean).length,
  );
  const best = readings[scores.indexOf(Math.max(...scores))] as Reading;
  const pairs = inputs.map((args) => [read(best, args), args]);
  const legal = await areLegal(pairs.flat());
  return pairs.flatMap((pair, at) => pair.filter((_, which) => legal[2 * at + which]).slice(0, 1));
}
