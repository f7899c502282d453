import { and, asc, count, desc, eq, isNotNull, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import { blockingFlags } from "../domain/flags.js";
import { FLAGS_BY_HARM } from "../domain/review.js";
import { releaseAbandonedImports } from "./blobs.js";
import { datasets, imports, problems, reports } from "./schema.js";
import type { Connection, Store } from "./store.js";
import { unknownDataset } from "./suites.js";

function total(value: SQLWrapper): SQL<number> {
  return sql`coalesce(sum(${value}), 0)`.mapWith(Number);
}

function countWhere(condition: SQL): SQL<number> {
  return sql`count(${problems.key}) filter (where ${condition})`.mapWith(Number);
}

export function hasFlagAmong(kinds: string[]): SQL {
  return sql`(${problems.flags} && ${sql.param(kinds)}::text[])`;
}

export const IS_FLAGGED = hasFlagAmong(blockingFlags());

/** Right code that is rejected comes before any flag. Null for a problem that needs nobody. */
export const HARM = sql`case when ${problems.right_kept} < ${problems.right} then 0 else (
  select min(array_position(${sql.param(FLAGS_BY_HARM)}::text[], kind)) from unnest(${problems.flags}) kind) end`;

const HAS_UNSEEN = sql`coalesce(bool_or(not ${problems.in_sample} and ${problems.wrong} + ${problems.right} > 0), false)`;

/** Unseen and in-sample counts are never added together: where any problem has the first, only those count. */
function labelledTotal(column: SQLWrapper): SQL<number> {
  const unseen = sql`sum(${column}) filter (where not ${problems.in_sample})`;
  return sql`case when ${HAS_UNSEEN} then ${unseen} else ${total(column)} end`.mapWith(Number);
}

const TOTALS = {
  problems: count(problems.key),
  solutions: total(sql`${problems.solution_count} + ${problems.attached_count}`),
  tests_before: total(problems.tests_before),
  tests_after: total(problems.tests_after),
  evolved: countWhere(isNotNull(problems.outcome)),
  hardened: countWhere(eq(problems.outcome, "hardened")),
  flagged: countWhere(IS_FLAGGED),
  to_review: countWhere(sql`${HARM} is not null`),
  faults: total(problems.faults),
  faults_caught: total(problems.faults_caught),
  wrong: labelledTotal(problems.wrong),
  wrong_caught: labelledTotal(problems.wrong_caught),
  right: labelledTotal(problems.right),
  right_kept: labelledTotal(problems.right_kept),
  graded: total(problems.graded),
  accepted: total(problems.accepted),
  always_solved: countWhere(sql`${problems.graded} > 0 and ${problems.accepted} = ${problems.graded}`),
  never_solved: countWhere(sql`${problems.graded} > 0 and ${problems.accepted} = 0`),
};

/** Sums of the problems' summaries. `in_sample` holds if no problem has figures on unseen solutions. */
export type DatasetSummary = Record<keyof typeof TOTALS, number> & {
  name: string;
  created_at: string;
  in_sample: boolean;
};

export interface DatasetDescription extends DatasetSummary {
  /** Of the imports that changed something, oldest first. */
  sources: string[];
  /** The settings of each problem's last evolve, commonest first. */
  settings: { settings: EvolveSettings; problems: number }[];
  /** How many problems have each outcome, and each kind of flag. */
  outcomes: Record<string, number>;
  flags: Record<string, number>;
  /** The totals of the last audit; null if there was none, or the suites have changed since. */
  audit: unknown;
}

export async function findDataset({ db }: Connection, name: string): Promise<number> {
  const [row] = await db.select({ key: datasets.key }).from(datasets).where(eq(datasets.name, name));
  if (!row) throw unknownDataset(name);
  return row.key;
}

async function summarise({ db }: Connection, where?: SQL): Promise<DatasetSummary[]> {
  const inSample = sql<boolean>`not ${HAS_UNSEEN}`;
  const rows = await db
    .select({ name: datasets.name, created_at: datasets.created_at, ...TOTALS, in_sample: inSample })
    .from(datasets)
    .leftJoin(problems, eq(problems.dataset_key, datasets.key))
    .where(where)
    .groupBy(datasets.key)
    .orderBy(asc(datasets.name));
  return rows.map((row) => ({ ...row, created_at: row.created_at.toISOString() }));
}

export function listDatasets(connection: Connection): Promise<DatasetSummary[]> {
  return summarise(connection);
}

/** Changes whenever any of the dataset's problems gains a version. */
export async function datasetStamp({ db }: Connection, key: number): Promise<number> {
  const stamp = total(sql`${problems.latest} + 1`);
  const [row] = await db.select({ stamp }).from(problems).where(eq(problems.dataset_key, key));
  return row?.stamp ?? 0;
}

/** The totals of the last audit, and whether every suite is as it was then. */
export async function readKeptAudit(
  connection: Connection,
  key: number,
): Promise<{ totals: unknown; current: boolean } | undefined> {
  const [row] = await connection.db.select({ audit: datasets.audit }).from(datasets).where(eq(datasets.key, key));
  const audit = row?.audit as { stamp: number; totals: unknown } | null | undefined;
  return audit ? { totals: audit.totals, current: audit.stamp === (await datasetStamp(connection, key)) } : undefined;
}

export async function describeDataset(connection: Connection, name: string): Promise<DatasetDescription> {
  const { db } = connection;
  const [dataset] = await db.select().from(datasets).where(eq(datasets.name, name));
  const [summary] = await summarise(connection, eq(datasets.name, name));
  if (!dataset || !summary) throw unknownDataset(name);
  const own = eq(problems.dataset_key, dataset.key);
  const sources = await db
    .select({ source: imports.source })
    .from(imports)
    .where(and(eq(imports.dataset_key, dataset.key), isNotNull(imports.source)))
    .orderBy(asc(imports.key));
  const settings = await db
    .select({ settings: reports.settings, problems: count() })
    .from(problems)
    .innerJoin(reports, eq(reports.key, problems.report_key))
    .where(own)
    .groupBy(reports.settings)
    .orderBy(desc(count()));
  const flags = await db.execute<{ kind: string; count: number }>(
    sql`select kind, count(*)::int from ${problems}, unnest(${problems.flags}) kind where ${own} group by 1 order by 2 desc`,
  );
  const outcomes = await db
    .select({ outcome: problems.outcome, count: count() })
    .from(problems)
    .where(own)
    .groupBy(problems.outcome)
    .orderBy(asc(problems.outcome));
  const audit = await readKeptAudit(connection, dataset.key);
  return {
    ...summary,
    sources: [...new Set(sources.flatMap(({ source }) => source ?? []))],
    settings,
    outcomes: Object.fromEntries(outcomes.map(({ outcome, count }) => [outcome ?? "not_evolved", count])),
    flags: Object.fromEntries(flags.map(({ kind, count }) => [kind, count])),
    audit: audit?.current ? audit.totals : null,
  };
}

/** Deletes a dataset with its versions, reports, rollouts and jobs. Its version numbers stay spent. */
export async function deleteDataset(store: Store, name: string): Promise<{ problems: number }> {
  const deleted = await store.transaction(async (tx) => {
    const [dataset] = await tx.db
      .select({ key: datasets.key })
      .from(datasets)
      .where(eq(datasets.name, name))
      .for("update");
    if (!dataset) throw unknownDataset(name);
    await tx.db.update(imports).set({ dataset_key: null, owner: 0 }).where(eq(imports.dataset_key, dataset.key));
    const [spent] = await tx.db.execute<{ count: number }>(sql`
      with gone as (delete from problems where dataset_key = ${dataset.key} returning id, latest),
      spent as (
        insert into spent_versions (dataset, id, next)
        select ${sql.param(name, datasets.name)}, id, latest + 1 from gone
        on conflict (dataset, id) do update set next = excluded.next
      ) select count(*)::int from gone`);
    await tx.db.delete(datasets).where(eq(datasets.key, dataset.key));
    tx.announceChange({ dataset: name });
    return spent?.count ?? 0;
  });
  await releaseAbandonedImports(store);
  return { problems: deleted };
}
