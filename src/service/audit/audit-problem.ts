import { countFaults } from "../../domain/count-faults.js";
import { type ErrorCode, NearmissError } from "../../domain/errors.js";
import type { EvolveReport, FaultReport, Flag } from "../../domain/evolve-report.js";
import type { Submission, TestResult } from "../../domain/grading.js";
import type { Suite } from "../../domain/problem.js";
import { type Program, type Solution, solutionId } from "../../domain/program.js";
import { programOf, runSuite } from "../../grade/grade-solution.js";
import { testId } from "../../store/curation.js";
import type { StoredProblem } from "../../store/problems.js";
import { listReports } from "../../store/reports.js";
import { readSuite, resolveSuite } from "../../store/suites.js";
import { type ReferenceFailure, referenceFailure } from "../check-references.js";
import { testsMissingFrom } from "../diff-versions.js";
import type { Service } from "../service.js";
import { showReport } from "../show-problem.js";
import { type Rate, rateOf } from "./rate.js";
import { type Change, type Graded, type Scores, scoresOf } from "./scores.js";

export type LabelledSubmission = Submission & Pick<Solution, "label">;

/** The figures that a problem and a dataset both have. */
export interface Figures {
  tests: Change<number> & { added: number; removed: number };
  /** On solutions that evolve never saw. */
  unseen: Scores;
  /** All of these come from what evolve saw, so they flatter the suite. */
  in_sample: Scores & {
    /** Mutants of the references that the suite fails. */
    mutation_score: Change<Rate>;
    /** Distinct signatures, out of the number of tests. */
    signature_diversity: Change<Rate>;
  };
}

export interface ProblemAudit extends Figures {
  id: string;
  /** The suite last imported, and the latest. */
  versions: Change<number>;
  outcome: EvolveReport["outcome"] | "not_evolved";
  flags: Flag[];
  /** Ids of the right solutions that the new suite rejects, and of the wrong ones that it accepts. */
  right_rejected: string[];
  wrong_accepted: string[];
  /** Where it has references, and none passes the latest suite. */
  reference_failure: ReferenceFailure | null;
  /** Why its solutions could not be graded. */
  error: string | null;
}

/** A solution whose verdict went against its label. */
export interface Misjudged extends Program {
  id: string;
  label: "correct" | "wrong";
}

/** Of each label, for one problem. */
const MAX_MISJUDGED = 50;

const PROBLEM_FAULTS: ErrorCode[] = ["checker_failed", "invalid_input", "not_found", "too_large", "toolchain_missing"];

/** Whether an error is one problem's, and leaves the work on the others to go on. */
export function isFaultOfProblem(error: unknown): error is NearmissError {
  return error instanceof NearmissError && PROBLEM_FAULTS.includes(error.code);
}

export function isAccepted(results: TestResult[]): boolean {
  return results.every(({ verdict }) => verdict === "accepted");
}

/** For each test of the new suite, the round that added it; 0 for one that the old suite has. */
function roundsOf({ before, after }: Change<Suite>): number[] {
  const given = new Set(before.tests.map(testId));
  return after.tests.map((test) => (given.has(testId(test)) ? 0 : Math.max(1, test.provenance?.round ?? 1)));
}

async function gradeAll(
  { sandbox }: Service,
  suites: Change<Suite>,
  solutions: LabelledSubmission[],
  signal: AbortSignal,
): Promise<(Graded & { id: string; program?: Program })[]> {
  const rounds = roundsOf(suites);
  const runOptions = { priority: "evolve", signal } as const;

  async function grade(program: Program | undefined): Promise<Graded> {
    const results = await runSuite(sandbox, suites.after, program, {}, runOptions);
    const unchanged = suites.before === suites.after;
    const old = unchanged ? results : await runSuite(sandbox, suites.before, program, { max_timeouts: 1 }, runOptions);
    const failed = rounds.filter((_, at) => !["accepted", "skipped"].includes(results[at]?.verdict ?? ""));
    // One that only a new checker rejects fails an old test, but not in round 0.
    const failsFrom = isAccepted(old) ? Math.max(1, Math.min(...failed)) : 0;
    return { before: isAccepted(old), after: isAccepted(results), failsFrom };
  }

  const programs = solutions.map((solution) => programOf(suites.after, solution));
  const byId = new Map<string, Promise<Graded>>();
  return Promise.all(
    programs.map(async (program, at) => {
      const id = program ? solutionId(program) : "no_code";
      const graded = byId.get(id) ?? grade(program);
      byId.set(id, graded);
      return { ...(await graded), id, program, label: solutions[at]?.label };
    }),
  );
}

function mutationScore(report: EvolveReport | undefined, isCaught: (fault: FaultReport) => boolean): Rate {
  const mutants = report?.faults.filter(({ origin }) => origin === "mutant") ?? [];
  return rateOf(countFaults(mutants.filter(isCaught)), countFaults(mutants));
}

/** Compares a problem's latest suite with the one last imported, on `given` solutions or else on its own. */
export async function auditProblem(
  service: Service,
  dataset: string,
  { problem, version, summary, key, hash }: StoredProblem,
  given: LabelledSubmission[] | undefined,
  signal: AbortSignal,
): Promise<ProblemAudit & { misjudged: Misjudged[] }> {
  const { store } = service;
  const ref = { dataset, id: problem.id };
  const imported = await resolveSuite(store, ref, summary.imported);
  const suites = { before: imported.hash === hash ? problem : await readSuite(store, imported.hash), after: problem };
  const runs = (await listReports(store, key)).filter(
    (run) => run.version >= imported.version && run.version <= version,
  );
  const reports = runs.slice(
    Math.max(
      0,
      runs.findLastIndex(({ settings }) => settings.restart),
    ),
  );
  const first = reports[0]?.report;
  const lastRun = reports.at(-1);
  const last = lastRun?.version === version ? lastRun.report : (await showReport(service, ref, version))?.report;
  const references = problem.solutions.filter(({ label }) => label === "correct").map(solutionId);
  // Before any evolve, a problem's first reference is as a rule where its answers came from.
  const seen = new Set(reports.length > 0 ? reports.flatMap((run) => run.seen) : references.slice(0, 1));

  let graded: Awaited<ReturnType<typeof gradeAll>> = [];
  let error: string | null = null;
  try {
    graded = await gradeAll(
      service,
      suites,
      given ?? problem.solutions.filter(({ source }) => source !== "model"),
      signal,
    );
  } catch (fault) {
    if (!isFaultOfProblem(fault)) throw fault;
    error = fault.message;
  }
  const onePasses = graded.some(({ id, after }) => after && references.includes(id));
  const failure = onePasses ? undefined : await referenceFailure(service.sandbox, problem, signal);
  const rounds = Math.max(0, ...roundsOf(suites));
  const scores = (wasSeen: boolean): Scores =>
    scoresOf(
      graded.filter(({ id }) => seen.has(id) === wasSeen),
      rounds,
    );
  const idsOf = (label: Solution["label"], after: boolean): string[] => [
    ...new Set(graded.filter((solution) => solution.label === label && solution.after === after).map(({ id }) => id)),
  ];
  const withCode = (label: Misjudged["label"], ids: string[]): Misjudged[] =>
    ids.slice(0, MAX_MISJUDGED).flatMap((id) => {
      const program = graded.find((solution) => solution.id === id)?.program;
      return program ? { id, label, ...program } : [];
    });
  const [rejected, accepted] = [idsOf("correct", false), idsOf("wrong", true)];
  return {
    id: problem.id,
    versions: { before: imported.version, after: version },
    outcome: summary.outcome ?? "not_evolved",
    flags: last?.flags ?? [],
    tests: {
      before: suites.before.tests.length,
      after: problem.tests.length,
      added: testsMissingFrom(suites.before, problem).length,
      removed: testsMissingFrom(problem, suites.before).length,
    },
    unseen: scores(false),
    in_sample: {
      ...scores(true),
      mutation_score: {
        before: mutationScore(first, ({ caught_in }) => caught_in === 0),
        after: mutationScore(last, ({ killed_by }) => killed_by.length > 0),
      },
      signature_diversity: {
        before: rateOf(first?.signatures_before ?? 0, first?.tests_before ?? 0),
        after: rateOf(last?.signatures_after ?? 0, last?.tests_after ?? 0),
      },
    },
    right_rejected: rejected,
    wrong_accepted: accepted,
    misjudged: [...withCode("correct", rejected), ...withCode("wrong", accepted)],
    reference_failure: failure ?? null,
    error,
  };
}
