import { NearmissError } from "../domain/errors.js";
import { contentHash } from "../domain/hash.js";
import type { Problem } from "../domain/problem.js";
import { formatProblemRef, type ProblemRef } from "../domain/problem-ref.js";
import { type Solution, solutionId } from "../domain/program.js";
import type { Test } from "../domain/test.js";
import { readDisabledTests, testId } from "../store/curation.js";
import type { ProblemSummary } from "../store/problem-list.js";
import { readProblem } from "../store/problems.js";
import { readReport, type StoredReport } from "../store/reports.js";
import { listVersions, readSuite, resolveSuite, type SuiteChoice, type VersionInfo } from "../store/suites.js";
import type { Service } from "./service.js";
import { type TestView, viewTest } from "./test-view.js";

export interface ProblemView extends Omit<Problem, "tests" | "solutions" | "extra"> {
  dataset: string;
  version: number;
  summary: ProblemSummary;
  versions: VersionInfo[];
  tests: TestView[];
  disabled_tests: (TestView & { reason: string | null })[];
  solutions: (Solution & { id: string })[];
}

export interface ReportView extends Omit<StoredReport, "seen"> {
  /** Positions of the tests that nothing has been run on: those enabled since the report, or all under a new checker. */
  untried: number[];
}

export async function showProblem({ store }: Service, ref: ProblemRef, choice?: SuiteChoice): Promise<ProblemView> {
  const { problem, version, summary, key } = await readProblem(store, ref, choice);
  const { tests, solutions, extra: _extra, ...rest } = problem;
  const disabled = await readDisabledTests(store, key);
  return {
    dataset: ref.dataset,
    version,
    ...rest,
    summary,
    versions: await listVersions(store, key),
    tests: tests.map((test) => viewTest(test, problem)),
    disabled_tests: disabled.map(({ test, reason }) => ({ ...viewTest(test, problem), reason })),
    solutions: solutions.map((solution) => ({ id: solutionId(solution), ...solution })),
  };
}

/** One test, whole. */
export async function showTest({ store }: Service, ref: ProblemRef, id: string, choice?: SuiteChoice): Promise<Test> {
  const { hash, version } = await resolveSuite(store, ref, choice);
  const test = (await readSuite(store, hash)).tests.find((candidate) => testId(candidate) === id);
  if (test) return test;
  throw new NearmissError("not_found", `${formatProblemRef({ ...ref, version })} has no test ${JSON.stringify(id)}`);
}

/** The report behind a version, or null. Its test positions are positions in that version, even if a curator made it. */
export async function showReport(
  { store }: Service,
  ref: ProblemRef,
  choice?: SuiteChoice,
): Promise<ReportView | null> {
  const { version, hash } = await resolveSuite(store, ref, choice);
  const stored = await readReport(store, { ...ref, version });
  if (!stored) return null;
  const { seen: _seen, ...view } = stored;
  if (view.version === version) return { ...view, untried: [] };
  const suite = await readSuite(store, hash);
  const reported = await readSuite(store, (await resolveSuite(store, ref, view.version)).hash);
  const judgesAlike = contentHash([suite.checker]) === contentHash([reported.checker]);
  const positions = new Map(judgesAlike ? suite.tests.map((test, at) => [testId(test), at]) : []);
  const moved = reported.tests.map((test) => positions.get(testId(test)));
  const tried = new Set(moved);
  const untried = [...suite.tests.keys()].filter((at) => !tried.has(at));
  const move = (old: number[] = []): number[] => old.flatMap((at) => moved[at] ?? []);
  const faults = view.report.faults.map((fault) => ({
    ...fault,
    killed_by: move(fault.killed_by),
    not_run: [...move(fault.not_run), ...untried],
  }));
  return { ...view, report: { ...view.report, faults }, untried };
}
