import { isStdio } from "../../domain/problem.js";
import { solutionId } from "../../domain/program.js";
import { survivors } from "../admit.js";
import type { PoolSolution, Search } from "../search.js";
import type { Consultation } from "./consultation.js";
import { commonSlots, showSuspect } from "./describe.js";
import { playPaidRound } from "./paid-round.js";
import { readInputs } from "./read-reply.js";

const SUSPECTS_PER_PROMPT = 6;
const PROMPTS_PER_ROUND = 2;
const INPUTS_PER_PROMPT = 15;

/** Most mutants that outlive the free search are equivalent to the reference, so few are worth their tokens. */
const MAX_MUTANTS = 6;
/** The same goes for rollouts with no label. */
const MAX_ROLLOUTS = 6;

/** The survivors that are worth showing, known faults first. The model's own honest solutions are not among them. */
export function likelyFaults(search: Search): PoolSolution[] {
  const alive = survivors(search);
  const imported = new Set(search.setup.problem.solutions.filter(({ source }) => source !== "model").map(solutionId));
  const known = alive.filter(({ origin, votes }) => origin !== "mutant" && !votes);
  return [
    ...known.toSorted((a, b) => Number(a.origin === "model") - Number(b.origin === "model")),
    ...alive.filter(({ parent }) => parent && parent === search.setup.references[0]?.id).slice(0, MAX_MUTANTS),
    ...alive.filter(({ id, votes }) => votes && imported.has(id)).slice(0, MAX_ROLLOUTS),
  ];
}

/**
 * Shows the model suspects, a few at a time, and tries the inputs that it aims at them. No suspect is shown again
 * once a usable reply has dealt with it.
 */
export async function directTests(
  search: Search,
  model: Consultation,
  options: { rounds: number; suspects: () => PoolSolution[]; untilBarren: boolean },
): Promise<void> {
  const [reference] = search.setup.references;
  const shown = new Set<PoolSolution>();
  for (let round = 0; round < options.rounds && !model.isOverBudget(); round++) {
    const waiting = options.suspects().filter((solution) => solution !== reference && !shown.has(solution));
    const groups = Array.from({ length: PROMPTS_PER_ROUND }, () => waiting.splice(0, SUSPECTS_PER_PROMPT)).filter(
      (group) => group.length,
    );
    if (!groups.length) return;
    const prompts = groups.map((group) => {
      const suspects = group
        .map((solution, at) => `### Suspect ${at + 1}\n\n${showSuspect(solution, reference)}`)
        .join("\n\n");
      return model.prompt("directed-tests", { ...commonSlots(search), suspects, count: String(INPUTS_PER_PROMPT) });
    });
    const replies = await model.ask("directed", prompts, (text) => readInputs(text, isStdio(search.setup.problem)));
    if (replies.every((inputs) => !inputs)) continue;
    for (const solution of groups.filter((_, at) => replies[at]).flat()) shown.add(solution);
    const proposals = replies.flatMap((inputs) => inputs ?? []).map((input) => ({ input, proposer: "directed" }));
    const kills = await playPaidRound(search, proposals);
    if (options.untilBarren && !kills) return;
  }
}
