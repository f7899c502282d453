import { refusals } from "./admit.js";
import { groupBy } from "./group-by.js";
import type { Search } from "./search.js";

const REASONS_SHOWN = 3;

/** Why a search added no test: what became of its inputs, commonest first. */
export function whyNoGain(search: Search): string {
  const { log, setup, unanswered, candidates } = search;
  const proposed = [...log.proposed.values()].reduce((sum, count) => sum + count, 0);
  if (!proposed) {
    const [unread] = setup.space?.unread ?? [];
    return `no input but the given ones could be made${unread ? `, as this was not understood: "${unread}"` : ""}`;
  }
  const refused = refusals(search);
  const fates = [
    ...log.screenedOut,
    ...unanswered.map(({ sides }) => (sides ? "the references disagree" : "a reference crashes")),
    ...candidates
      .filter(({ round }) => round > 0)
      .map((candidate) => refused.get(candidate) ?? "it was legal, but the suite has no room or no need for it"),
  ];
  const unusable = Array<string>(Math.max(0, proposed - fates.length)).fill(
    "the references are too slow on it, or its answer is not plain data of a modest size",
  );
  const commonest = [...groupBy([...fates, ...unusable], (fate) => fate)].sort((a, b) => b[1].length - a[1].length);
  const shown = commonest.slice(0, REASONS_SHOWN).map(([fate, { length }]) => `${length}: ${fate}`);
  return `none of ${proposed} inputs became a test (${shown.join("; ")})`;
}
