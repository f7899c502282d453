import { messageOf, NearmissError } from "../domain/errors.js";
import { isStdio } from "../domain/problem.js";
import type { Input } from "../domain/test.js";
import { runGenerator } from "../grade/helper-programs.js";
import { runCost, sizeCost } from "./budget.js";
import type { Proposer } from "./input-space.js";
import { createRandom, type Random } from "./random.js";
import { runOptions } from "./run-subject.js";
import { admitted, raiseFlag, type Search, type Subject, survivors, type Trial } from "./search.js";
import { shrinkKillers } from "./shrink-killers.js";
import { nearCorrect, type Proposal, searchReferences, tryInputs } from "./try-inputs.js";
import { admitTrials } from "./validity.js";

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
/** The backstop: CPU time that solutions may take for one problem. */
const MAX_CPU_MS = 120_000;
const MAX_PARENT_SIZE = 2000;

function generatorProposer(search: Search): Proposer[] {
  const { generator } = search.problem;
  if (!generator) return [];
  async function propose({ count, random }: { count: number; random: Random }): Promise<Input[]> {
    if (!generator) return [];
    const seeds = Array.from({ length: count }, () => random.int(0, 2 ** 31 - 1));
    try {
      return await runGenerator(search.context.sandbox, generator, seeds, isStdio(search.problem), runOptions(search));
    } catch (error) {
      if (!(error instanceof NearmissError) || error.code !== "invalid_input") throw error;
      raiseFlag(search, "generator_broken", messageOf(error));
      return [];
    }
  }
  const others = (round: number): number =>
    search.space?.proposers.reduce((sum, one) => sum + one.share(round), 0) ?? 0;
  return [{ name: "generator", share: (round) => others(round) || 1, propose }];
}

/** The seeds, and for each branch, answer class and signature, one trial that shows it: rare behaviour breeds most. */
function parentsOf(search: Search, random: Random): Input[] {
  const byBehaviour = new Map<string, Trial[]>();
  for (const trial of admitted(search)) {
    if (!trial.input || trial.heavy || trial.size > MAX_PARENT_SIZE) continue;
    const signature = [...trial.failed.keys()]
      .map(({ id }) => id)
      .sort()
      .join();
    for (const behaviour of [...trial.features, signature]) {
      const trials = byBehaviour.get(behaviour);
      if (trials) trials.push(trial);
      else byBehaviour.set(behaviour, [trial]);
    }
  }
  const rarest = [...byBehaviour.values()].sort((a, b) => a.length - b.length).slice(0, 60);
  return [...search.seeds, ...rarest.flatMap((trials) => random.pick(trials).input ?? [])];
}

/** The share of the last round's proposals that became trials. A refused input costs one program, not the pool. */
function lastYield({ rounds, trials }: Search): number {
  const last = rounds.at(-1);
  if (!last?.proposed) return 1;
  return Math.max(MIN_YIELD, Math.min(1, trials.filter(({ round }) => round === last.round).length / last.proposed));
}

function inputsAffordable(search: Search): number {
  const references = searchReferences(search);
  const others = nearCorrect(search).filter((subject) => !references.includes(subject));
  const each = others.reduce((sum, { cost }) => sum + Math.min(cost, MAX_SOLUTION_COST), runCost(references));
  const last = search.trials.filter(({ round }) => round > 0 && round === search.rounds.length);
  const size = last.reduce((sum, trial) => sum + trial.size, 0) / Math.max(1, last.length);
  const budget = ROUND_BUDGET + BUDGET_A_SOLUTION * others.length;
  const most = search.rounds.length ? MAX_INPUTS : FIRST_INPUTS;
  const trials = Math.min(most, Math.max(MIN_INPUTS, budget / (each + WRITING_COST * (1 + sizeCost(size)))));
  return Math.min(MAX_PROPOSALS, Math.round(trials / lastYield(search)));
}

export function nextRound(search: Search): number {
  return search.rounds.length + 1;
}

/** Runs one round on inputs from anywhere, and says how many survivors fell. */
export async function playRound(search: Search, proposals: Proposal[], targets?: Subject[]): Promise<number> {
  const round = nextRound(search);
  const [before, tried] = [survivors(search), search.tried.size];
  await tryInputs(search, proposals, round, targets ?? before);
  search.rounds.push({ round, proposed: search.tried.size - tried });
  const after = new Set(survivors(search));
  return before.filter((subject) => !after.has(subject)).length;
}

/** The search that needs no model. It may be run again, as when a validator or new faults have arrived. */
export async function runRounds(search: Search, rounds = search.settings.rounds): Promise<void> {
  admitTrials(search);
  const proposers = [...(search.space?.proposers ?? []), ...generatorProposer(search)];
  let barren = 0;
  for (let played = 0; played < rounds && proposers.length; played++) {
    // A solution that is known to be wrong is worth hunting on, and without the mutants that is cheap.
    const hunted = survivors(search).filter(({ origin }) => origin === "wrong");
    if (barren >= PATIENCE && !hunted.length) break;
    if (search.cpuMs > MAX_CPU_MS) {
      raiseFlag(
        search,
        "time_capped",
        `the search stopped after ${played} rounds: solutions took ${MAX_CPU_MS / 1000} s of CPU`,
      );
      return;
    }
    const round = played + 1;
    const random = createRandom(search.settings.seed, search.problem.id, nextRound(search));
    const [parents, budget] = [parentsOf(search, random), inputsAffordable(search)];
    const shares = proposers.reduce((sum, proposer) => sum + proposer.share(round), 0);
    const proposals: Proposal[] = [];
    for (const proposer of proposers) {
      const count = Math.ceil((budget * proposer.share(round)) / shares);
      const inputs = count > 0 ? await proposer.propose({ round, count, random, parents }) : [];
      proposals.push(...inputs.map((input) => ({ input, proposer: proposer.name })));
    }
    const fallen = await playRound(search, proposals, barren >= PATIENCE ? hunted : undefined);
    barren = fallen > 0 ? 0 : barren + 1;
    if (search.trials.every(({ given, heavy }) => given && heavy)) {
      raiseFlag(search, "time_capped", "every reference is too slow for the search, even on small inputs");
      return;
    }
  }
  await shrinkKillers(search);
}
