import { and, asc, eq, sql } from "drizzle-orm";
import { datasets, liveCounts, problems, soleFailures } from "./schema.js";
import type { Connection, Store } from "./store.js";

/** What a server has graded on one suite version since it last wrote its counts. */
export interface LiveCounts {
  dataset: string;
  id: string;
  version: number;
  graded: number;
  accepted: number;
  passRateSum: number;
  /** By a test's position: how many rollouts failed it and no other. */
  soleFailures: ReadonlyMap<number, number>;
}

export interface VersionCounts {
  version: number;
  graded: number;
  accepted: number;
  /** The mean share of tests passed. */
  mean_pass_rate: number;
  sole_failures: { test: number; failures: number }[];
}

/** Adds to the stored counts. Counts for a version that has been deleted are dropped. */
export async function addLiveCounts(store: Store, batch: LiveCounts[]): Promise<void> {
  for (const counts of batch) {
    const { version, graded, accepted, passRateSum } = counts;
    await store.transaction(async ({ db }) => {
      const dataset = db.select({ key: datasets.key }).from(datasets).where(eq(datasets.name, counts.dataset));
      const exists = sql`${version} between ${problems.original} and ${problems.latest}`;
      const [problem] = await db
        .update(problems)
        .set({ graded: sql`${problems.graded} + ${graded}`, accepted: sql`${problems.accepted} + ${accepted}` })
        .where(and(eq(problems.dataset_key, dataset), eq(problems.id, counts.id), exists))
        .returning({ key: problems.key });
      if (!problem) return;
      await db
        .insert(liveCounts)
        .values({ problem_key: problem.key, version, graded, accepted, pass_rate_sum: passRateSum })
        .onConflictDoUpdate({
          target: [liveCounts.problem_key, liveCounts.version],
          set: {
            graded: sql`${liveCounts.graded} + excluded.graded`,
            accepted: sql`${liveCounts.accepted} + excluded.accepted`,
            pass_rate_sum: sql`${liveCounts.pass_rate_sum} + excluded.pass_rate_sum`,
          },
        });
      if (counts.soleFailures.size === 0) return;
      await db
        .insert(soleFailures)
        .values(
          [...counts.soleFailures].map(([test, failures]) => ({ problem_key: problem.key, version, test, failures })),
        )
        .onConflictDoUpdate({
          target: [soleFailures.problem_key, soleFailures.version, soleFailures.test],
          set: { failures: sql`${soleFailures.failures} + excluded.failures` },
        });
    });
  }
}

export async function readLiveCounts({ db }: Connection, problemKey: number): Promise<VersionCounts[]> {
  const rows = await db
    .select()
    .from(liveCounts)
    .where(eq(liveCounts.problem_key, problemKey))
    .orderBy(asc(liveCounts.version));
  const sole = await db
    .select()
    .from(soleFailures)
    .where(eq(soleFailures.problem_key, problemKey))
    .orderBy(asc(soleFailures.test));
  return rows.map(({ version, graded, accepted, pass_rate_sum }) => ({
    version,
    graded,
    accepted,
    mean_pass_rate: pass_rate_sum / Math.max(1, graded),
    sole_failures: sole.filter((row) => row.version === version).map(({ test, failures }) => ({ test, failures })),
  }));
}
