/** What can be true of a list of edges. */

export const GRAPH_TRAITS = [
  "directed",
  "no_loops",
  "no_repeats",
  "connected",
  "acyclic",
  "rooted",
  "star",
  "path",
] as const;
/** `rooted`: each edge points away from the first vertex. */
export type GraphTraits = ReadonlySet<(typeof GRAPH_TRAITS)[number]>;

/** Vertices count from 0. */
export interface Edge {
  from: number;
  to: number;
}

/** Past this much work, a search for a negative cycle gives up and reports one. */
const MAX_RELAXATIONS = 5_000_000;

/** Disjoint sets. `join` says whether the two were apart. */
export function components(): { rootOf(vertex: number): number; join(a: number, b: number): boolean } {
  const parents = new Map<number, number>();
  function rootOf(vertex: number): number {
    let at = vertex;
    for (let parent = parents.get(at); parent !== undefined; parent = parents.get(at)) {
      parents.set(at, parents.get(parent) ?? parent);
      at = parent;
    }
    return at;
  }
  function join(a: number, b: number): boolean {
    const [rootA, rootB] = [rootOf(a), rootOf(b)];
    if (rootA !== rootB) parents.set(rootA, rootB);
    return rootA !== rootB;
  }
  return { rootOf, join };
}

export function edgeKey({ from, to }: Edge, directed: boolean | undefined): string {
  return directed || from < to ? `${from} ${to}` : `${to} ${from}`;
}

/** The vertices that have edges, each before those that it points to. Those on a cycle, or behind one, are missing. */
export function topologicalOrder(edges: readonly Edge[]): { order: number[]; complete: boolean } {
  const waiting = new Map<number, number>();
  const targets = new Map<number, number[]>();
  for (const { from, to } of edges) {
    waiting.set(from, waiting.get(from) ?? 0).set(to, (waiting.get(to) ?? 0) + 1);
    if (!targets.get(from)?.push(to)) targets.set(from, [to]);
  }
  const order = [...waiting.keys()].filter((vertex) => !waiting.get(vertex));
  for (const vertex of order) {
    for (const to of targets.get(vertex) ?? []) {
      waiting.set(to, (waiting.get(to) as number) - 1);
      if (!waiting.get(to)) order.push(to);
    }
  }
  return { order, complete: order.length === waiting.size };
}

export function hasNegativeCycle(edges: readonly Edge[], weights: readonly number[]): boolean {
  const distances = new Map<number, number>();
  for (let pass = 0; pass <= edges.length && pass * edges.length < MAX_RELAXATIONS; pass++) {
    let improved = false;
    for (const [at, { from, to }] of edges.entries()) {
      const distance = (distances.get(from) ?? 0) + (weights[at] as number);
      if (distance >= (distances.get(to) ?? 0)) continue;
      distances.set(to, distance);
      improved = true;
    }
    if (!improved) return false;
  }
  return true;
}

function greatestDegree(edges: readonly Edge[]): number {
  const degrees = new Map<number, number>();
  for (const { from, to } of edges) for (const end of [from, to]) degrees.set(end, (degrees.get(end) ?? 0) + 1);
  return [...degrees.values()].reduce((a, b) => Math.max(a, b), 0);
}

export function graphHolds(traits: GraphTraits, vertices: number, edges: readonly Edge[]): boolean {
  const directed = traits.has("directed");
  if (edges.some(({ from, to }) => Math.min(from, to) < 0 || Math.max(from, to) >= vertices)) return false;
  if (traits.has("no_loops") && edges.some(({ from, to }) => from === to)) return false;
  if (traits.has("no_repeats") && new Set(edges.map((edge) => edgeKey(edge, directed))).size < edges.length)
    return false;
  if (traits.has("star") && greatestDegree(edges) < edges.length) return false;
  if (traits.has("path") && greatestDegree(edges) > 2) return false;
  if (traits.has("rooted") && new Set([0, ...edges.map(({ to }) => to)]).size <= edges.length) return false;
  const { join } = components();
  const joins = edges.filter(({ from, to }) => join(from, to)).length;
  if (traits.has("connected") && joins < vertices - 1) return false;
  return !traits.has("acyclic") || (directed ? topologicalOrder(edges).complete : joins === edges.length);
}
