import type { EvolveReport } from "../domain/evolve-report.js";
import { type Problem, type Suite, suiteOf } from "../domain/problem.js";
import { bareTest, type Test } from "../domain/test.js";
import { chooseSuite } from "./choose-suite.js";
import { isBlocked } from "./open-search.js";
import { distinctFaults, reportOn, roundOf } from "./report.js";
import type { Search, Trial } from "./search.js";
import { clusterSignatures } from "./select/cluster-tests.js";

export interface EvolveResult {
  /** Absent where the problem is flagged and left as it is. */
  suite?: Suite;
  report: EvolveReport;
  /** What a model wrote that is worth keeping with the problem. */
  additions?: Partial<Pick<Problem, "validator" | "generator" | "solutions">>;
}

function annotate(search: Search, chosen: Trial[]): Test[] {
  const faults = [...distinctFaults(search, chosen).keys()];
  const signatures = chosen.map((trial) => faults.flatMap((subject, row) => (trial.failed.has(subject) ? [row] : [])));
  const clusters = clusterSignatures(signatures);
  return chosen.map((trial, at) => {
    const { round, proposer, legal } = trial.test.provenance ?? { ...trial, round: roundOf(trial) };
    const kills = faults.filter((subject) => trial.failed.has(subject)).map(({ id }) => id);
    const test = trial.given ? bareTest(trial.test) : search.form.publish(trial.test);
    return { ...test, cluster: clusters[at], provenance: { round, proposer, kills, legal: legal ?? [] } };
  });
}

/** Selects, confirms and clusters the suite, and reports. */
export async function finishSearch(search: Search): Promise<EvolveResult> {
  const chosen = isBlocked(search) ? undefined : await chooseSuite(search);
  if (!chosen || isBlocked(search)) return { report: reportOn(search) };
  return { suite: suiteOf({ ...search.problem, tests: annotate(search, chosen) }), report: reportOn(search, chosen) };
}
