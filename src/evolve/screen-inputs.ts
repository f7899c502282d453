import { runValidator } from "../grade/helper-programs.js";
import { keyOf, sizeOf } from "./answers.js";
import { vouchedFor } from "./doubt.js";
import type { Assessment } from "./input-space.js";
import { positional } from "./positional.js";
import { runOptions } from "./run-solution.js";
import type { Proposal, Search } from "./search.js";

/** An input that nothing has checked yet. */
export type Idea = Pick<Proposal, "input" | "proposer">;

const REFUSED_BY_VALIDATOR = "the validator refuses it";
const UNMODELLED: Assessment = { standing: "novel", reason: "", traits: ["no input model"] };

/**
 * For each input, a proposal or why it is not worth running. A curator's validator overrides the input space both
 * ways; a model's only narrows it.
 */
export async function screenInputs(search: Search, ideas: Idea[], round: number): Promise<(Proposal | string)[]> {
  const { problem, settings, context, space, parameters } = search.setup;
  const validator = settings.validity ? problem.validator : undefined;
  const inputs = ideas.map(({ input }) => positional(input, parameters));
  const valid = validator && (await runValidator(context.sandbox, validator, inputs, runOptions(search)));
  return inputs.map((input, at) => {
    const assessment = space?.assess(input) ?? UNMODELLED;
    const proposal = { ...(ideas[at] as Idea), input, round, size: sizeOf(input), assessment, validated: false };
    if (!settings.validity) return proposal;
    if (valid && !valid[at]) return REFUSED_BY_VALIDATOR;
    if (assessment.standing === "illegal" && (!validator || validator.written_by)) return assessment.reason;
    return validator ? { ...proposal, ...vouchedFor(proposal, validator) } : proposal;
  });
}

/** The inputs that are new to the search and worth running, smallest first. */
export async function freshProposals(search: Search, ideas: Idea[], round: number): Promise<Proposal[]> {
  const { tried, proposed } = search.log;
  const fresh = ideas.filter(({ input, proposer }) => {
    const key = keyOf(input);
    if (tried.has(key)) return false;
    tried.add(key);
    proposed.set(proposer, (proposed.get(proposer) ?? 0) + 1);
    return true;
  });
  const screened = await screenInputs(search, fresh, round);
  search.log.screenedOut.push(...screened.filter((one) => typeof one === "string"));
  const { space } = search.setup;
  const refused = space?.learn ? fresh.filter((_, at) => screened[at] === REFUSED_BY_VALIDATOR) : [];
  for (const assessment of refused.flatMap(({ input }) => space?.assess(input) ?? [])) space?.learn?.(assessment, true);
  // Where a slow solution's remaining runs are skipped, those are then the large ones.
  return screened.filter((one) => typeof one !== "string").sort((a, b) => a.size - b.size);
}
