import { isStdio } from "../domain/problem.js";
import type { Language, Solution } from "../domain/program.js";
import { caseOf } from "../grade/judge.js";
import { coverageFeatures } from "./answer-inputs.js";
import { showOutcome } from "./answers.js";
import { baseCost, costOf, isLight } from "./budget.js";
import { poolSolution } from "./pool.js";
import { judge, quickly, runSolution } from "./run-solution.js";
import { amendSetup, givenTests, type PoolSolution, raiseFlag, type Search } from "./search.js";

const MAX_REFERENCES = 5;
/** How many solutions labelled correct are tried. */
const MAX_TRIED = 10;
/** The steps that a reference may take on a candidate: at least this, and more where the given tests need more. */
const MIN_FUEL = { call: 5000, stdio: 20_000 };
const MAX_FUEL = 2_000_000;

/** Why the solution is not accepted on the given tests, if it is not. */
async function failureOf(search: Search, solution: PoolSolution): Promise<string | undefined> {
  const tests = givenTests(search).map(({ test }) => test);
  const outcomes = await runSolution(search, solution, tests.map(caseOf), { maxTimeouts: 1 });
  const verdicts = await judge(search, solution, tests, outcomes);
  const at = verdicts.findIndex((verdict) => verdict !== "accepted");
  const outcome = outcomes[at];
  return outcome && `${solution.id} gets ${verdicts[at]} on test ${at} (${showOutcome(outcome).split("\n")[0]})`;
}

/** Measures the references on the given tests, and returns the search's fuel. */
async function weighReferences(search: Search, references: PoolSolution[]): Promise<number> {
  const given = givenTests(search).filter(isLight);
  const cases = given.map(({ test }) => caseOf(test));
  const rows = await Promise.all(
    references.map((solution) => runSolution(search, solution, cases, quickly(MAX_FUEL, 1, true))),
  );
  const usual = rows.map((row) => {
    const steps = row.map((outcome) => (outcome.status === "ok" ? (outcome.steps ?? 0) : MAX_FUEL));
    return steps.sort((a, b) => a - b)[(steps.length - 1) >> 1] ?? 0;
  });
  const fuel = Math.min(
    MAX_FUEL,
    Math.max(MIN_FUEL[isStdio(search.setup.problem) ? "stdio" : "call"], 4 * Math.min(...usual)),
  );
  references.forEach((solution, row) => {
    const typical = { status: "ok", cpuMs: 0, steps: usual[row], alone: rows[row]?.[0]?.alone } as const;
    solution.cost = costOf(typical, solution.program.language, isStdio(search.setup.problem), fuel);
    for (const [at, outcome] of rows[row]?.entries() ?? [])
      given[at]?.features.push(...coverageFeatures(solution, outcome));
  });
  const cheapest = rows[usual.indexOf(Math.min(...usual))] ?? [];
  for (const [at, { status, steps = 0 }] of cheapest.entries()) {
    if (given[at] && (status !== "ok" || steps > fuel)) given[at].heavy = true;
  }
  return fuel;
}

/** References are the solutions labelled correct that pass the given tests. */
export async function chooseReferences(search: Search, labelled: Solution[]): Promise<void> {
  const price = (language: Language): number => baseCost(language, isStdio(search.setup.problem));
  const solutions = labelled.map((solution) => poolSolution(search, solution, "reference"));
  const waiting = [...new Map(solutions.map((solution) => [solution.id, solution])).values()]
    .sort((a, b) => price(a.program.language) - price(b.program.language))
    .slice(0, MAX_TRIED);

  const references: PoolSolution[] = [];
  const failures: string[] = [];
  while (waiting.length && references.length < MAX_REFERENCES) {
    const batch = waiting.splice(0, MAX_REFERENCES - references.length);
    const results = await Promise.all(batch.map((solution) => failureOf(search, solution)));
    references.push(...batch.filter((_, at) => !results[at]));
    failures.push(...results.filter((failure) => failure !== undefined));
  }
  const kind = references.length ? "reference_set_aside" : "reference_fails";
  for (const failure of failures) raiseFlag(search, kind, `the reference ${failure}`);
  if (!references.length) return;
  const fuel = await weighReferences(search, references);
  amendSetup(search, { fuel, references: references.sort((a, b) => a.cost - b.cost) });
}

/** With no reference, the unlabelled solutions that pass the given tests vote. Pruning needs no answers at all. */
export async function holdVote(search: Search): Promise<void> {
  const voters = search.pool.filter((solution) => solution.votes);
  if (voters.length >= 2 || (voters.length > 0 && search.setup.settings.rounds === 0)) {
    const fuel = await weighReferences(search, voters.slice(0, MAX_REFERENCES));
    amendSetup(search, { fuel, references: voters, voting: true });
  } else if (search.setup.settings.rounds > 0 || !search.pool.length) {
    const found = `${voters.length} unlabelled ${voters.length === 1 ? "one passes" : "ones pass"} the given tests`;
    raiseFlag(search, "no_reference", `no solution is labelled correct, and ${found}, where a vote needs 2`);
  }
}
