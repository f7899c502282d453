import { caseOf } from "../grade/judge.js";
import type { Outcome } from "../sandbox/run.js";
import { sidesOf } from "./answer-inputs.js";
import { showExpected } from "./answers.js";
import { isLight } from "./budget.js";
import { faultStyle, judge, runSolution } from "./run-solution.js";
import { type Candidate, raiseFlag, type Search } from "./search.js";

/** The inputs go smallest first, so a slow solution that has run long this often would on the rest too. */
const MAX_TIMEOUTS = 4;
/** A reference that passes the given tests is seldom wrong more often than this, and a poor model's program is. */
const MOST_DISPUTED = 0.5;

/** Where a lone reference and the second opinion answer differently, the input is a dispute and no test. */
export async function hearOpinion(search: Search, candidates: Candidate[]): Promise<void> {
  const { opinion, references } = search.setup;
  if (!opinion) return;
  const asked = candidates.filter(isLight).sort((a, b) => a.size - b.size);
  const tests = asked.map(({ test }) => test);
  const outcomes = await runSolution(search, opinion, tests.map(caseOf), faultStyle(search, MAX_TIMEOUTS));
  const verdicts = await judge(search, opinion, tests, outcomes);
  const differing = verdicts.filter((verdict) => verdict === "wrong_answer").length;
  if (!differing) return;
  const answered = differing + verdicts.filter((verdict) => verdict === "accepted").length;
  const finding = `a model's plain solution (${opinion.id}) differs from the only reference on ${differing} of ${answered} inputs`;
  if (differing > MOST_DISPUTED * answered) {
    raiseFlag(
      search,
      "reference_suspect",
      `${finding}, which is too many to believe, so the reference's answers stand`,
    );
    return;
  }
  raiseFlag(search, "reference_suspect", `${finding}, and those are left out`);
  for (const [at, candidate] of asked.entries()) {
    const { input, test } = candidate;
    if (verdicts[at] !== "wrong_answer" || !input) continue;
    candidate.flaw = "disputed";
    const sides = [
      { output: showExpected(test), solutions: references },
      ...sidesOf([[opinion, outcomes[at] as Outcome]]),
    ];
    search.unanswered.push({ ...candidate, input, sides });
  }
}
