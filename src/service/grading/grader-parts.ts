import type { Logger } from "pino";
import type { Sandbox } from "../../sandbox/run.js";
import type { SharedCounts } from "../../sandbox/shared-counts.js";
import type { AuditedRates } from "./audited-rates.js";
import type { Recorder } from "./recorder.js";
import type { ReferenceTime } from "./reference-times.js";
import type { SuiteCache } from "./suite-cache.js";
import type { VerdictDirectory } from "./verdict-directory.js";

/** What one thread grades with. Only the main thread's parts reach the database; those of the others ask it. */
export interface GraderParts {
  sandbox: Sandbox;
  suites: SuiteCache;
  recorder: Recorder;
  referenceTime: ReferenceTime;
  auditedRates: AuditedRates;
  counts: SharedCounts;
  directory: VerdictDirectory;
  log: Logger;
}
