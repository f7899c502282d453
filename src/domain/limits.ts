const MB = 1024 * 1024;

/** Limits on a problem, wherever it comes from. */
export const LIMITS = {
  testBytes: 16 * MB,
  suiteBytes: 256 * MB,
  testsPerSuite: 20_000,
  codeBytes: MB,
  nesting: 200,
  timeMs: 60_000,
  /** For all of one solution's tests together. The sleep is at least three tests' wall clock. */
  solutionCpuMs: 600_000,
  solutionSleepMs: 20_000,
  memoryMb: 8192,
} as const;

export const DEFAULT_TIME_MS = 2000;
export const DEFAULT_MEMORY_MB = 512;
export const DEFAULT_OUTPUT_BYTES = 64 * MB;
export const DEFAULT_MAX_TIMEOUTS = 3;
