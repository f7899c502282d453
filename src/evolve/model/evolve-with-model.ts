import type { EvolveSettings } from "../../domain/evolve-settings.js";
import type { Problem } from "../../domain/problem.js";
import { type Solution, solutionId } from "../../domain/program.js";
import type { Chat } from "../../model/chat.js";
import { type EvolveResult, finishSearch } from "../finish-search.js";
import { openSearch } from "../open-search.js";
import { reportOn } from "../report.js";
import { amendSetup, hasFlag, isBlocked, type Search, type SearchContext } from "../search.js";
import { AwaitingReplies, type Consultation, inOneBatch, openConsultation } from "./consultation.js";
import { METHODS, type Method } from "./methods.js";
import { askSecondOpinion } from "./second-opinion.js";
import { writeChecker } from "./write-checker.js";
import { sampleSolutions } from "./write-solutions.js";
import { writeSpec } from "./write-spec.js";

/** With no reference, fewer voters than this are joined by sampled ones. */
const ENOUGH_VOTERS = 5;

interface Run {
  method: Method;
  model: Consultation;
  samples: number;
  open(problem: Problem, mutants: boolean): Promise<Search>;
}

function lacksChecker(search: Search): boolean {
  return !search.setup.problem.checker && Boolean(search.setup.ties.allowedBy || hasFlag(search, "several_answers"));
}

function lacksVoters(search: Search): boolean {
  const { voting, references } = search.setup;
  return hasFlag(search, "no_reference") || (voting && !isBlocked(search) && references.length < ENOUGH_VOTERS);
}

/** Where a reference gives another answer than a test or another reference, both may be right. */
function isHalfRead({ log }: Search): boolean {
  return log.flags.some(
    ({ kind, message }) =>
      kind === "unread_guarantee" ||
      (["reference_fails", "reference_set_aside"].includes(kind) && message.includes("wrong_answer")),
  );
}

/** The draft's problem with what the model makes of its statement: a spec, and a checker where it needs one. */
async function readProblem(draft: Search, model: Consultation, withSpec: boolean): Promise<Problem> {
  const trial = { ...draft };
  const isKnown = lacksChecker(draft);
  const [reading, early] = await inOneBatch(
    async () => {
      const written = withSpec ? await writeSpec(draft, model) : undefined;
      if (written) trial.setup = written.setup;
      return written;
    },
    async () => (isKnown ? writeChecker(trial, model) : undefined),
  );
  const isNews = !isKnown && reading?.severalAnswers && !draft.setup.problem.checker;
  const checker = isNews ? await writeChecker(trial, model) : early;
  if (checker) return { ...trial.setup.problem, checker };
  // The search does not know that answers may tie, so the tests that the spec opens up would be unfair.
  return (isNews ? draft : trial).setup.problem;
}

/** A written fault is stored as wrong only once a test has shown it to be. */
function writtenSolutions(problem: Problem, search: Search, { report }: EvolveResult): Solution[] {
  const known = new Set(problem.solutions.map(solutionId));
  const caught = new Set(report.faults.filter((fault) => fault.killed_by.length).map(({ id }) => id));
  return search.pool
    .filter(({ id, origin }) => origin !== "mutant" && !known.has(id))
    .flatMap(({ id, program, origin }): Solution[] => {
      if (origin === "unlabelled") return [{ ...program, source: "model" }];
      return caught.has(id) ? [{ ...program, label: "wrong", source: "model" }] : [];
    });
}

function withWritten(problem: Problem, search: Search, result: EvolveResult, notes: string[]): EvolveResult {
  const { spec, validator, generator } = search.setup.problem;
  const solutions = writtenSolutions(problem, search, result);
  return {
    ...result,
    report: { ...result.report, flags: search.log.flags, input_model: [...notes, ...result.report.input_model] },
    additions: {
      ...(spec && !problem.spec && { spec }),
      ...(validator && !problem.validator && { validator }),
      ...(generator && !problem.generator && { generator }),
      ...(solutions.length > 0 && { solutions }),
    },
  };
}

/** `first` is a search with no mutants, which costs little and shows what the problem lacks. */
async function harden(problem: Problem, first: Search, run: Run): Promise<EvolveResult> {
  const { method, model, samples, open } = run;
  const sampled = lacksVoters(first) ? await sampleSolutions(first, model, samples) : [];
  const draft = sampled.length
    ? await open({ ...problem, solutions: [...sampled, ...problem.solutions] }, false)
    : first;
  const needsChecker = lacksChecker(draft);
  // A checker must be tried on more legal inputs than the given ones. Sampled solutions share their blind spots, so
  // their agreement does not show that an input is legal.
  const asksAtOnce = method.readsStatement && (isHalfRead(draft) || needsChecker || sampled.length > 0);
  const [read, opinion] = await inOneBatch(
    () => readProblem(draft, model, asksAtOnce),
    async () => (method.readsStatement && !needsChecker ? askSecondOpinion(draft, model) : undefined),
  );

  async function search(version: Problem): Promise<EvolveResult> {
    // The draft has set aside the tests of earlier runs.
    const opened = await open({ ...version, tests: problem.tests }, method.mutants);
    amendSetup(opened, { opinion });
    const notes = isBlocked(opened) ? [] : await method.run(opened, model, samples);
    const result = await finishSearch(opened);
    if (result.suite) method.filter?.(opened, result);
    return withWritten(problem, opened, result, notes);
  }

  const result = await search(read);
  const gainedNothing = result.report.flags.some(({ kind }) => kind === "no_new_tests");
  if (!gainedNothing || asksAtOnce || !method.readsStatement) return result;
  const reread = await readProblem(draft, model, true);
  return reread === read ? result : search(reread);
}

/** Hardens one problem with a model's help. Given the same replies, it gives the same result. */
export async function evolveWithModel(
  problem: Problem,
  settings: EvolveSettings,
  context: SearchContext & { chat: Chat },
): Promise<EvolveResult> {
  const method = METHODS[settings.method];
  const model = openConsultation(context.chat, settings, context.signal);
  const open: Run["open"] = (version, mutants) => openSearch(version, settings, context, { mutants });
  const draft = await open(problem, false);
  try {
    const result = await harden(problem, draft, { method, model, open, samples: settings.samples ?? method.samples });
    const { flags, proposers } = result.report;
    const paid = { flags: [...flags, ...model.flags()], proposers: model.proposers(proposers) };
    return { ...result, report: { ...result.report, ...paid } };
  } catch (error) {
    if (!(error instanceof AwaitingReplies)) throw error;
    const flags = [{ kind: "model_waiting", message: error.message } as const];
    return { report: { ...reportOn(draft), outcome: "unchanged", flags }, openPrompts: model.openPrompts() };
  }
}
