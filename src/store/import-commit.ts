import { eq, type SQL, sql } from "drizzle-orm";
import { NearmissError } from "../domain/errors.js";
import { datasets, escapeText, imports, staged } from "./schema.js";
import type { Store, Transaction } from "./store.js";

export interface ImportCounts {
  /** Problems that are new to the dataset. */
  added: number;
  /** Known problems whose tests, statement or solutions changed. */
  updated: number;
  unchanged: number;
  /** Known problems whose tests changed. */
  new_versions: number;
  /** Solutions that came with the import, known or not. */
  solutions: number;
}

const ANALYZE_ABOVE = 1000;

async function countOf({ db }: Transaction, rows: SQL): Promise<number> {
  const [row] = await db.execute<{ count: number }>(sql`with counted as (${rows}) select count(*)::int from counted`);
  return row?.count ?? 0;
}

/** Joins each staged row `s` to its stored problem `p`. */
function matching(importKey: number, datasetKey: number): SQL {
  return sql`s.import_key = ${importKey} and p.dataset_key = ${datasetKey} and p.id = s.id`;
}

/** Tests are new unless they are the ones last imported, or the latest, as when an export comes back. */
const TESTS_CHANGED = sql`s.suite is not null and s.suite not in
  (select v.suite from versions v where v.problem_key = p.key and v.version in (p.imported, p.latest))`;

async function updateKnown(tx: Transaction, match: SQL): Promise<Pick<ImportCounts, "updated" | "new_versions">> {
  const updated = await countOf(
    tx,
    sql`update problems p set revision = p.revision + 1, title = coalesce(s.title, p.title),
        details = coalesce(s.details, p.details), solutions = coalesce(s.solutions, p.solutions),
        solution_count = coalesce(s.solution_count, p.solution_count), attached = coalesce(s.attached, p.attached),
        attached_count = coalesce(s.attached_count, p.attached_count)
      from staged s where ${match} and (s.details <> p.details or s.solutions <> p.solutions
        or s.attached <> coalesce(p.attached, '') or ${TESTS_CHANGED})
      returning 1`,
  );
  if (updated === 0) return { updated, new_versions: 0 };
  const [row] = await tx.db.execute<{ count: number }>(sql`
    with changed as (
      update problems p set latest = p.latest + 1, imported = p.latest + 1, tests_before = s.tests,
        tests_after = s.tests, report_key = null, outcome = null, flags = '{}', faults = 0, faults_caught = 0,
        wrong = 0, wrong_caught = 0,
        "right" = 0, right_kept = 0, in_sample = true, pass_at_1 = null
      from staged s where ${match} and ${TESTS_CHANGED} returning p.key, p.latest, s.suite, s.tests
    ), made as (
      insert into versions (problem_key, version, suite, tests, origin)
      select key, latest, suite, tests, 'import' from changed
    ) select count(*)::int from changed`);
  return { updated, new_versions: row?.count ?? 0 };
}

async function addNew(tx: Transaction, importKey: number, datasetKey: number, name: string): Promise<number> {
  const [row] = await tx.db.execute<{ count: number }>(sql`
    with fresh as materialized (
      select s.*, coalesce(spent.next, 0) as version from staged s
      left join spent_versions spent on spent.dataset = ${escapeText(name)} and spent.id = s.id
      where s.import_key = ${importKey} and s.suite is not null
        and not exists (select from problems p where p.dataset_key = ${datasetKey} and p.id = s.id)
    ), added as (
      insert into problems (dataset_key, id, position, title, details, solutions, solution_count, attached,
        attached_count, original, imported, latest, tests_before, tests_after)
      select ${datasetKey}::int, id,
        position + (select coalesce(max(position) + 1, 0) from problems where dataset_key = ${datasetKey}), title,
        details, solutions, solution_count, attached, coalesce(attached_count, 0), version, version, version, tests, tests
      from fresh order by position returning key, id, latest, tests_after
    ), made as (
      insert into versions (problem_key, version, suite, tests, origin)
      select key, latest, (select suite from staged s where s.import_key = ${importKey} and s.id = added.id),
        tests_after, 'import' from added
    ) select count(*)::int from added`);
  return row?.count ?? 0;
}

/** Makes a staged import visible in one transaction, which touches only small rows. */
export async function commitImport(
  store: Store,
  importKey: number,
  name: string,
): Promise<Omit<ImportCounts, "solutions">> {
  const total = await store.db.$count(staged, eq(staged.import_key, importKey));
  if (total === 0) throw new NearmissError("invalid_input", "there is nothing to import");
  // With no statistics on the staged rows, the planner picks joins that take quadratic time.
  if (total > ANALYZE_ABOVE) await store.db.execute(sql`analyze staged, problems, versions, spent_versions`);
  const counts = await store.transaction(async (tx) => {
    // The row's lock makes imports into one dataset, and its deletion, take turns.
    const [dataset] = await tx.db
      .insert(datasets)
      .values({ name })
      .onConflictDoUpdate({ target: datasets.name, set: { created_at: sql`${datasets.created_at}` } })
      .returning({ key: datasets.key });
    if (!dataset) throw new NearmissError("internal", "the dataset was not recorded");
    const match = matching(importKey, dataset.key);
    const overtaken = sql`select from staged s left join problems p on ${match} where s.import_key = ${importKey}
      and s.attached is not null and (s.attached_base is distinct from p.attached or (s.suite is null and p.key is null))`;
    if ((await countOf(tx, overtaken)) > 0) {
      throw new NearmissError("unavailable", "the dataset was changed during this import: run it again");
    }
    const known = await updateKnown(tx, match);
    const added = await addNew(tx, importKey, dataset.key, name);
    if (added + known.updated > 0) {
      await tx.db.update(imports).set({ dataset_key: dataset.key }).where(eq(imports.key, importKey));
      await tx.db.delete(staged).where(eq(staged.import_key, importKey));
      tx.announceChange({ dataset: name });
    }
    return { added, ...known, unchanged: total - added - known.updated };
  });
  if (counts.added > ANALYZE_ABOVE) await store.db.execute(sql`analyze problems, versions`).catch(() => {});
  return counts;
}
