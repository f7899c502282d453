import { LRUCache } from "lru-cache";
import { NearmissError } from "../../domain/errors.js";
import type { ErrorRates } from "../../domain/grading.js";
import type { ProblemRef } from "../../domain/problem-ref.js";
import { describeDataset } from "../../store/datasets.js";
import type { Store } from "../../store/store.js";
import { resolveSuite } from "../../store/suites.js";
import type { AuditTotals } from "../audit/audit-dataset.js";

/** An audit announces no change, so what was read of it is read again after this long. */
const FRESH_MS = 60_000;
const MAX_KEPT = 50_000;

/** The error rates that a dataset's audit found for suites of this version: the original ones, or the latest. */
export type AuditedRates = (ref: Required<ProblemRef>) => Promise<ErrorRates>;

export function remembered<Key, Result>(read: (key: Key) => Promise<Result>): (key: Key) => Promise<Result> {
  const kept = new LRUCache<string, Promise<Result>>({ max: MAX_KEPT, ttl: FRESH_MS });
  return (key) => {
    const name = JSON.stringify(key);
    const known = kept.get(name);
    if (known) return known;
    const result = read(key);
    kept.set(name, result);
    result.catch(() => kept.delete(name));
    return result;
  };
}

function unknownRates(reason: string): NearmissError {
  return new NearmissError("invalid_input", `error_rates: give them for the corrected reward, since ${reason}`);
}

function ratesIn(audit: AuditTotals, suites: "before" | "after"): ErrorRates {
  // Evolve aims at the solutions that it sees, so on those its suites look better than they are.
  const scores = audit.unseen.solutions > 0 || suites === "after" ? audit.unseen : audit.in_sample;
  const [caught, kept] = [scores.wrong_caught[suites].share, scores.right_kept[suites].share];
  if (caught === null || kept === null) {
    throw unknownRates("the audit lacks right or wrong solutions that evolve has not seen");
  }
  if (caught + kept <= 1) throw unknownRates("the audited suites do no better than chance");
  return { false_positive: 1 - caught, false_negative: 1 - kept };
}

export function auditedRatesIn(store: Store): AuditedRates {
  const auditOf = remembered(async (dataset: string) => {
    const { audit } = await describeDataset(store, dataset);
    if (!audit) throw unknownRates(`the present suites of ${dataset} have no audit`);
    return audit as AuditTotals;
  });
  return remembered(async (ref) => {
    const audit = await auditOf(ref.dataset);
    if ((await resolveSuite(store, ref, "original")).version === ref.version) return ratesIn(audit, "before");
    if ((await resolveSuite(store, ref, "latest")).version === ref.version) return ratesIn(audit, "after");
    throw unknownRates("an audit covers only the original and the latest version");
  });
}
