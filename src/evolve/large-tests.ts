import { createRandom } from "../domain/random.js";
import { admit, survivors } from "./admit.js";
import { answerInputs } from "./answer-inputs.js";
import { doubtOf } from "./doubt.js";
import { fillRow, type RunStyle, withMargin } from "./run-solution.js";
import { freshProposals } from "./screen-inputs.js";
import { type Candidate, isReal, type Proposal, type Search } from "./search.js";

const MAX_MISSES = 2;
const STEPS_PER_CHARACTER = 20;
const MAX_DOUBT = 0.15;
/** Each run may take the whole time limit, so only a few survivors meet the large tests here. */
const MAX_TARGETS = 2;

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

/** Up to `count` tests of the largest legal size, on which all references agree, each with a wide margin of time. */
export async function largeTests(search: Search, count: number): Promise<Candidate[]> {
  const { space, voting, settings, problem } = search.setup;
  if (!space || voting || count < 1) return [];
  const round = Math.max(1, search.log.rounds.length);
  const kept: Candidate[] = [];
  let misses = 0;
  for (const input of space.largest(createRandom(settings.seed, problem.id, "largest"))) {
    const [proposal] = await freshProposals(search, [{ input, proposer: "largest" }], round);
    if (!proposal || doubtOf(proposal) > MAX_DOUBT) continue;
    const candidate = await answerLarge(search, proposal);
    if (candidate) kept.push(candidate);
    if (kept.length >= count || (!candidate && ++misses >= MAX_MISSES)) break;
  }
  const targets = survivors(search).filter(isReal).slice(0, MAX_TARGETS);
  await Promise.all(targets.map((solution) => fillRow(search, solution, kept, { maxTimeouts: 1 })));
  search.candidates.push(...kept);
  return admit(search).filter((candidate) => kept.includes(candidate));
}
