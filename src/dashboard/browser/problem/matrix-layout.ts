import type { EvolveReport, FaultReport } from "../../../domain/evolve-report.js";
import type { TestView } from "../../../service/test-view.js";

export interface MatrixColumn {
  /** The test's position in the suite. */
  at: number;
  test: TestView;
}

export type Band = "reference" | "gained" | "survivor" | "known";

export type MatrixRow = { band: Band; kills: Set<number> } & (
  | { fault: FaultReport }
  | { fault?: undefined; reference: EvolveReport["references"][number] }
);

const BAND_ORDER: Band[] = ["reference", "gained", "known", "survivor"];

/** By cluster, with the tests that have none last. */
export function matrixColumns(tests: TestView[]): MatrixColumn[] {
  const rank = ({ test }: MatrixColumn): number => test.cluster ?? Number.MAX_SAFE_INTEGER;
  return tests.map((test, at) => ({ at, test })).sort((one, other) => rank(one) - rank(other));
}

function bandOf({ killed_by, caught_in }: FaultReport): Band {
  return killed_by.length === 0 ? "survivor" : caught_in === 0 ? "known" : "gained";
}

/** Within a band, real solutions come before mutants, and the hardest to catch first. */
export function matrixRows({ references, faults }: EvolveReport): MatrixRow[] {
  const isMutant = ({ origin }: FaultReport): number => Number(origin === "mutant");
  const ordered = faults.toSorted(
    (one, other) => isMutant(one) - isMutant(other) || one.killed_by.length - other.killed_by.length,
  );
  const rows: MatrixRow[] = [
    ...references.map((reference) => ({ band: "reference" as const, kills: new Set<number>(), reference })),
    ...ordered.map((fault) => ({ band: bandOf(fault), kills: new Set(fault.killed_by), fault })),
  ];
  return rows.sort((one, other) => BAND_ORDER.indexOf(one.band) - BAND_ORDER.indexOf(other.band));
}

/** The fewer tests catch a fault, the more each of those kills is worth. */
export function heatOf({ kills }: MatrixRow): "sole" | "few" | "many" {
  return kills.size === 1 ? "sole" : kills.size <= 5 ? "few" : "many";
}

/** Neighbours that have the same key. */
export function runsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last && keyOf(last[0]) === keyOf(item)) last.push(item);
    else runs.push([item]);
  }
  return runs;
}
