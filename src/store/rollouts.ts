import { and, asc, desc, eq, inArray, sql } from "drizzle-orm";
import type { ProblemRef } from "../domain/problem-ref.js";
import { type Language, solutionId } from "../domain/program.js";
import { problems, rollouts } from "./schema.js";
import type { Connection, Store } from "./store.js";
import { resolveSuite } from "./suites.js";

/** A completion's code, and how it did on a suite version. */
export interface Rollout {
  language: Language;
  code: string;
  version: number;
  passed: number;
  total: number;
}

export type KeptRollout = Rollout & { id: string };

/**
 * Adds rollouts to a problem's sample, and cuts it to `cap`: the highest pass rates stay, and of those the newest.
 * It does not wait for the disk. The next write that does takes these with it, so many problems share one sync.
 */
export async function keepRollouts(store: Store, ref: ProblemRef, graded: Rollout[], cap: number): Promise<void> {
  if (graded.length === 0) return;
  await store.transaction(async (tx) => {
    await tx.db.execute(sql`set local synchronous_commit = off`);
    const { problemKey } = await resolveSuite(tx, ref, "latest");
    const own = eq(rollouts.problem_key, problemKey);
    await tx.db.select({ key: problems.key }).from(problems).where(eq(problems.key, problemKey)).for("no key update");
    const known = new Set((await tx.db.select({ id: rollouts.id }).from(rollouts).where(own)).map(({ id }) => id));
    const byId = new Map(graded.map((rollout) => [solutionId(rollout), rollout]));
    await tx.db
      .insert(rollouts)
      .values([...byId].map(([id, rollout]) => ({ ...rollout, id, problem_key: problemKey })))
      .onConflictDoUpdate({
        target: [rollouts.problem_key, rollouts.id],
        set: { version: sql`excluded.version`, passed: sql`excluded.passed`, total: sql`excluded.total` },
        setWhere: sql`excluded.version > ${rollouts.version}`,
      });
    const ranked = await tx.db
      .select({ id: rollouts.id })
      .from(rollouts)
      .where(own)
      .orderBy(desc(sql`${rollouts.passed}::float8 / ${rollouts.total}`), desc(rollouts.created_at), asc(rollouts.id));
    const ids = ranked.map(({ id }) => id);
    if (ids.length > cap) await tx.db.delete(rollouts).where(and(own, inArray(rollouts.id, ids.slice(cap))));
    if (ids.slice(0, cap).every((id) => known.has(id))) return;
    await tx.db
      .update(problems)
      .set({ revision: sql`${problems.revision} + 1` })
      .where(eq(problems.key, problemKey));
  });
}

/** In an order that does not depend on when they came. */
export async function readRollouts({ db }: Connection, problemKey: number): Promise<KeptRollout[]> {
  const { id, language, code, version, passed, total } = rollouts;
  return db
    .select({ id, language, code, version, passed, total })
    .from(rollouts)
    .where(eq(rollouts.problem_key, problemKey))
    .orderBy(sql`${id} collate "C"`);
}
