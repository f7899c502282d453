import { and, asc, eq, gte, ilike, isNotNull, isNull, lte, not, or, type SQL, sql } from "drizzle-orm";
import type { EvolveReport, Flag } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import { findDataset, HARM, hasFlagAmong, IS_FLAGGED } from "./datasets.js";
import { escapeText, problems, reports } from "./schema.js";
import type { Connection } from "./store.js";
import { unknownProblem } from "./suites.js";

/** A problem's row in a list. */
export interface ProblemSummary {
  id: string;
  /** The start of its statement. */
  title: string;
  original: number;
  imported: number;
  latest: number;
  /** In the suite last imported, and in the latest. */
  tests_before: number;
  tests_after: number;
  solutions: number;
  /** The best that evolve has made of the imported tests; null before it has run. */
  outcome: EvolveReport["outcome"] | null;
  hardened: boolean;
  flags: Flag["kind"][];
  /** Of the last evolve. */
  settings: EvolveSettings | null;
  /** The last evolve's pool of faults, mutants included. */
  faults: number;
  faults_caught: number;
  /** Labelled solutions, and how the latest suite treats them. */
  wrong: number;
  wrong_caught: number;
  right: number;
  right_kept: number;
  /** Whether evolve saw the solutions behind the last four figures. An audit on unseen ones replaces them. */
  in_sample: boolean;
  /** Rollouts that the server has graded, and accepted. */
  graded: number;
  accepted: number;
  /** The share of graded rollouts that were accepted; with none, the share of stored ones that pass the suite. */
  pass_rate: number | null;
}

export interface ProblemFilter {
  ids?: string[];
  /** Text in the id or the title, in any case. */
  search?: string;
  outcome?: EvolveReport["outcome"] | "not_evolved";
  hardened?: boolean;
  /** Whether it has any flag. */
  flagged?: boolean;
  flag?: string;
  /** Whether it rejects a right solution, or has a flag that a person can settle. */
  to_review?: boolean;
  /** Any one of these. */
  flags?: string[];
  /** Of the rollouts that the server has graded. */
  solved?: "always" | "never";
  min_pass_rate?: number;
  max_pass_rate?: number;
}

const PASS_RATE = sql`coalesce(${problems.accepted}::float8 / nullif(${problems.graded}, 0), ${problems.pass_at_1})`;

const SORT_KEYS = {
  position: sql`${problems.position}`,
  id: sql`${problems.id} collate "C"`,
  tests_before: sql`${problems.tests_before}`,
  tests_after: sql`${problems.tests_after}`,
  solutions: sql`${problems.solution_count} + ${problems.attached_count}`,
  outcome: sql`${problems.outcome}`,
  flags: sql`cardinality(${problems.flags})`,
  faults_caught: sql`${problems.faults_caught}::float8 / nullif(${problems.faults}, 0)`,
  wrong_caught: sql`${problems.wrong_caught}::float8 / nullif(${problems.wrong}, 0)`,
  right_kept: sql`${problems.right_kept}::float8 / nullif(${problems.right}, 0)`,
  graded: sql`${problems.graded}`,
  pass_rate: PASS_RATE,
  // Among equals, the one that has been trained on more does more harm.
  harm: sql`${HARM} + 1.0 / (2 + ${problems.graded})`,
};
export type ProblemSort = keyof typeof SORT_KEYS;
export const PROBLEM_SORTS = Object.keys(SORT_KEYS) as [ProblemSort, ...ProblemSort[]];

function given<Value>(value: Value | undefined, condition: (value: Value) => SQL | undefined): SQL | undefined {
  return value === undefined ? undefined : condition(value);
}

function whether(wanted: boolean | undefined, condition: SQL): SQL | undefined {
  return given(wanted, (yes) => (yes ? condition : not(condition)));
}

function mentions(search: string): SQL | undefined {
  const pattern = sql`${`%${escapeText(search.trim()).replace(/[\\%_]/g, "\\$&")}%`}`;
  return or(ilike(problems.id, pattern), ilike(problems.title, pattern));
}

export function matchesFilter(datasetKey: number, filter: ProblemFilter): SQL | undefined {
  return and(
    eq(problems.dataset_key, datasetKey),
    given(filter.ids, (ids) => sql`${problems.id} = any(${sql.param(ids.map(escapeText))}::text[])`),
    given(filter.search, mentions),
    given(filter.outcome, (kind) =>
      kind === "not_evolved" ? isNull(problems.outcome) : sql`${problems.outcome} = ${kind}`,
    ),
    whether(filter.hardened, sql`(${and(isNotNull(problems.outcome), eq(problems.outcome, "hardened"))})`),
    whether(filter.flagged, IS_FLAGGED),
    whether(filter.to_review, sql`(${HARM} is not null)`),
    given(filter.flags, hasFlagAmong),
    given(filter.flag, (flag) => sql`${escapeText(flag)} = any(${problems.flags})`),
    given(filter.solved, (how) =>
      and(gte(problems.graded, 1), eq(problems.accepted, how === "never" ? 0 : problems.graded)),
    ),
    given(filter.min_pass_rate, (rate) => gte(PASS_RATE, rate)),
    given(filter.max_pass_rate, (rate) => lte(PASS_RATE, rate)),
  );
}

export function summaryOf(row: typeof problems.$inferSelect, settings: EvolveSettings | null): ProblemSummary {
  const { id, title, original, imported, latest, tests_before, tests_after, outcome, flags } = row;
  const { faults, faults_caught, wrong, wrong_caught, right, right_kept, in_sample, graded, accepted } = row;
  return {
    ...{ id, title, original, imported, latest, tests_before, tests_after },
    solutions: row.solution_count + row.attached_count,
    ...{ outcome, hardened: outcome === "hardened", flags, settings },
    ...{ faults, faults_caught, wrong, wrong_caught, right, right_kept, in_sample, graded, accepted },
    pass_rate: graded > 0 ? accepted / graded : row.pass_at_1,
  };
}

export interface ProblemPage {
  sort?: ProblemSort;
  order?: "asc" | "desc";
  offset?: number;
  limit?: number;
}

/** One page of a dataset's problems, and how many match in all. */
export async function listProblems(
  connection: Connection,
  dataset: string,
  options: ProblemFilter & ProblemPage = {},
): Promise<{ total: number; problems: ProblemSummary[] }> {
  const { sort = "position", order = "asc", offset = 0, limit = 50 } = options;
  const where = matchesFilter(await findDataset(connection, dataset), options);
  const ordering = [
    sql`${SORT_KEYS[sort]} ${order === "asc" ? sql`asc` : sql`desc`} nulls last`,
    asc(problems.position),
  ];
  const { db } = connection;
  // Sorting the keys alone is several times quicker than sorting whole rows.
  const page = db
    .select({ key: problems.key })
    .from(problems)
    .where(where)
    .orderBy(...ordering)
    .offset(offset)
    .limit(limit);
  const rows = await db
    .select({ row: problems, settings: reports.settings })
    .from(problems)
    .leftJoin(reports, eq(reports.key, problems.report_key))
    .where(sql`${problems.key} in ${page}`)
    .orderBy(...ordering);
  return {
    total: await db.$count(problems, where),
    problems: rows.map(({ row, settings }) => summaryOf(row, settings)),
  };
}

export async function matchingIds(
  connection: Connection,
  dataset: string,
  filter: ProblemFilter,
): Promise<Set<string>> {
  const where = matchesFilter(await findDataset(connection, dataset), filter);
  return new Set((await connection.db.select({ id: problems.id }).from(problems).where(where)).map(({ id }) => id));
}

/** Throws `not_found` for an unknown dataset, or for the first of the ids that it lacks. */
export async function demandProblems(connection: Connection, dataset: string, ids: string[]): Promise<void> {
  const known = await matchingIds(connection, dataset, { ids });
  const id = ids.find((wanted) => !known.has(wanted));
  if (id !== undefined) throw unknownProblem({ dataset, id });
}
