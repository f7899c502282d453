import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { type Interpreter, type Language, PROFILES } from "../domain/languages/index.js";
import type { LanguageRunner } from "./jail.js";
import { createRunners } from "./languages.js";
import { Pool } from "./pool.js";
import type { Sandbox } from "./run.js";
import { SharedCounts } from "./shared-counts.js";

export interface SandboxOptions {
  /** How many programs run at once. Default: one for each core, and one to use the gaps between the others' runs. */
  workers?: number;
  /** Default: `NEARMISS_PYTHON`, or else `python3`. */
  python?: string;
  /** For compiled things. Default: `cache` in `NEARMISS_HOME`. */
  cacheDir?: string;
  /** Run programs with the server's own rights, under limits on time and output only. Default: false. */
  noJail?: boolean;
  /** Sandboxes on threads that share these counts also share their `workers`. */
  counts?: SharedCounts;
}

export function defaultWorkers(): number {
  return availableParallelism() + 1;
}

/** The parts of a sandbox. Nothing starts until it is used. */
export function openParts(options: SandboxOptions): {
  pool: Pool;
  runnerFor: (name: Language | Interpreter) => LanguageRunner;
} {
  const {
    workers = defaultWorkers(),
    python = process.env.NEARMISS_PYTHON || "python3",
    cacheDir = join(process.env.NEARMISS_HOME || ".nearmiss", "cache"),
    noJail = false,
    counts = SharedCounts.create(),
  } = options;
  const runners = createRunners({ cacheDir: resolve(cacheDir) });
  return {
    pool: new Pool(workers, { python, noJail, secretDir: resolve(cacheDir) }, counts),
    runnerFor: (name) => runners[name],
  };
}

export function createSandbox(options: SandboxOptions = {}): Sandbox {
  const { pool, runnerFor } = openParts(options);
  return {
    async run(request, runOptions) {
      if (request.cases.length === 0) return [];
      const { interpreter, program } = request;
      const asksForOther = interpreter && PROFILES[program.language].interpreters?.includes(interpreter);
      const runner = runnerFor(asksForOther ? interpreter : program.language);
      const onSleep = (ms: number): void => {
        if (request.allowance) request.allowance.sleepMs -= ms;
      };
      return pool.use((jail) => runner.run(request, jail), { ...runOptions, onSleep });
    },
    async ready(language = "python") {
      await pool.use((jail, host) => runnerFor(language).toolchain(jail, host));
    },
    stats: () => pool.stats(),
    close: () => pool.close(),
  };
}
