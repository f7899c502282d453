import type { Input, Test } from "../domain/test.js";
import { survivors } from "./admit.js";
import type { Search } from "./search.js";
import { inputsOf } from "./seeds.js";
import { tryInputs } from "./try-inputs.js";

/** A model's input may have been allowed more steps than the free search gives. */
const EARLIER_FUEL = 300_000;

/** The proposer of the inputs that an earlier evolve added. */
export const EARLIER = "earlier";

export const wasAdded = (test: Test): boolean => Boolean(test.provenance?.round);
const isLarge = (test: Test): boolean => test.provenance?.proposer === "largest";

export function earlierLargeInputs(search: Search): Promise<Input[]> {
  return inputsOf(search, search.setup.earlier.filter(isLarge));
}

/**
 * What an earlier evolve added is not taken on trust, as it may rest on a misreading or on a reference that has since
 * been mended. Its inputs are proposed again, and pass the same checks as new ones.
 */
export async function tryEarlierTests(search: Search): Promise<void> {
  const { earlier, fuel } = search.setup;
  const inputs = await inputsOf(
    search,
    earlier.filter((test) => !isLarge(test)),
  );
  if (!inputs.length) return;
  const ideas = inputs.map((input) => ({ input, proposer: EARLIER }));
  await tryInputs(search, ideas, 1, survivors(search), Math.max(fuel, EARLIER_FUEL));
}
