import type { Service } from "../service.js";
import { auditedRatesIn } from "./audited-rates.js";
import type { GraderParts } from "./grader-parts.js";
import { Recorder } from "./recorder.js";
import { measureReference, rememberTimes } from "./reference-times.js";
import { storedSuitesOf } from "./stored-suites.js";
import { SuiteCache } from "./suite-cache.js";
import { VerdictDirectory } from "./verdict-directory.js";
import { writeRecords } from "./write-records.js";

/** The parts of the thread that holds the database. */
export function mainParts({ store, sandbox, counts, log }: Service, suiteCacheMb: number): GraderParts {
  const suites = new SuiteCache(storedSuitesOf(store), suiteCacheMb, counts);
  return {
    sandbox,
    suites,
    recorder: new Recorder((batch) => writeRecords(store, batch), log),
    referenceTime: rememberTimes(async ({ address, language }) =>
      measureReference(sandbox, await suites.load(address), language),
    ),
    auditedRates: auditedRatesIn(store),
    counts,
    directory: new VerdictDirectory(),
    log,
  };
}
