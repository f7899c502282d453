import { admit } from "./admit.js";
import { answerInputs, coverageFeatures } from "./answer-inputs.js";
import { affordable, startCost, variedFirst } from "./budget.js";
import { markBranches, undefinedOn } from "./instrumented.js";
import { faultStyle, fillRow, fillRowWithin, quickly } from "./run-solution.js";
import { freshProposals, type Idea } from "./screen-inputs.js";
import { givenTests, isReal, type PoolSolution, type Search } from "./search.js";
import { markSuspectAnswers } from "./suspect-answers.js";
import { markTies } from "./ties.js";

const SEARCH_REFERENCES = 3;
const SEARCH_VOTERS = 16;
const MAX_VOTERS = 32;
const MAX_OTHER_SOLUTIONS = 24;
/** Solutions whose branches, beside the references', guide the search. */
const MAX_GUIDES = 6;
const REFERENCE_TIMEOUTS = 8;
const SOLUTION_TIMEOUTS = 3;
/** A reference that costs this much more a run than the cheapest would shrink every round. */
const DEAR_REFERENCE = 40;
/** The work allowed in one round for each real solution, and for all the mutants together. */
const SOLUTION_BUDGET = 2000;
const MUTANT_BUDGET = 6000;

/** The references that answer during the search. The others check only the chosen tests. */
export function searchReferences({ setup }: Search): PoolSolution[] {
  const [first] = setup.references;
  const alike = setup.references.filter(({ program }) => program.language === first?.program.language);
  if (setup.voting) return alike.slice(0, SEARCH_VOTERS);
  // Under an unread guarantee, only their agreement shows what is legal.
  const most = setup.space?.unread.length ? Number.POSITIVE_INFINITY : (first?.cost ?? 0) * 2 + DEAR_REFERENCE;
  return alike.filter(({ cost }) => cost <= most).slice(0, SEARCH_REFERENCES);
}

/** The real solutions that pass the given tests. They meet every candidate, also once they are caught. */
export function nearCorrect(search: Search): PoolSolution[] {
  const caught = search.matrix.caughtBy(givenTests(search));
  const passing = search.pool.filter((solution) => isReal(solution) && !caught.has(solution));
  return [
    ...passing.filter(({ votes }) => !votes).slice(0, MAX_OTHER_SOLUTIONS),
    ...passing.filter(({ votes }) => votes).slice(0, MAX_VOTERS),
  ];
}

/** Takes inputs through screening, the references, the real solutions, and the mutants among the targets. */
export async function tryInputs(
  search: Search,
  ideas: Idea[],
  round: number,
  targets: PoolSolution[],
  fuel = search.setup.fuel,
): Promise<void> {
  const { space } = search.setup;
  const proposals = await freshProposals(search, ideas, round);
  const [references, known] = [searchReferences(search), search.unanswered.length];
  const answered = await answerInputs(search, references, proposals, (reference) =>
    quickly(fuel, REFERENCE_TIMEOUTS, references.indexOf(reference) < SEARCH_REFERENCES),
  );
  // Undefined behaviour is a crash that the plain build happened to survive.
  const unsound = await undefinedOn(search, answered);
  for (const one of unsound) if (one.input) search.unanswered.push({ ...one, input: one.input });
  const found = answered.filter((one) => !unsound.includes(one));
  const crashed = search.unanswered.slice(known).filter(({ sides }) => !sides);
  for (const { assessment } of found) space?.learn?.(assessment, false);
  for (const { assessment } of crashed) space?.learn?.(assessment, true);
  markSuspectAnswers(search, found);
  await markBranches(search, found);
  await markTies(search, found);
  search.candidates.push(...found);

  const solutions = nearCorrect(search).filter((solution) => !references.includes(solution));
  const guides = solutions.filter((solution) => targets.includes(solution)).slice(0, MAX_GUIDES);
  const varied = variedFirst(
    search,
    found.filter(({ flaw }) => !flaw),
  );
  const rows = await Promise.all(
    solutions.map((solution) => {
      const style = faultStyle(search, SOLUTION_TIMEOUTS, guides.includes(solution));
      return fillRow(search, solution, affordable(search, solution, varied, SOLUTION_BUDGET), style);
    }),
  );
  solutions.forEach((solution, at) => {
    for (const [{ features }, outcome] of rows[at] ?? []) features.push(...coverageFeatures(solution, outcome));
  });

  const admitted = new Set(admit(search));
  const legal = variedFirst(
    search,
    found.filter((candidate) => admitted.has(candidate) && !candidate.heavy),
  );
  const mutants = targets.filter((solution) => !isReal(solution));
  const allowance = Math.max(MUTANT_BUDGET - startCost(mutants), MUTANT_BUDGET * 0.6) / mutants.length;
  await Promise.all(mutants.map((mutant) => fillRowWithin(search, mutant, legal, allowance, 1)));
}
