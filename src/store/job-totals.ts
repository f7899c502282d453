import type { EvolveReport } from "../domain/evolve-report.js";
import type { ItemResult, JobTotals } from "./job-records.js";

export const NO_TOTALS: JobTotals = {
  tests_before: 0,
  tests_after: 0,
  faults: 0,
  caught_before: 0,
  caught_after: 0,
  exposed_rollouts: 0,
  outcomes: {},
  rounds: [],
  proposers: [],
};

/** Adds up the rows that have the same `key`. */
function sumBy<Row extends object>(key: keyof Row, rows: Row[]): Row[] {
  const sums = new Map<unknown, Row>();
  for (const row of rows) {
    const known = sums.get(row[key]) as Record<string, number> | undefined;
    const added = Object.entries(row).map(([name, value]) => [
      name,
      known && name !== key ? known[name] + value : value,
    ]);
    sums.set(row[key], Object.fromEntries(added));
  }
  return [...sums.values()];
}

export function addToTotals(totals: JobTotals, result: ItemResult, report: EvolveReport): JobTotals {
  const rounds = report.rounds.map(({ round, proposed, admitted, new_kills }) => ({
    round,
    proposed,
    admitted,
    new_kills,
  }));
  return {
    tests_before: totals.tests_before + result.tests_before,
    tests_after: totals.tests_after + result.tests_after,
    faults: totals.faults + result.faults,
    caught_before: totals.caught_before + result.caught_before,
    caught_after: totals.caught_after + result.caught_after,
    exposed_rollouts: totals.exposed_rollouts + result.exposed_rollouts.length,
    outcomes: { ...totals.outcomes, [result.outcome]: (totals.outcomes[result.outcome] ?? 0) + 1 },
    rounds: sumBy("round", [...totals.rounds, ...rounds]).sort((a, b) => a.round - b.round),
    proposers: sumBy("name", [...totals.proposers, ...report.proposers]),
  };
}
