import type { EvolveReport, FaultReport, ProposerReport, RoundReport } from "../domain/evolve-report.js";
import { showInput } from "../domain/test.js";
import type { Outcome } from "../sandbox/run.js";
import { cut, showExpected, showOutcome } from "./answers.js";
import { listDisputes } from "./disputes.js";
import { givenTrials } from "./pool.js";
import { admitted, caughtBy, raiseFlag, type Search, type Subject, smallest, type Trial } from "./search.js";

/**
 * The pool as it is reported: every real solution and survivor, and one caught mutant of each behaviour, each with the
 * number of faults that it stands for.
 */
export function distinctFaults(search: Search, suite: Trial[]): Map<Subject, number> {
  const [counts, leaders] = [new Map<Subject, number>(), new Map<string, Subject>()];
  const tests = [...new Set([...suite, ...givenTrials(search)])];
  for (const subject of search.pool) {
    const behaviour = tests.map((trial) => Number(trial.failed.has(subject))).join("");
    const merged = subject.origin === "mutant" && behaviour.includes("1");
    const leader = (merged && leaders.get(behaviour)) || subject;
    if (merged) leaders.set(behaviour, leader);
    counts.set(leader, (counts.get(leader) ?? 0) + 1 + (subject.twins ?? 0));
  }
  return counts;
}

/** The earliest trial that catches each fault. Given tests come first among the trials. */
function firstKills(search: Search, faults: Subject[]): Map<Subject, Trial> {
  const first = new Map<Subject, Trial>();
  for (const trial of admitted(search)) {
    for (const subject of faults) if (trial.failed.has(subject) && !first.has(subject)) first.set(subject, trial);
  }
  return first;
}

/** A call recorded from a script is found before the first round, and counts with it. */
export const roundOf = (trial: Trial): number => (trial.given ? 0 : Math.max(1, trial.round));

function faultReport(search: Search, subject: Subject, suite: Trial[], first?: Trial): FaultReport {
  const killer = smallest(search.trials.filter((trial) => trial.legal && trial.failed.has(subject)));
  return {
    id: subject.id,
    origin: subject.origin as FaultReport["origin"],
    ...subject.program,
    operator: subject.operator,
    parent: subject.parent,
    caught_in: first ? roundOf(first) : null,
    killed_by: suite.flatMap((trial, at) => (trial.failed.has(subject) ? [at] : [])),
    exposed_by: killer && {
      input: cut(showInput(killer.test)),
      expected: showExpected(killer.test),
      output: showOutcome(killer.failed.get(subject) as Outcome),
    },
  };
}

function roundReports(search: Search, faults: FaultReport[]): RoundReport[] {
  const rollouts = faults.filter(({ origin }) => origin === "unlabelled" || origin === "graded");
  return [{ round: 0, proposed: search.problem.tests.length }, ...search.rounds].map(({ round, proposed }) => {
    const alive = ({ caught_in }: FaultReport): boolean => caught_in === null || caught_in > round;
    const count = admitted(search).filter((trial) => roundOf(trial) === round).length;
    const sampled = rollouts.length + search.hopeless;
    return {
      round,
      proposed: Math.max(proposed, count),
      admitted: count,
      new_kills: faults.filter(({ caught_in }) => caught_in === round).length,
      alive: faults.filter(alive).length,
      pass_at_1: sampled ? rollouts.filter(alive).length / sampled : null,
    };
  });
}

function proposerReports(search: Search, suite: Trial[], first: Map<Subject, Trial>): ProposerReport[] {
  return [...search.usage].map(([name, { proposed, tokens }]) => {
    const count = (trials: Iterable<Trial>): number => [...trials].filter((trial) => trial.proposer === name).length;
    return {
      name,
      proposed,
      admitted: count(admitted(search)),
      kept: count(suite),
      kills: count(first.values()),
      tokens,
    };
  });
}

function outcomeOf(search: Search, suite: Trial[]): EvolveReport["outcome"] {
  const given = givenTrials(search);
  const before = caughtBy(given);
  if ([...caughtBy(suite)].some((subject) => !before.has(subject))) return "hardened";
  if (suite.some((trial) => !trial.given)) return "extended";
  return suite.length < given.length ? "pruned" : "unchanged";
}

/** Describes the search and its suite. With no suite, the problem was flagged and keeps its given tests. */
export function reportOn(search: Search, chosen?: Trial[]): EvolveReport {
  const given = givenTrials(search);
  const suite = chosen ?? given;
  const counts = distinctFaults(search, suite);
  const subjects = [...counts.keys()];
  const first = firstKills(search, subjects);
  const faults = [...counts].map(([subject, copies]) => ({
    ...faultReport(search, subject, suite, first.get(subject)),
    ...(copies > 1 && { copies }),
  }));
  const signatures = (trials: Trial[]): number =>
    new Set(trials.map((trial) => subjects.map((subject) => Number(trial.failed.has(subject))).join(""))).size;

  const disputes = listDisputes(search);
  for (const { between, input } of disputes.slice(0, 1)) {
    const who = between === "references" ? "the references disagree" : "most passing rollouts give another answer";
    raiseFlag(search, "disputed", `${who} on ${JSON.stringify(input)}`);
  }
  const parents = new Set(subjects.map(({ parent }) => parent));
  const standing = search.references.filter((subject) => !suite.some((trial) => trial.failed.has(subject)));
  return {
    outcome: chosen ? outcomeOf(search, chosen) : "flagged",
    flags: search.flags,
    tests_before: given.length,
    tests_after: suite.length,
    tests_removed: given.filter((trial) => !suite.includes(trial)).length,
    signatures_before: signatures(given),
    signatures_after: signatures(suite),
    references: standing
      .filter((subject, at) => !search.voting || at === 0 || parents.has(subject.id))
      .map(({ id, program }) => ({ id, ...program, voted: search.voting })),
    faults,
    held_out: search.heldOut,
    rounds: roundReports(search, faults),
    proposers: proposerReports(search, suite, first),
    disputes,
    input_model: [
      ...(search.problem.validator ? ["The validator decides what is legal."] : []),
      ...(search.space?.description ?? []),
    ],
    runs: search.runs,
  };
}
