import type { Program } from "../../domain/program.js";
import { type Input, inputOf } from "../../domain/test.js";
import { runValidator } from "../../grade/helper-programs.js";
import { limitsOf } from "../../grade/judge.js";
import { showOutcome, sizeOf } from "../answers.js";
import { buildInputSpace } from "../build-input-space.js";
import { lightTrials } from "../pool.js";
import { faultStyle, fillRow, runOptions } from "../run-subject.js";
import { admitted, type Search, survivors } from "../search.js";
import { admitTrials, vouchFor } from "../validity.js";
import { brokenInputs } from "./broken-inputs.js";
import type { Consultation } from "./consultation.js";
import { hasStatement } from "./describe.js";
import { quoted, writeHelper } from "./write-helper.js";

/** Inputs known to be legal, smallest first. A search that was blocked early has collected none. */
export function legalInputs({ seeds, problem }: Search): Input[] {
  const given = problem.tests.flatMap((test) => ("script" in test || test.provenance?.round ? [] : [inputOf(test)]));
  return (seeds.length ? seeds : given).toSorted((a, b) => sizeOf(a) - sizeOf(b));
}

function validate(search: Search, validator: Program, inputs: Input[]): Promise<boolean[]> {
  return runValidator(search.context.sandbox, validator, inputs, runOptions(search));
}

/** `runValidator` says only no, and a repair needs the exception. */
async function reasonFor(search: Search, program: Program, input: Input): Promise<string> {
  const cases = [{ args: ["input" in input ? input.input : input.args] }];
  const request = { program, entryPoint: "validate", cases, limits: limitsOf({}) };
  const [outcome] = await search.context.sandbox.run(request, runOptions(search));
  return outcome?.status === "ok" ? `it returned ${showOutcome(outcome)}` : (outcome && showOutcome(outcome)) || "";
}

/** Applies a new validator to all that the search has found, and says how many admitted inputs it refused. */
async function adopt(search: Search, validator: Program): Promise<number> {
  search.problem = { ...search.problem, validator };
  const found = [...search.trials.filter((trial) => !trial.given), ...search.setbacks];
  const valid = await validate(
    search,
    validator,
    found.flatMap(({ input }) => input ?? []),
  );
  const refused = new Set(found.filter((_, at) => !valid[at]));
  const stopped = admitted(search).filter((trial) => refused.has(trial)).length;
  for (const item of found) if (!refused.has(item)) vouchFor(item, validator);
  search.trials = search.trials.filter((trial) => !refused.has(trial));
  search.setbacks = search.setbacks.filter((setback) => !refused.has(setback));
  search.flags = search.flags.filter(({ kind }) => kind !== "unread_guarantee");
  if (search.space) {
    search.space = await buildInputSpace(
      search.problem,
      search.references.map(({ program }) => program),
      search.seeds,
    );
  }
  admitTrials(search);
  // A mutant stops running once it is caught, so those that only an illegal input caught have tests to catch up on.
  const legal = lightTrials(admitted(search));
  await Promise.all(survivors(search).map((subject) => fillRow(search, subject, legal, faultStyle(search, 1))));
  admitTrials(search);
  return stopped;
}

/** Gives the problem a validator that accepts the given inputs and refuses broken ones. Returns a line for the curator. */
export async function writeValidator(search: Search, model: Consultation): Promise<string | undefined> {
  const legal = legalInputs(search);
  const { problem, settings } = search;
  if (problem.validator || !settings.validity || !hasStatement(problem) || !legal.length) return undefined;
  const broken = await brokenInputs(search, legal);

  async function examine(program: Program): Promise<string[]> {
    const valid = await validate(search, program, [...legal, ...broken.all]);
    const complaints: string[] = [];
    for (const input of legal.filter((_, at) => !valid[at]).slice(0, 3)) {
      complaints.push(
        `It refuses ${quoted(input)}, which is one of the problem's own tests: ${await reasonFor(search, program, input)}`,
      );
    }
    const accepted = broken.all.filter((_, at) => valid[legal.length + at]);
    const wrongly =
      accepted.length === broken.all.length ? accepted : accepted.filter((input) => broken.plainly.includes(input));
    return [...complaints, ...wrongly.map((input) => `It accepts ${quoted(input)}, which is broken.`)];
  }

  const validator = await writeHelper(search, model, { role: "validator", examine });
  if (!validator) return undefined;
  const before = admitted(search).filter((trial) => !trial.given).length;
  const stopped = await adopt(search, validator);
  return before ? `The written validator refused ${stopped} of the ${before} inputs admitted before it.` : undefined;
}
