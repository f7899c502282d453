import type { Random } from "../../domain/random.js";
import { type Column, groupBySignature, type Matrix, roundRobin } from "./column.js";

const ITERATIONS = 20;

function distance(a: number[], b: number[]): number {
  return a.reduce((sum, value, at) => sum + (value - (b[at] ?? 0)) ** 2, 0);
}

/** RobustTests' selection: k-means on the pass vectors, then round-robin from each centre outwards. */
export function selectByKmeans({ columns, real }: Matrix, cap: number, random: Random): Column[] {
  const points = groupBySignature(columns).map((group) => {
    const kills = new Set(group[0]?.kills);
    return { group: group.toSorted((a, b) => a.size - b.size), vector: real.map((_, row) => Number(kills.has(row))) };
  });
  let centres = random
    .shuffled(points)
    .slice(0, cap)
    .map(({ vector }) => vector);
  let clusters: (typeof points)[] = [];
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const nearest = points.map(({ vector }) => {
      const distances = centres.map((centre) => distance(vector, centre));
      return distances.indexOf(Math.min(...distances));
    });
    clusters = centres
      .map((_, centre) => points.filter((_point, at) => nearest[at] === centre))
      .filter((one) => one.length);
    const moved = clusters.map((cluster) => {
      const tests = cluster.reduce((sum, { group }) => sum + group.length, 0);
      return real.map(
        (_, row) => cluster.reduce((sum, { group, vector }) => sum + group.length * (vector[row] ?? 0), 0) / tests,
      );
    });
    const settled = JSON.stringify(moved) === JSON.stringify(centres);
    centres = moved;
    if (settled) break;
  }
  const ordered = clusters.map((cluster, at) => {
    const from = ({ vector }: (typeof points)[number]): number => distance(vector, centres[at] ?? []);
    return cluster.toSorted((a, b) => from(a) - from(b)).flatMap(({ group }) => group);
  });
  return roundRobin(ordered, cap);
}
