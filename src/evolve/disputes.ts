import type { Dispute } from "../domain/evolve-report.js";
import { showInput } from "../domain/test.js";
import type { Outcome } from "../sandbox/run.js";
import { isOutvoted, refusals, voteOn } from "./admit.js";
import { sidesOf } from "./answer-inputs.js";
import { cut, showExpected } from "./answers.js";
import { doubtOf } from "./doubt.js";
import { groupBy } from "./group-by.js";
import { agreeingReferences, type PoolSolution, type Search, type Unanswered } from "./search.js";

const MAX_DISPUTES = 5;
/** Solutions are expected to differ on an input that is probably illegal. */
const MAX_DISPUTED_DOUBT = 0.5;

type DisputedInput = Required<Unanswered> & Pick<Dispute, "between" | "kept">;

function disputedInputs(search: Search): DisputedInput[] {
  const between = search.setup.voting ? "rollouts" : "references";
  const amongReferences = search.unanswered.flatMap(({ sides, ...proposal }): DisputedInput[] =>
    sides ? [{ ...proposal, sides, between, kept: false }] : [],
  );
  const refused = refusals(search);
  const withRollouts = search.candidates.flatMap((candidate): DisputedInput[] => {
    const { given, input, test } = candidate;
    const vote = voteOn(search, candidate);
    if (given || !input || !isOutvoted(vote)) return [];
    const others = sidesOf(vote.against.map((voter) => [voter, search.matrix.failure(voter, candidate) as Outcome]));
    const solutions = [...new Set([...agreeingReferences(search, candidate), ...vote.agree])];
    const sides = [{ output: showExpected(test), solutions }, ...others];
    return [{ ...candidate, input, sides, between: "rollouts", kept: !refused.has(candidate) }];
  });
  return [...amongReferences, ...withRollouts].filter((one) => doubtOf(one) <= MAX_DISPUTED_DOUBT);
}

const ids = (solutions: PoolSolution[]): string[] => solutions.map(({ id }) => id);

/** The smallest input of each kind of disagreement, surest first, with the number of inputs of its kind. */
export function smallestDisputed(search: Search): (DisputedInput & { count: number })[] {
  const surestFirst = disputedInputs(search).sort((a, b) => doubtOf(a) - doubtOf(b) || a.size - b.size);
  const kinds = groupBy(surestFirst, ({ between, sides, kept }) =>
    JSON.stringify(between === "references" ? sides.map(({ solutions }) => ids(solutions)) : kept),
  );
  return [...kinds.values()]
    .slice(0, MAX_DISPUTES)
    .map((kind) => ({ ...kind.reduce((best, one) => (one.size < best.size ? one : best)), count: kind.length }));
}

export function listDisputes(search: Search): Dispute[] {
  return smallestDisputed(search).map(({ between, input, sides, kept, count }) => ({
    between,
    input: cut(showInput(input)),
    sides: sides.map(({ output, solutions }) => ({ output, solutions: ids(solutions) })),
    count,
    kept,
  }));
}
