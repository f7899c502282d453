import type { EvolveReport } from "../domain/evolve-report.js";
import { type Problem, type Suite, suiteOf } from "../domain/problem.js";
import type { Test } from "../domain/test.js";
import { evidenceFor } from "./admit.js";
import { chooseSuite } from "./choose-suite.js";
import { distinctFaults, reportOn, roundOf } from "./report.js";
import { type Candidate, isBlocked, type Search } from "./search.js";
import { clusterSignatures } from "./select/cluster-tests.js";

export interface EvolveResult {
  /** Absent where the problem is flagged and left as it is. */
  suite?: Suite;
  report: EvolveReport;
  /** What a model wrote that is worth keeping with the problem. */
  additions?: Partial<Pick<Problem, "validator" | "generator" | "solutions">>;
}

function annotate(search: Search, chosen: Candidate[]): Test[] {
  const faults = [...distinctFaults(search, chosen).keys()];
  const signatures = chosen.map((candidate) =>
    faults.flatMap((solution, row) => (search.matrix.fails(solution, candidate) ? [row] : [])),
  );
  const clusters = clusterSignatures(signatures);
  return chosen.map((candidate, at) => {
    const origin = { round: roundOf(candidate), proposer: candidate.proposer, legal: evidenceFor(search, candidate) };
    const { round, proposer, legal } = candidate.test.provenance ?? origin;
    const kills = faults.filter((solution) => search.matrix.fails(solution, candidate)).map(({ id }) => id);
    const test = candidate.given ? candidate.test : search.setup.form.publish(candidate.test);
    return { ...test, cluster: clusters[at], provenance: { round, proposer, kills, legal } };
  });
}

/** Selects, confirms and clusters the suite, and reports. */
export async function finishSearch(search: Search): Promise<EvolveResult> {
  const chosen = isBlocked(search) ? undefined : await chooseSuite(search);
  if (!chosen || isBlocked(search)) return { report: reportOn(search) };
  return {
    suite: suiteOf({ ...search.setup.problem, tests: annotate(search, chosen) }),
    report: reportOn(search, chosen),
  };
}
