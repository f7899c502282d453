import type { EvolveReport, FaultReport } from "../../../domain/evolve-report.js";
import type { ReportView } from "../../../service/show-problem.js";
import type { TestView } from "../../../service/test-view.js";

export interface MatrixColumn {
  /** The test's position in the suite. */
  at: number;
  test: TestView;
}

export type Band = "reference" | "gained" | "survivor" | "undecided" | "known";

export type MatrixRow = { band: Band; kills: Set<number>; notRun: Set<number> } & (
  | { fault: FaultReport }
  | { fault?: undefined; reference: EvolveReport["references"][number] }
);

const BAND_ORDER: Band[] = ["reference", "gained", "known", "undecided", "survivor"];

/** By cluster, with the tests that have none last. */
export function matrixColumns(tests: TestView[]): MatrixColumn[] {
  const rank = ({ test }: MatrixColumn): number => test.cluster ?? Number.MAX_SAFE_INTEGER;
  return tests.map((test, at) => ({ at, test })).sort((one, other) => rank(one) - rank(other));
}

export function bandOf({ killed_by, not_run = [], caught_in }: FaultReport): Band {
  if (killed_by.length > 0) return caught_in === 0 ? "known" : "gained";
  return not_run.length > 0 ? "undecided" : "survivor";
}

export type Cell = "fails" | "passes" | "not run";

export function cellOf({ kills, notRun }: MatrixRow, { at }: MatrixColumn): Cell {
  return kills.has(at) ? "fails" : notRun.has(at) ? "not run" : "passes";
}

/** Claims no pass for a report that cannot tell one from a test that was not run. */
export function withKnownPasses(view: ReportView, tests: TestView[]): ReportView {
  if (view.tells_passes) return view;
  const faults = view.report.faults.map((fault) => ({
    ...fault,
    not_run: [...tests.keys()].filter((at) => !fault.killed_by.includes(at)),
  }));
  return { ...view, report: { ...view.report, faults } };
}

/** Within a band, real solutions come before mutants, and the hardest to catch first. */
export function matrixRows({ report: { references, faults }, untried }: ReportView): MatrixRow[] {
  const isMutant = ({ origin }: FaultReport): number => Number(origin === "mutant");
  const ordered = faults.toSorted(
    (one, other) => isMutant(one) - isMutant(other) || one.killed_by.length - other.killed_by.length,
  );
  const rows: MatrixRow[] = [
    ...references.map((reference) => ({
      band: "reference" as const,
      kills: new Set<number>(),
      notRun: new Set(untried),
      reference,
    })),
    ...ordered.map((fault) => ({
      band: bandOf(fault),
      kills: new Set(fault.killed_by),
      notRun: new Set(fault.not_run),
      fault,
    })),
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
