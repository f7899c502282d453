import type { Input } from "../domain/test.js";
import { admit } from "./admit.js";
import { smallestDisputed } from "./disputes.js";
import { type Candidate, givenTests, type PoolSolution, type Search, smallest } from "./search.js";
import { tryInputs } from "./try-inputs.js";

const PASSES = 3;
const MAX_SHRUNK = 8;
const TRIES_EACH = 12;
/** An input of at most this many characters is already easy to read. */
const SMALL_ENOUGH = 8;

/** Looks for smaller forms of the inputs that first caught a fault, and of disputed ones. */
export async function shrinkKillers(search: Search): Promise<void> {
  const { space } = search.setup;
  if (!space) return;
  const known = search.matrix.caughtBy(givenTests(search));
  const done = new Set<Input>();
  for (let pass = 0; pass < PASSES; pass++) {
    const candidates = admit(search);
    // The pool lists real solutions before mutants, so theirs are shrunk first.
    const killers = new Map<Candidate, PoolSolution>();
    for (const solution of search.pool.filter((one) => !known.has(one))) {
      const killer = smallest(candidates.filter((candidate) => search.matrix.fails(solution, candidate)));
      if (killer && !killers.has(killer)) killers.set(killer, solution);
    }
    const open = [...smallestDisputed(search), ...killers.keys()]
      .filter(({ input, size }) => input && size > SMALL_ENOUGH && !done.has(input))
      .slice(0, MAX_SHRUNK);
    if (!open.length) return;

    const inputs = open.flatMap(({ input }) => input ?? []);
    for (const input of inputs) done.add(input);
    const smaller = inputs.flatMap((input) => space.shrink(input).slice(0, TRIES_EACH));
    const targets = [...killers].filter(([killer]) => open.includes(killer)).map(([, solution]) => solution);
    await tryInputs(
      search,
      smaller.map((input) => ({ input, proposer: "shrink" })),
      Math.max(1, search.log.rounds.length),
      targets,
    );
  }
}
