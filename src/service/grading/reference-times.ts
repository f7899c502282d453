import { LRUCache } from "lru-cache";
import { NearmissError } from "../../domain/errors.js";
import type { Language } from "../../domain/program.js";
import { runSuite } from "../../grade/grade-solution.js";
import { cpuMsOf, verdictOf } from "../../grade/rewards.js";
import type { Sandbox } from "../../sandbox/run.js";
import type { LoadedSuite } from "./suite-cache.js";

const MAX_SUITES = 50_000;
const MAX_TRIED = 5;

async function measure(sandbox: Sandbox, loaded: LoadedSuite, language: Language): Promise<number> {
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

/** The CPU time of each suite's reference, in the solution's language where there is one. It is measured once. */
export function referenceTimes(sandbox: Sandbox): (loaded: LoadedSuite, language: Language) => Promise<number> {
  const times = new LRUCache<string, Promise<number>>({ max: MAX_SUITES });
  return (loaded, language) => {
    const key = JSON.stringify([loaded.hash, loaded.ref, language]);
    let time = times.get(key);
    if (!time) {
      time = measure(sandbox, loaded, language);
      times.set(key, time);
      time.catch(() => times.delete(key));
    }
    return time;
  };
}
