import { messageOf, NearmissError } from "../domain/errors.js";
import { type Input, showInput } from "../domain/test.js";
import { runValidator } from "../grade/helper-programs.js";
import { caseOf } from "../grade/judge.js";
import { answerInputs } from "./answer-inputs.js";
import { cut, keyOf, sizeOf } from "./answers.js";
import { isOriginal } from "./build-input-space.js";
import { faultStyle, fillRow, quickly, runOptions, runSolution } from "./run-solution.js";
import { type Candidate, givenTests, type Proposal, raiseFlag, type Search } from "./search.js";
import { nearCorrect, searchReferences } from "./try-inputs.js";

const MAX_RECORDED = 60;

/** Whether solutions that the scripts accept give different answers to the scripts' own calls. */
function allowSeveralAnswers(search: Search, candidates: Candidate[]): boolean {
  const voters = search.pool.filter((solution) => solution.votes);
  const differing = voters.filter((solution) =>
    candidates.some((candidate) => search.matrix.failure(solution, candidate)?.status === "ok"),
  );
  return search.unanswered.some(({ sides }) => sides) || differing.length >= Math.max(2, voters.length / 3);
}

/** Turns the calls that scripts make into candidate tests, which are legal because a given test makes them. */
async function tryRecordedCalls(search: Search, inputs: Input[]): Promise<Input[]> {
  const assessment = { standing: "stated" as const, reason: "a given script makes this call", traits: [] };
  const proposals = inputs.map(
    (input): Proposal => ({ input, proposer: "script", round: 0, size: sizeOf(input), assessment, validated: false }),
  );
  const candidates = await answerInputs(search, searchReferences(search), proposals, () =>
    quickly(search.setup.fuel, 3, true),
  );
  await Promise.all(
    nearCorrect(search).map((solution) => fillRow(search, solution, candidates, faultStyle(search, 3))),
  );
  if (allowSeveralAnswers(search, candidates)) {
    const message =
      "solutions that the scripts accept give different answers to the same call, and there is no checker";
    raiseFlag(search, "several_answers", message);
  }
  // A call that raises is one that a script expects to raise, and says nothing of what is legal.
  search.unanswered = [];
  // A function that returns nothing works in place, which a call test cannot see.
  if (candidates.every(({ test }) => "expected" in test && test.expected === null)) return [];
  search.candidates.push(...candidates);
  return candidates.flatMap(({ input }) => input ?? []);
}

/** The inputs that are known to be legal. */
export async function collectSeeds(search: Search): Promise<Input[]> {
  const given = givenTests(search);
  const original = given.filter(({ test }) => isOriginal(test));
  const vouching = original.length ? original : given;
  const seeds = vouching.flatMap(({ input }) => input ?? []);

  const [reference] = search.setup.references;
  const scripts = vouching.filter(({ input }) => !input).map(({ test }) => caseOf(test));
  if (reference && scripts.length && search.setup.problem.entry_point) {
    const outcomes = await runSolution(search, reference, scripts, { probe: { calls: true } });
    const calls = new Map(outcomes.flatMap(({ calls = [] }) => calls).map((call) => [keyOf(call), call]));
    const fresh = [...calls]
      .filter(([key]) => !search.log.tried.has(key) && !key.includes('"$object"'))
      .slice(0, MAX_RECORDED);
    for (const [key] of fresh) search.log.tried.add(key);
    if (fresh.length)
      seeds.push(
        ...(await tryRecordedCalls(
          search,
          fresh.map(([, call]) => call),
        )),
      );
  }
  if (!seeds.length && !search.setup.problem.generator) {
    raiseFlag(search, "no_inputs", "no test shows a call with plain arguments and a result, so none could be added");
  }
  return seeds;
}

/** A validator that cannot run, or that refuses most given inputs, cannot be trusted to say what is legal. */
export async function checkValidator(search: Search): Promise<void> {
  const { validator } = search.setup.problem;
  if (!validator || !search.setup.settings.validity) return;
  try {
    const valid = await runValidator(search.setup.context.sandbox, validator, search.setup.seeds, runOptions(search));
    const refused = search.setup.seeds.filter((_, at) => !valid[at]);
    const [first] = refused;
    if (first && refused.length * 2 > search.setup.seeds.length) {
      const message = `the validator refuses ${refused.length} of ${valid.length} given inputs, such as ${cut(showInput(first))}`;
      raiseFlag(search, "validator_broken", message);
    }
  } catch (error) {
    if (!(error instanceof NearmissError) || error.code !== "invalid_input") throw error;
    raiseFlag(search, "validator_broken", messageOf(error));
  }
}
