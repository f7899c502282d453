import { type Assessed, BASE_DOUBT, doubtfulTraits, doubtOf, MAX_DOUBT, traitDoubt } from "./doubt.js";
import { groupBy } from "./group-by.js";
import { agreeingReferences, type Candidate, isReal, type PoolSolution, type Search } from "./search.js";

// An illegal input harms only where right solutions answer it differently, and the voters show how often they do.
// So the greater an input's doubt, the fewer voters it may fail.

/** At even odds, the share of the voters that an input may fail: a lost right solution outweighs a catch. */
const DISSENT_AT_EVEN_ODDS = 0.27;
/** With no voter at all, this share of unseen solutions is taken to dissent. It weighs as much as two voters. */
const PRIOR_DISSENT = 0.4;
/** Up to this doubt, a reference with independent backing stands against most voters. */
const SURELY_LEGAL = 0.2;

const FLAWS: Record<NonNullable<Candidate["flaw"]>, string> = {
  slow: "a reference has too little margin of time",
  close: "a solution only just passes it in time",
  varies: "the reference's answer changes from run to run",
  disputed: "the references do not give one answer",
  outside: "its answer may rest on the network or the clock",
  tie: "it may have a second right answer",
};

export interface Vote {
  agree: PoolSolution[];
  against: PoolSolution[];
}

export function voteOn({ pool, matrix }: Search, candidate: Candidate): Vote {
  const vote: Vote = { agree: [], against: [] };
  for (const solution of pool) {
    if (!solution.votes) continue;
    const failure = matrix.failure(solution, candidate);
    if (matrix.passes(solution, candidate)) vote.agree.push(solution);
    else if (failure && !(candidate.large && failure.status === "time_limit")) vote.against.push(solution);
  }
  return vote;
}

export const isOutvoted = ({ agree, against }: Vote): boolean => against.length >= 2 && against.length > agree.length;

/** An objection that rests on this input alone. */
function objectionTo(search: Search, candidate: Candidate, vote: Vote, usualSize: number): string | undefined {
  const { matrix } = search;
  const slow = vote.against.some((voter) => matrix.failure(voter, candidate)?.status === "time_limit");
  const { standing, larger } = candidate.assessment;
  if (slow && standing !== "stated" && (candidate.size > usualSize || larger)) {
    return "a solution that may be right and merely plain runs long on it";
  }
  const doubt = doubtOf(candidate);
  const isBacked = (): boolean => vote.agree.length >= 2 || agreeingReferences(search, candidate).length >= 2;
  if (isOutvoted(vote) && (!isBacked() || doubt > SURELY_LEGAL)) return "most passing solutions give another answer";
  if (candidate.suspect && (!isBacked() || isOutvoted(vote))) return candidate.suspect;
  if (doubt <= BASE_DOUBT.stated) return undefined;
  const crashes = search.pool.filter(
    (one) => isReal(one) && matrix.failure(one, candidate)?.status === "runtime_error",
  );
  const many = crashes.length >= 3 && crashes.length > matrix.passing(candidate).filter(isReal).length;
  return many ? "most solutions crash on it" : undefined;
}

/** For each trait, how much more often than usual the references crash or disagree on inputs that have it. */
function excessUnanswered(answered: Assessed[], unanswered: Assessed[]): Map<string, number> {
  const counts = new Map<string, { all: number; bad: number }>();
  function count(assessed: Assessed, bad: number): void {
    // An input counts against its most doubtful trait alone.
    const [trait = ""] = doubtfulTraits(assessed);
    const tally = counts.get(trait) ?? { all: 0, bad: 0 };
    counts.set(trait, { all: tally.all + 1, bad: tally.bad + bad });
  }
  for (const one of answered) count(one, 0);
  for (const one of unanswered) count(one, 1);
  const usual = counts.get("") ?? { all: 0, bad: 0 };
  return new Map([...counts].map(([trait, { all, bad }]) => [trait, bad / all - usual.bad / (usual.all + 1)]));
}

/**
 * The one legality policy. From all the evidence so far, and changing nothing, it says why each new candidate may not
 * enter a suite. Those that it leaves out are admitted.
 */
export function refusals(search: Search): Map<Candidate, string> {
  const { settings, voting } = search.setup;
  const found = search.candidates.filter(({ given }) => !given);
  const refused = new Map(found.flatMap((one) => (one.flaw ? [[one, FLAWS[one.flaw]] as const] : [])));
  if (!settings.validity) return refused;

  const sizes = search.candidates.filter(({ round, input }) => round === 0 && input).map(({ size }) => size);
  const usualSize = sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 0;
  const excess = excessUnanswered(found, search.unanswered);
  const doubts = new Map<string, number>();
  for (const one of found) {
    for (const trait of doubtfulTraits(one)) if (!doubts.has(trait)) doubts.set(trait, traitDoubt(one, trait));
  }
  const traits = [...doubts].sort((a, b) => a[1] - b[1] || (a[0] < b[0] ? -1 : 1));
  const order = new Map(traits.map(([trait], at) => [trait, at]));
  const lastTrait = (one: Candidate): number =>
    doubtfulTraits(one).reduce((last, it) => Math.max(last, order.get(it) ?? -1), -1);
  const groups = groupBy(
    found.filter(({ flaw }) => !flaw),
    lastTrait,
  );
  // A voter that a safer input has shown wrong says nothing against a bolder one.
  const trusted = new Set(search.pool.filter(({ votes }) => votes));
  const refusedTraits = new Set<string>();

  function isTolerable(trait: string, doubt: number, votes: [Candidate, Vote][]): boolean {
    const dissenters = new Set(votes.flatMap(([, { against }]) => against).filter((voter) => trusted.has(voter)));
    const agreeing = votes.flatMap(([, { agree }]) => agree).filter((voter) => trusted.has(voter));
    const references = Math.max(1, ...votes.map(([candidate]) => agreeingReferences(search, candidate).length));
    const weight = new Set([...agreeing, ...dissenters]).size + (voting ? 0 : 2 * (references - 1));
    // A trait that comes only with bolder ones is judged with them.
    const dissent = votes.length ? (dissenters.size + 2 * PRIOR_DISSENT) / (weight + 2) : 0;
    const tolerated = (DISSENT_AT_EVEN_ODDS * (1 - doubt)) / doubt;
    return doubt <= MAX_DOUBT && Math.max(dissent, 2 * (excess.get(trait) ?? 0)) <= tolerated;
  }

  // Inputs with no trait go first, and then each trait from the least doubtful up.
  for (let at = -1; at < traits.length; at++) {
    const group = groups.get(at) ?? [];
    const barred = (one: Candidate): string | undefined => doubtfulTraits(one).find((it) => refusedTraits.has(it));
    const votes = new Map(group.filter((one) => !barred(one)).map((one) => [one, voteOn(search, one)]));
    const trait = traits[at];
    if (trait && !isTolerable(...trait, [...votes])) refusedTraits.add(trait[0]);
    for (const candidate of group) {
      const [vote, bar] = [votes.get(candidate), barred(candidate)];
      const objection = vote && !bar ? objectionTo(search, candidate, vote, usualSize) : `nothing vouches for "${bar}"`;
      if (objection) refused.set(candidate, objection);
      else for (const voter of vote?.against ?? []) trusted.delete(voter);
    }
  }
  return refused;
}

/** The given tests, and the candidates that may join them. */
export function admit(search: Search): Candidate[] {
  const refused = refusals(search);
  return search.candidates.filter((candidate) => !refused.has(candidate));
}

/** The members of the pool that no admitted test catches. */
export function survivors(search: Search): PoolSolution[] {
  const caught = search.matrix.caughtBy(admit(search));
  return search.pool.filter((solution) => !caught.has(solution));
}

/** Why an admitted candidate is believed legal. */
export function evidenceFor(search: Search, candidate: Candidate): string[] {
  const { settings, voting } = search.setup;
  if (candidate.given) return ["it is a given test"];
  if (!settings.validity) return ["not checked"];
  const { agree, against } = voteOn(search, candidate);
  const [references, voters] = [agreeingReferences(search, candidate).length, agree.length + against.length];
  return [
    candidate.assessment.reason,
    voting ? `${references} solutions vote for its answer` : references > 1 && `${references} references agree`,
    !voting && voters > 0 && `${agree.length} of ${voters} passing rollouts agree with the reference`,
    candidate.large && "every reference has a wide margin of time",
  ].filter((line): line is string => Boolean(line));
}
