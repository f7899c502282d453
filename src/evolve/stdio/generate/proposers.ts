import type { StdioInput } from "../../../domain/test.js";
import type { ProposalContext, Proposer } from "../../input-space.js";
import { createRandom, type Random } from "../../random.js";
import { parseInput } from "../format/parse-input.js";
import type { Constants } from "./constants.js";
import { enumerateInputs } from "./enumerate-inputs.js";
import { keepingSource, mutateValues, numbersIn } from "./mutate-values.js";
import type { Plan } from "./plan.js";
import { randomSource } from "./random-source.js";
import { LARGEST_STYLES, SEARCH_STYLES, SMALL, type Style } from "./styles.js";
import { writeInput } from "./write-input.js";

/** The most numbers in a largest input. Where the limits ask for more, it falls back on smaller sizes. */
const LARGEST_SIZE = 210_000;
const SMALLER_SIZES = [50_000, 600, 60];
const MAX_PARENT_BYTES = 4000;
const TRIES_AN_INPUT = 4;

/** A proposer that draws until it has enough inputs that none of its kin has proposed. */
export function drawingProposer(
  name: string,
  share: Proposer["share"],
  proposed: Set<string>,
  draw: (context: ProposalContext<StdioInput>) => string | undefined,
): Proposer<StdioInput> {
  return {
    name,
    share,
    propose(context) {
      const inputs: StdioInput[] = [];
      for (let tries = 0; tries < context.count * TRIES_AN_INPUT && inputs.length < context.count; tries++) {
        const input = draw(context);
        if (input === undefined || proposed.has(input)) continue;
        proposed.add(input);
        inputs.push({ input });
      }
      return inputs;
    },
  };
}

export function proposersOf(plan: Plan, constants: Constants): Proposer<StdioInput>[] {
  const proposed = new Set<string>();
  const { inputs: listed, whole } = enumerateInputs(plan, createRandom("enumerate"));
  if (whole)
    return [
      {
        name: "exhaustive",
        share: () => 1,
        propose: ({ round }) => (round === 1 ? listed.map((input) => ({ input })) : []),
      },
    ];

  function mutation({ random, parents }: ProposalContext<StdioInput>): string | undefined {
    const parent = parents.length ? random.pick(parents).input : "";
    const values = parent.length <= MAX_PARENT_BYTES ? parseInput(plan.model, parent) : undefined;
    if (!values) return undefined;
    do mutateValues(plan, values, constants, random);
    while (random.chance(0.35));
    return writeInput(
      plan,
      keepingSource(values, randomSource(SMALL, constants, random, numbersIn(plan, values))),
      random,
    );
  }

  return [
    drawingProposer(
      "exhaustive",
      (round) => (listed.length ? (round === 1 ? 4 : 2) : 0),
      proposed,
      () => listed.shift(),
    ),
    ...SEARCH_STYLES.map(([name, share, style]) =>
      drawingProposer(
        name,
        () => share,
        proposed,
        ({ random }) => writeInput(plan, randomSource(style, constants, random), random),
      ),
    ),
    drawingProposer("mutation", (round) => (round === 1 ? 2 : 8), proposed, mutation),
  ];
}

/** Each is made only when it is asked for: one may take a second. */
export function* largestInputs(plan: Plan, constants: Constants, random: Random): Generator<StdioInput> {
  function largest(style: Style): string | undefined {
    for (const size of [Number.POSITIVE_INFINITY, ...SMALLER_SIZES]) {
      const source = randomSource(
        { ...style, sizes: style.sizes.map((one) => Math.min(one, size)) },
        constants,
        random,
      );
      const input = writeInput(plan, source, random, LARGEST_SIZE);
      if (input) return input;
    }
    return undefined;
  }
  for (const style of LARGEST_STYLES) {
    const input = largest(style);
    if (input) yield { input };
  }
}
