import { contentHash } from "../domain/hash.js";
import { type Suite, suiteSchema } from "../domain/problem.js";
import type { ProblemRef } from "../domain/problem-ref.js";
import type { Test } from "../domain/test.js";
import { testId } from "../store/curation.js";
import type { Store } from "../store/store.js";
import { readSuite, resolveSuite, type SuiteChoice } from "../store/suites.js";
import type { Service } from "./service.js";
import { type TestView, viewTest } from "./test-view.js";

export interface VersionDiff {
  from: number;
  to: number;
  added: TestView[];
  removed: TestView[];
  kept: number;
  /** The other fields that differ, such as the checker or a limit. */
  changed: { field: string; from: unknown; to: unknown }[];
}

/** The tests of `suite` that `other` lacks. */
export function testsMissingFrom(other: Suite, suite: Suite): Test[] {
  const ids = new Set(other.tests.map(testId));
  return suite.tests.filter((test) => !ids.has(testId(test)));
}

/** The version last imported, where that is older than `version`, and else the one before it, if there is one. */
async function defaultBase(store: Store, ref: ProblemRef, version: number): Promise<number> {
  const imported = await resolveSuite(store, ref, "imported");
  if (imported.version < version) return imported.version;
  return Math.max(version - 1, (await resolveSuite(store, ref, "original")).version);
}

export async function diffVersions(
  { store }: Service,
  ref: ProblemRef,
  from: SuiteChoice | undefined,
  to: SuiteChoice,
): Promise<VersionDiff> {
  const newer = await resolveSuite(store, ref, to);
  const older = await resolveSuite(store, ref, from ?? (await defaultBase(store, ref, newer.version)));
  const [before, after] = [await readSuite(store, older.hash), await readSuite(store, newer.hash)];
  const added = testsMissingFrom(before, after);
  const fields = (Object.keys(suiteSchema.shape) as (keyof Suite)[]).filter((field) => field !== "tests");
  return {
    from: older.version,
    to: newer.version,
    added: added.map((test) => viewTest(test, after)),
    removed: testsMissingFrom(after, before).map((test) => viewTest(test, before)),
    kept: after.tests.length - added.length,
    changed: fields
      .map((field) => ({ field, from: before[field] ?? null, to: after[field] ?? null }))
      .filter((change) => contentHash(change.from) !== contentHash(change.to)),
  };
}
