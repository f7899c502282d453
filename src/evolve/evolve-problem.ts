import { NearmissError } from "../domain/errors.js";
import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { Problem } from "../domain/problem.js";
import { type EvolveResult, finishSearch } from "./finish-search.js";
import { evolveWithModel } from "./model/evolve-with-model.js";
import { recastObjects } from "./objects/recast.js";
import { openSearch } from "./open-search.js";
import { runRounds } from "./rounds.js";
import { isBlocked, type SearchContext } from "./search.js";

export type { EvolveResult };

async function evolvePlain(problem: Problem, settings: EvolveSettings, context: SearchContext): Promise<EvolveResult> {
  if (settings.model && settings.rounds > 0) {
    const { chat } = context;
    if (!chat) throw new NearmissError("internal", `the job has no client for the model "${settings.model}"`);
    return evolveWithModel(problem, settings, { ...context, chat });
  }
  const search = await openSearch(problem, settings, context);
  if (!isBlocked(search) && settings.rounds > 0) await runRounds(search);
  return finishSearch(search);
}

/** Hardens one problem's suite. The same problem and settings give the same result. */
export async function evolveProblem(
  problem: Problem,
  settings: EvolveSettings,
  context: SearchContext,
): Promise<EvolveResult> {
  const recast = await recastObjects(problem, context);
  if (!recast) return evolvePlain(problem, settings, context);
  const { suite, ...result } = await evolvePlain(recast.problem, settings, recast.context);
  return { ...result, suite: suite && { ...suite, tests: await recast.asScripts(suite.tests) } };
}
