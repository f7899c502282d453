import type { EvolveReport } from "../domain/evolve-report.js";
import { type Problem, type Suite, suiteOf } from "../domain/problem.js";
import type { Test } from "../domain/test.js";
import type { BatchRequest } from "../model/request.js";
import { evidenceFor } from "./admit.js";
import { keyOf } from "./answers.js";
import { chooseSuite } from "./choose-suite.js";
import { forgetGuesses } from "./confirm-tests.js";
import { whyNoGain } from "./no-gain.js";
import { distinctFaults, reportOn, roundOf } from "./report.js";
import { type Candidate, hasFlag, isBlocked, raiseFlag, type Search } from "./search.js";
import { clusterSignatures } from "./select/cluster-tests.js";

export interface EvolveResult {
  /** Absent where the problem is flagged and left as it is. */
  suite?: Suite;
  report: EvolveReport;
  /** What a model wrote that is worth keeping with the problem. */
  additions?: Partial<Pick<Problem, "spec" | "validator" | "generator" | "solutions">>;
  /** The prompts that a batch must answer first. With these, there is nothing to publish. */
  openPrompts?: BatchRequest[];
}

function annotate(search: Search, chosen: Candidate[]): Test[] {
  const faults = [...distinctFaults(search, chosen).keys()];
  const signatures = chosen.map((test) =>
    faults.flatMap((fault, row) => (search.matrix.fails(fault, test) ? [row] : [])),
  );
  const clusters = clusterSignatures(signatures);
  const earlier = new Map(search.setup.earlier.map((test) => [keyOf(test), test.provenance]));
  return chosen.map((candidate, at) => {
    const { test } = candidate;
    const found = { round: roundOf(candidate), proposer: candidate.proposer };
    const { round, proposer } = test.provenance ?? earlier.get(keyOf(test)) ?? found;
    const kills = faults.filter((fault) => search.matrix.fails(fault, candidate)).map(({ id }) => id);
    const legal = test.provenance?.legal ?? evidenceFor(search, candidate);
    return { ...test, cluster: clusters[at], provenance: { round, proposer, kills, legal } };
  });
}

/** A flagged problem is left as it is, unless the flag shows that what an earlier evolve added is unfair. */
function flagged(search: Search): EvolveResult {
  const { problem, earlier } = search.setup;
  const unfair = earlier.length > 0 && (hasFlag(search, "several_answers") || hasFlag(search, "unstable_output"));
  forgetGuesses(search, search.candidates);
  return { ...(unfair && { suite: suiteOf(problem) }), report: reportOn(search) };
}

/** Selects, confirms and clusters the suite, and reports. */
export async function finishSearch(search: Search): Promise<EvolveResult> {
  const chosen = isBlocked(search) ? undefined : await chooseSuite(search);
  if (!chosen || isBlocked(search)) return flagged(search);
  const { problem, settings, ties } = search.setup;
  const gained = chosen.some(({ given }) => !given);
  // Given tests that expect one of the answers still reject the others. A script may check any.
  if (ties.allowedBy && problem.tests.some((test) => !("script" in test))) {
    const added = gained ? "only inputs with a single right answer were added" : "nothing was added";
    const why = `more than one answer is right, and there is no checker, so ${added}: "${ties.allowedBy}"`;
    raiseFlag(search, "several_answers", why);
    if (!gained) return flagged(search);
  }
  const explained = hasFlag(search, "no_inputs") || hasFlag(search, "time_capped");
  if (!gained && !explained && settings.rounds > 0) raiseFlag(search, "no_new_tests", whyNoGain(search));
  forgetGuesses(search, chosen);
  return { suite: suiteOf({ ...problem, tests: annotate(search, chosen) }), report: reportOn(search, chosen) };
}
