import { LRUCache } from "lru-cache";
import { NearmissError } from "../../domain/errors.js";
import type { Language } from "../../domain/program.js";
import { runSuite } from "../../grade/grade-solution.js";
import { cpuMsOf, verdictOf } from "../../grade/rewards.js";
import type { Sandbox } from "../../sandbox/run.js";
import type { LoadedSuite, SuiteAddress } from "./suite-cache.js";

const MAX_SUITES = 50_000;
const MAX_TRIED = 5;

/** The CPU time of a suite's reference, in the solution's language where there is one. */
export type ReferenceTime = (wanted: { address: SuiteAddress; language: Language }) => Promise<number>;

export async function measureReference(sandbox: Sandbox, loaded: LoadedSuite, language: Language): Promise<number> {
  const correct = (await loaded.whole()).solutions.filter((solution) => solution.label === "correct");
  const alike = correct.filter((solution) => solution.language === language);
  for (const reference of (alike.length > 0 ? alike : correct).slice(0, MAX_TRIED)) {
    const first = await runSuite(sandbox, loaded.suite, reference);
    if (verdictOf(first) !== "accepted") continue;
    // Noise only ever adds time.
    const second = await runSuite(sandbox, loaded.suite, reference);
    return verdictOf(second) === "accepted" ? Math.min(cpuMsOf(first), cpuMsOf(second)) : cpuMsOf(first);
  }
  throw new NearmissError("invalid_input", "speed_bonus: the problem needs a correct solution that passes its tests");
}

/** Each is measured once, and on one thread, so that all of a problem's solutions are set against the same time. */
export function rememberTimes(measure: ReferenceTime): ReferenceTime {
  const times = new LRUCache<string, Promise<number>>({ max: MAX_SUITES });
  return (wanted) => {
    const key = JSON.stringify([wanted.address.hash, "ref" in wanted.address && wanted.address.ref, wanted.language]);
    let time = times.get(key);
    if (!time) {
      time = measure(wanted);
      times.set(key, time);
      time.catch(() => times.delete(key));
    }
    return time;
  };
}
