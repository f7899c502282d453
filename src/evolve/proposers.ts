/** The ways of making inputs from a spec. */
import { createRandom, type Random } from "../domain/random.js";
import { type Input, showInput } from "../domain/test.js";
import { float, type Value } from "../domain/value.js";
import { buildInput, type Source } from "../spec/build/build-input.js";
import { enumerateInputs } from "../spec/build/enumerate-inputs.js";
import { keepingSource, mutateValues, numbersIn } from "../spec/build/mutate-values.js";
import type { Plan } from "../spec/build/plan.js";
import { randomSource } from "../spec/build/random-source.js";
import { type Constants, SEARCH_STYLES, SMALL } from "../spec/build/styles.js";
import type { ProposalContext, Proposer } from "./input-space.js";
import type { Plans } from "./plans.js";

const MAX_PARENT_BYTES = 4000;
const TRIES_AN_INPUT = 5;

/** Some of the integers become decimals, which a function with no type hints may well take. */
function withDecimals(value: Value, random: Random): Value {
  if (Array.isArray(value)) return value.map((item) => withDecimals(item, random));
  return Number.isInteger(value) && random.chance(0.6)
    ? float(Number(value) + random.pick([0.5, 0.25, 0.1, 0]))
    : value;
}

export function proposersOf(plans: Plans, constants: Constants, validated: boolean): Proposer[] {
  const { wire, samples, kept, variables } = plans.usual.model;
  if ([...variables.keys()].every((name) => kept.includes(name))) return [];
  const proposed = new Set<string>();

  /** Draws until it has enough inputs that no proposer has given before. */
  function drawing(
    name: string,
    share: Proposer["share"],
    draw: (context: ProposalContext) => Input | undefined,
  ): Proposer {
    function propose(context: ProposalContext): Input[] {
      const inputs: Input[] = [];
      for (let tries = 0; tries < context.count * TRIES_AN_INPUT && inputs.length < context.count; tries++) {
        const input = draw(context);
        const key = JSON.stringify(input);
        if (input && !proposed.has(key)) inputs.push(input);
        proposed.add(key);
      }
      return inputs;
    }
    return { name, share, propose };
  }

  /** What an unread sentence speaks of is taken from a given input. */
  function build(plan: Plan, source: Source, random: Random): Input | undefined {
    const given =
      kept.length && samples.length ? [...random.pick(samples)].filter(([name]) => kept.includes(name)) : [];
    return buildInput(plan, given.length ? keepingSource(new Map(given), source) : source, random);
  }

  function mutation({ random, parents }: ProposalContext): Input | undefined {
    const parent = parents.length ? random.pick(parents) : undefined;
    const values = parent && showInput(parent).length <= MAX_PARENT_BYTES ? wire.read(parent) : undefined;
    if (!parent || !values) return undefined;
    const plan = random.chance(0.4) ? plans.keeping(parent) : plans.draw(random);
    do mutateValues(plan, values, constants, random);
    while (random.chance(0.35));
    const rest = randomSource(SMALL, constants, random, numbersIn(plan, values));
    return buildInput(plan, keepingSource(values, rest), random);
  }

  function decimals(context: ProposalContext): Input | undefined {
    const input = mutation(context);
    return input && "args" in input ? { args: withDecimals(input.args, context.random) as Value[] } : undefined;
  }

  let listing: ReturnType<typeof enumerateInputs> | undefined;
  const listed = (): NonNullable<typeof listing> => {
    listing ??= kept.length ? { inputs: [], whole: false } : enumerateInputs(plans.wide(), createRandom("enumerate"));
    return listing;
  };
  // A small domain is tried whole, unless a claim that bounds it may be wrong.
  const isWhole = (): boolean => listed().whole && plans.usual.model.claims.every(({ doubt }) => doubt === 1);
  const unlessWhole =
    (share: (round: number) => number) =>
    (round: number): number =>
      isWhole() ? 0 : share(round);
  const corner = drawing(
    "exhaustive",
    (round) => (listed().inputs.length ? (round === 1 ? 3 : 1.5) : 0),
    () => listed().inputs.shift(),
  );

  return [
    { ...corner, propose: (context) => (isWhole() ? listed().inputs.splice(0) : corner.propose(context)) },
    ...SEARCH_STYLES.map(([name, share, style]) =>
      drawing(
        name,
        unlessWhole(() => share),
        ({ random }) => build(plans.draw(random), randomSource(style, constants, random), random),
      ),
    ),
    // Only a validator can say whether the spec's types are too narrow.
    ...(validated && plans.usual.model.spec.wire === "call" ? [drawing("decimals", () => 1.5, decimals)] : []),
    drawing(
      "mutation",
      unlessWhole((round) => (round === 1 ? 4 : 9)),
      mutation,
    ),
  ];
}
