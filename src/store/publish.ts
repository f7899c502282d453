import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { countFaults } from "../domain/count-faults.js";
import type { EvolveReport, FaultReport } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import { contentHash } from "../domain/hash.js";
import type { Suite } from "../domain/problem.js";
import { showAuditInSummaries } from "./audits.js";
import { type Drafts, draft, writeDatasetBlobs } from "./blobs.js";
import { mergeSolutions } from "./merge-solutions.js";
import type { Additions, StoredProblem } from "./problems.js";
import { REPORT_FORMAT } from "./reports.js";
import { problems, reports } from "./schema.js";
import type { Connection, Store, Transaction } from "./store.js";
import { addVersion, draftSuite, lockAtVersion } from "./suites.js";

/** One run of evolve on a stored problem. */
export interface Evolved {
  dataset: string;
  base: StoredProblem;
  settings: EvolveSettings;
  /** Ids of the solutions that evolve was shown. */
  seen: string[];
  suite: Suite;
  report: EvolveReport;
  additions?: Additions;
}

/** Raised when evolve's checks grow stricter, so that it skips no suite that was made under the older ones. */
const CHECKS = 2;

/** The job's budget matters only to a problem that ran into a budget. */
function settingsHash(settings: EvolveSettings, overBudget: boolean): string {
  const entries = Object.entries({
    ...settings,
    checks: CHECKS,
    job_tokens: overBudget ? (settings.job_tokens ?? 0) : undefined,
  });
  return contentHash(entries.filter(([, value]) => value !== undefined).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Holds for a row of `problems` that was evolved with these settings, and whose inputs and suite have not changed since. */
export function isEvolved(settings: EvolveSettings): SQL {
  const hashes = [settingsHash(settings, false), settingsHash(settings, true)];
  const sameInputs = and(
    eq(reports.problem_key, problems.key),
    eq(reports.revision, problems.revision),
    eq(reports.version, problems.latest),
  );
  return sql`exists (select from ${reports} where ${and(sameInputs, inArray(reports.settings_hash, hashes))})`;
}

export async function wasEvolved({ db }: Connection, problemKey: number, settings: EvolveSettings): Promise<boolean> {
  return (await db.$count(problems, and(eq(problems.key, problemKey), isEvolved(settings)))) > 0;
}

function summaryColumns({ report }: Evolved): Partial<typeof problems.$inferInsert> {
  const caught = (faults: FaultReport[]): number => countFaults(faults.filter(({ killed_by }) => killed_by.length > 0));
  const wrong = report.faults.filter(({ origin }) => origin === "wrong");
  const right = report.references.filter(({ voted }) => !voted).length;
  return {
    outcome: report.outcome,
    flags: [...new Set(report.flags.map(({ kind }) => kind))],
    faults: countFaults(report.faults),
    faults_caught: caught(report.faults),
    wrong: countFaults(wrong),
    wrong_caught: caught(wrong),
    right: right + (report.references_failing ?? 0),
    right_kept: right,
    in_sample: true,
    pass_at_1: report.rounds.at(-1)?.pass_at_1 ?? null,
  };
}

/**
 * Writes the run's large parts, which nobody can see yet, and returns the step that publishes it. That step gives the
 * version that it leaves, or undefined, with nothing changed, where the problem has gained a version since it was read.
 */
export async function preparePublication(
  store: Store,
  evolved: Evolved,
): Promise<(tx: Transaction) => Promise<number | undefined>> {
  const { dataset, base, settings, seen, suite, report, additions } = evolved;
  const drafts: Drafts = new Map();
  const next = { problem_key: base.key, suite: draftSuite(drafts, suite), tests: suite.tests.length };
  const added =
    additions &&
    draft(drafts, {
      spec: additions.spec ?? base.additions.spec,
      validator: additions.validator ?? base.additions.validator,
      generator: additions.generator ?? base.additions.generator,
      solutions: mergeSolutions(base.additions.solutions ?? [], additions.solutions ?? []),
    } satisfies Additions);
  await writeDatasetBlobs(store, base.datasetKey, drafts);
  const overBudget = report.flags.some(({ kind }) => kind === "model_budget");
  return async (tx) => {
    if (!(await lockAtVersion(tx, base.key, base.version))) return undefined;
    const ref = { dataset, id: base.problem.id };
    const version = next.suite !== base.hash ? await addVersion(tx, ref, { ...next, origin: "evolve" }) : base.version;
    const [row] = await tx.db
      .insert(reports)
      .values({
        ...{ problem_key: base.key, base: base.version, version, revision: base.revision, seen },
        ...{ settings, settings_hash: settingsHash(settings, overBudget), format: REPORT_FORMAT, body: report },
      })
      .returning({ key: reports.key });
    await tx.db
      .update(problems)
      .set({ ...summaryColumns(evolved), report_key: row?.key, additions: added })
      .where(eq(problems.key, base.key));
    if (version === base.version) {
      // The suite is still the one that was audited, and an audit's figures are worth more than evolve's own.
      await showAuditInSummaries(tx, eq(problems.key, base.key));
      tx.announceChange(ref);
    }
    return version;
  };
}
