import { and, asc, desc, eq, gte, sql } from "drizzle-orm";
import { escapeText, liveCounts, problems, soleFailures } from "./schema.js";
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
  if (batch.length === 0) return;
  const rows = batch.map(({ dataset, id, version, graded, accepted, passRateSum, soleFailures: sole }) => ({
    ...{ dataset: escapeText(dataset), id: escapeText(id), version, graded, accepted },
    ...{ pass_rate_sum: passRateSum, tests: [...sole.keys()], failures: [...sole.values()] },
  }));
  // Problems are locked in the order of their keys, so that two servers cannot deadlock.
  await store.transaction(({ db }) =>
    db.execute(sql`
      with given as materialized (
        select p.key, g.* from json_to_recordset(${JSON.stringify(rows)}::text::json) as g(dataset text, id text,
          version int, graded bigint, accepted bigint, pass_rate_sum float8, tests int[], failures bigint[])
        join datasets d on d.name = g.dataset
        join problems p on p.dataset_key = d.key and p.id = g.id and g.version between p.original and p.latest
        order by p.key for no key update of p
      ), per_version as (
        insert into live_counts as c (problem_key, version, graded, accepted, pass_rate_sum)
        select key, version, sum(graded), sum(accepted), sum(pass_rate_sum) from given group by 1, 2
        on conflict (problem_key, version) do update set graded = c.graded + excluded.graded,
          accepted = c.accepted + excluded.accepted, pass_rate_sum = c.pass_rate_sum + excluded.pass_rate_sum
      ), per_test as (
        insert into sole_failures as f (problem_key, version, test, failures)
        select key, version, t.test, sum(t.count) from given, unnest(tests, failures) as t(test, count) group by 1, 2, 3
        on conflict (problem_key, version, test) do update set failures = f.failures + excluded.failures
      )
      update problems p set graded = p.graded + g.graded, accepted = p.accepted + g.accepted
      from (select key, sum(graded) as graded, sum(accepted) as accepted from given group by 1) g where p.key = g.key`),
  );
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

const SUSPECT_FAILURES = 8;
const SUSPECT_SHARE = 0.9;
const MOST_SUSPECTS = 200;

/** Tests that at least 90% of the otherwise perfect rollouts fail, and at least 8 of them. Most failures first. */
export function listSuspectTests(
  { db }: Connection,
  datasetKey: number,
  id?: string,
): Promise<{ problem_id: string; version: number; position: number; failures: number; accepted: number }[]> {
  const { failures, version, problem_key } = soleFailures;
  return db
    .select({ problem_id: problems.id, version, position: soleFailures.test, failures, accepted: liveCounts.accepted })
    .from(soleFailures)
    .innerJoin(problems, eq(problems.key, problem_key))
    .innerJoin(liveCounts, and(eq(liveCounts.problem_key, problem_key), eq(liveCounts.version, version)))
    .where(
      and(
        eq(problems.dataset_key, datasetKey),
        id === undefined ? undefined : eq(problems.id, id),
        gte(failures, SUSPECT_FAILURES),
        sql`${failures} >= ${SUSPECT_SHARE}::float8 * (${failures} + ${liveCounts.accepted})`,
      ),
    )
    .orderBy(desc(failures), asc(problems.position))
    .limit(MOST_SUSPECTS);
}
