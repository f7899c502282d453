import { playRound } from "../rounds.js";
import type { Idea } from "../screen-inputs.js";
import { amendSetup, type Search } from "../search.js";

/** The free search drops an input on which the reference runs long. One that was paid for is worth more steps. */
const PAID_FUEL = 300_000;

/** Runs a round on a model's inputs, and says how many survivors fell. */
export async function playPaidRound(search: Search, proposals: Idea[]): Promise<number> {
  if (!proposals.length) return 0;
  amendSetup(search, { fuel: Math.max(search.setup.fuel, PAID_FUEL) });
  return playRound(search, proposals);
}
