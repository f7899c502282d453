import { createRandom } from "../domain/random.js";
import type { Input } from "../domain/test.js";
import { answerInputs } from "./answer-inputs.js";
import { doubtOf } from "./doubt.js";
import { earlierLargeInputs } from "./earlier-tests.js";
import { fillRow, type RunStyle, withMargin } from "./run-solution.js";
import { freshProposals } from "./screen-inputs.js";
import type { Candidate, Proposal, Search } from "./search.js";
import { markSuspectAnswers } from "./suspect-answers.js";
import { markTies } from "./ties.js";

const MAX_MISSES = 2;
const STEPS_PER_CHARACTER = 20;
const MAX_DOUBT = 0.15;

/**
 * Where a reference does much more than read its input, a right solution may do a hundred times more and rely on a
 * faster interpreter. So the references must have a wide margin, and also take time in step with the input's length.
 */
function nearLinear(search: Search, { size }: Proposal): RunStyle {
  const style = withMargin(search);
  const fuel = Math.min(style.probe?.fuel ?? 0, search.setup.fuel * 4 + STEPS_PER_CHARACTER * size);
  return { ...style, probe: { fuel } };
}

/** The dearest reference goes first and alone: where it is too slow, the others need not run. */
async function answerLarge(search: Search, proposal: Proposal): Promise<Candidate | undefined> {
  const style = nearLinear(search, proposal);
  const { references } = search.setup;
  const [answered] = await answerInputs(search, references.slice(-1), [proposal], () => style, true);
  if (!answered) return undefined;
  for (const reference of references.toReversed()) {
    await fillRow(search, reference, [answered], style);
    if (!search.matrix.passes(reference, answered)) return undefined;
  }
  return Object.assign(answered, { heavy: true, large: true });
}

function* largestInputs({ setup }: Search): Iterable<Input> {
  const { space, settings, problem } = setup;
  if (settings.rounds > 0) yield* space?.largest(createRandom(settings.seed, problem.id, "largest")) ?? [];
}

/** Tests of the largest legal size, on which all references agree, each with a wide margin of time. */
export async function largeTests(search: Search): Promise<Candidate[]> {
  const { voting, settings } = search.setup;
  const count = Math.min(2, Math.floor(settings.max_tests / 12));
  if (voting || count < 1) return [];
  const round = Math.max(1, search.log.rounds.length);
  const kept: Candidate[] = [];
  let misses = 0;
  for (const inputs of [await earlierLargeInputs(search), largestInputs(search)]) {
    for (const input of inputs) {
      if (kept.length >= count || misses >= MAX_MISSES) break;
      const [proposal] = await freshProposals(search, [{ input, proposer: "largest" }], round);
      if (!proposal || doubtOf(proposal) > MAX_DOUBT) continue;
      const candidate = await answerLarge(search, proposal);
      if (candidate) kept.push(candidate);
      else misses++;
    }
  }
  markSuspectAnswers(search, kept);
  await markTies(search, kept);
  search.candidates.push(...kept);
  return kept;
}
