import type { Random } from "../../random.js";
import type { GraphTraits } from "../model.js";
import { components, type Edge, edgeKey, topologicalOrder } from "../rules/check-graph.js";

type Ends = Pick<Edge, "from" | "to">;

const RANDOM_TRIES = 12;

/** Keeps each wanted edge that the traits allow, and puts a legal one in the place of each other. */
export function repairEdges(
  traits: GraphTraits & { ordered: boolean },
  vertices: number,
  wanted: Ends[],
  random: Random,
): Ends[] | undefined {
  const { join, rootOf } = components();
  const oneWay = traits.directed && !traits.acyclic;
  const used = new Set<string>();
  let parts = vertices;
  let sweep = 0;

  function replacement(edge: Ends, allowed: (edge: Ends) => boolean, mustJoin: boolean): Ends | undefined {
    const anyVertex = (): number => random.int(0, vertices - 1);
    // The next vertex is tried first, so that a wish for one hub or for a path comes out as a star or a path.
    const near = [edge, { ...edge, to: (edge.to + 1) % vertices }].find(allowed);
    if (near) return near;
    for (let tries = 0; tries < RANDOM_TRIES; tries++) {
      const drawn = { from: tries < RANDOM_TRIES / 2 ? edge.from : anyVertex(), to: anyVertex() };
      if (allowed(drawn)) return drawn;
    }
    for (let step = 0; step < (mustJoin ? vertices : vertices ** 2); step++, sweep++) {
      const swept = { from: mustJoin ? edge.from : Math.floor(sweep / vertices) % vertices, to: sweep % vertices };
      if (allowed(swept)) return swept;
    }
    return undefined;
  }

  const edges: Ends[] = [];
  for (const [turn, edge] of wanted.entries()) {
    const mustJoin = Boolean(
      (traits.connected && wanted.length - turn < parts) || (traits.acyclic && !traits.directed),
    );
    const allowed = (one: Ends): boolean =>
      !(traits.noLoops && one.from === one.to) &&
      !(traits.noRepeats && used.has(edgeKey(one, oneWay))) &&
      !(mustJoin && rootOf(one.from) === rootOf(one.to));
    const kept = replacement(edge, allowed, mustJoin);
    if (!kept) return undefined;
    if (traits.noRepeats) used.add(edgeKey(kept, oneWay));
    if (join(kept.from, kept.to)) parts--;
    edges.push(kept);
  }

  const along = (rank: (vertex: number) => number): Ends[] =>
    edges.map(({ from, to }) => (rank(from) <= rank(to) ? { from, to } : { from: to, to: from }));
  if (traits.ordered) return along((vertex) => vertex);
  if (!traits.acyclic || !traits.directed || topologicalOrder(edges).complete) return edges;
  const ranks = new Map(edges.flatMap(({ from, to }) => [from, to]).map((vertex) => [vertex, random.next()]));
  return along((vertex) => ranks.get(vertex) as number);
}
