import type { GraphTraits } from "../model.js";

/** Vertices count from 0. */
export interface Edge {
  from: number;
  to: number;
  weight: number;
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

export function edgeKey({ from, to }: Pick<Edge, "from" | "to">, directed: boolean | undefined): string {
  return directed || from < to ? `${from} ${to}` : `${to} ${from}`;
}

/** The vertices that have edges, each before those that it points to. Those on a cycle, or behind one, are missing. */
export function topologicalOrder(edges: readonly Pick<Edge, "from" | "to">[]): { order: number[]; complete: boolean } {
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

export function hasNegativeCycle(vertices: number, edges: readonly Edge[], directed: boolean | undefined): boolean {
  if (!directed) return edges.some((edge) => edge.weight < 0);
  const distances = new Map<number, number>();
  for (let pass = 0; pass <= vertices && pass * edges.length < MAX_RELAXATIONS; pass++) {
    let improved = false;
    for (const { from, to, weight } of edges) {
      const distance = (distances.get(from) ?? 0) + weight;
      if (distance >= (distances.get(to) ?? 0)) continue;
      distances.set(to, distance);
      improved = true;
    }
    if (!improved) return false;
  }
  return true;
}

export function graphHolds(traits: GraphTraits, vertices: number, edges: readonly Edge[]): boolean {
  if (traits.noLoops && edges.some(({ from, to }) => from === to)) return false;
  if (traits.noRepeats && new Set(edges.map((edge) => edgeKey(edge, traits.directed))).size < edges.length)
    return false;
  if (traits.weight && hasNegativeCycle(vertices, edges, traits.directed)) return false;
  const { join } = components();
  const joins = traits.connected || traits.acyclic ? edges.filter(({ from, to }) => join(from, to)).length : 0;
  if (traits.connected && joins < vertices - 1) return false;
  return !traits.acyclic || (traits.directed ? topologicalOrder(edges).complete : joins === edges.length);
}
