import type { ProblemRef } from "../domain/problem-ref.js";
import { testId } from "../store/curation.js";
import { findDataset } from "../store/datasets.js";
import { listSuspectTests, readLiveCounts, type VersionCounts } from "../store/live-counts.js";
import { type KeptRollout, readRollouts } from "../store/rollouts.js";
import { readSuite, resolveSuite } from "../store/suites.js";
import type { Service } from "./service.js";
import { type TestView, viewTest } from "./test-view.js";

/** A test that nearly every otherwise perfect rollout fails. It may be wrong, or its input illegal. */
export interface SuspectTest {
  problem_id: string;
  /** The version that the rollouts were graded on. */
  version: number;
  test: TestView;
  /** Rollouts that failed this test and no other, and rollouts that passed all. */
  failures: number;
  accepted: number;
}

export interface LiveReport {
  versions: VersionCounts[];
  suspect_tests: SuspectTest[];
  rollouts: KeptRollout[];
}

/** Of a dataset, or of one problem, worst first. Tests that the latest suite no longer has are left out. */
export async function suspectTests({ store }: Service, dataset: string, id?: string): Promise<SuspectTest[]> {
  const found = new Map<string, SuspectTest>();
  for (const { position, ...row } of await listSuspectTests(store, await findDataset(store, dataset), id)) {
    const ref = { dataset, id: row.problem_id };
    const [graded, latest] = [await resolveSuite(store, ref, row.version), await resolveSuite(store, ref)];
    const suite = await readSuite(store, graded.hash);
    const test = suite.tests[position] && viewTest(suite.tests[position], suite);
    const current = latest.hash === graded.hash ? suite : await readSuite(store, latest.hash);
    if (!test || !current.tests.some((other) => testId(other) === test.id)) continue;
    const name = `${test.id}${row.problem_id}`;
    if (!found.has(name)) found.set(name, { ...row, test });
  }
  return [...found.values()];
}

/** What grading has shown of one problem. */
export async function liveReport(service: Service, ref: ProblemRef): Promise<LiveReport> {
  const { problemKey } = await resolveSuite(service.store, ref);
  return {
    versions: await readLiveCounts(service.store, problemKey),
    suspect_tests: await suspectTests(service, ref.dataset, ref.id),
    rollouts: await readRollouts(service.store, problemKey),
  };
}
