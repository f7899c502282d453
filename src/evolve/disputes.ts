import type { Dispute } from "../domain/evolve-report.js";
import { showInput } from "../domain/test.js";
import type { Outcome } from "../sandbox/run.js";
import { cut, showExpected } from "./answers.js";
import type { Search, Setback, Subject } from "./search.js";
import { sidesOf } from "./settle-answers.js";
import { doubtOf, isOutvoted, voteOn } from "./validity.js";

const MAX_DISPUTES = 5;
/** Solutions are expected to differ on an input that is probably illegal. */
const MAX_DISPUTED_DOUBT = 0.5;

export type Quarrel = Setback & Required<Pick<Setback, "sides">> & Pick<Dispute, "between" | "kept">;

function quarrels(search: Search): Quarrel[] {
  const amongReferences = search.setbacks.flatMap(({ sides, ...setback }): Quarrel[] =>
    sides ? [{ ...setback, sides, between: search.voting ? "rollouts" : "references", kept: false }] : [],
  );
  const withRollouts = search.trials.flatMap((trial): Quarrel[] => {
    const vote = voteOn(trial);
    if (trial.given || !trial.input || !isOutvoted(vote)) return [];
    const others = sidesOf(vote.against.map((subject) => [subject, trial.failed.get(subject) as Outcome]));
    const sides = [{ output: showExpected(trial.test), subjects: [...trial.backers, ...vote.agree] }, ...others];
    return [{ ...trial, input: trial.input, sides, between: "rollouts", kept: trial.legal !== undefined }];
  });
  return [...amongReferences, ...withRollouts].filter((quarrel) => doubtOf(quarrel) <= MAX_DISPUTED_DOUBT);
}

const ids = (subjects: Subject[]): string[] => subjects.map(({ id }) => id);

/** The smallest input of each kind of disagreement, surest first, with the number of inputs of its kind. */
export function smallestQuarrels(search: Search): [Quarrel, number][] {
  const kinds = new Map<string, [Quarrel, number]>();
  for (const quarrel of quarrels(search).sort((a, b) => doubtOf(a) - doubtOf(b) || a.size - b.size)) {
    const split = quarrel.between === "references" ? quarrel.sides.map(({ subjects }) => ids(subjects)) : quarrel.kept;
    const kind = JSON.stringify([quarrel.between, split]);
    const [first, count] = kinds.get(kind) ?? [quarrel, 0];
    kinds.set(kind, [quarrel.size < first.size ? quarrel : first, count + 1]);
  }
  return [...kinds.values()].slice(0, MAX_DISPUTES);
}

export function listDisputes(search: Search): Dispute[] {
  return smallestQuarrels(search).map(([{ between, input, sides, kept }, count]) => ({
    between,
    input: cut(showInput(input)),
    sides: sides.map(({ output, subjects }) => ({ output, solutions: ids(subjects) })),
    count,
    kept,
  }));
}
