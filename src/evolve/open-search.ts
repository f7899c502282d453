import { NearmissError } from "../domain/errors.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import { contentHash } from "../domain/hash.js";
import { PROFILES } from "../domain/languages/index.js";
import { isStdio, type Problem } from "../domain/problem.js";
import { LANGUAGES, type Solution, solutionId } from "../domain/program.js";
import { inputOf, type Test } from "../domain/test.js";
import { inputFeatures } from "./answer-inputs.js";
import { answerClass, keyOf, sizeOf } from "./answers.js";
import { isLight } from "./budget.js";
import { buildInputSpace } from "./build-input-space.js";
import { tryEarlierTests, wasAdded } from "./earlier-tests.js";
import type { InputSpace } from "./input-space.js";
import { learnAllowance } from "./learn-allowance.js";
import { addMutants, addSolutions } from "./pool.js";
import { positional } from "./positional.js";
import { readParameters } from "./read/calls/signature.js";
import { chooseReferences, holdVote } from "./references.js";
import {
  amendSetup,
  type Candidate,
  emptySearch,
  givenTests,
  isBlocked,
  raiseFlag,
  type Search,
  type SearchContext,
} from "./search.js";
import { checkValidator, collectSeeds } from "./seeds.js";
import { doubtReference } from "./suspect-answers.js";
import { studyTies } from "./ties.js";

/** Solutions beyond this many, references aside, are not studied. */
const MAX_SOLUTIONS = 160;

function givenCandidate(test: Test, parameters: string[]): Candidate {
  return {
    test,
    input: "script" in test ? undefined : positional(inputOf(test), parameters),
    given: true,
    round: 0,
    proposer: "given",
    size: sizeOf(test),
    assessment: { standing: "stated", reason: "", traits: [] },
    validated: true,
    heavy: false,
    features: [`answer: ${answerClass(test)}`],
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
  let left = isStdio(search.setup.problem)
    ? solutions
    : solutions.filter(({ language }) => PROFILES[language].functions);
  for (const language of LANGUAGES.filter((one) => left.some((solution) => solution.language === one))) {
    try {
      await search.setup.context.sandbox.ready(language);
    } catch (error) {
      left = left.filter((solution) => solution.language !== language);
      if (!(error instanceof NearmissError) || error.code !== "toolchain_missing" || !left.length) throw error;
      raiseFlag(search, "toolchain_missing", `${language} solutions were set aside: ${error.message}`);
    }
  }
  return left;
}

/** Tells the curator what the spec leaves open, and what would settle it. */
function flagSpec(search: Search): void {
  const { problem, space } = search.setup;
  for (const { quote, keeps } of problem.validator ? [] : (space?.spec.unread ?? [])) {
    const effect = keeps.length
      ? `new tests keep ${keeps.join(", ")} as given`
      : "new tests keep all that the given ones share";
    const remedy =
      "Write it as a claim in place of this unread entry (show --spec, attach --spec), or attach a validator";
    raiseFlag(search, "unread_guarantee", `${effect}, as this was not understood: "${quote}" ${remedy}.`);
  }
  for (const conflict of space?.conflicts ?? [])
    raiseFlag(search, "test_breaks_spec", `${conflict}; new tests keep to the spec`);
}

/** Given tests that must compete for room are told apart by their inputs too, as new ones are. */
function markGivenInputs(search: Search, space: InputSpace | undefined): void {
  for (const { input, test, features } of givenTests(search).filter(isLight)) {
    if (space && input) features.push(...inputFeatures(space.assess(input), test));
  }
}

/** The search before anything has run. */
async function newSearch(whole: Problem, settings: EvolveSettings, context: SearchContext): Promise<Search> {
  const earlier = whole.tests.every(wasAdded) ? [] : whole.tests.filter(wasAdded);
  const problem = { ...whole, tests: whole.tests.filter((test) => !earlier.includes(test)) };
  const prompt = problem.prompt ? [{ language: problem.language ?? "python", code: problem.prompt }] : [];
  const signed = [...prompt, ...problem.solutions.filter(({ label }) => label !== "wrong")];
  const parameters = problem.entry_point
    ? (await readParameters(signed, problem.entry_point)).map(({ name }) => name)
    : [];
  const heldOut = [...holdOut(problem.solutions, settings)];
  const unknown = { references: [], voting: false, fuel: 0, seeds: [], allowance: {}, ties: { variants: [] } };
  const search = emptySearch({ problem, earlier, parameters, settings, context, heldOut, ...unknown });
  search.candidates = problem.tests.map((test) => givenCandidate(test, parameters));
  for (const { input, test } of search.candidates) search.log.tried.add(keyOf(input ?? test));
  return search;
}

/** Learns what a right answer is and what a legal input is. */
async function studyProblem(search: Search): Promise<void> {
  const { problem, references } = search.setup;
  amendSetup(search, { suspect: await doubtReference(search) });
  amendSetup(search, { seeds: await collectSeeds(search) });
  await checkValidator(search);
  if (isBlocked(search)) return;
  const programs = references.map(({ program }) => program);
  amendSetup(search, { space: await buildInputSpace(problem, programs, search.setup.seeds, search.setup.context) });
  flagSpec(search);
}

/**
 * Finds the references, fills the pool and the given tests' kill matrix, builds the input space, and checks again what
 * an earlier evolve added. It stops at the first flag that blocks.
 */
export async function openSearch(
  whole: Problem,
  settings: EvolveSettings,
  context: SearchContext,
  options: { mutants?: boolean } = {},
): Promise<Search> {
  const search = await newSearch(whole, settings, context);
  const { problem, heldOut, earlier } = search.setup;
  const shown = await runnable(
    search,
    problem.solutions.filter((one) => !heldOut.includes(solutionId(one))),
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
  if (!search.setup.references.length) await holdVote(search);
  if (isBlocked(search)) return search;

  amendSetup(search, { allowance: await learnAllowance(search) });
  amendSetup(search, { ties: await studyTies(search) });
  if (settings.rounds > 0 || earlier.length) await studyProblem(search);
  if (isBlocked(search)) return search;
  if (problem.tests.length > settings.max_tests) {
    const programs = search.setup.references.map(({ program }) => program);
    const inputs = givenTests(search).flatMap(({ input }) => input ?? []);
    markGivenInputs(search, search.setup.space ?? (await buildInputSpace(problem, programs, inputs)));
  }
  if (options.mutants !== false) await addMutants(search);
  await tryEarlierTests(search);
  return search;
}
