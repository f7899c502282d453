import { NearmissError } from "../../domain/errors.js";
import type { Problem } from "../../domain/problem.js";
import { type Program, solutionId } from "../../domain/program.js";
import { buildInputSpace } from "../../evolve/build-input-space.js";
import type { InputSpace } from "../../evolve/input-space.js";
import { runSuite } from "../../grade/grade-solution.js";
import { verdictOf } from "../../grade/rewards.js";
import { readReport } from "../../store/reports.js";
import type { LoadedSuite } from "../grading/suite-cache.js";
import type { Service } from "../service.js";

const MAX_REFERENCES = 3;
const MAX_FAULTS = 200;

/** What proposed tests are measured against. */
export interface Yardstick {
  problem: Problem;
  references: [Program, ...Program[]];
  /** The pool's faults that pass the whole suite. */
  survivors: (Program & { id: string })[];
  /** Absent where the problem has a validator, or no input is known. */
  space?: InputSpace;
}

function distinct(programs: Program[]): (Program & { id: string })[] {
  const byId = new Map(programs.map(({ language, code }) => [solutionId({ language, code }), { language, code }]));
  return [...byId].map(([id, program]) => ({ ...program, id }));
}

/** The pool is that of the last evolve, with the problem's wrong solutions. Who survives is found by running them. */
export async function buildYardstick({ store, sandbox }: Service, loaded: LoadedSuite): Promise<Yardstick> {
  const problem = { id: "inline", ...(await loaded.whole()) };
  const stored = loaded.ref && (await readReport(store, loaded.ref));
  const labelled = (label: string): Program[] => problem.solutions.filter((solution) => solution.label === label);

  async function firstPassing<Candidate extends Program>(programs: Candidate[], most: number): Promise<Candidate[]> {
    const passing: Candidate[] = [];
    for (const program of programs) {
      if (passing.length === most) break;
      if (verdictOf(await runSuite(sandbox, problem, program, { max_timeouts: 1 })) === "accepted")
        passing.push(program);
    }
    return passing;
  }

  const trusted = distinct([...(stored?.report.references ?? []), ...labelled("correct")]);
  const [first, ...others] = await firstPassing(trusted, MAX_REFERENCES);
  if (!first) throw new NearmissError("invalid_input", "problem: it needs a correct solution that passes its tests");
  const references: Yardstick["references"] = [first, ...others];

  const reported = stored?.report.faults ?? [];
  const sameSuite = stored?.version === loaded.ref?.version;
  const pool = distinct([...labelled("wrong"), ...reported.filter((fault) => !sameSuite || !fault.killed_by.length)]);
  const faults = pool.filter(({ id }) => !trusted.some((reference) => reference.id === id));
  const survivors = await firstPassing(faults, MAX_FAULTS);
  const space = problem.validator ? undefined : await buildInputSpace(problem, references);
  return { problem, references, survivors, space };
}
