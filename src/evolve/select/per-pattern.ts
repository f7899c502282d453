import { type Column, groupBySignature, type Matrix, roundRobin } from "./column.js";

const LEAST_PASS_RATE = 0.1;
const PER_PATTERN = 5;

/** EvolveCoder's filter: drop new tests that under a tenth of the solutions pass, and keep five of each pass vector. */
export function selectPerPattern({ columns }: Matrix, cap: number): Column[] {
  const plausible = columns.filter(
    ({ given, kills, passes }) => given || passes.length >= LEAST_PASS_RATE * (kills.length + passes.length),
  );
  const groups = groupBySignature(plausible).map((group) =>
    group.sort((a, b) => a.size - b.size).slice(0, PER_PATTERN),
  );
  return roundRobin(
    groups.sort((a, b) => (b[0]?.kills.length ?? 0) - (a[0]?.kills.length ?? 0)),
    cap,
  );
}
