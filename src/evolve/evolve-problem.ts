import type { EvolveSettings } from "../domain/evolve-settings.js";
import type { Problem } from "../domain/problem.js";
import { type EvolveResult, finishSearch } from "./finish-search.js";
import { isBlocked, openSearch } from "./open-search.js";
import { runRounds } from "./rounds.js";
import type { SearchContext } from "./search.js";

export type { EvolveResult };

/** Hardens one problem's suite. The same problem and settings give the same result. */
export async function evolveProblem(
  problem: Problem,
  settings: EvolveSettings,
  context: SearchContext,
): Promise<EvolveResult> {
  const search = await openSearch(problem, settings, context);
  if (!isBlocked(search) && settings.rounds > 0) await runRounds(search);
  return finishSearch(search);
}
