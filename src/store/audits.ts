// A dataset keeps one audit. Its rows are written as it runs, and take the place of the last one's only when it ends.
import { and, asc, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import { NO_REFERENCE_PASSES } from "../domain/audit-rules.js";
import type { ProblemSummary } from "./problem-list.js";
import { audits, datasets, problems } from "./schema.js";
import type { Connection, Store } from "./store.js";

export type AuditColumns = Pick<ProblemSummary, "wrong" | "wrong_caught" | "right" | "right_kept" | "in_sample">;

const IS_KEPT = and(
  eq(audits.problem_key, problems.key),
  eq(audits.run, sql`(select ${datasets.audit_run} from ${datasets} where ${datasets.key} = ${problems.dataset_key})`),
);

/** Gives a new audit its number. */
export async function startAudit({ db }: Connection, datasetKey: number): Promise<number> {
  const [row] = await db
    .update(datasets)
    .set({ audits_started: sql`${datasets.audits_started} + 1` })
    .where(eq(datasets.key, datasetKey))
    .returning({ run: datasets.audits_started });
  return row?.run ?? 0;
}

export async function addAuditRow({ db }: Connection, row: typeof audits.$inferInsert): Promise<void> {
  await db.insert(audits).values(row);
}

/** Puts the kept audit's figures in the summaries of those problems that are still at the version that it scored. */
export async function showAuditInSummaries({ db }: Connection, which: SQL): Promise<void> {
  const { wrong, wrong_caught, right, right_kept, in_sample } = audits;
  await db
    .update(problems)
    .set({ wrong, wrong_caught, right, right_kept, in_sample })
    .from(audits)
    .where(and(which, IS_KEPT, eq(audits.version, problems.latest)));
}

/** `stamp` is the dataset's stamp from before the audit began. Of two audits at once, the later to start is kept. */
export async function keepAudit(
  store: Store,
  datasetKey: number,
  { run, stamp, totals }: { run: number; stamp: number; totals: unknown },
): Promise<void> {
  const own = eq(problems.dataset_key, datasetKey);
  await store.transaction(async (tx) => {
    const kept = await tx.db
      .update(datasets)
      .set({ audit: { format: 1, stamp, totals }, audit_run: run })
      .where(and(eq(datasets.key, datasetKey), lt(datasets.audit_run, run)))
      .returning({ key: datasets.key });
    if (kept.length === 0) return;
    const keys = tx.db.select({ key: problems.key }).from(problems).where(own);
    await tx.db.delete(audits).where(and(sql`${audits.problem_key} in ${keys}`, lt(audits.run, run)));
    await showAuditInSummaries(tx, own);
  });
}

/** One page of the kept audit, with the problems of most concern first. */
export async function listAuditRows(
  { db }: Connection,
  datasetKey: number,
  { offset = 0, limit = 50 }: { offset?: number; limit?: number },
): Promise<{ body: unknown; latest: number }[]> {
  return db
    .select({ body: audits.body, latest: problems.latest })
    .from(problems)
    .innerJoin(audits, IS_KEPT)
    .where(eq(problems.dataset_key, datasetKey))
    .orderBy(desc(audits.concern), asc(problems.position))
    .offset(offset)
    .limit(limit);
}

/** The keys of the problems whose latest suite, by the kept audit, no reference passes. */
export async function withFailingReferences({ db }: Connection, datasetKey: number): Promise<Set<number>> {
  const rows = await db
    .select({ key: problems.key })
    .from(problems)
    .innerJoin(audits, and(IS_KEPT, eq(audits.version, problems.latest)))
    .where(and(eq(problems.dataset_key, datasetKey), eq(audits.concern, NO_REFERENCE_PASSES)));
  return new Set(rows.map(({ key }) => key));
}

export async function readMisjudged({ db }: Connection, problemKey: number): Promise<unknown> {
  const [row] = await db
    .select({ misjudged: audits.misjudged })
    .from(problems)
    .innerJoin(audits, IS_KEPT)
    .where(eq(problems.key, problemKey));
  return row?.misjudged ?? [];
}

/** Replaces figures in a problem's summary, unless the problem has moved past that version. */
export async function saveFigures(
  { db }: Connection,
  key: number,
  version: number,
  figures: AuditColumns & Pick<ProblemSummary, "faults_caught" | "outcome">,
): Promise<void> {
  await db
    .update(problems)
    .set(figures)
    .where(and(eq(problems.key, key), eq(problems.latest, version)));
}
