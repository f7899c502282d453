import type { EvolveSettings } from "../../domain/evolve-settings.js";
import type { Problem } from "../../domain/problem.js";
import { type Solution, solutionId } from "../../domain/program.js";
import type { Chat } from "../../model/chat.js";
import { type EvolveResult, finishSearch } from "../finish-search.js";
import { openSearch } from "../open-search.js";
import { hasFlag, isBlocked, type Search, type SearchContext } from "../search.js";
import { type Consultation, openConsultation } from "./consultation.js";
import { METHODS } from "./methods.js";
import { writeChecker } from "./write-checker.js";
import { writeGenerator } from "./write-generator.js";
import { sampleSolutions } from "./write-solutions.js";
import { writeValidator } from "./write-validator.js";

/** With no reference, fewer voters than this are joined by sampled ones. */
const ENOUGH_VOTERS = 5;

/** Opens the search, and has the model supply what would block it: a checker, or solutions to vote. */
async function openWithModel(
  open: (problem: Problem) => Promise<Search>,
  problem: Problem,
  model: Consultation,
  samples: number,
): Promise<Search> {
  let search = await open(problem);
  if ((search.setup.ties.allowedBy || hasFlag(search, "several_answers")) && !problem.checker) {
    // The given tests are too few to try a checker on, so legal inputs come first.
    await writeValidator(search, model);
    if (search.setup.problem.validator) await writeGenerator(search, model);
    const checker = await writeChecker(search, model);
    if (checker) search = await open({ ...search.setup.problem, tests: problem.tests, checker });
  }
  if (
    hasFlag(search, "no_reference") ||
    (search.setup.voting && !isBlocked(search) && search.setup.references.length < ENOUGH_VOTERS)
  ) {
    const sampled = await sampleSolutions(search, model, samples);
    if (sampled.length)
      search = await open({
        ...search.setup.problem,
        tests: problem.tests,
        solutions: [...sampled, ...problem.solutions],
      });
  }
  return search;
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

/** Hardens one problem with a model's help. Given the same replies, it gives the same result. */
export async function evolveWithModel(
  problem: Problem,
  settings: EvolveSettings,
  context: SearchContext & { chat: Chat },
): Promise<EvolveResult> {
  const method = METHODS[settings.method];
  const samples = settings.samples ?? method.samples;
  const model = openConsultation(context.chat, settings, context.signal);
  const open = (version: Problem): Promise<Search> =>
    openSearch(version, settings, context, { mutants: method.mutants });

  const search = await openWithModel(open, problem, model, samples);
  const notes = isBlocked(search) ? [] : await method.run(search, model, samples);
  const result = await finishSearch(search);
  if (result.suite) method.filter?.(search, result);

  const { report } = result;
  const { validator, generator } = search.setup.problem;
  const solutions = writtenSolutions(problem, search, result);
  return {
    ...result,
    report: {
      ...report,
      flags: [...search.log.flags, ...model.flags()],
      proposers: model.proposers(report.proposers),
      input_model: [...notes.filter((note) => note !== undefined), ...report.input_model],
    },
    additions: {
      ...(validator && !problem.validator && { validator }),
      ...(generator && !problem.generator && { generator }),
      ...(solutions.length > 0 && { solutions }),
    },
  };
}
