import { join } from "node:path";
import { type Logger, pino } from "pino";
import { createJobs, type Jobs } from "../jobs/jobs.js";
import { createSandbox, type SandboxOptions } from "../sandbox/create-sandbox.js";
import type { Sandbox } from "../sandbox/run.js";
import { SharedCounts } from "../sandbox/shared-counts.js";
import { openStore, type Store, type StoreOptions } from "../store/store.js";

export interface ServiceConfig extends StoreOptions, SandboxOptions {
  /** Default: silent. */
  log?: Logger;
}

/** What every use case takes as its first argument. */
export interface Service {
  config: ServiceConfig;
  store: Store;
  sandbox: Sandbox;
  /** Shared with the threads that grade beside this one. */
  counts: SharedCounts;
  jobs: Jobs;
  log: Logger;
  /** Hands running problems back to the queue, and frees the database. */
  close(): Promise<void>;
}

/**
 * Opens the database. The sandbox starts on first use, and the job worker on `jobs.startWorker()`.
 * Throws `DatabaseLockedError` where another process has the embedded database.
 */
export async function openService(config: ServiceConfig): Promise<Service> {
  const log = config.log ?? pino({ level: "silent" });
  const store = await openStore(config);
  const { counts = SharedCounts.create() } = config;
  const sandbox = createSandbox({ cacheDir: join(config.home, "cache"), ...config, counts });
  const jobs = createJobs({ store, sandbox, log });
  return {
    config,
    store,
    sandbox,
    counts,
    jobs,
    log,
    async close() {
      await jobs.close();
      await Promise.all([sandbox.close(), store.close()]);
    },
  };
}
