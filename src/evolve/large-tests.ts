import { sizeOf } from "./answers.js";
import { withMargin } from "./confirm-tests.js";
import { createRandom } from "./random.js";
import { fillRow, type RunStyle } from "./run-subject.js";
import { type Search, survivors, type Trial } from "./search.js";
import { type Candidate, settleAnswers } from "./settle-answers.js";
import { screenInputs } from "./try-inputs.js";
import { doubtOf } from "./validity.js";

const MAX_TRIED = 4;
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

/** Up to `count` tests of the largest legal size, on which all references agree, each with a wide margin of time. */
export async function largeTests(search: Search, count: number): Promise<Trial[]> {
  if (!search.space || search.voting || count < 1) return [];
  const inputs = search.space.largest(createRandom(search.settings.seed, search.problem.id, "largest"));
  const proposals = inputs.slice(0, MAX_TRIED).map((input) => ({ input, proposer: "largest" }));
  const round = Math.max(1, search.rounds.length);
  const candidates = (await screenInputs(search, proposals, round)).filter((one) => doubtOf(one) <= MAX_DOUBT);

  const kept: Trial[] = [];
  let misses = 0;
  for (const candidate of candidates) {
    if (kept.length >= count || misses >= 2) break;
    const [trial] = await settleAnswers(
      search,
      search.references,
      [candidate],
      () => nearLinear(search, candidate),
      true,
    );
    if (!trial || trial.heavy) {
      misses++;
      continue;
    }
    const { reason } = trial.assessment;
    kept.push({ ...trial, heavy: true, legal: [reason, "every reference answers alike, with a wide margin of time"] });
  }
  const targets = survivors(search)
    .filter((subject) => subject.origin !== "mutant")
    .slice(0, MAX_TARGETS);
  await Promise.all(targets.map((subject) => fillRow(search, subject, kept, { maxTimeouts: 1 })));
  return kept;
}
