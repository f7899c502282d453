import type { Problem } from "../../domain/problem.js";
import type { Program } from "../../domain/program.js";
import type { CallInput } from "../../domain/test.js";
import { sequence, type Value, view } from "../../domain/value.js";
import type { InputSpace } from "../input-space.js";
import type { Random } from "../random.js";
import { assessCall, type CallModel, describeCallModel, inferCallModel, traitLearner } from "./call-model.js";
import { callProposers } from "./call-proposers.js";
import type { Slot } from "./slot.js";
import { shrinkValue } from "./values/shrink-value.js";
import { drawStyle } from "./values/style.js";
import { freshValue } from "./values/values.js";

/** Only a stated length of at least this asks for an efficient solution. */
const LEAST_LARGE = 1000n;
const MOST_LARGE = 100_000n;

/** A flat argument at the greatest length that the statement allows. */
function longest(model: CallModel, slot: Slot, value: Value, random: Random): Value {
  const { high = 0n } = slot.length;
  const seen = view(value);
  if (high < LEAST_LARGE) return value;
  const length = Number(high < MOST_LARGE ? high : MOST_LARGE);
  if (seen.kind === "str" && seen.value) return Array.from({ length }, () => random.pick([...seen.value])).join("");
  const { item } = slot;
  if (!item || item.item || item.fields || seen.kind !== "list") return value;
  const style = { ...drawStyle(random, model.constants), scale: "given" as const, sign: "given" as const, stray: 0 };
  const { low: least, high: most } = item.range;
  const bounded = least !== undefined && most !== undefined && most - least < 2n ** 40n && item.kinds.includes("int");
  const stock = Array.from({ length: 50 }, () => freshValue(item, style));
  return sequence(
    "list",
    Array.from({ length }, () => (bounded ? Number(random.bigint(least, most)) : random.pick(stock))),
  );
}

/** The input model of a function problem, from its signature, statement, code and known calls. */
export async function callSpace(
  problem: Problem,
  references: Program[],
  seeds: CallInput[],
): Promise<InputSpace<CallInput>> {
  const model = await inferCallModel(
    problem,
    references,
    seeds.map(({ args }) => args),
  );
  return {
    description: describeCallModel(model),
    unread: model.unread,
    proposers: callProposers(model, seeds),
    assess: ({ args }) => assessCall(model, args),
    learn: traitLearner(model),
    shrink(input) {
      const ranked = input.args.flatMap((value, at) =>
        shrinkValue(value).map((smaller, rank) => ({ rank, args: input.args.with(at, smaller) })),
      );
      return ranked.sort((a, b) => a.rank - b.rank).map(({ args }) => ({ ...input, args }));
    },
    largest(random) {
      if (!model.slots.some(({ length }) => (length.high ?? 0n) >= LEAST_LARGE)) return [];
      return random
        .shuffled(seeds)
        .slice(0, 2)
        .map((seed) => ({
          ...seed,
          args: seed.args.map((value, at) => longest(model, model.slots[at] as Slot, value, random)),
        }));
    },
  };
}
