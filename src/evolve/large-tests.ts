import { withMargin } from "./confirm-tests.js";
import { createRandom } from "./random.js";
import { fillRow } from "./run-subject.js";
import { type Search, survivors, type Trial } from "./search.js";
import { settleAnswers } from "./settle-answers.js";
import { screenInputs } from "./try-inputs.js";
import { doubtOf } from "./validity.js";

const MAX_TRIED = 4;
const MAX_DOUBT = 0.15;
/** Each run may take the whole time limit, so only a few survivors meet the large tests here. */
const MAX_TARGETS = 2;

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
    const [trial] = await settleAnswers(search, search.references, [candidate], () => withMargin(search), true);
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
