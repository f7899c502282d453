import { readMigrationFiles } from "drizzle-orm/migrator";
import { NearmissError } from "../domain/errors.js";
import { packagePath } from "../domain/package-path.js";
import type { Query } from "./driver.js";

const MIGRATION_LOCK = 0x6e6d0001;

/** Applies the missing migrations. Call it in a transaction: processes that start together then take turns. */
export async function migrate(query: Query): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder: packagePath("migrations") });
  await query(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`, [], "array");

  await query("create table if not exists nearmiss_migrations (id bigint primary key)", [], "array");
  const rows = (await query("select id from nearmiss_migrations", [], "array")) as [string | number][];
  const applied = new Set(rows.map(([id]) => Number(id)));
  if ([...applied].some((id) => !known.some((migration) => migration.folderMillis === id))) {
    throw new NearmissError("unavailable", "the database was written by a newer nearmiss: upgrade this one");
  }
  for (const migration of known.filter(({ folderMillis }) => !applied.has(folderMillis))) {
    await query(migration.sql.join("\n"), [], "array");
    await query("insert into nearmiss_migrations values ($1)", [migration.folderMillis], "array");
  }
}
