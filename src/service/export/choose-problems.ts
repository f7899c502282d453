import { blockingFlags } from "../../domain/flags.js";
import { contentHash } from "../../domain/hash.js";
import { severalAnswers } from "../../evolve/several-answers.js";
import { matchingIds } from "../../store/problem-list.js";
import type { StoredProblem } from "../../store/problems.js";
import { compareProblems } from "../duplicates/find-duplicates.js";
import type { Service } from "../service.js";
import { columnFilter } from "./column-filter.js";
import type { ExportOptions } from "./export-options.js";

const DEFAULT_VALIDATION_SHARE = 0.05;

/** Why a problem may give a wrong reward, if it may. `failing` are the keys of those whose references failed an audit. */
export function wrongRewardRisk({ problem, summary, key }: StoredProblem, failing: Set<number>): string | undefined {
  const flags = blockingFlags(summary.flags);
  if (flags.length > 0) return `flagged as ${flags.join(" and ")}`;
  if (failing.has(key) || (summary.right > 0 && summary.right_kept === 0))
    return "every solution labelled correct failed the last audit";
  if (problem.checker) return undefined;
  if (typeof problem.extra?.checker === "string" && problem.extra.checker.trim())
    return "its source's checker was not imported";
  // Evolve would have looked into this, and scripts compare in their own way.
  const isUnexamined = summary.outcome === null && problem.tests.some((test) => !("script" in test));
  return isUnexamined && severalAnswers(problem.statement)
    ? "its statement allows several answers, and it has no checker"
    : undefined;
}

/** The ids for validation. Near-duplicates go together, or the model would be validated on what it was trained on. */
function validationIds(
  ids: string[],
  groups: string[][],
  { validation_share = DEFAULT_VALIDATION_SHARE, seed = 0 }: ExportOptions,
): Set<string> {
  const grouped = new Set(groups.flat());
  const ranked = [...groups, ...ids.filter((id) => !grouped.has(id)).map((id) => [id])]
    .map((group) => ({ group, rank: contentHash([seed, group[0]]) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const wanted = Math.max(Math.round(validation_share * ids.length), Math.ceil(validation_share));
  const chosen = new Set<string>();
  for (const { group } of ranked) {
    if (chosen.size + group.length <= wanted) for (const id of group) chosen.add(id);
  }
  return chosen;
}

/** The reason for each problem that is left out because of other problems. */
async function comparedOut(
  service: Service,
  dataset: string,
  options: ExportOptions,
  signal?: AbortSignal,
): Promise<Map<string, string>> {
  const { dedupe, split, exclude_overlap: against = [], similarity } = options;
  const reasons = new Map<string, string>();
  if (!dedupe && !split && against.length === 0) return reasons;
  const found = await compareProblems(service, dataset, {
    within: Boolean(dedupe || split),
    against,
    similarity,
    signal,
  });
  const groups = found.groups.map((group) => group.map(({ id }) => id));
  if (dedupe)
    for (const id of groups.flatMap((group) => group.slice(1)))
      reasons.set(id, "a near-duplicate of an earlier problem");
  const overlaps = new Map(found.overlaps.map(({ id, dataset: other }) => [id, other]));
  for (const [id, other] of overlaps) reasons.set(id, `also in ${other}`);
  if (!split) return reasons;
  const validation = validationIds(found.ids, groups, options);
  for (const id of found.ids) {
    if (validation.has(id) !== (split === "validation")) reasons.set(id, "in the other split");
  }
  return reasons;
}

function measuredOut({ problem, summary }: StoredProblem, options: ExportOptions): string | undefined {
  const { min_pass_rate: least, max_pass_rate: most, min_tests = 1 } = options;
  if (options.only_hardened && !summary.hardened) return "not hardened";
  if (problem.tests.length < min_tests) return "too few tests";
  if (least === undefined && most === undefined) return undefined;
  if (summary.pass_rate === null) return "no pass rate is known";
  return summary.pass_rate < (least ?? 0) || summary.pass_rate > (most ?? 1) ? "pass rate outside the band" : undefined;
}

/** The problems that a list with the same filters would show, if any such filter is set. */
async function listed({ store }: Service, dataset: string, options: ExportOptions): Promise<Set<string> | undefined> {
  const { search, outcome, flag, solved } = options;
  if (!search && !outcome && !flag && !solved) return undefined;
  return matchingIds(store, dataset, { search, outcome, solved, ...(flag === "any" ? { flagged: true } : { flag }) });
}

/** Says why the filters that the user asked for leave a problem out, if they do. */
export async function createFilter(
  service: Service,
  dataset: string,
  options: ExportOptions,
  signal?: AbortSignal,
): Promise<(stored: StoredProblem) => string | undefined> {
  const byColumn = columnFilter(options.where ?? []);
  const compared = await comparedOut(service, dataset, options, signal);
  const ids = await listed(service, dataset, options);
  return (stored) =>
    ids && !ids.has(stored.problem.id)
      ? "outside the list's filter"
      : (compared.get(stored.problem.id) ?? byColumn(stored.problem) ?? measuredOut(stored, options));
}
