import type { Random } from "../../domain/random.js";
import { components, type Edge, edgeKey, type GraphTraits, topologicalOrder } from "./edges.js";

const RANDOM_TRIES = 12;
const MAX_SWEEP = 1_000_000;

/** Keeps each wanted edge that the traits allow, and puts a legal one in the place of each other. */
function allowedEdges(traits: GraphTraits, vertices: number, wanted: Edge[], random: Random): Edge[] | undefined {
  const { join, rootOf } = components();
  const oneWay = traits.has("directed") && !traits.has("acyclic") && wanted.some(({ from, to }) => from > to);
  const used = new Set<string>();
  let parts = vertices;
  let sweep = 0;

  function replacement(edge: Edge, allowed: (edge: Edge) => boolean, mustJoin: boolean): Edge | undefined {
    const anyVertex = (): number => random.int(0, vertices - 1);
    // The next vertex is tried first, so that a wish for one hub or for a path comes out as a star or a path.
    const near = [edge, { ...edge, to: (edge.to + 1) % vertices }].find(allowed);
    if (near) return near;
    for (let tries = 0; tries < RANDOM_TRIES; tries++) {
      const drawn = { from: tries < RANDOM_TRIES / 2 ? edge.from : anyVertex(), to: anyVertex() };
      if (allowed(drawn)) return drawn;
    }
    for (let step = 0; step < Math.min(MAX_SWEEP, mustJoin ? vertices : vertices ** 2); step++, sweep++) {
      const swept = { from: mustJoin ? edge.from : Math.floor(sweep / vertices) % vertices, to: sweep % vertices };
      if (allowed(swept)) return swept;
    }
    return undefined;
  }

  const edges: Edge[] = [];
  for (const [turn, edge] of wanted.entries()) {
    const mustJoin =
      (traits.has("connected") && wanted.length - turn < parts) || (traits.has("acyclic") && !traits.has("directed"));
    const allowed = (one: Edge): boolean =>
      !(traits.has("no_loops") && one.from === one.to) &&
      !(traits.has("no_repeats") && used.has(edgeKey(one, oneWay))) &&
      !(mustJoin && rootOf(one.from) === rootOf(one.to));
    const kept = replacement(edge, allowed, mustJoin);
    if (!kept) return undefined;
    if (traits.has("no_repeats")) used.add(edgeKey(kept, oneWay));
    if (join(kept.from, kept.to)) parts--;
    edges.push(kept);
  }
  return edges;
}

/** Each vertex's place in a search from the first. */
function ranksFromRoot(edges: Edge[]): Map<number, number> {
  const neighbours = new Map<number, number[]>();
  const link = (a: number, b: number): unknown => neighbours.get(a)?.push(b) ?? neighbours.set(a, [b]);
  for (const { from, to } of edges) {
    link(from, to);
    link(to, from);
  }
  const ranks = new Map([[0, 0]]);
  for (const vertex of ranks.keys())
    for (const next of neighbours.get(vertex) ?? []) if (!ranks.has(next)) ranks.set(next, ranks.size);
  return ranks;
}

function starOrPath(star: boolean, vertices: number, random: Random): Edge[] {
  const [hub = 0, ...others] = random.shuffled([...Array(vertices).keys()]);
  const edges = others.map((to, at) => ({ from: star ? hub : (others[at - 1] ?? hub), to }));
  return random.shuffled(edges).map(({ from, to }) => (random.chance(0.5) ? { from, to } : { from: to, to: from }));
}

/** Edges with the traits, as near to the wanted ones as may be. */
export function repairEdges(traits: GraphTraits, vertices: number, wanted: Edge[], random: Random): Edge[] {
  const shaped = (traits.has("star") || traits.has("path")) && vertices === wanted.length + 1;
  const edges = shaped
    ? starOrPath(traits.has("star"), vertices, random)
    : (allowedEdges(traits, vertices, wanted, random) ?? wanted);
  const along = (ranks: Map<number, number>): Edge[] =>
    edges.map(({ from, to }) =>
      (ranks.get(from) ?? from) <= (ranks.get(to) ?? to) ? { from, to } : { from: to, to: from },
    );
  if (traits.has("rooted")) return along(ranksFromRoot(edges));
  // Another rule may ask for the lesser end first.
  if (wanted.every(({ from, to }) => from <= to)) return along(new Map());
  if (!traits.has("acyclic") || !traits.has("directed") || topologicalOrder(edges).complete) return edges;
  return along(new Map(edges.flatMap(({ from, to }) => [from, to]).map((vertex) => [vertex, random.next()])));
}
