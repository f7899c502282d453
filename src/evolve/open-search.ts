import { NearmissError } from "../domain/errors.js";
import { FLAG_BLOCKS } from "../domain/evolve-report.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import { contentHash } from "../domain/hash.js";
import { isStdio, type Problem } from "../domain/problem.js";
import { LANGUAGES, type Solution, solutionId } from "../domain/program.js";
import { inputOf, type Test } from "../domain/test.js";
import { answerForm } from "./answer-form.js";
import { answerClass, keyOf, sizeOf } from "./answers.js";
import { buildInputSpace } from "./build-input-space.js";
import type { InputSpace } from "./input-space.js";
import { addMutants, addSolutions, givenTrials, lightTrials } from "./pool.js";
import { chooseReferences, holdVote } from "./references.js";
import { raiseFlag, type Search, type SearchContext, type Trial } from "./search.js";
import { checkValidator, collectSeeds } from "./seeds.js";
import { inputFeatures } from "./settle-answers.js";
import { severalAnswers } from "./stdio/several-answers.js";

/** Solutions beyond this many, references aside, are not studied. */
const MAX_SOLUTIONS = 160;

export function isBlocked(search: Search): boolean {
  return search.flags.some(({ kind }) => FLAG_BLOCKS[kind]);
}

function givenTrial(test: Test): Trial {
  return {
    test,
    input: "script" in test ? undefined : inputOf(test),
    given: true,
    round: 0,
    proposer: "given",
    size: sizeOf(test),
    assessment: { standing: "stated", reason: "", traits: [] },
    validated: true,
    backers: [],
    heavy: false,
    features: [`answer: ${answerClass(test)}`],
    passed: new Set(),
    failed: new Map(),
    legal: ["it is a given test"],
  };
}

/** Hides a share of each label's solutions, but never the last one labelled correct. */
function holdOut(solutions: Solution[], { holdout, seed }: EvolveSettings): Set<string> {
  const hidden = new Set<string>();
  for (const label of ["correct", "wrong", undefined]) {
    const ids = [...new Set(solutions.filter((one) => one.label === label && !one.source).map(solutionId))];
    const count = Math.min(Math.round(ids.length * holdout), ids.length - (label === "correct" ? 1 : 0));
    const drawn = ids.map((id) => `${contentHash([seed, id])} ${id}`).sort();
    for (const entry of drawn.slice(0, Math.max(0, count))) hidden.add(entry.split(" ")[1] as string);
  }
  return hidden;
}

/** Sets aside the languages that cannot run here, unless no solution would be left. */
async function runnable(search: Search, solutions: Solution[]): Promise<Solution[]> {
  let left = isStdio(search.problem) ? solutions : solutions.filter(({ language }) => language !== "cpp");
  for (const language of LANGUAGES.filter((one) => left.some((solution) => solution.language === one))) {
    try {
      await search.context.sandbox.ready(language);
    } catch (error) {
      left = left.filter((solution) => solution.language !== language);
      if (!(error instanceof NearmissError) || error.code !== "toolchain_missing" || !left.length) throw error;
      raiseFlag(search, "toolchain_missing", `${language} solutions were set aside: ${error.message}`);
    }
  }
  return left;
}

/** Given tests that must compete for room are told apart by their inputs too, as new ones are. */
function markGivenInputs(search: Search, space: InputSpace | undefined): void {
  for (const { input, test, features } of lightTrials(givenTrials(search))) {
    if (space && input) features.push(...inputFeatures(space.assess(input), test));
  }
}

function emptySearch(problem: Problem, settings: EvolveSettings, context: SearchContext): Search {
  return {
    problem,
    settings,
    context,
    references: [],
    voting: false,
    pool: [],
    hopeless: 0,
    seeds: [],
    form: answerForm(problem),
    trials: problem.tests.map(givenTrial),
    setbacks: [],
    tried: new Set(problem.tests.map(keyOf)),
    fuel: 0,
    flags: [],
    heldOut: [...holdOut(problem.solutions, settings)],
    rounds: [],
    usage: new Map(),
    runs: 0,
    cpuMs: 0,
  };
}

/**
 * Finds the references, fills the pool and the given tests' kill matrix, and builds the input model.
 * It stops at the first flag that blocks: see `isBlocked`.
 */
export async function openSearch(
  problem: Problem,
  settings: EvolveSettings,
  context: SearchContext,
  options: { mutants?: boolean } = {},
): Promise<Search> {
  const search = emptySearch(problem, settings, context);
  const sentence = isStdio(problem) && !problem.checker ? severalAnswers(problem.statement ?? "") : undefined;
  if (sentence) {
    raiseFlag(search, "several_answers", `more than one output is right, and there is no checker: "${sentence}"`);
    return search;
  }

  const shown = await runnable(
    search,
    problem.solutions.filter((one) => !search.heldOut.includes(solutionId(one))),
  );
  await chooseReferences(
    search,
    shown.filter(({ label }) => label === "correct"),
  );
  if (isBlocked(search)) return search;

  // Kept rollouts go first: they are what the model under training writes now.
  const others = shown.filter(({ label }) => label !== "correct");
  const graded = others.filter(({ source }) => source === "graded");
  await addSolutions(search, [...new Set([...graded, ...others])].slice(0, MAX_SOLUTIONS));
  if (!search.references.length) await holdVote(search);
  if (isBlocked(search)) return search;

  const programs = search.references.map(({ program }) => program);
  if (settings.rounds > 0) {
    await collectSeeds(search);
    await checkValidator(search);
    if (isBlocked(search)) return search;
    search.space = await buildInputSpace(problem, programs, search.seeds);
    for (const unread of problem.validator ? [] : (search.space?.unread ?? [])) {
      raiseFlag(
        search,
        "unread_guarantee",
        `only inputs that keep all that the given tests share are added, as this was not understood: "${unread}". A validator would settle it`,
      );
    }
  }
  if (problem.tests.length > settings.max_tests) {
    markGivenInputs(search, search.space ?? (await buildInputSpace(problem, programs)));
  }
  if (options.mutants !== false) await addMutants(search);
  return search;
}
