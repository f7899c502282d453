import type { EvolveReport, FaultReport, ProposerReport, RoundReport } from "../domain/evolve-report.js";
import { showInput } from "../domain/test.js";
import type { Outcome } from "../sandbox/run.js";
import { admit } from "./admit.js";
import { cut, showExpected, showOutcome } from "./answers.js";
import { listDisputes } from "./disputes.js";
import { type Candidate, givenTests, hasFlag, type PoolSolution, raiseFlag, type Search, smallest } from "./search.js";

/** The flags that leave a doubt about new tests, or about the answers that they expect. */
const DOUBTS = ["unread_guarantee", "disputed", "reference_suspect", "several_answers"] as const;

/**
 * The pool as it is reported: every real solution and survivor, and one caught mutant of each behaviour, each with the
 * number of faults that it stands for.
 */
export function distinctFaults(search: Search, suite: Candidate[]): Map<PoolSolution, number> {
  const [counts, leaders] = [new Map<PoolSolution, number>(), new Map<string, PoolSolution>()];
  const tests = [...new Set([...suite, ...givenTests(search)])];
  for (const solution of search.pool) {
    const behaviour = tests.map((candidate) => Number(search.matrix.fails(solution, candidate))).join("");
    const merged = solution.origin === "mutant" && behaviour.includes("1");
    const leader = (merged && leaders.get(behaviour)) || solution;
    if (merged) leaders.set(behaviour, leader);
    counts.set(leader, (counts.get(leader) ?? 0) + 1 + (solution.twins ?? 0));
  }
  return counts;
}

/** The earliest test that catches each fault. Given tests come first. */
function firstKills(search: Search, admitted: Candidate[], faults: PoolSolution[]): Map<PoolSolution, Candidate> {
  const first = new Map<PoolSolution, Candidate>();
  for (const candidate of admitted) {
    for (const solution of faults)
      if (search.matrix.fails(solution, candidate) && !first.has(solution)) first.set(solution, candidate);
  }
  return first;
}

/** A call recorded from a script is found before the first round, and counts with it. */
export const roundOf = (candidate: Candidate): number => (candidate.given ? 0 : Math.max(1, candidate.round));

function faultReport(
  search: Search,
  solution: PoolSolution,
  admitted: Candidate[],
  suite: Candidate[],
  first?: Candidate,
): FaultReport {
  const notRun = suite.flatMap((test, at) => (search.matrix.wasRun(solution, test) ? [] : [at]));
  const killer = smallest(admitted.filter((candidate) => search.matrix.fails(solution, candidate)));
  return {
    id: solution.id,
    origin: solution.origin as FaultReport["origin"],
    ...solution.program,
    operator: solution.operator,
    parent: solution.parent,
    caught_in: first ? roundOf(first) : null,
    killed_by: suite.flatMap((candidate, at) => (search.matrix.fails(solution, candidate) ? [at] : [])),
    ...(notRun.length > 0 && { not_run: notRun }),
    exposed_by: killer && {
      input: cut(showInput(killer.test)),
      expected: showExpected(killer.test),
      output: showOutcome(search.matrix.failure(solution, killer) as Outcome),
    },
  };
}

function roundReports(search: Search, admitted: Candidate[], faults: FaultReport[]): RoundReport[] {
  const rollouts = faults.filter(({ origin }) => origin === "unlabelled" || origin === "graded");
  return [{ round: 0, proposed: search.setup.problem.tests.length }, ...search.log.rounds].map(
    ({ round, proposed }) => {
      const alive = ({ caught_in }: FaultReport): boolean => caught_in === null || caught_in > round;
      const count = admitted.filter((candidate) => roundOf(candidate) === round).length;
      const sampled = rollouts.length + search.log.hopeless;
      return {
        round,
        proposed: Math.max(proposed, count),
        admitted: count,
        new_kills: faults.filter(({ caught_in }) => caught_in === round).length,
        alive: faults.filter(alive).length,
        pass_at_1: sampled ? rollouts.filter(alive).length / sampled : null,
      };
    },
  );
}

function proposerReports(
  search: Search,
  admitted: Candidate[],
  suite: Candidate[],
  first: Map<PoolSolution, Candidate>,
): ProposerReport[] {
  return [...search.log.proposed].map(([name, proposed]) => {
    const count = (candidates: Iterable<Candidate>): number =>
      [...candidates].filter((candidate) => candidate.proposer === name).length;
    return {
      name,
      proposed,
      admitted: count(admitted),
      kept: count(suite),
      kills: count(first.values()),
      tokens: 0,
    };
  });
}

function outcomeOf(search: Search, suite: Candidate[]): EvolveReport["outcome"] {
  const given = givenTests(search);
  const before = search.matrix.caughtBy(given);
  if (suite.every((candidate) => candidate.given)) return suite.length < given.length ? "pruned" : "unchanged";
  if (DOUBTS.some((kind) => hasFlag(search, kind))) return "needs_review";
  return [...search.matrix.caughtBy(suite)].some((solution) => !before.has(solution)) ? "hardened" : "extended";
}

/** Describes the search and its suite. With no suite, the problem was flagged and keeps its given tests. */
export function reportOn(search: Search, chosen?: Candidate[]): EvolveReport {
  const given = givenTests(search);
  const suite = chosen ?? given;
  const counts = distinctFaults(search, suite);
  const solutions = [...counts.keys()];
  const admitted = admit(search);
  const first = firstKills(search, admitted, solutions);
  const faults = [...counts].map(([solution, copies]) => ({
    ...faultReport(search, solution, admitted, suite, first.get(solution)),
    ...(copies > 1 && { copies }),
  }));
  const signatures = (candidates: Candidate[]): number =>
    new Set(
      candidates.map((candidate) =>
        solutions.map((solution) => Number(search.matrix.fails(solution, candidate))).join(""),
      ),
    ).size;

  const disputes = listDisputes(search);
  for (const { between, input } of disputes.slice(0, 1)) {
    const who = between === "references" ? "the references disagree" : "most passing rollouts give another answer";
    raiseFlag(search, "disputed", `${who} on ${JSON.stringify(input)}`);
  }
  const parents = new Set(solutions.map(({ parent }) => parent));
  const standing = search.setup.references.filter(
    (solution) => !suite.some((candidate) => search.matrix.fails(solution, candidate)),
  );
  const setAside = search.log.flags.filter(({ kind }) => kind === "reference_set_aside" || kind === "reference_fails");
  const outvoted = search.setup.voting ? 0 : search.setup.references.length - standing.length;
  return {
    outcome: chosen ? outcomeOf(search, chosen) : "flagged",
    flags: search.log.flags,
    tests_before: given.length,
    tests_after: suite.length,
    tests_removed: given.filter((candidate) => !suite.includes(candidate)).length,
    signatures_before: signatures(given),
    signatures_after: signatures(suite),
    references: standing
      .filter((solution, at) => !search.setup.voting || at === 0 || parents.has(solution.id))
      .map(({ id, program }) => ({ id, ...program, voted: search.setup.voting })),
    references_failing: setAside.length + outvoted,
    faults,
    held_out: search.setup.heldOut,
    rounds: roundReports(search, admitted, faults),
    proposers: proposerReports(search, admitted, suite, first),
    disputes,
    input_model: [
      ...(search.setup.problem.validator ? ["The validator decides what is legal."] : []),
      ...(search.setup.space?.description ?? []),
    ],
    runs: search.log.runs,
  };
}
