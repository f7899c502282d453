import { DEFAULT_MAX_TIMEOUTS } from "../../domain/limits.js";
import type { CallTest, StdioTest } from "../../domain/test.js";
import { evidenceFor, refusals } from "../../evolve/admit.js";
import { answerInputs } from "../../evolve/answer-inputs.js";
import { fillRow, judge, withMargin } from "../../evolve/run-solution.js";
import { screenInputs } from "../../evolve/screen-inputs.js";
import {
  agreeingReferences,
  type Candidate,
  emptySearch,
  type PoolSolution,
  type Search,
} from "../../evolve/search.js";
import { markSuspectAnswers } from "../../evolve/suspect-answers.js";
import { markTies } from "../../evolve/ties.js";
import type { Outcome } from "../../sandbox/run.js";
import type { ProposedTest } from "./proposals.js";
import type { TestSetup } from "./test-setup.js";

export interface Finding {
  legal: boolean;
  reason: string;
  /** Null where the input is illegal, or no answer was claimed. */
  agrees: boolean | null;
  kills: string[];
}

/** For each input, the test that evolve would admit, or why it would not. Each is judged alone. */
async function admitEach(search: Search, proposed: ProposedTest[]): Promise<(Candidate | string)[]> {
  const ideas = proposed.map(({ input }) => ({ input, proposer: "request" }));
  const screened = await screenInputs(search, ideas, 1);
  const proposals = screened.filter((one) => typeof one !== "string");
  const style = withMargin(search, DEFAULT_MAX_TIMEOUTS);
  const answered = await answerInputs(search, search.setup.references, proposals, () => style, true);
  markSuspectAnswers(search, answered);
  await markTies(search, answered);
  return screened.map((proposal) => {
    if (typeof proposal === "string") return proposal;
    const candidate = answered.find(({ input }) => input === proposal.input);
    if (!candidate || agreeingReferences(search, candidate).length < search.setup.references.length)
      return "the references do not give one plain answer in good time";
    return refusals({ ...search, candidates: [candidate], unanswered: [] }).get(candidate) ?? candidate;
  });
}

function asOutcome(claim: StdioTest | CallTest): Outcome {
  return { status: "ok", cpuMs: 0, ...("input" in claim ? { stdout: claim.output } : { value: claim.expected }) };
}

/** One finding for each proposed test. A claimed answer is judged as if a solution had given it. */
export async function tryProposals(
  { setup, survivors }: TestSetup,
  proposed: ProposedTest[],
  signal: AbortSignal,
): Promise<Finding[]> {
  const search = emptySearch({ ...setup, context: { ...setup.context, signal } });
  const rulings = await admitEach(search, proposed);
  const claims = rulings.flatMap((ruling, at) => {
    const claim = proposed[at]?.claim;
    return typeof ruling !== "string" && claim ? [{ candidate: ruling, outcome: asOutcome(claim) }] : [];
  });
  const verdicts = await judge(
    search,
    setup.references[0] as PoolSolution,
    claims.map(({ candidate }) => candidate.test),
    claims.map(({ outcome }) => outcome),
  );
  const agrees = new Map(claims.map(({ candidate }, at) => [candidate, verdicts[at] === "accepted"]));

  const valid = rulings.filter((one) => typeof one !== "string").filter((one) => agrees.get(one) !== false);
  for (const fault of survivors) await fillRow(search, fault, valid, { maxTimeouts: DEFAULT_MAX_TIMEOUTS });
  return rulings.map((ruling) => {
    if (typeof ruling === "string") return { legal: false, reason: ruling, agrees: null, kills: [] };
    const kills = survivors.filter((fault) => search.matrix.fails(fault, ruling)).map(({ id }) => id);
    return { legal: true, reason: evidenceFor(search, ruling).join("; "), agrees: agrees.get(ruling) ?? null, kills };
  });
}
