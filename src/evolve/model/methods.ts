import type { EvolveSettings } from "../../domain/evolve-settings.js";
import { admit, survivors } from "../admit.js";
import type { EvolveResult } from "../finish-search.js";
import { addSolutions } from "../pool.js";
import { runRounds } from "../rounds.js";
import { isReal, type PoolSolution, raiseFlag, type Search } from "../search.js";
import type { Consultation } from "./consultation.js";
import { directTests, likelyFaults } from "./directed-tests.js";
import { playMatrixRounds } from "./matrix-rounds.js";
import { writeGenerator } from "./write-generator.js";
import { sampleSolutions, writeFaults } from "./write-solutions.js";
import { writeValidator } from "./write-validator.js";

export interface Method {
  mutants: boolean;
  /** How many solutions it samples, unless the settings say. */
  samples: number;
  /** Works on a search that has references or voters. Returns lines for the report's input model. */
  run(search: Search, model: Consultation, samples: number): Promise<(string | undefined)[]>;
  /** Flags a finished problem that the paper would drop. */
  filter?(search: Search, result: EvolveResult): void;
}

/** With fewer solutions that pass the given tests, agreement among them says little. */
const ENOUGH_VOICES = 3;
/** With this many real near misses, written ones would add little. */
const ENOUGH_NEAR_MISSES = 8;
const DIRECTED_ROUNDS = 3;
const MIN_TESTS = 5;
const TOO_EASY = 0.9;

function voices(search: Search): number {
  return new Set([...search.setup.references, ...search.pool.filter((solution) => solution.votes)]).size;
}

function nearMisses(search: Search): number {
  const [early, ever] = [
    search.matrix.caughtBy(search.candidates.filter((candidate) => candidate.given)),
    search.matrix.caughtBy(admit(search)),
  ];
  return [...ever].filter((solution) => isReal(solution) && !early.has(solution)).length;
}

/** The free search first. Each step after it is taken only if there is something left for it to do. */
async function freeSearchFirst(search: Search, model: Consultation, samples: number): Promise<(string | undefined)[]> {
  const suspects = (): PoolSolution[] => likelyFaults(search);
  const helpers = search.setup.problem;
  await runRounds(search);
  // Also where every limit was read: a guarantee can hide in the story, and nothing but a reader would notice.
  const note = await writeValidator(search, model);
  if (!search.setup.voting && voices(search) < ENOUGH_VOICES)
    await addSolutions(search, await sampleSolutions(search, model, samples));
  if (nearMisses(search) < ENOUGH_NEAR_MISSES) await writeFaults(search, model);
  if (suspects().length || !search.setup.space) await writeGenerator(search, model);
  if (search.setup.problem !== helpers || suspects().length) await runRounds(search);

  const alive = survivors(search).length;
  const rounds = Math.min(DIRECTED_ROUNDS, search.setup.settings.rounds);
  await directTests(search, model, { rounds, suspects, untilBarren: true });
  // Inputs that killed are good parents, and may shrink.
  if (survivors(search).length < alive) await runRounds(search, 1);
  return [note];
}

async function robustTests(search: Search, model: Consultation): Promise<(string | undefined)[]> {
  await writeFaults(search, model, { caughtOnly: true });
  const note = await writeValidator(search, model);
  const suspects = (): PoolSolution[] => [
    ...new Set([...likelyFaults(search), ...search.pool.filter((solution) => !solution.votes)]),
  ];
  await directTests(search, model, { rounds: search.setup.settings.rounds, suspects, untilBarren: false });
  return [note];
}

async function evolveCoder(search: Search, model: Consultation, samples: number): Promise<(string | undefined)[]> {
  if (!search.setup.voting)
    await addSolutions(search, await sampleSolutions(search, model, samples - search.pool.length));
  await playMatrixRounds(search, model);
  return [];
}

/** Nothing is deleted: the flag lets a curator leave the problem out. */
function evolveCoderFilter(search: Search, { report }: EvolveResult): void {
  const solutions = report.faults.length + search.log.hopeless;
  const solvers = report.faults.filter((fault) => !fault.killed_by.length).length;
  if (report.tests_after < MIN_TESTS) raiseFlag(search, "too_few_tests", `only ${report.tests_after} tests are left`);
  if (solutions > 0 && solvers >= TOO_EASY * solutions) {
    raiseFlag(search, "too_easy", `${solvers} of ${solutions} solutions pass every test`);
  }
}

/** Each method's selection of tests is in choose-suite.ts. */
export const METHODS: Record<EvolveSettings["method"], Method> = {
  default: { mutants: true, samples: 6, run: freeSearchFirst },
  robusttests: { mutants: false, samples: 6, run: robustTests },
  evolvecoder: { mutants: false, samples: 16, run: evolveCoder, filter: evolveCoderFilter },
};
