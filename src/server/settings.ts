import { join, resolve } from "node:path";
import { NearmissError } from "../domain/errors.js";
import { defaultWorkers, type SandboxOptions } from "../sandbox/create-sandbox.js";

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];
/** A thread does about a quarter of a small grade's work, so it can keep this many workers busy. */
const WORKERS_PER_THREAD = 3;
const MAX_THREADS = 96;

/** What a process needs to run the app. docs/api.md describes each. */
export interface Settings {
  home: string;
  databaseUrl?: string;
  python?: string;
  noJail: boolean;
  workers: number;
  /** How many grade beside the main thread. With none, it grades by itself. */
  threads: number;
  logLevel: string;
  maxBodyMb: number;
  maxBatch: number;
  maxWaitingRequests: number;
  maxWaitingItems: number;
  suiteCacheMb: number;
  verdictCacheMb: number;
}

function parseWhole(name: string, text: string, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  const range = most === Number.MAX_SAFE_INTEGER ? `, at least ${least}` : ` from ${least} to ${most}`;
  throw new NearmissError("invalid_input", `${name} must be a whole number${range}, not ${JSON.stringify(text)}`);
}

function threadsFor(workers: number): number {
  return workers <= WORKERS_PER_THREAD ? 0 : Math.min(MAX_THREADS, Math.ceil(workers / WORKERS_PER_THREAD));
}

export function readSettings(defaultLogLevel: string, env: NodeJS.ProcessEnv = process.env): Settings {
  function whole(name: string, least: number, most?: number): number | undefined {
    const text = env[name];
    return text ? parseWhole(name, text, least, most) : undefined;
  }
  const logLevel = env.NEARMISS_LOG_LEVEL || defaultLogLevel;
  if (!LOG_LEVELS.includes(logLevel)) {
    throw new NearmissError("invalid_input", `NEARMISS_LOG_LEVEL must be one of ${LOG_LEVELS.join(", ")}`);
  }
  const workers = whole("NEARMISS_WORKERS", 1, 1024) ?? defaultWorkers();
  return {
    home: resolve(env.NEARMISS_HOME || ".nearmiss"),
    databaseUrl: env.DATABASE_URL || undefined,
    python: env.NEARMISS_PYTHON || undefined,
    noJail: env.NEARMISS_NO_JAIL === "1",
    workers,
    threads: whole("NEARMISS_THREADS", 0, MAX_THREADS) ?? threadsFor(workers),
    logLevel,
    // A body becomes one string, and V8 allows those 512 MB.
    maxBodyMb: whole("NEARMISS_MAX_BODY_MB", 1, 500) ?? 128,
    maxBatch: whole("NEARMISS_MAX_BATCH", 1) ?? 8192,
    maxWaitingRequests: whole("NEARMISS_MAX_WAITING_REQUESTS", 1) ?? 4096,
    maxWaitingItems: whole("NEARMISS_MAX_WAITING_ITEMS", 1) ?? 32_768,
    suiteCacheMb: whole("NEARMISS_SUITE_CACHE_MB", 1) ?? 128,
    verdictCacheMb: whole("NEARMISS_VERDICT_CACHE_MB", 0) ?? 8,
  };
}

export function sandboxOptionsOf({ workers, python, noJail, home }: Settings): SandboxOptions {
  return { workers, python, noJail, cacheDir: join(home, "cache") };
}
