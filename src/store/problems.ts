import { and, asc, eq, gt, gte, type SQL, sql } from "drizzle-orm";
import type { Problem } from "../domain/problem.js";
import type { ProblemRef } from "../domain/problem-ref.js";
import type { Solution } from "../domain/program.js";
import { readBlobs } from "./blobs.js";
import { findDataset } from "./datasets.js";
import { mergeSolutions } from "./merge-solutions.js";
import { matchesFilter, type ProblemFilter, type ProblemSummary, summaryOf } from "./problem-list.js";
import { problems, reports, versions } from "./schema.js";
import type { Connection } from "./store.js";
import {
  chosenVersion,
  expandSuite,
  resolveSuite,
  type SuiteChoice,
  type SuiteDocument,
  unknownDataset,
} from "./suites.js";

export type Details = Pick<Problem, "statement" | "spec" | "validator" | "generator" | "extra">;
export type Programs = Pick<Problem, "spec" | "validator" | "generator" | "checker">;
/** What evolve wrote for a problem. What a user gave always wins over it. */
export type Additions = Omit<Programs, "checker"> & { solutions?: Solution[] };

export interface StoredProblem {
  /** With the chosen suite. What evolve added is left out for `original` and `imported`. */
  problem: Problem;
  version: number;
  summary: ProblemSummary;
  key: number;
  datasetKey: number;
  revision: number;
  /** The hash of the suite. */
  hash: string;
  additions: Additions;
}

export interface ProblemSelection extends ProblemFilter {
  /** Default: latest. With a number, problems that lack that version are left out. */
  suite?: SuiteChoice;
  min_tests?: number;
}

const PAGE_ROWS = 200;
const GROUP_BYTES = 4 * 1024 * 1024;

function bytesOf(hashes: SQL): SQL<number> {
  return sql`(select sum(octet_length(body)) from blobs where hash in (${hashes}))`.mapWith(Number);
}

function selectRows({ db }: Connection, choice: SuiteChoice, where: SQL | undefined) {
  return db
    .select({
      row: problems,
      version: versions.version,
      hash: versions.suite,
      settings: reports.settings,
      bytes: bytesOf(sql`${versions.suite}, ${problems.details}, ${problems.solutions}, ${problems.attached}`),
    })
    .from(problems)
    .innerJoin(versions, chosenVersion(choice))
    .leftJoin(reports, eq(reports.key, problems.report_key))
    .where(where)
    .orderBy(asc(problems.position))
    .limit(PAGE_ROWS);
}
type Row = Awaited<ReturnType<typeof selectRows>>[number];

async function* assemble(connection: Connection, rows: Row[], choice: SuiteChoice): AsyncGenerator<StoredProblem> {
  const read = await readBlobs(
    connection,
    rows.flatMap(({ row, hash }) => [hash, row.details, row.solutions, row.attached, row.programs, row.additions]),
  );
  for (const { row, version, hash, settings } of rows) {
    const additions = row.additions ? read<Additions>(row.additions) : {};
    const asImported = choice === "original" || choice === "imported";
    const { solutions: written = [], ...writtenPrograms } = asImported ? {} : additions;
    const given = mergeSolutions(read(row.solutions), row.attached ? read(row.attached) : []);
    // A checker counts only as part of a suite version.
    const { checker: _checker, ...attachedPrograms } = row.programs ? read<Programs>(row.programs) : {};
    const problem = {
      id: row.id,
      ...writtenPrograms,
      ...read<Details>(row.details),
      ...attachedPrograms,
      ...(await expandSuite(connection, read<SuiteDocument>(hash))),
      solutions: [...given, ...written.filter(({ code }) => !given.some((known) => known.code === code))],
    };
    const { key, dataset_key: datasetKey, revision } = row;
    yield { problem, version, summary: summaryOf(row, settings), key, datasetKey, revision, hash, additions };
  }
}

export async function readProblem(
  connection: Connection,
  ref: ProblemRef,
  choice: SuiteChoice = ref.version ?? "latest",
): Promise<StoredProblem> {
  const { problemKey } = await resolveSuite(connection, ref, choice);
  const rows = await selectRows(connection, choice, eq(problems.key, problemKey));
  for await (const stored of assemble(connection, rows, choice)) return stored;
  throw unknownDataset(ref.dataset);
}

/** A dataset's problems in import order. Memory holds a few megabytes and one suite at a time. */
export async function* streamProblems(
  connection: Connection,
  dataset: string,
  selection: ProblemSelection = {},
): AsyncGenerator<StoredProblem> {
  const { suite = "latest", min_tests = 0 } = selection;
  const datasetKey = await findDataset(connection, dataset);
  const wanted = and(matchesFilter(datasetKey, selection), gte(versions.tests, min_tests));
  for (let after = -1; ; ) {
    const page = await selectRows(connection, suite, and(wanted, gt(problems.position, after)));
    const last = page.at(-1);
    if (!last) break;
    after = last.row.position;
    while (page.length > 0) {
      let bytes = 0;
      const over = page.findIndex((row) => {
        bytes += row.bytes;
        return bytes > GROUP_BYTES;
      });
      yield* assemble(connection, page.splice(0, over < 0 ? page.length : Math.max(1, over)), suite);
    }
  }
  // A dataset that was deleted half-way must not pass for a short one.
  if ((await findDataset(connection, dataset)) !== datasetKey) throw unknownDataset(dataset);
}
