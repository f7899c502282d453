import { isStdio } from "../../domain/problem.js";
import { playRound } from "../rounds.js";
import { type Search, type Subject, survivors } from "../search.js";
import type { Consultation } from "./consultation.js";
import { commonSlots, showSuspect } from "./describe.js";
import { readInputs } from "./read-reply.js";

const SUSPECTS_PER_PROMPT = 6;
const PROMPTS_PER_ROUND = 2;
const INPUTS_PER_PROMPT = 15;

/** Known faults first. A solution with no label that has survived is most likely right, so those come last. */
export function likeliestFaults(subjects: Subject[]): Subject[] {
  const rank = ({ origin, witness }: Subject): number =>
    witness ? 3 : origin === "mutant" ? 2 : Number(origin === "model");
  return subjects.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * Shows the model suspects, a few at a time, and tries the inputs that it aims at them. No suspect is shown again
 * once a usable reply has dealt with it.
 */
export async function directTests(
  search: Search,
  model: Consultation,
  options: { rounds: number; suspects: () => Subject[]; untilBarren: boolean },
): Promise<void> {
  const [reference] = search.references;
  const shown = new Set<Subject>();
  for (let round = 0; round < options.rounds && !model.isOverBudget(); round++) {
    const waiting = options.suspects().filter((subject) => subject !== reference && !shown.has(subject));
    const groups = Array.from({ length: PROMPTS_PER_ROUND }, () => waiting.splice(0, SUSPECTS_PER_PROMPT)).filter(
      (group) => group.length,
    );
    if (!groups.length) return;
    const prompts = groups.map((group) => {
      const suspects = group
        .map((subject, at) => `### Suspect ${at + 1}\n\n${showSuspect(subject, reference)}`)
        .join("\n\n");
      return model.prompt("directed-tests", { ...commonSlots(search), suspects, count: String(INPUTS_PER_PROMPT) });
    });
    const replies = await model.ask("directed", prompts, (text) => readInputs(text, isStdio(search.problem)));
    if (replies.every((inputs) => !inputs)) continue;
    for (const subject of groups.filter((_, at) => replies[at]).flat()) shown.add(subject);
    const proposals = replies.flatMap((inputs) => inputs ?? []).map((input) => ({ input, proposer: "directed" }));
    const kills = proposals.length ? await playRound(search, proposals) : 0;
    if (options.untilBarren && (!kills || !survivors(search).length)) return;
  }
}
