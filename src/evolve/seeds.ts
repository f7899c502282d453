import { messageOf, NearmissError } from "../domain/errors.js";
import { type CallInput, type Input, inputOf, showInput, type Test } from "../domain/test.js";
import { runValidator } from "../grade/helper-programs.js";
import { caseOf } from "../grade/judge.js";
import { answerInputs } from "./answer-inputs.js";
import { cut, keyOf, sizeOf } from "./answers.js";
import { isOriginal } from "./build-input-space.js";
import { groupBy } from "./group-by.js";
import { positional } from "./positional.js";
import { faultStyle, fillRow, quickly, runOptions, runSolution } from "./run-solution.js";
import { type Candidate, givenTests, type Proposal, raiseFlag, type Search } from "./search.js";
import { markSuspectAnswers } from "./suspect-answers.js";
import { markTies } from "./ties.js";
import { nearCorrect, searchReferences } from "./try-inputs.js";

const MAX_RECORDED = 60;

/** A script: the tests that are its parts, and the calls that it makes, in order. */
export interface RecordedScript {
  parts: Test[];
  calls: CallInput[];
}

/** Runs the scripts among these tests on a reference. */
export async function recordCalls(search: Search, tests: Test[]): Promise<RecordedScript[]> {
  const [reference] = search.setup.references;
  if (!reference || !search.setup.problem.entry_point) return [];
  const scripts = tests.filter((test) => "script" in test);
  const outcomes = await runSolution(search, reference, scripts.map(caseOf), { probe: { calls: true } });
  const runs = scripts.map((test, at) => ({ test, calls: outcomes[at]?.calls ?? [] }));
  return [...groupBy(runs, ({ test }) => test.script).values()].map((parts) => ({
    parts: parts.map(({ test }) => test),
    calls: parts.find(({ calls }) => calls.length > 0)?.calls ?? [],
  }));
}

/** The tests' own inputs, and then the distinct calls on plain data that their scripts make. */
export async function inputsOf(search: Search, tests: Test[]): Promise<Input[]> {
  const calls = (await recordCalls(search, tests)).flatMap((script) => script.calls);
  const own = tests.flatMap((test) => ("script" in test ? [] : [inputOf(test)]));
  const plain = calls.filter((call) => !keyOf(call).includes('"$object"'));
  const inputs = [...own, ...plain].map((input) => positional(input, search.setup.parameters));
  return [...new Map(inputs.map((input) => [keyOf(input), input])).values()];
}

/** Whether solutions that the scripts accept give different answers to the scripts' own calls. */
function allowSeveralAnswers(search: Search, recorded: Candidate[]): boolean {
  const voters = search.pool.filter(({ votes }) => votes);
  const differing = voters.filter((voter) =>
    recorded.some((one) => search.matrix.failure(voter, one)?.status === "ok"),
  );
  return search.unanswered.some(({ sides }) => sides) || differing.length >= Math.max(2, voters.length / 3);
}

/** Turns the calls that scripts make into candidates, which are legal because a given test makes them. */
async function tryRecordedCalls(search: Search, inputs: Input[]): Promise<Input[]> {
  const assessment = { standing: "stated" as const, reason: "a given script makes this call", traits: [] };
  const proposals = inputs.map(
    (input): Proposal => ({ input, proposer: "script", round: 0, size: sizeOf(input), assessment, validated: false }),
  );
  const style = quickly(search.setup.fuel, 3, true);
  const recorded = await answerInputs(search, searchReferences(search), proposals, () => style);
  await Promise.all(nearCorrect(search).map((solution) => fillRow(search, solution, recorded, faultStyle(search, 3))));
  if (allowSeveralAnswers(search, recorded)) {
    const message =
      "solutions that the scripts accept give different answers to the same call, and there is no checker";
    raiseFlag(search, "several_answers", message);
  }
  // A call that raises is one that a script expects to raise, and says nothing of what is legal.
  search.unanswered = [];
  // A function that returns nothing works in place, which a call test cannot see.
  if (recorded.every(({ test }) => "expected" in test && test.expected === null)) return [];
  markSuspectAnswers(search, recorded);
  await markTies(search, recorded);
  search.candidates.push(...recorded);
  return recorded.flatMap(({ input }) => input ?? []);
}

/** The inputs that are known to be legal. */
export async function collectSeeds(search: Search): Promise<Input[]> {
  const given = givenTests(search);
  const original = given.filter(({ test }) => isOriginal(test));
  const vouching = original.length ? original : given;
  const scripts = vouching.filter(({ input }) => !input).map(({ test }) => test);
  const { tried } = search.log;
  const calls = (await inputsOf(search, scripts)).filter((call) => !tried.has(keyOf(call))).slice(0, MAX_RECORDED);
  for (const call of calls) tried.add(keyOf(call));
  const seeds = [...vouching.flatMap(({ input }) => input ?? []), ...(await tryRecordedCalls(search, calls))];
  if (!seeds.length && !search.setup.problem.generator) {
    raiseFlag(search, "no_inputs", "no test shows a call with plain arguments and a result, so none could be added");
  }
  return seeds;
}

/** A validator that cannot run, or that refuses most given inputs, cannot be trusted to say what is legal. */
export async function checkValidator(search: Search): Promise<void> {
  const { problem, settings, context, seeds } = search.setup;
  if (!problem.validator || !settings.validity) return;
  try {
    const valid = await runValidator(context.sandbox, problem.validator, seeds, runOptions(search));
    const refused = seeds.filter((_, at) => !valid[at]);
    const [first] = refused;
    if (first && refused.length * 2 > seeds.length) {
      const message = `the validator refuses ${refused.length} of ${valid.length} given inputs, such as ${cut(showInput(first))}`;
      raiseFlag(search, "validator_broken", message);
    }
  } catch (error) {
    if (!(error instanceof NearmissError) || error.code !== "invalid_input") throw error;
    raiseFlag(search, "validator_broken", messageOf(error));
  }
}
