import { sizeOf } from "./answers.js";
import { withMargin } from "./confirm-tests.js";
import { createRandom } from "./random.js";
import { fillRow, type RunStyle } from "./run-subject.js";
import { type Search, survivors, type Trial } from "./search.js";
import { type Candidate, settleAnswers } from "./settle-answers.js";
import { screenInputs } from "./try-inputs.js";
import { doubtOf } from "./validity.js";

const MAX_MISSES = 2;
const STEPS_PER_CHARACTER = 20;
const MAX_DOUBT = 0.15;
/** Each run may take the whole time limit, so only a few survivors meet the large tests here. */
const MAX_TARGETS = 2;

/**
 * Where a reference does much more than read its input, a right solution may do a hundred times more and rely on a
 * faster interpreter. So the references must have a wide margin, and also take time in step with the input's length.
 */
function nearLinear(search: Search, { input }: Candidate): RunStyle {
  const style = withMargin(search);
  const fuel = Math.min(style.probe?.fuel ?? 0, search.fuel * 4 + STEPS_PER_CHARACTER * sizeOf(input));
  return { ...style, probe: { fuel } };
}

/** The dearest reference goes first and alone: where it is too slow, the others need not run. */
async function answerLarge(search: Search, candidate: Candidate): Promise<Trial | undefined> {
  let trial: Trial | undefined;
  const style = nearLinear(search, candidate);
  for (const subject of search.references.toReversed()) {
    if (trial) {
      await fillRow(search, subject, [trial], style);
      if (!trial.passed.delete(subject)) return undefined;
      trial.backers.push(subject);
    } else {
      [trial] = await settleAnswers(search, [subject], [candidate], () => style, true);
      if (!trial) return undefined;
    }
  }
  return trial;
}

/** Up to `count` tests of the largest legal size, on which all references agree, each with a wide margin of time. */
export async function largeTests(search: Search, count: number): Promise<Trial[]> {
  if (!search.space || search.voting || count < 1) return [];
  const round = Math.max(1, search.rounds.length);
  const kept: Trial[] = [];
  let misses = 0;
  for (const input of search.space.largest(createRandom(search.settings.seed, search.problem.id, "largest"))) {
    const [candidate] = await screenInputs(search, [{ input, proposer: "largest" }], round);
    if (!candidate || doubtOf(candidate) > MAX_DOUBT) continue;
    const trial = await answerLarge(search, candidate);
    const legal = [candidate.assessment.reason, "every reference answers alike, with a wide margin of time"];
    if (trial) kept.push({ ...trial, heavy: true, legal });
    if (kept.length >= count || (!trial && ++misses >= MAX_MISSES)) break;
  }
  const targets = survivors(search)
    .filter((subject) => subject.origin !== "mutant")
    .slice(0, MAX_TARGETS);
  await Promise.all(targets.map((subject) => fillRow(search, subject, kept, { maxTimeouts: 1 })));
  return kept;
}
