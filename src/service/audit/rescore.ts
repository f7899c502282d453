import { countFaults } from "../../domain/count-faults.js";
import type { EvolveReport, FaultReport } from "../../domain/evolve-report.js";
import type { ProblemRef } from "../../domain/problem-ref.js";
import type { Program } from "../../domain/program.js";
import { runSuite } from "../../grade/grade-solution.js";
import { saveFigures } from "../../store/audits.js";
import { readProblem } from "../../store/problems.js";
import { resolveSuite } from "../../store/suites.js";
import type { Service } from "../service.js";
import { showReport } from "../show-problem.js";
import { isAccepted, isFaultOfProblem } from "./audit-problem.js";

/** A curator waits for this, and a problem may have hundreds of right solutions. */
const MAX_RIGHT = 5;
const UNSCORED = { wrong: 0, wrong_caught: 0, right: 0, right_kept: 0 };

/** A suite is no longer hardened once it has lost every kill that evolve gained. */
function outcomeNow({ outcome }: EvolveReport, caught: FaultReport[], hasNewTests: boolean): EvolveReport["outcome"] {
  if (outcome !== "hardened" || caught.some(({ caught_in }) => caught_in !== 0)) return outcome;
  return hasNewTests ? "extended" : "unchanged";
}

/** Works a problem's figures out for its latest suite. It runs only the solutions that the kill matrix leaves open. */
async function rescore(service: Service, ref: ProblemRef): Promise<void> {
  const { store, sandbox } = service;
  const { problem, version, key } = await readProblem(store, ref, "latest");
  const report = (await showReport(service, ref, version))?.report;
  const faults = report?.faults ?? [];
  const accepts = async (program: Program): Promise<boolean> =>
    isAccepted(await runSuite(sandbox, problem, program, { stop_at_first_failure: true }, { priority: "evolve" }));
  const wrong = faults.filter(({ origin }) => origin === "wrong");
  const right = problem.solutions.filter(({ label }) => label === "correct").slice(0, MAX_RIGHT);
  const caught = new Set(faults.filter(({ killed_by }) => killed_by.length > 0));
  let labelled = UNSCORED;
  try {
    const open = wrong.filter((fault) => !caught.has(fault));
    const [kept, missed] = await Promise.all([Promise.all(right.map(accepts)), Promise.all(open.map(accepts))]);
    for (const [at, fault] of open.entries()) if (!missed[at]) caught.add(fault);
    labelled = {
      wrong: countFaults(wrong),
      wrong_caught: countFaults(wrong.filter((fault) => caught.has(fault))),
      right: right.length,
      right_kept: kept.filter(Boolean).length,
    };
  } catch (error) {
    if (!isFaultOfProblem(error)) throw error;
  }
  const hasNewTests = problem.tests.some(({ provenance }) => provenance?.round);
  await saveFigures(store, key, version, {
    ...labelled,
    in_sample: true,
    faults_caught: countFaults([...caught]),
    outcome: report ? outcomeNow(report, [...caught], hasNewTests) : null,
  });
}

/** Makes a curator's change. If it leaves a new version, even by failing half-way, the figures are worked out again. */
export async function withRescore<Result>(
  service: Service,
  ref: ProblemRef,
  change: () => Promise<Result>,
): Promise<Result> {
  const latest = async (): Promise<number> => (await resolveSuite(service.store, ref, "latest")).version;
  const before = await latest();
  try {
    return await change();
  } finally {
    if ((await latest()) !== before) await rescore(service, ref);
  }
}
