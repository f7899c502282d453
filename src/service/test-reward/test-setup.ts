import { NearmissError } from "../../domain/errors.js";
import { evolveSettingsSchema } from "../../domain/evolve-settings.js";
import type { Program, Solution } from "../../domain/program.js";
import { openSearch } from "../../evolve/open-search.js";
import { poolSolution } from "../../evolve/pool.js";
import type { PoolSolution, Setup } from "../../evolve/search.js";
import { runSuite } from "../../grade/grade-solution.js";
import { verdictOf } from "../../grade/rewards.js";
import { readReport } from "../../store/reports.js";
import type { LoadedSuite } from "../grading/suite-cache.js";
import type { Service } from "../service.js";

const MAX_FAULTS = 200;

/** What proposed tests are measured against: evolve's own set-up, and the faults that pass the whole suite. */
export interface TestSetup {
  setup: Setup;
  survivors: PoolSolution[];
}

/** The pool is that of the last evolve, with the problem's wrong solutions. Who survives is found by running them. */
export async function buildTestSetup({ store, sandbox }: Service, loaded: LoadedSuite): Promise<TestSetup> {
  const problem = { id: "inline", ...(await loaded.whole()) };
  const stored = loaded.ref && (await readReport(store, loaded.ref));
  const labelled = (label: string): Program[] => problem.solutions.filter((solution) => solution.label === label);

  const solutions = [...(stored?.report.references ?? []), ...labelled("correct")].map(
    ({ language, code }): Solution => ({ language, code, label: "correct" }),
  );
  const context = { sandbox, priority: "grade" } as const;
  const search = await openSearch({ ...problem, solutions }, evolveSettingsSchema.parse({}), context, {
    mutants: false,
  });
  if (!search.setup.references.length) {
    throw new NearmissError("invalid_input", "problem: it needs a correct solution that passes its tests");
  }

  const sameSuite = stored?.version === loaded.ref?.version;
  const reported = stored?.report.faults.filter((fault) => !sameSuite || !fault.killed_by.length) ?? [];
  const met = new Set(solutions.map((solution) => poolSolution(search, solution).id));
  const survivors: PoolSolution[] = [];
  for (const program of [...labelled("wrong"), ...reported]) {
    const fault = poolSolution(search, program, "wrong");
    if (met.has(fault.id) || survivors.length === MAX_FAULTS) continue;
    met.add(fault.id);
    if (verdictOf(await runSuite(sandbox, problem, fault.program, { max_timeouts: 1 })) === "accepted") {
      survivors.push(fault);
    }
  }
  return { setup: search.setup, survivors };
}
