import { and, asc, eq, type SQL, sql } from "drizzle-orm";
import { NearmissError } from "../domain/errors.js";
import { LIMITS } from "../domain/limits.js";
import { type Suite, suiteOf } from "../domain/problem.js";
import { formatProblemRef, type ProblemRef } from "../domain/problem-ref.js";
import { bareTest, type Test } from "../domain/test.js";
import { type Drafts, draft, draftText, readBlobs, readLargeBlobs } from "./blobs.js";
import { datasets, problems, versions } from "./schema.js";
import type { Connection, Transaction } from "./store.js";

/** `original` is the suite first imported, and `imported` the one last imported. */
export type SuiteChoice = "original" | "imported" | "latest" | number;

/** A large test is a document of its own, which every version and dataset that has it shares. */
type TestLink = { blob: string } & Pick<Test, "public" | "cluster" | "provenance">;

export interface SuiteDocument {
  format: 1;
  suite: Omit<Suite, "tests"> & { tests: (Test | TestLink)[] };
}

export interface VersionInfo {
  version: number;
  tests: number;
  origin: "import" | "evolve" | "curator";
  note: string | null;
  created_at: string;
}

const LARGE_TEST_BYTES = 8192;
const MAX_VERSION = 2 ** 31 - 1;

function contentBytes(test: Test, json: string): number {
  return "input" in test ? Buffer.byteLength(test.input) + Buffer.byteLength(test.output) : Buffer.byteLength(json);
}

function tooLarge(what: string, limit: number): NearmissError {
  return new NearmissError("too_large", `${what} is over the limit of ${limit / 1024 / 1024} MB`);
}

/** Adds a suite's documents to the drafts and returns its hash. Throws `too_large` beyond the limits. */
export function draftSuite(drafts: Drafts, suite: Suite): string {
  let total = 0;
  const tests = suite.tests.map((test, position): Test | TestLink => {
    const bare = bareTest(test);
    const json = JSON.stringify(bare);
    const bytes = contentBytes(test, json);
    total += bytes;
    if (bytes > LIMITS.testBytes) throw tooLarge(`tests[${position}]`, LIMITS.testBytes);
    if (total > LIMITS.suiteBytes) throw tooLarge("the suite", LIMITS.suiteBytes);
    if (json.length < LARGE_TEST_BYTES) return test;
    const blob = draftText(drafts, json, bare);
    return { blob, public: test.public, cluster: test.cluster, provenance: test.provenance };
  });
  return draft(drafts, { format: 1, suite: { ...suiteOf(suite), tests } } satisfies SuiteDocument);
}

/** Fetches the large tests that a stored suite links to. */
export async function expandSuite(connection: Connection, { suite }: SuiteDocument): Promise<Suite> {
  const read = await readLargeBlobs(
    connection,
    suite.tests.map((test) => ("blob" in test ? test.blob : null)),
  );
  const tests = suite.tests.map((test) => {
    if (!("blob" in test)) return test;
    const { blob, ...notes } = test;
    return { ...read<Test>(blob), ...notes };
  });
  return { ...suite, tests };
}

export async function readSuite(connection: Connection, hash: string): Promise<Suite> {
  const read = await readBlobs(connection, [hash]);
  return expandSuite(connection, read<SuiteDocument>(hash));
}

/** The condition that joins a problem to the chosen one of its versions. */
export function chosenVersion(choice: SuiteChoice): SQL | undefined {
  const version = typeof choice === "number" ? Math.min(choice, MAX_VERSION) : problems[choice];
  return and(eq(versions.problem_key, problems.key), eq(versions.version, version));
}

export function unknownDataset(name: string): NearmissError {
  return new NearmissError("not_found", `no dataset is named ${JSON.stringify(name)}`);
}

export function unknownProblem({ dataset, id }: ProblemRef): NearmissError {
  const problem = JSON.stringify(id.slice(0, 200));
  return new NearmissError("not_found", `dataset ${JSON.stringify(dataset)} has no problem ${problem}`);
}

export interface ResolvedSuite {
  problemKey: number;
  version: number;
  /** Of the suite's content, for `readSuite`. */
  hash: string;
}

/** Finds the version that a reference means now. The error says which of the dataset, problem and version is missing. */
export async function resolveSuite(
  { db }: Connection,
  ref: ProblemRef,
  choice: SuiteChoice = ref.version ?? "latest",
): Promise<ResolvedSuite> {
  const [row] = await db
    .select({
      problemKey: problems.key,
      original: problems.original,
      latest: problems.latest,
      version: versions.version,
      hash: versions.suite,
    })
    .from(datasets)
    .leftJoin(problems, and(eq(problems.dataset_key, datasets.key), eq(problems.id, ref.id)))
    .leftJoin(versions, chosenVersion(choice))
    .where(eq(datasets.name, ref.dataset));
  if (!row) throw unknownDataset(ref.dataset);
  const { problemKey, version, hash, original, latest } = row;
  if (problemKey === null) throw unknownProblem(ref);
  if (version === null || hash === null) {
    const name = formatProblemRef({ dataset: ref.dataset, id: ref.id });
    const known = original === latest ? `its only version is ${latest}` : `its versions are ${original} to ${latest}`;
    throw new NearmissError("not_found", `${name} has no version ${choice}: ${known}`);
  }
  return { problemKey, version, hash };
}

export async function listVersions({ db }: Connection, problemKey: number): Promise<VersionInfo[]> {
  const rows = await db
    .select()
    .from(versions)
    .where(eq(versions.problem_key, problemKey))
    .orderBy(asc(versions.version));
  return rows.map(({ version, tests, origin, note, created_at }) => ({
    version,
    tests,
    origin,
    note,
    created_at: created_at.toISOString(),
  }));
}

/** Locks a problem until the transaction ends, and says whether `version` is still its latest. */
export async function lockAtVersion({ db }: Transaction, problemKey: number, version: number): Promise<boolean> {
  const [row] = await db
    .select({ latest: problems.latest })
    .from(problems)
    .where(eq(problems.key, problemKey))
    .for("no key update");
  return row?.latest === version;
}

/** Makes a stored suite the problem's next version, and returns its number. */
export async function addVersion(
  tx: Transaction,
  ref: ProblemRef,
  next: Pick<typeof versions.$inferInsert, "problem_key" | "suite" | "tests" | "origin" | "note">,
): Promise<number> {
  const [row] = await tx.db
    .update(problems)
    .set({ latest: sql`${problems.latest} + 1`, tests_after: next.tests })
    .where(eq(problems.key, next.problem_key))
    .returning({ version: problems.latest });
  if (!row) throw unknownDataset(ref.dataset);
  await tx.db.insert(versions).values({ ...next, version: row.version });
  tx.announceChange({ dataset: ref.dataset, id: ref.id });
  return row.version;
}
