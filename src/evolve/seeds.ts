import { messageOf, NearmissError } from "../domain/errors.js";
import { type Input, showInput } from "../domain/test.js";
import { runValidator } from "../grade/helper-programs.js";
import { caseOf } from "../grade/judge.js";
import { cut, keyOf } from "./answers.js";
import { isOriginal } from "./build-input-space.js";
import { givenTrials } from "./pool.js";
import { faultStyle, fillRow, quickly, runOptions, runSubject } from "./run-subject.js";
import { raiseFlag, type Search, type Trial } from "./search.js";
import { type Candidate, settleAnswers } from "./settle-answers.js";
import { nearCorrect, searchReferences } from "./try-inputs.js";

const MAX_RECORDED = 60;

/** Whether solutions that the scripts accept give different answers to the scripts' own calls. */
function allowSeveralAnswers(search: Search, trials: Trial[]): boolean {
  const witnesses = search.pool.filter((subject) => subject.witness);
  const differing = witnesses.filter((subject) => trials.some((trial) => trial.failed.get(subject)?.status === "ok"));
  return search.setbacks.some(({ sides }) => sides) || differing.length >= Math.max(2, witnesses.length / 3);
}

/** Turns the calls that scripts make into candidate tests, which are legal because a given test makes them. */
async function tryRecordedCalls(search: Search, inputs: Input[]): Promise<Input[]> {
  const assessment = { standing: "stated" as const, reason: "a given script makes this call", traits: [] };
  const candidates = inputs.map(
    (input): Candidate => ({ input, proposer: "script", round: 0, assessment, validated: false }),
  );
  const trials = await settleAnswers(search, searchReferences(search), candidates, () => quickly(search.fuel, 3, true));
  await Promise.all(nearCorrect(search).map((subject) => fillRow(search, subject, trials, faultStyle(search, 3))));
  if (allowSeveralAnswers(search, trials)) {
    const message =
      "solutions that the scripts accept give different answers to the same call, and there is no checker";
    raiseFlag(search, "several_answers", message);
  }
  // A call that raises is one that a script expects to raise, and says nothing of what is legal.
  search.setbacks = [];
  // A function that returns nothing works in place, which a call test cannot see.
  if (trials.every(({ test }) => "expected" in test && test.expected === null)) return [];
  search.trials.push(...trials);
  return trials.flatMap(({ input }) => input ?? []);
}

/** Collects the inputs that are known to be legal. */
export async function collectSeeds(search: Search): Promise<void> {
  const given = givenTrials(search);
  const original = given.filter(({ test }) => isOriginal(test));
  const vouching = original.length ? original : given;
  search.seeds = vouching.flatMap(({ input }) => input ?? []);

  const [reference] = search.references;
  const scripts = vouching.filter(({ input }) => !input).map(({ test }) => caseOf(test));
  if (reference && scripts.length && search.problem.entry_point) {
    const outcomes = await runSubject(search, reference, scripts, { probe: { calls: true } });
    const calls = new Map(outcomes.flatMap(({ calls = [] }) => calls).map((call) => [keyOf(call), call]));
    const fresh = [...calls]
      .filter(([key]) => !search.tried.has(key) && !key.includes('"$object"'))
      .slice(0, MAX_RECORDED);
    for (const [key] of fresh) search.tried.add(key);
    if (fresh.length)
      search.seeds.push(
        ...(await tryRecordedCalls(
          search,
          fresh.map(([, call]) => call),
        )),
      );
  }
  if (!search.seeds.length && !search.problem.generator) {
    raiseFlag(search, "no_inputs", "no test shows a call with plain arguments and a result, so none could be added");
  }
}

/** A validator that cannot run, or that refuses most given inputs, cannot be trusted to say what is legal. */
export async function checkValidator(search: Search): Promise<void> {
  const { validator } = search.problem;
  if (!validator || !search.settings.validity) return;
  try {
    const valid = await runValidator(search.context.sandbox, validator, search.seeds, runOptions(search));
    const refused = search.seeds.filter((_, at) => !valid[at]);
    const [first] = refused;
    if (first && refused.length * 2 > search.seeds.length) {
      const message = `the validator refuses ${refused.length} of ${valid.length} given inputs, such as ${cut(showInput(first))}`;
      raiseFlag(search, "validator_broken", message);
    }
  } catch (error) {
    if (!(error instanceof NearmissError) || error.code !== "invalid_input") throw error;
    raiseFlag(search, "validator_broken", messageOf(error));
  }
}
