import { and, asc, eq, exists, isNotNull, or, sql } from "drizzle-orm";
import { NearmissError } from "../domain/errors.js";
import { contentHash } from "../domain/hash.js";
import { isStdio, type Suite } from "../domain/problem.js";
import type { ProblemRef } from "../domain/problem-ref.js";
import { bareTest, type Input, inputOf, type ScriptTest, showInput, type Test } from "../domain/test.js";
import { type Drafts, draft, readBlobs, writeDatasetBlobs } from "./blobs.js";
import { findDataset } from "./datasets.js";
import type { Programs } from "./problems.js";
import { disabledTests, problems } from "./schema.js";
import type { Connection, Store, Transaction } from "./store.js";
import { addVersion, draftSuite, lockAtVersion, readSuite, resolveSuite } from "./suites.js";

// What a curator decides about a problem outlasts later imports and evolves.

export interface DisabledTest {
  id: string;
  /** Evolve never proposes this input again. */
  input_id: string;
  test: Test;
  reason: string | null;
}

export type ProgramChanges = { [Role in keyof Programs]?: Programs[Role] | null };

/** A test's name, which is the same in every version that has it. */
export function testId(test: Test): string {
  return contentHash(Object.entries(bareTest(test)).sort(([a], [b]) => (a < b ? -1 : 1))).slice(0, 12);
}

export function inputId(test: Input | ScriptTest): string {
  return contentHash("script" in test ? showInput(test) : inputOf(test)).slice(0, 24);
}

export async function readDisabledTests(connection: Connection, problemKey: number): Promise<DisabledTest[]> {
  const rows = await connection.db
    .select()
    .from(disabledTests)
    .where(eq(disabledTests.problem_key, problemKey))
    .orderBy(asc(disabledTests.created_at));
  const read = await readBlobs(
    connection,
    rows.map(({ test }) => test),
  );
  return rows.map(({ test_id, input_id, test, reason }) => ({ id: test_id, input_id, test: read<Test>(test), reason }));
}

interface Current {
  key: number;
  suite: Suite;
  programs: Programs;
  disabled: DisabledTest[];
}

interface Edit {
  /** Becomes the next version, unless it equals the latest. */
  suite?: Suite;
  note?: string;
  write?: (tx: Transaction) => Promise<unknown>;
}

/** Edits a problem's latest version, starting again if another appears meanwhile. Returns the version that it leaves. */
async function curate(
  store: Store,
  ref: ProblemRef,
  plan: (current: Current, drafts: Drafts) => Edit,
): Promise<number> {
  for (;;) {
    const { problemKey: key, version, hash } = await resolveSuite(store, ref, "latest");
    const programsOf = async ({ db }: Connection): Promise<string | null> =>
      (await db.select({ hash: problems.programs }).from(problems).where(eq(problems.key, key)))[0]?.hash ?? null;
    const stored = await programsOf(store);
    const programs = stored ? (await readBlobs(store, [stored]))<Programs>(stored) : {};
    const current = {
      key,
      programs,
      suite: await readSuite(store, hash),
      disabled: await readDisabledTests(store, key),
    };
    const drafts: Drafts = new Map();
    const { suite, note, write } = plan(current, drafts);
    const next = suite && { problem_key: key, suite: draftSuite(drafts, suite), tests: suite.tests.length, note };
    await writeDatasetBlobs(store, await findDataset(store, ref.dataset), drafts);
    const left = await store.transaction(async (tx) => {
      if (!(await lockAtVersion(tx, key, version)) || (await programsOf(tx)) !== stored) return undefined;
      await write?.(tx);
      return next && next.suite !== hash ? addVersion(tx, ref, { ...next, origin: "curator" }) : version;
    });
    if (left !== undefined) return left;
  }
}

/** Makes a version without the test. Disabling it again changes nothing. */
export function disableTest(store: Store, ref: ProblemRef, id: string, reason?: string): Promise<number> {
  return curate(store, ref, ({ key, suite, disabled }, drafts) => {
    const test = suite.tests.find((candidate) => testId(candidate) === id);
    if (!test && disabled.some((known) => known.id === id)) return {};
    if (!test) throw new NearmissError("not_found", `the latest suite has no test ${JSON.stringify(id)}`);
    const tests = suite.tests.filter((candidate) => testId(candidate) !== id);
    if (tests.length === 0) throw new NearmissError("invalid_input", "a suite's last test cannot be disabled");
    const row = { problem_key: key, test_id: id, input_id: inputId(test), test: draft(drafts, test), reason };
    return {
      suite: { ...suite, tests },
      note: `disabled test ${id}${reason ? `: ${reason}` : ""}`,
      write: ({ db }) => db.insert(disabledTests).values(row).onConflictDoNothing(),
    };
  });
}

/** Makes a version with a disabled test back in it, at the end. */
export function enableTest(store: Store, ref: ProblemRef, id: string): Promise<number> {
  return curate(store, ref, ({ key, suite, disabled }) => {
    const present = suite.tests.some((test) => testId(test) === id);
    const test = disabled.find((known) => known.id === id)?.test;
    if (!test && present) return {};
    if (!test) throw new NearmissError("not_found", `no test ${JSON.stringify(id)} is disabled`);
    if (isStdio(suite) !== "input" in test) {
      throw new NearmissError("invalid_input", "a problem has stdio tests, or call and script tests, never both");
    }
    // Its cluster was numbered for another version.
    const { cluster: _cluster, ...restored } = test;
    return {
      suite: present ? suite : { ...suite, tests: [...suite.tests, restored] },
      note: `enabled test ${id}`,
      write: ({ db }) =>
        db.delete(disabledTests).where(and(eq(disabledTests.problem_key, key), eq(disabledTests.test_id, id))),
    };
  });
}

/** Attaches programs, or with null takes attached ones off. A checker decides rewards, so it makes a version. */
export function attachPrograms(store: Store, ref: ProblemRef, changes: ProgramChanges): Promise<number> {
  return curate(store, ref, ({ key, suite, programs }, drafts) => {
    const pick = <Role extends keyof Programs>(role: Role): Programs[Role] =>
      changes[role] === undefined ? programs[role] : (changes[role] ?? undefined);
    const next = {
      spec: pick("spec"),
      validator: pick("validator"),
      generator: pick("generator"),
      checker: pick("checker"),
    };
    const checker = changes.checker === undefined ? suite.checker : next.checker;
    if (contentHash([next, checker]) === contentHash([programs, suite.checker])) return {};
    const row = { programs: draft(drafts, next), revision: sql`${problems.revision} + 1` };
    return {
      suite: { ...suite, checker },
      note: checker ? "attached a checker" : "removed the checker",
      write: ({ db }) => db.update(problems).set(row).where(eq(problems.key, key)),
    };
  });
}

/** Takes disabled tests out of freshly imported suites, and gives them their attached checker. */
export async function reapplyCuration(store: Store, dataset: string): Promise<void> {
  const { db } = store;
  const hasDisabled = exists(db.select().from(disabledTests).where(eq(disabledTests.problem_key, problems.key)));
  const inDataset = eq(problems.dataset_key, await findDataset(store, dataset));
  const curated = await db
    .select({ id: problems.id })
    .from(problems)
    .where(and(inDataset, eq(problems.latest, problems.imported), or(hasDisabled, isNotNull(problems.programs))));
  for (const { id } of curated) {
    await curate(store, { dataset, id }, ({ suite, programs, disabled }) => {
      const tests = suite.tests.filter((test) => !disabled.some((known) => known.id === testId(test)));
      const checker = programs.checker ?? suite.checker;
      return tests.length > 0 ? { suite: { ...suite, tests, checker }, note: "kept the curator's changes" } : {};
    });
  }
}
