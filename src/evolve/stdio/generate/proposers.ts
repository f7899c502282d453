import type { StdioInput } from "../../../domain/test.js";
import type { ProposalContext, Proposer } from "../../input-space.js";
import { createRandom, type Random } from "../../random.js";
import { parseInput } from "../format/parse-input.js";
import type { Constants } from "./constants.js";
import { enumerateInputs } from "./enumerate-inputs.js";
import { keepingSource, mutateValues, numbersIn } from "./mutate-values.js";
import type { Plan } from "./plan.js";
import { randomSource, type Style } from "./random-source.js";
import { writeInput } from "./write-input.js";

const SMALL: Style = { kinds: [[1, "small"]], sizes: [1, 2, 3, 4, 5, 6, 8], patterned: 0.1 };

const STYLES: [name: string, share: number, style: Style][] = [
  ["small", 3, SMALL],
  [
    "boundaries",
    1.5,
    {
      kinds: [
        [5, "boundary"],
        [1, "small"],
        [1, "related"],
      ],
      sizes: [0, 1, 2, 4, 100],
      patterned: 0.3,
    },
  ],
  [
    "ties",
    2,
    {
      kinds: [
        [4, "related"],
        [2, "small"],
        [1, "spread"],
      ],
      sizes: [2, 4, 6, 12],
      patterned: 0.7,
    },
  ],
  [
    "overflow",
    1,
    {
      kinds: [
        [6, "large"],
        [1, "small"],
        [2, "related"],
      ],
      sizes: [2, 4, 10, 30],
      patterned: 0.3,
    },
  ],
  [
    "constants",
    1,
    {
      kinds: [
        [3, "constant"],
        [1, "small"],
        [1, "related"],
      ],
      sizes: [3, 8, 25],
      patterned: 0.3,
    },
  ],
  [
    "structured",
    1,
    {
      kinds: [
        [4, "structured"],
        [1, "small"],
        [2, "related"],
      ],
      sizes: [2, 5, 12],
      patterned: 0.5,
    },
  ],
  [
    "random",
    1.5,
    {
      kinds: [
        [2, "spread"],
        [2, "uniform"],
        [1, "small"],
      ],
      sizes: [5, 10, 20, 60],
      patterned: 0.15,
    },
  ],
];

const LARGEST_STYLES: Style[] = [
  { kinds: [[1, "uniform"]], sizes: [Number.POSITIVE_INFINITY], patterned: 0 },
  { kinds: [[1, "large"]], sizes: [Number.POSITIVE_INFINITY], patterned: 1 },
  {
    kinds: [
      [1, "small"],
      [1, "boundary"],
    ],
    sizes: [Number.POSITIVE_INFINITY],
    patterned: 0.5,
  },
];
/** The most numbers and characters in a largest input. */
const LARGEST_SIZE = 1_300_000;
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
    ...STYLES.map(([name, share, style]) =>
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

export function largestInputs(plan: Plan, constants: Constants, random: Random): StdioInput[] {
  const inputs = LARGEST_STYLES.flatMap(
    (style) => writeInput(plan, randomSource(style, constants, random), random, LARGEST_SIZE) ?? [],
  );
  return [...new Set(inputs)].map((input) => ({ input }));
}
