import { and, eq } from "drizzle-orm";
import type { ProblemSummary } from "./problem-list.js";
import { datasets, problems } from "./schema.js";
import type { Connection } from "./store.js";

export type AuditColumns = Pick<ProblemSummary, "wrong" | "wrong_caught" | "right" | "right_kept" | "in_sample">;

/** Puts an audit's figures in a problem's summary, unless the problem has moved past that version. */
export async function saveProblemAudit(
  { db }: Connection,
  key: number,
  version: number,
  figures: AuditColumns,
): Promise<void> {
  await db
    .update(problems)
    .set(figures)
    .where(and(eq(problems.key, key), eq(problems.latest, version)));
}

/** `stamp` is the dataset's stamp from before the audit began. */
export async function saveDatasetAudit({ db }: Connection, key: number, stamp: number, totals: unknown): Promise<void> {
  await db
    .update(datasets)
    .set({ audit: { format: 1, stamp, totals } })
    .where(eq(datasets.key, key));
}
