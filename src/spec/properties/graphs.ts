/** Properties of graphs, given as edges or as each vertex's parent. */
import { NearmissError } from "../../domain/errors.js";
import { magnitude } from "../expression.js";
import type { Scalar } from "../model.js";
import { components, type Edge, GRAPH_TRAITS, type GraphTraits, graphHolds, hasNegativeCycle } from "./edges.js";
import { type Property, refill, type Subject } from "./property.js";
import { repairEdges } from "./repair-edges.js";

const TREE = ["connected", "acyclic", "no_loops", "no_repeats"];
const SHORT_FOR: Record<string, string[]> = {
  simple: ["no_loops", "no_repeats"],
  tree: TREE,
  star: [...TREE, "star"],
  path: [...TREE, "path"],
  rooted: [...TREE, "rooted"],
};

const traitsFrom = (words: readonly Scalar[]): GraphTraits =>
  new Set(
    GRAPH_TRAITS.filter((trait) => words.some((word) => word === trait || SHORT_FOR[word as string]?.includes(trait))),
  );

function edgesOf({ items, columns: [, targets = []] }: Subject, first: number): Edge[] {
  return items.map((from, at) => ({ from: Number(from) - first, to: Number(targets[at]) - first }));
}

const asEdges = (parents: Scalar[]): Edge[] =>
  parents.flatMap((parent, to) => (parent === -1n ? [] : [{ from: Number(parent), to }]));

export const GRAPH_PROPERTIES: Record<string, Property> = {
  graph: {
    usage: 'graph(u, v, n, 1, "simple", "connected")',
    meaning: `edges on n vertices that count from 1, with any of the traits ${["simple", "tree", ...GRAPH_TRAITS].join(", ")}`,
    columns: 2,
    takes: /^nnnnt*$/,
    reads: "values",
    confines: true,
    prepare(words) {
      const unknown = words.find((word) => !traitsFrom([word]).size);
      if (unknown) throw new NearmissError("invalid_input", `a graph has no trait "${unknown}"`);
    },
    holds(subject) {
      const [vertices, first, ...words] = subject.args;
      return graphHolds(traitsFrom(words), Number(vertices), edgesOf(subject, Number(first)));
    },
    mend(subject) {
      const [vertices = 0, first = 0] = subject.args.slice(0, 2).map(Number);
      if (vertices < 1) return;
      const inside = (end: number): number => Math.abs(end) % vertices;
      const wanted = edgesOf(subject, first).map(({ from, to }) => ({ from: inside(from), to: inside(to) }));
      const edges = repairEdges(traitsFrom(subject.args.slice(2)), vertices, wanted, subject.random);
      refill(
        subject.items,
        edges.map(({ from }) => BigInt(from + first)),
      );
      refill(
        subject.columns[1] ?? [],
        edges.map(({ to }) => BigInt(to + first)),
      );
    },
  },
  no_negative_cycle: {
    usage: "no_negative_cycle(u, v, w)",
    meaning: "the weights of no directed cycle sum to less than 0",
    columns: 3,
    takes: /^nnn$/,
    reads: "values",
    holds: (subject) => !hasNegativeCycle(edgesOf(subject, 0), (subject.columns[2] ?? []).map(Number)),
    mend(subject) {
      const weights = (subject.columns[2] ?? []) as bigint[];
      const negative = subject.random.shuffled([...weights.keys()].filter((at) => (weights[at] as bigint) < 0n));
      while (negative.length && hasNegativeCycle(edgesOf(subject, 0), weights.map(Number))) {
        for (const at of negative.splice(0, Math.ceil(negative.length / 3)))
          weights[at] = magnitude(weights[at] as bigint);
      }
    },
  },
  parents: {
    usage: "parents(p)",
    meaning: "each vertex's parent in one tree, counted from 0, and -1 for the root",
    columns: 1,
    takes: /^n$/,
    reads: "values",
    confines: true,
    holds: ({ items }) => graphHolds(traitsFrom(["tree"]), items.length, asEdges(items)),
    mend({ items }) {
      const root = Math.max(0, items.indexOf(-1n));
      const { join } = components();
      for (const [vertex, wanted] of items.entries()) {
        const parent = Number(magnitude(wanted as bigint) % BigInt(items.length));
        if (vertex === root) items[vertex] = -1n;
        else items[vertex] = BigInt([parent, root].find((above) => join(vertex, above)) ?? root);
      }
    },
  },
};
