import type { Program } from "../domain/program.js";
import type { Assessment } from "./input-space.js";
import type { Search, Subject, Trial } from "./search.js";

// An illegal input harms only where right solutions answer it differently, and the witnesses show how often they do.
// So each input has a doubt, the chance that it is illegal, and the greater the doubt, the fewer witnesses it may fail.

type Judged = Pick<Trial, "assessment" | "validated">;

const BASE_DOUBT: Record<Assessment["standing"], number> = { stated: 0.04, familiar: 0.12, novel: 0.12, illegal: 1 };
const TRAIT_DOUBT = 0.5;
/** Above this, agreement is not evidence enough. */
const MAX_DOUBT = 0.7;
/** At even odds, the share of the witnesses that an input may fail: a lost right solution outweighs a catch. */
const DISSENT_AT_EVEN_ODDS = 0.27;
/** With no witness at all, this share of unseen solutions is taken to dissent. It weighs as much as two witnesses. */
const PRIOR_DISSENT = 0.4;
/** Up to this doubt, a reference with independent backing stands against most witnesses. */
const SURELY_LEGAL = 0.2;

const traitsOf = (judged: Judged): string[] =>
  judged.assessment.traits.filter((trait) => traitDoubt(judged, trait) > 0);
const traitDoubt = (judged: Judged, trait: string): number => judged.assessment.doubts?.[trait] ?? TRAIT_DOUBT;

export function doubtOf(judged: Judged): number {
  const base = judged.validated ? 0 : BASE_DOUBT[judged.assessment.standing];
  return Math.max(base, ...traitsOf(judged).map((trait) => traitDoubt(judged, trait)));
}

function tolerated(doubt: number): number {
  return doubt > MAX_DOUBT ? -1 : (DISSENT_AT_EVEN_ODDS * (1 - doubt)) / doubt;
}

function estimatedDissent(against: number, witnesses: number, trial: Trial, search: Search): number {
  const seconders = search.voting ? 0 : 2 * (trial.backers.length - 1);
  return (against + 2 * PRIOR_DISSENT) / (witnesses + seconders + 2);
}

/**
 * Notes that the validator accepts an input. A curator's clears every doubt but those that validators overlook.
 * One that a model wrote may be lax anywhere, so it only halves the lesser doubts.
 */
export function vouchFor<Item extends Judged>(item: Item, validator: Program): Item {
  const { traits, reason, overlooked = [] } = item.assessment;
  const validated = !validator.written_by;
  function eased(trait: string): number {
    const doubt = traitDoubt(item, trait);
    if (validated) return overlooked.includes(trait) ? Math.min(doubt, TRAIT_DOUBT) : 0;
    return doubt > MAX_DOUBT ? doubt : doubt / 2;
  }
  const doubts = Object.fromEntries(traits.map((trait) => [trait, eased(trait)]));
  const reasons = validated ? ["the validator accepts it"] : ["a model-written validator accepts it", reason];
  const assessment = { ...item.assessment, doubts, reason: reasons.filter(Boolean).join(", and ") };
  return Object.assign(item, { validated, assessment });
}

export interface Vote {
  agree: Subject[];
  against: Subject[];
}

export function voteOn(trial: Trial): Vote {
  const isWitness = (subject: Subject): boolean => subject.witness;
  return { agree: [...trial.passed].filter(isWitness), against: [...trial.failed.keys()].filter(isWitness) };
}

export const isOutvoted = ({ agree, against }: Vote): boolean => against.length >= 2 && against.length > agree.length;

/** Objections that rest on this input alone. */
function isObjectionable(trial: Trial, vote: Vote, usualSize: number): boolean {
  const solutions = [...trial.failed].filter(([subject]) => subject.origin !== "mutant");
  // On a large input, a witness that runs long may be right and merely plain.
  const slow = solutions.some(([subject, { status }]) => subject.witness && status === "time_limit");
  if (slow && (trial.size > usualSize || trial.assessment.larger)) return true;

  if (isOutvoted(vote)) {
    const backed = vote.agree.length >= 2 || trial.backers.length >= 2;
    if (!backed || doubtOf(trial) > SURELY_LEGAL) return true;
  }
  const crashes = solutions.filter(([, { status }]) => status === "runtime_error").length;
  const spared = [...trial.passed].filter((subject) => subject.origin !== "mutant").length + trial.backers.length;
  return doubtOf(trial) > BASE_DOUBT.stated && crashes >= 3 && crashes > spared;
}

/** For each trait, how much more often than usual the references crash or disagree on inputs that have it. */
function excessSetbacks(search: Search, trials: Trial[]): Map<string, number> {
  const counts = new Map<string, { all: number; bad: number }>();
  const count = (judged: Judged, bad: number): void => {
    const traits = traitsOf(judged);
    // An input counts against its most doubtful trait alone.
    const trait = traits.reduce(
      (worst, one) => (traitDoubt(judged, one) > traitDoubt(judged, worst) ? one : worst),
      traits[0] ?? "",
    );
    const tally = counts.get(trait) ?? { all: 0, bad: 0 };
    counts.set(trait, { all: tally.all + 1, bad: tally.bad + bad });
  };
  for (const trial of trials) count(trial, 0);
  for (const setback of search.setbacks) count(setback, 1);
  const usual = counts.get("") ?? { all: 0, bad: 0 };
  return new Map([...counts].map(([trait, { all, bad }]) => [trait, bad / all - usual.bad / (usual.all + 1)]));
}

function evidence(search: Search, trial: Trial, { agree, against }: Vote): string[] {
  const backers = trial.backers.length;
  const witnesses = agree.length + against.length;
  return [
    trial.assessment.reason,
    search.voting ? `${backers} solutions vote for its answer` : backers > 1 && `${backers} references agree`,
    !search.voting && witnesses > 0 && `${agree.length} of ${witnesses} passing rollouts agree with the reference`,
  ].filter((line): line is string => Boolean(line));
}

/** Decides anew, from all the evidence so far, which trials may enter a suite. */
export function admitTrials(search: Search): void {
  const trials = search.trials.filter((trial) => !trial.given);
  for (const trial of trials) trial.legal = search.settings.validity || trial.unstable ? undefined : ["not checked"];
  if (!search.settings.validity) return;

  const sizes = search.trials.filter((trial) => trial.round === 0 && trial.input).map((trial) => trial.size);
  const usualSize = sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 0;
  const setbacks = excessSetbacks(search, trials);
  const waiting = new Map(trials.filter((trial) => !trial.unstable).map((trial) => [trial, voteOn(trial)]));
  const accepted = new Set<string>();
  // A witness that a safer input has shown wrong says nothing against a bolder one.
  const unconvicted = new Set(search.pool.filter((subject) => subject.witness));

  function admit(group: [Trial, Vote][]): void {
    for (const [trial, vote] of group) {
      waiting.delete(trial);
      if (isObjectionable(trial, vote, usualSize)) continue;
      trial.legal = evidence(search, trial, vote);
      for (const subject of vote.against) unconvicted.delete(subject);
    }
  }
  const needing = (trait?: string): [Trial, Vote][] =>
    [...waiting].filter(([trial]) => traitsOf(trial).every((one) => one === trait || accepted.has(one)));

  admit(needing());

  const doubts = new Map(
    trials.flatMap((trial) => traitsOf(trial).map((trait) => [trait, traitDoubt(trial, trait)] as const)),
  );
  for (const [trait, doubt] of [...doubts].sort((a, b) => a[1] - b[1] || (a[0] < b[0] ? -1 : 1))) {
    const group = needing(trait);
    const [first] = group;
    const dissenters = new Set(group.flatMap(([, vote]) => vote.against).filter((subject) => unconvicted.has(subject)));
    const dissent = first ? estimatedDissent(dissenters.size, unconvicted.size, first[0], search) : 0;
    if (dissent > tolerated(doubt) || 2 * (setbacks.get(trait) ?? 0) > tolerated(doubt)) continue;
    accepted.add(trait);
    admit(group);
  }
}
