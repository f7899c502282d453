import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  customType,
  doublePrecision,
  index,
  integer,
  pgTable,
  primaryKey,
  text,
  timestamp,
  uniqueIndex,
  uuid,
} from "drizzle-orm/pg-core";
import type { EvolveReport, Flag } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { Language } from "../domain/program.js";
import type { ItemResult, ItemState, JobState, JobTotals } from "./job-records.js";

// After a change here, `npx drizzle-kit generate --dialect postgresql --schema src/store/schema.ts --out migrations`.

/** `text` and `jsonb` refuse NUL and mangle lone surrogates, so users' strings are stored with JSON's escapes. */
export function escapeText(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}

const anyText = customType<{ data: string; driverData: string }>({
  dataType: () => "text",
  toDriver: escapeText,
  fromDriver: (stored) => JSON.parse(`"${stored}"`),
});

const json = customType<{ data: unknown; driverData: string }>({
  dataType: () => "text",
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (stored) => JSON.parse(stored),
});

const key = () => integer().primaryKey().generatedAlwaysAsIdentity();
const count = () => integer().notNull().default(0);
const bigCount = () => bigint({ mode: "number" }).notNull().default(0);
const now = () => timestamp({ withTimezone: true }).notNull().defaultNow();
const CASCADE = { onDelete: "cascade" } as const;
const datasetKey = () => integer().references(() => datasets.key, CASCADE);
const problemKey = () =>
  integer()
    .notNull()
    .references(() => problems.key, CASCADE);

export const datasets = pgTable("datasets", {
  key: key(),
  name: anyText().notNull().unique(),
  /** The figures of the last audit. */
  audit: json(),
  /** How many audits have started, and the number of the one that is kept. */
  audits_started: count(),
  audit_run: count(),
  created_at: now(),
});

/** One import. Until it commits it has no dataset, and belongs to the process that `owner` names. */
export const imports = pgTable("imports", {
  key: key(),
  dataset_key: datasetKey(),
  owner: integer().notNull(),
  source: anyText(),
  created_at: now(),
});

/** JSON documents by the hash of their text: suites, large tests, statements, lists of solutions. */
export const blobs = pgTable("blobs", { hash: text().primaryKey(), body: text().notNull() });

/** A blob lives as long as some import holds it. */
export const holds = pgTable(
  "holds",
  {
    hash: text()
      .notNull()
      .references(() => blobs.hash),
    import_key: integer()
      .notNull()
      .references(() => imports.key, CASCADE),
  },
  (table) => [primaryKey({ columns: [table.hash, table.import_key] }), index().on(table.import_key)],
);

/** What an import brings for one problem. A problem that only gains solutions has no suite. */
export const staged = pgTable(
  "staged",
  {
    import_key: integer()
      .notNull()
      .references(() => imports.key, CASCADE),
    id: anyText().notNull(),
    position: integer().notNull(),
    title: anyText(),
    suite: text(),
    tests: integer(),
    details: text(),
    solutions: text(),
    solution_count: integer(),
    attached: text(),
    attached_count: integer(),
    /** The attached solutions that `attached` was merged from. */
    attached_base: text(),
  },
  (table) => [primaryKey({ columns: [table.import_key, table.id] })],
);

export const stagedSolutions = pgTable(
  "staged_solutions",
  {
    import_key: integer()
      .notNull()
      .references(() => imports.key, CASCADE),
    id: anyText().notNull(),
    position: integer().notNull(),
    solutions: json().notNull(),
  },
  (table) => [primaryKey({ columns: [table.import_key, table.id, table.position] })],
);

/** Small rows, so that lists sort and page quickly. Content is in `blobs`. */
export const problems = pgTable(
  "problems",
  {
    key: key(),
    dataset_key: datasetKey().notNull(),
    id: anyText().notNull(),
    position: integer().notNull(),
    title: anyText().notNull(),
    /** Blob: the statement, spec, validator, generator and other columns. */
    details: text().notNull(),
    /** Blob: the row's own solutions. */
    solutions: text().notNull(),
    /** Blob: solutions from solutions files. */
    attached: text(),
    /** Blob: the spec, validator, generator and checker that a curator attached. */
    programs: text(),
    /** Blob: what evolve added. */
    additions: text(),
    /** Rises when anything that evolve reads is changed by something other than evolve. */
    revision: count(),
    original: integer().notNull(),
    imported: integer().notNull(),
    latest: integer().notNull(),
    solution_count: count(),
    attached_count: count(),
    tests_before: count(),
    tests_after: count(),
    /** The last report since the tests were imported. */
    report_key: integer(),
    outcome: text().$type<EvolveReport["outcome"]>(),
    flags: text().array().$type<Flag["kind"][]>().notNull().default(sql`'{}'`),
    /** The last evolve's pool, mutants included. */
    faults: count(),
    faults_caught: count(),
    /** Solutions known to be wrong or right, and how the latest suite treats them: from evolve, or a later audit. */
    wrong: count(),
    wrong_caught: count(),
    right: count(),
    right_kept: count(),
    in_sample: boolean().notNull().default(true),
    pass_at_1: doublePrecision(),
    graded: bigCount(),
    accepted: bigCount(),
  },
  (table) => [uniqueIndex().on(table.dataset_key, table.id), index().on(table.dataset_key, table.position)],
);

export const versions = pgTable(
  "versions",
  {
    problem_key: problemKey(),
    version: integer().notNull(),
    suite: text().notNull(),
    tests: integer().notNull(),
    origin: text().$type<"import" | "evolve" | "curator">().notNull(),
    note: anyText(),
    created_at: now(),
  },
  (table) => [primaryKey({ columns: [table.problem_key, table.version] })],
);

/** The first free version number of each deleted problem, so that a pinned reference never changes its meaning. */
export const spentVersions = pgTable(
  "spent_versions",
  { dataset: anyText().notNull(), id: anyText().notNull(), next: integer().notNull() },
  (table) => [primaryKey({ columns: [table.dataset, table.id] })],
);

export const disabledTests = pgTable(
  "disabled_tests",
  {
    problem_key: problemKey(),
    /** The hashes of the whole test, and of its input alone. */
    test_id: text().notNull(),
    input_id: text().notNull(),
    /** Blob: the test. */
    test: text().notNull(),
    reason: anyText(),
    created_at: now(),
  },
  (table) => [primaryKey({ columns: [table.problem_key, table.test_id] })],
);

export const reports = pgTable(
  "reports",
  {
    key: key(),
    problem_key: problemKey(),
    /** The version that evolve started from, and the one that it left. */
    base: integer().notNull(),
    version: integer().notNull(),
    revision: integer().notNull(),
    settings: json().$type<EvolveSettings>().notNull(),
    settings_hash: text().notNull(),
    /** Ids of the solutions that evolve was shown. */
    seen: json().$type<string[]>().notNull(),
    format: integer().notNull(),
    body: json().notNull(),
    created_at: now(),
  },
  (table) => [index().on(table.problem_key)],
);

/** What an audit found for one problem. */
export const audits = pgTable(
  "audits",
  {
    problem_key: problemKey(),
    run: integer().notNull(),
    version: integer().notNull(),
    concern: integer().notNull(),
    wrong: count(),
    wrong_caught: count(),
    right: count(),
    right_kept: count(),
    in_sample: boolean().notNull(),
    body: json().notNull(),
    /** The solutions whose verdict went against their label, with their code. */
    misjudged: json().notNull(),
  },
  (table) => [primaryKey({ columns: [table.problem_key, table.run] })],
);

export const rollouts = pgTable(
  "rollouts",
  {
    problem_key: problemKey(),
    id: text().notNull(),
    language: text().$type<Language>().notNull(),
    code: anyText().notNull(),
    version: integer().notNull(),
    passed: integer().notNull(),
    total: integer().notNull(),
    created_at: now(),
  },
  (table) => [primaryKey({ columns: [table.problem_key, table.id] })],
);

export const liveCounts = pgTable(
  "live_counts",
  {
    problem_key: problemKey(),
    version: integer().notNull(),
    graded: bigCount(),
    accepted: bigCount(),
    pass_rate_sum: doublePrecision().notNull(),
  },
  (table) => [primaryKey({ columns: [table.problem_key, table.version] })],
);

/** For each test, how many rollouts failed it and no other. */
export const soleFailures = pgTable(
  "sole_failures",
  { problem_key: problemKey(), version: integer().notNull(), test: integer().notNull(), failures: bigCount() },
  (table) => [primaryKey({ columns: [table.problem_key, table.version, table.test] })],
);

export const modelReplies = pgTable("model_replies", {
  key: text().primaryKey(),
  reply: json().notNull(),
  created_at: now(),
});

export const jobs = pgTable("jobs", {
  id: key(),
  dataset_key: datasetKey().notNull(),
  settings: json().$type<EvolveSettings>().notNull(),
  /** Equal for two submissions of the same command. */
  request_hash: text().notNull(),
  force: boolean().notNull(),
  state: text().$type<JobState>().notNull(),
  error: anyText(),
  /** Problems that needed no queue job, because they were already evolved in this way. */
  skipped: count(),
  totals: json().$type<JobTotals>().notNull(),
  tokens: bigCount(),
  created_at: now(),
  finished_at: timestamp({ withTimezone: true }),
});

/** One problem of a job, and how it ended. Its id is that of its queue job. */
export const jobItems = pgTable(
  "job_items",
  {
    id: uuid().primaryKey().defaultRandom(),
    job_id: integer()
      .notNull()
      .references(() => jobs.id, CASCADE),
    problem_key: problemKey(),
    state: text().$type<Exclude<ItemState, "running">>().notNull(),
    /** The process that took it from the queue. While it has one, it is running. */
    owner: integer(),
    /** The number that the queue gave its last attempt, kept to be shown. */
    attempts: count(),
    error: anyText(),
    result: json().$type<ItemResult>(),
    /** How many rollouts its result shows to be wrong. */
    exposed: count(),
    finished_at: timestamp({ withTimezone: true }),
  },
  (table) => [
    index().on(table.job_id, table.state),
    index().on(table.problem_key),
    index().on(table.owner).where(sql`owner is not null`),
  ],
);
