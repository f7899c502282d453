import type { CallInput } from "../../domain/test.js";
import { int, toNumber, type Value, view } from "../../domain/value.js";
import type { ProposalContext, Proposer } from "../input-space.js";
import type { Random } from "../random.js";
import { type CallModel, doubtsAbout } from "./call-model.js";
import { textsOf } from "./rules/texts.js";
import { itemsOf, lengthOf, type Slot } from "./slot.js";
import { drawStyle, type Style } from "./values/style.js";
import { collect, edgeValues, freshValue, mutateValue } from "./values/values.js";

const MAX_INPUT_CHARACTERS = 1200;
const ATTEMPTS = 6;

/** Makes arguments that a relation ties together agree again, by changing the later or the numeric one. */
function mend(model: CallModel, args: Value[], style: Style): Value[] {
  const broken = (candidate: Value[]): number =>
    model.relations.filter((one) => one.doubt > 0.5 && one.breaks(candidate)).length;
  let best = args;
  for (const [at, slot] of [...model.slots.slice(0, args.length).entries()].reverse()) {
    if (!broken(best)) break;
    const sizes = best.flatMap((other, place) => (place === at ? [] : (lengthOf(view(other)) ?? [])));
    const numbers = best.flatMap((other, place) => (place === at ? [] : (toNumber(other) ?? [])));
    const options =
      toNumber(best[at] ?? null) === undefined
        ? sizes.map((size) => freshValue(slot, style, size))
        : [
            ...sizes.flatMap((size) => [style.random.int(Math.min(1, size), size), size, size - 1]),
            ...numbers.filter(Number.isSafeInteger),
          ];
    for (const option of options) if (broken(best.with(at, option)) < broken(best)) best = best.with(at, option);
  }
  return best;
}

/** A value taken from the other arguments, as equalities between arguments are rare by chance. */
function echo(args: Value[], at: number, random: Random): Value | undefined {
  const own = view(args[at] ?? null).kind;
  const others = args.filter((_, place) => place !== at);
  const items = others.flatMap((other) => itemsOf(view(other)));
  const sum = (values: Value[]): number => values.reduce<number>((total, value) => total + (toNumber(value) ?? 0), 0);
  const slices = others.flatMap((other) => {
    if (typeof other !== "string" && !Array.isArray(other)) return [];
    const start = random.int(0, other.length);
    return [other.slice(start, random.int(start, other.length))];
  });
  const totals = [
    sum(items),
    sum(others),
    sum(items.slice(0, 2)),
    ...others.flatMap((other) => lengthOf(view(other)) ?? []),
  ];
  const nudged = totals.filter(Number.isSafeInteger).map((total) => int(total + random.pick([0, 0, 1, -1])));
  const choices = [...others, ...items, ...slices, ...nudged].filter((value) => view(value).kind === own);
  return choices.length ? random.pick(choices) : undefined;
}

/** One call's lists and texts continued by another's. Two legal inputs often join into a third. */
function joined(args: Value[], others: Value[], random: Random): Value[] {
  const whole = random.chance(0.6);
  return args.map((value, at) => {
    const other = others[at];
    if (typeof value === "string" && typeof other === "string")
      return value + other.slice(whole ? 0 : other.length >> 1);
    if (!Array.isArray(value) || !Array.isArray(other)) return random.pick([value, other ?? value]);
    return value.toSpliced(whole ? value.length : random.int(0, value.length), 0, ...other);
  });
}

/** Every value of a slot's smallest domain, or a sample of it. */
function smallValues(slot: Slot, room: number, random: Random): Value[] {
  const [kind] = slot.kinds;
  if (kind === "int")
    return Array.from({ length: Math.min(room, 150) }, (_, at) => (at % 8 === 7 ? -(at + 1) / 8 : at - (at >> 3)));
  const letters = random.shuffled([...new Set(textsOf(slot).join(""))]).slice(0, 3);
  const parts: Value[] =
    kind === "str" ? letters : slot.item ? random.shuffled(smallValues(slot.item, 9, random)).slice(0, 3) : [];
  if (!parts.length || (kind !== "str" && kind !== "list" && kind !== "tuple")) return slot.examples.slice(0, room);
  const words: Value[][] = [[]];
  for (let at = 0; words.length < room; at++) words.push(...parts.map((part) => [...(words[at] ?? []), part]));
  return words.map((word) => (kind === "str" ? word.join("") : collect(slot, kind, word)));
}

export function callProposers(model: CallModel, seeds: CallInput[]): Proposer<CallInput>[] {
  const { slots, constants } = model;
  const offered = new Set(seeds.map(({ args }) => JSON.stringify(args)));

  /** Passes new inputs of a modest size, and the doubtful ones less often. */
  function isWorthTrying(args: Value[], random: Random): boolean {
    const key = JSON.stringify(args);
    if (offered.has(key) || key.length > MAX_INPUT_CHARACTERS) return false;
    const traits = doubtsAbout(model, args);
    if (Object.keys(traits).some((trait) => model.refuted.has(trait))) return false;
    const doubts = Object.values(traits);
    const doubt = Math.max(0, ...doubts);
    const odds = doubt > 0.7 ? (model.validated ? 0.3 : 0) : doubts.filter((one) => one >= 0.3).length > 1 ? 0.35 : 1;
    return random.chance(odds) && offered.add(key).size > 0;
  }

  function sampling(
    make: (style: Style, context: ProposalContext<CallInput>) => CallInput,
  ): Proposer<CallInput>["propose"] {
    return (context) => {
      const inputs: CallInput[] = [];
      for (let attempt = 0; inputs.length < context.count && attempt < ATTEMPTS * context.count; attempt++) {
        const style = drawStyle(context.random, constants);
        const input = make(style, context);
        const args = mend(model, input.args, style);
        if (isWorthTrying(args, context.random)) inputs.push({ ...input, args });
      }
      return inputs;
    };
  }

  function listing(list: (style: Style, count: number) => CallInput[]): Proposer<CallInput>["propose"] {
    return ({ count, random }) => {
      const style = drawStyle(random, constants);
      const inputs: CallInput[] = [];
      for (const input of list(style, count)) {
        if (inputs.length >= count) break;
        const args = mend(model, input.args, style);
        if (isWorthTrying(args, random)) inputs.push({ ...input, args });
      }
      return inputs;
    };
  }

  function mutation(style: Style, { parents }: ProposalContext<CallInput>): CallInput {
    const { random } = style;
    const parent = random.pick(parents.length ? parents : seeds);
    let { args } = parent;
    if (random.chance(0.15)) {
      args = joined(args, random.pick(parents.length ? parents : seeds).args, random);
      if (random.chance(0.6)) return { ...parent, args };
    }
    for (let edits = args.length && random.pick([1, 1, 1, 2, 2, 4]); edits > 0; edits--) {
      const at = random.int(0, args.length - 1);
      const [slot, value] = [slots[at], args[at] ?? null];
      const echoed = args.length > 1 && random.chance(0.25) ? echo(args, at, random) : undefined;
      if (slot) args = args.with(at, echoed ?? mutateValue(slot, value, style));
    }
    return { ...parent, args };
  }

  function generation(style: Style): CallInput {
    const { random } = style;
    const seed = random.pick(seeds);
    const args = slots
      .slice(0, seed.args.length)
      .map((slot) => freshValue(slot, random.chance(0.75) ? style : drawStyle(random, constants)));
    const at = random.int(0, args.length - 1);
    const echoed = args.length > 1 && random.chance(0.3) ? echo(args, at, random) : undefined;
    return { ...seed, args: echoed === undefined ? args : args.with(at, echoed) };
  }

  /** Two arguments at once at their commonest edges, as some faults need both. */
  function corners(seed: CallInput, style: Style): { rank: number; input: CallInput }[] {
    const edges = seed.args.map((value, at) => edgeValues(slots[at] as Slot, value, style));
    return Array.from({ length: edges.length > 1 ? 40 : 0 }, (_, rank) => {
      const args = seed.args.map((value, at) => edges[at]?.[style.random.int(0, rank < 10 ? 3 : 24)] ?? value);
      return { rank, input: { ...seed, args } };
    });
  }

  /** The first edge of every argument, then the second, and so on: the commonest boundaries come first. */
  function boundaries(style: Style): CallInput[] {
    const filled = seeds.filter(({ args }) => args.every((value) => lengthOf(view(value)) !== 0));
    const lists = style.random
      .shuffled(filled.length ? filled : seeds)
      .slice(0, 2)
      .flatMap((seed) =>
        slots.slice(0, seed.args.length).map((slot, at) =>
          edgeValues(slot, seed.args[at] ?? null, style).map((edge, rank) => ({
            rank,
            input: { ...seed, args: seed.args.with(at, edge) },
          })),
        ),
      );
    return [...lists.flat(), ...corners(style.random.pick(seeds), style)]
      .sort((a, b) => a.rank - b.rank)
      .map(({ input }) => input);
  }

  function enumeration({ random }: Style, count: number): CallInput[] {
    const seed = random.pick(seeds);
    const room = Math.max(3, Math.ceil((3 * count) ** (1 / Math.max(1, seed.args.length))));
    let calls: Value[][] = [[]];
    for (const slot of slots.slice(0, seed.args.length)) {
      const values = smallValues(slot, room, random);
      calls = calls.slice(0, 4 * count).flatMap((args) => values.map((value) => [...args, value]));
    }
    return (seed.args.length > 1 ? random.shuffled(calls) : calls).map((args) => ({ ...seed, args }));
  }

  return [
    { name: "boundary", share: (round) => (round <= 2 ? 3 : 1), propose: listing(boundaries) },
    { name: "enumeration", share: (round) => (round <= 2 ? 1.5 : 0.7), propose: listing(enumeration) },
    { name: "generation", share: () => 3, propose: sampling(generation) },
    { name: "mutation", share: (round) => (round === 1 ? 2.5 : 5), propose: sampling(mutation) },
  ];
}
