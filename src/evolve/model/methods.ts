import type { EvolveSettings } from "../../domain/evolve-settings.js";
import { survivors } from "../admit.js";
import type { EvolveResult } from "../finish-search.js";
import { addSolutions } from "../pool.js";
import { runRounds } from "../rounds.js";
import { type PoolSolution, raiseFlag, type Search } from "../search.js";
import { type Consultation, inOneBatch } from "./consultation.js";
import { directTests, likelyFaults } from "./directed-tests.js";
import { playMatrixRounds } from "./matrix-rounds.js";
import { sampleSolutions, writeFaults } from "./write-solutions.js";
import { writeValidator } from "./write-validator.js";

export interface Method {
  mutants: boolean;
  /** Whether the model writes the spec, and a second opinion on a lone reference. */
  readsStatement: boolean;
  /** How many solutions it samples, unless the settings say. */
  samples: number;
  /** Works on a search that has references or voters. Returns lines for the report's input model. */
  run(search: Search, model: Consultation, samples: number): Promise<string[]>;
  /** Flags a finished problem that the paper would drop. */
  filter?(search: Search, result: EvolveResult): void;
}

const DIRECTED_ROUNDS = 3;
const MIN_TESTS = 5;
const TOO_EASY = 0.9;

/** The free search does the work. The model aims only at solutions that are known to be wrong and outlive it. */
async function freeSearchFirst(search: Search, model: Consultation): Promise<string[]> {
  await runRounds(search);
  const alive = survivors(search).length;
  const suspects = (): PoolSolution[] => survivors(search).filter(({ origin }) => origin === "wrong");
  const rounds = Math.min(DIRECTED_ROUNDS, search.setup.settings.rounds);
  await directTests(search, model, { rounds, suspects, untilBarren: true });
  // Inputs that killed are good parents, and may shrink.
  if (survivors(search).length < alive) await runRounds(search, 1);
  return [];
}

async function robustTests(search: Search, model: Consultation): Promise<string[]> {
  const [, note] = await inOneBatch(
    () => writeFaults(search, model),
    () => writeValidator(search, model),
  );
  const suspects = (): PoolSolution[] => [
    ...new Set([...likelyFaults(search), ...search.pool.filter((solution) => !solution.votes)]),
  ];
  await directTests(search, model, { rounds: search.setup.settings.rounds, suspects, untilBarren: false });
  return note ? [note] : [];
}

async function evolveCoder(search: Search, model: Consultation, samples: number): Promise<string[]> {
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
  default: { mutants: true, readsStatement: true, samples: 6, run: freeSearchFirst },
  robusttests: { mutants: false, readsStatement: false, samples: 6, run: robustTests },
  evolvecoder: { mutants: false, readsStatement: false, samples: 16, run: evolveCoder, filter: evolveCoderFilter },
};
