import { and, asc, desc, eq, gte, lte, sql } from "drizzle-orm";
import { NearmissError } from "../domain/errors.js";
import type { EvolveReport } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { ProblemRef } from "../domain/problem-ref.js";
import { reports } from "./schema.js";
import type { Connection } from "./store.js";
import { resolveSuite } from "./suites.js";

export const REPORT_FORMAT = 2;

export interface StoredReport {
  report: EvolveReport;
  settings: EvolveSettings;
  /** The version that evolve started from. */
  base: number;
  /** The version that it left. The report's test positions are positions in this one. */
  version: number;
  /** Ids of the solutions that evolve was shown. */
  seen: string[];
  /** Format 1 has no `not_run`, so there a test that makes no kill may or may not have been passed. */
  tells_passes: boolean;
  created_at: string;
}

function toStoredReport(row: typeof reports.$inferSelect): StoredReport {
  const { format, body, settings, base, version, seen, created_at } = row;
  if (format > REPORT_FORMAT) {
    throw new NearmissError("unavailable", "this report was written by a newer nearmiss: upgrade this one");
  }
  return {
    report: body as EvolveReport,
    settings,
    base,
    version,
    seen,
    tells_passes: format > 1,
    created_at: created_at.toISOString(),
  };
}

/** The last report on a version, or on one that a curator made it from. Undefined where evolve has not run. */
export async function readReport(connection: Connection, ref: ProblemRef): Promise<StoredReport | undefined> {
  const { problemKey, version } = await resolveSuite(connection, ref);
  const imported = sql`(select max(version) from versions
    where problem_key = ${problemKey} and origin = 'import' and version <= ${version})`;
  const [row] = await connection.db
    .select()
    .from(reports)
    .where(and(eq(reports.problem_key, problemKey), lte(reports.version, version), gte(reports.version, imported)))
    .orderBy(desc(reports.key))
    .limit(1);
  return row && toStoredReport(row);
}

/** Every report on a problem, oldest first. */
export async function listReports({ db }: Connection, problemKey: number): Promise<StoredReport[]> {
  const rows = await db.select().from(reports).where(eq(reports.problem_key, problemKey)).orderBy(asc(reports.key));
  return rows.map(toStoredReport);
}
