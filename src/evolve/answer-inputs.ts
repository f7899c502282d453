import { type Input, showInput, type Test } from "../domain/test.js";
import type { Outcome } from "../sandbox/run.js";
import { answerClass, answerKey, isUsable, showOutcome } from "./answers.js";
import { groupBy } from "./group-by.js";
import type { Assessment } from "./input-space.js";
import { judge, type RunStyle, runSolution } from "./run-solution.js";
import type { Candidate, PoolSolution, Proposal, Search, Setup, Unanswered } from "./search.js";

/** The share of the voters that an answer needs where there is no reference. */
const QUORUM = 2 / 3;
const MAX_ORDERED = 3;

const isSlow = (outcome: Outcome): boolean => outcome.status === "time_limit" || outcome.status === "skipped";

/** The test that expects this outcome, and compares no more strictly than the problem does. */
function testFor({ problem, allowance }: Setup, input: Input, outcome: Outcome): Test {
  if ("input" in input) return { input: input.input, output: outcome.stdout ?? "" };
  const test = { ...input, expected: outcome.value ?? null };
  if (Object.keys(allowance).length) return { ...test, allow: allowance };
  return problem.tests.some((given) => "match" in given && given.match) ? { ...test, match: "typed" } : test;
}

/** The commonest answer; on a tie, the earliest solution's. */
function leading(outcomes: Outcome[]): Outcome | undefined {
  if (outcomes.length < 3) return outcomes[0];
  return [...groupBy(outcomes, answerKey).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

export function sidesOf(answers: [PoolSolution, Outcome][]): NonNullable<Unanswered["sides"]> {
  const sides = groupBy(answers, ([, outcome]) => showOutcome(outcome));
  return [...sides].map(([output, side]) => ({ output, solutions: side.map(([solution]) => solution) }));
}

export function coverageFeatures(solution: PoolSolution, outcome: Outcome): string[] {
  return outcome.coverage?.map((branch) => `${solution.id.slice(0, 4)}:${branch}`) ?? [];
}

/** How the numbers of a small input compare with each other. Slips hide where two are equal, or in one order of them. */
function orderOf(test: Test): string[] {
  const text = showInput(test);
  const numbers = "script" in test || text.length > 100 ? [] : (text.match(/-?\d+(?:\.\d+)?/g) ?? []).map(Number);
  if (numbers.length < 2 || numbers.length > MAX_ORDERED) return [];
  return [`order: ${numbers.map((number) => numbers.filter((other) => other < number).length)}`];
}

/** Where a program answers in words, such as YES or NO, each kind of input is worth showing with each answer. */
export function inputFeatures({ traits, features = [] }: Assessment, test: Test): string[] {
  const answer = answerClass(test);
  const worded = "output" in test && /^\s*(?:[a-z]|-1\s*$)/i.test(test.output);
  return [
    `answer: ${answer}`,
    ...orderOf(test),
    ...traits,
    ...features,
    ...(worded ? features.map((one) => `${one}: ${answer}`) : []),
  ];
}

/**
 * Runs the references on the proposals, and returns a candidate for each that they answer alike. A reference that is
 * too slow for the search abstains, and must answer later if the test is chosen.
 */
export async function answerInputs(
  search: Search,
  references: PoolSolution[],
  proposals: Proposal[],
  style: (reference: PoolSolution) => RunStyle,
  large = false,
): Promise<Candidate[]> {
  const { context, voting } = search.setup;
  const cases = proposals.map(({ input }) => input);
  const rows = await Promise.all(references.map((one) => runSolution(search, one, cases, style(one))));

  const drafts = proposals.flatMap((proposal, at) => {
    const outcomes = rows.map((row) => row[at] as Outcome);
    const answer = leading(outcomes.filter((outcome) => outcome.status === "ok"));
    if (answer && isUsable(answer, large)) {
      const test = testFor(search.setup, proposal.input, answer);
      return context.isDisabled?.(test) ? [] : [{ proposal, outcomes, test }];
    }
    if (outcomes.some((outcome) => outcome.status === "runtime_error")) search.unanswered.push(proposal);
    return [];
  });
  const tests = drafts.map(({ test }) => test);
  const verdicts = await Promise.all(
    references.map((reference, row) => {
      const outcomes = drafts.map((draft) => draft.outcomes[row] as Outcome);
      return judge(search, reference, tests, outcomes);
    }),
  );

  return drafts.flatMap(({ proposal, outcomes, test }, at): Candidate[] => {
    const answers = references
      .map((reference, row): [PoolSolution, Outcome] => [reference, outcomes[row] as Outcome])
      .filter(([, outcome]) => !isSlow(outcome));
    const agreeing = references.filter((_, row) => verdicts[row]?.[at] === "accepted");
    const against = answers.filter(([reference]) => !agreeing.includes(reference));
    if (voting ? agreeing.length < Math.max(2, QUORUM * references.length) : against.length > 0) {
      const split = proposal.validated || against.some(([, { status }]) => status === "ok");
      if (against.length) search.unanswered.push({ ...proposal, sides: split ? sidesOf(answers) : undefined });
      return [];
    }
    const steps = Math.max(...outcomes.map((outcome) => outcome.steps ?? 0));
    const candidate = {
      ...proposal,
      test,
      given: false,
      heavy: answers.length < references.length || steps > search.setup.fuel,
      steps,
      features: [...inputFeatures(proposal.assessment, test), ...answers.flatMap((one) => coverageFeatures(...one))],
    };
    for (const reference of agreeing) search.matrix.record(reference, candidate);
    for (const [reference, outcome] of against) search.matrix.record(reference, candidate, outcome);
    return [candidate];
  });
}
