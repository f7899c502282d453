import type { Program } from "../../domain/program.js";
import { admit, survivors } from "../admit.js";
import { isLight } from "../budget.js";
import { buildInputSpace } from "../build-input-space.js";
import { vouchedFor } from "../doubt.js";
import { faultStyle, fillRow } from "../run-solution.js";
import { amendSetup, lowerFlag, type Search } from "../search.js";
import { writeHelper } from "./ask-until-sound.js";
import { brokenInputs } from "./broken-inputs.js";
import type { Consultation } from "./consultation.js";
import { hasStatement, quoted } from "./describe.js";
import { givenRefused, legalInputs, validate } from "./legal-inputs.js";

/** Applies a new validator to all that the search has found, and says how many admitted inputs it refused. */
async function adopt(search: Search, validator: Program): Promise<number> {
  const { references, seeds, space } = search.setup;
  const problem = { ...search.setup.problem, validator };
  const found = [...search.candidates.filter((candidate) => !candidate.given), ...search.unanswered];
  const valid = await validate(
    search,
    validator,
    found.flatMap(({ input }) => input ?? []),
  );
  const refused = new Set(found.filter((_, at) => !valid[at]));
  const stopped = admit(search).filter((candidate) => refused.has(candidate)).length;
  for (const item of found) if (!refused.has(item)) Object.assign(item, vouchedFor(item, validator));
  search.candidates = search.candidates.filter((candidate) => !refused.has(candidate));
  search.unanswered = search.unanswered.filter((one) => !refused.has(one));
  lowerFlag(search, "unread_guarantee");
  const programs = references.map(({ program }) => program);
  amendSetup(search, {
    problem,
    space: space && (await buildInputSpace(problem, programs, seeds, search.setup.context)),
  });
  // A mutant stops running once it is caught, so those that only an illegal input caught have tests to catch up on.
  const legal = admit(search).filter(isLight);
  await Promise.all(survivors(search).map((solution) => fillRow(search, solution, legal, faultStyle(search, 1))));
  return stopped;
}

/** Gives the problem a validator that accepts the given inputs and refuses broken ones. Returns a line for the curator. */
export async function writeValidator(search: Search, model: Consultation): Promise<string | undefined> {
  const legal = legalInputs(search);
  const { problem, settings } = search.setup;
  if (problem.validator || !settings.validity || !hasStatement(problem) || !legal.length) return undefined;
  const broken = await brokenInputs(search, legal);

  async function examine(program: Program): Promise<string[]> {
    const complaints = await givenRefused(search, program);
    const valid = await validate(search, program, broken.all);
    const accepted = broken.all.filter((_, at) => valid[at]);
    const wrongly =
      accepted.length === broken.all.length ? accepted : accepted.filter((input) => broken.plainly.includes(input));
    return [...complaints, ...wrongly.map((input) => `It accepts ${quoted(input)}, which is broken.`)];
  }

  const validator = await writeHelper(search, model, "validator", examine);
  if (!validator) return undefined;
  const before = admit(search).filter((candidate) => !candidate.given).length;
  const stopped = await adopt(search, validator);
  return before ? `The written validator refused ${stopped} of the ${before} inputs admitted before it.` : undefined;
}
