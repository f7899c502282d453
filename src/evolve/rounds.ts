import { messageOf, NearmissError } from "../domain/errors.js";
import { isStdio } from "../domain/problem.js";
import { createRandom, type Random } from "../domain/random.js";
import type { Input } from "../domain/test.js";
import { runGenerator } from "../grade/helper-programs.js";
import { admit, survivors } from "./admit.js";
import { runCost, sizeCost } from "./budget.js";
import type { Proposer } from "./input-space.js";
import { runOptions } from "./run-solution.js";
import type { Idea } from "./screen-inputs.js";
import { type Candidate, type PoolSolution, raiseFlag, type Search, signatureOf } from "./search.js";
import { shrinkKillers } from "./shrink-killers.js";
import { nearCorrect, searchReferences, tryInputs } from "./try-inputs.js";

/** The work allowed in one round for the references and the real solutions. It sets the number of inputs. */
const ROUND_BUDGET = 6000;
/** Each real solution adds to that, as it makes every input tell more. */
const BUDGET_A_SOLUTION = 200;
/** A dear solution meets fewer inputs, and counts for no more than this. */
const MAX_SOLUTION_COST = 10;
const [MIN_INPUTS, MAX_INPUTS] = [16, 400];
/** The first round is smaller, as nothing is known yet of what an input costs. */
const FIRST_INPUTS = 250;
/** Writing and checking an input costs as much as this many runs on it. */
const WRITING_COST = 3;
const MAX_PROPOSALS = 2000;
const MIN_YIELD = 0.15;
/** The search ends after this many rounds in a row that catch nothing new. */
const PATIENCE = 2;
/**
 * One such round is enough where nothing is alive, or the problem has had this much work, about three seconds.
 * While a solution that is known to be wrong survives, it may have twice as much.
 */
const FAIR_WORK = 75_000;
/** The backstop: CPU time that solutions may take for one problem. */
const MAX_CPU_MS = 120_000;
const MAX_PARENT_SIZE = 2000;

function generatorProposer(search: Search): Proposer[] {
  const { generator } = search.setup.problem;
  if (!generator) return [];
  async function propose({ count, random }: { count: number; random: Random }): Promise<Input[]> {
    if (!generator) return [];
    const seeds = Array.from({ length: count }, () => random.int(0, 2 ** 31 - 1));
    try {
      return await runGenerator(
        search.setup.context.sandbox,
        generator,
        seeds,
        isStdio(search.setup.problem),
        runOptions(search),
      );
    } catch (error) {
      if (!(error instanceof NearmissError) || error.code !== "invalid_input") throw error;
      raiseFlag(search, "generator_broken", messageOf(error));
      return [];
    }
  }
  const others = (round: number): number =>
    search.setup.space?.proposers.reduce((sum, one) => sum + one.share(round), 0) ?? 0;
  return [{ name: "generator", share: (round) => others(round) || 1, propose }];
}

/** The seeds, and for each branch, answer class and signature, one candidate that shows it: rare behaviour breeds most. */
function parentsOf(search: Search, random: Random): Input[] {
  const byBehaviour = new Map<string, Candidate[]>();
  for (const candidate of admit(search)) {
    if (!candidate.input || candidate.heavy || candidate.size > MAX_PARENT_SIZE) continue;
    for (const behaviour of [...candidate.features, signatureOf(search, candidate)]) {
      const candidates = byBehaviour.get(behaviour);
      if (candidates) candidates.push(candidate);
      else byBehaviour.set(behaviour, [candidate]);
    }
  }
  const rarest = [...byBehaviour.values()].sort((a, b) => a.length - b.length).slice(0, 60);
  return [...search.setup.seeds, ...rarest.flatMap((candidates) => random.pick(candidates).input ?? [])];
}

/** The share of the last round's proposals that became candidates. A refused input costs one program, not the pool. */
function lastYield({ log, candidates }: Search): number {
  const last = log.rounds.at(-1);
  if (!last?.proposed) return 1;
  return Math.max(
    MIN_YIELD,
    Math.min(1, candidates.filter(({ round }) => round === last.round).length / last.proposed),
  );
}

function inputsAffordable(search: Search): number {
  const references = searchReferences(search);
  const others = nearCorrect(search).filter((solution) => !references.includes(solution));
  const each = others.reduce((sum, { cost }) => sum + Math.min(cost, MAX_SOLUTION_COST), runCost(references));
  const last = search.candidates.filter(({ round }) => round > 0 && round === search.log.rounds.length);
  const size = last.reduce((sum, candidate) => sum + candidate.size, 0) / Math.max(1, last.length);
  const budget = ROUND_BUDGET + BUDGET_A_SOLUTION * others.length;
  const most = search.log.rounds.length ? MAX_INPUTS : FIRST_INPUTS;
  const candidates = Math.min(most, Math.max(MIN_INPUTS, budget / (each + WRITING_COST * (1 + sizeCost(size)))));
  return Math.min(MAX_PROPOSALS, Math.round(candidates / lastYield(search)));
}

export function nextRound(search: Search): number {
  return search.log.rounds.length + 1;
}

/** Runs one round on inputs from anywhere, and says how many survivors fell. */
export async function playRound(search: Search, ideas: Idea[], targets?: PoolSolution[]): Promise<number> {
  const round = nextRound(search);
  const [before, tried] = [survivors(search), search.log.tried.size];
  await tryInputs(search, ideas, round, targets ?? before);
  search.log.rounds.push({ round, proposed: search.log.tried.size - tried });
  const after = new Set(survivors(search));
  return before.filter((solution) => !after.has(solution)).length;
}

/** The search that needs no model. It may be run again, as when a validator or new faults have arrived. */
export async function runRounds(search: Search, rounds = search.setup.settings.rounds): Promise<void> {
  const proposers = [...(search.setup.space?.proposers ?? []), ...generatorProposer(search)];
  let barren = 0;
  for (let played = 0; played < rounds && proposers.length; played++) {
    // A solution that is known to be wrong is worth hunting on, and without the mutants that is cheap.
    const alive = survivors(search);
    const hunted = alive.filter(({ origin }) => origin === "wrong");
    if (barren >= PATIENCE && !hunted.length) break;
    if (barren > 0 && (!alive.length || search.log.work > (hunted.length ? 2 : 1) * FAIR_WORK)) break;
    if (search.log.cpuMs > MAX_CPU_MS) {
      raiseFlag(
        search,
        "time_capped",
        `the search stopped after ${played} rounds: solutions took ${MAX_CPU_MS / 1000} s of CPU`,
      );
      return;
    }
    const round = played + 1;
    const random = createRandom(search.setup.settings.seed, search.setup.problem.id, nextRound(search));
    const [parents, budget] = [parentsOf(search, random), inputsAffordable(search)];
    const shares = proposers.reduce((sum, proposer) => sum + proposer.share(round), 0);
    const ideas: Idea[] = [];
    for (const proposer of proposers) {
      const count = Math.ceil((budget * proposer.share(round)) / shares);
      const inputs = count > 0 ? await proposer.propose({ round, count, random, parents }) : [];
      ideas.push(...inputs.map((input) => ({ input, proposer: proposer.name })));
    }
    const fallen = await playRound(search, ideas, barren >= PATIENCE ? hunted : undefined);
    barren = fallen > 0 ? 0 : barren + 1;
    if (search.candidates.every(({ given, heavy }) => given && heavy)) {
      raiseFlag(search, "time_capped", "every reference is too slow for the search, even on small inputs");
      return;
    }
  }
  await shrinkKillers(search);
}
