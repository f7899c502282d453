import { isStdio } from "../domain/problem.js";
import type { Language, Solution } from "../domain/program.js";
import { caseOf } from "../grade/judge.js";
import { showOutcome } from "./answers.js";
import { baseCost, costOf } from "./budget.js";
import { givenTrials, lightTrials, subjectOf } from "./pool.js";
import { judge, quickly, runSubject } from "./run-subject.js";
import { raiseFlag, type Search, type Subject } from "./search.js";
import { coverageFeatures } from "./settle-answers.js";

const MAX_REFERENCES = 5;
/** How many solutions labelled correct are tried. */
const MAX_TRIED = 10;
/** The steps that a reference may take on a candidate: at least this, and more where the given tests need more. */
const MIN_FUEL = { call: 5000, stdio: 20_000 };
const MAX_FUEL = 2_000_000;

/** Why the subject is not accepted on the given tests, if it is not. */
async function failureOf(search: Search, subject: Subject): Promise<string | undefined> {
  const given = givenTrials(search);
  const outcomes = await runSubject(
    search,
    subject,
    given.map(({ test }) => caseOf(test)),
    { maxTimeouts: 1 },
  );
  const verdicts = await judge(search, subject, given, outcomes);
  const at = verdicts.findIndex((verdict) => verdict !== "accepted");
  const outcome = outcomes[at];
  return outcome && `${subject.id} gets ${verdicts[at]} on test ${at + 1} (${showOutcome(outcome).split("\n")[0]})`;
}

/** Measures the references on the given tests, to put the cheapest first and to set the search's fuel. */
async function weighReferences(search: Search, references: Subject[]): Promise<void> {
  const given = lightTrials(givenTrials(search));
  const cases = given.map(({ test }) => caseOf(test));
  const rows = await Promise.all(
    references.map((subject) => runSubject(search, subject, cases, quickly(MAX_FUEL, 1, true))),
  );
  const usual = rows.map((row) => {
    const steps = row.map((outcome) => (outcome.status === "ok" ? (outcome.steps ?? 0) : MAX_FUEL));
    return steps.sort((a, b) => a - b)[(steps.length - 1) >> 1] ?? 0;
  });
  search.fuel = Math.min(
    MAX_FUEL,
    Math.max(MIN_FUEL[isStdio(search.problem) ? "stdio" : "call"], 4 * Math.min(...usual)),
  );
  references.forEach((subject, row) => {
    const typical = { status: "ok", cpuMs: 0, steps: usual[row], alone: rows[row]?.[0]?.alone } as const;
    subject.cost = costOf(typical, subject.program.language, isStdio(search.problem), search.fuel);
    for (const [at, outcome] of rows[row]?.entries() ?? [])
      given[at]?.features.push(...coverageFeatures(subject, outcome));
  });
  const cheapest = rows[usual.indexOf(Math.min(...usual))] ?? [];
  for (const [at, { status, steps = 0 }] of cheapest.entries()) {
    if (given[at] && (status !== "ok" || steps > search.fuel)) given[at].heavy = true;
  }
}

/** References are the solutions labelled correct that pass the given tests. */
export async function chooseReferences(search: Search, labelled: Solution[]): Promise<void> {
  const price = (language: Language): number => baseCost(language, isStdio(search.problem));
  const subjects = labelled.map((solution) => subjectOf(search, solution, "reference"));
  const waiting = [...new Map(subjects.map((subject) => [subject.id, subject])).values()]
    .sort((a, b) => price(a.program.language) - price(b.program.language))
    .slice(0, MAX_TRIED);

  const failures: string[] = [];
  while (waiting.length && search.references.length < MAX_REFERENCES) {
    const batch = waiting.splice(0, MAX_REFERENCES - search.references.length);
    const results = await Promise.all(batch.map((subject) => failureOf(search, subject)));
    search.references.push(...batch.filter((_, at) => !results[at]));
    failures.push(...results.filter((failure) => failure !== undefined));
  }
  const kind = search.references.length ? "reference_set_aside" : "reference_fails";
  for (const failure of failures.slice(0, 3)) raiseFlag(search, kind, `the reference ${failure}`);
  if (!search.references.length) return;
  await weighReferences(search, search.references);
  search.references.sort((a, b) => a.cost - b.cost);
}

/** With no reference, the unlabelled solutions that pass the given tests vote. Pruning needs no answers at all. */
export async function holdVote(search: Search): Promise<void> {
  const voters = search.pool.filter((subject) => subject.witness);
  if (voters.length >= 2 || (voters.length > 0 && search.settings.rounds === 0)) {
    search.voting = true;
    search.references = voters;
    await weighReferences(search, voters.slice(0, MAX_REFERENCES));
  } else if (search.settings.rounds > 0 || !search.pool.length) {
    const found = `${voters.length} unlabelled ${voters.length === 1 ? "one passes" : "ones pass"} the given tests`;
    raiseFlag(search, "no_reference", `no solution is labelled correct, and ${found}, where a vote needs 2`);
  }
}
