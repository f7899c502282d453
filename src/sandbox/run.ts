import type { Interpreter } from "../domain/languages/index.js";
import type { Language, Program } from "../domain/program.js";
import type { CallInput, ScriptTest } from "../domain/test.js";
import type { Value } from "../domain/value.js";

export interface StdioCase {
  input: string;
  argv?: string[];
  /** Put in the scratch folder first: relative path to base64. */
  files?: Record<string, string>;
  /** Read back from the scratch folder afterwards. */
  fetch?: string[];
}

/** A case whose answer is judged outside the jail. */
export type AnswerCase = StdioCase | CallInput;
export type ScriptCase = Pick<ScriptTest, "script" | "part" | "parts">;
/** One thing to run. It never holds an expected answer, except inside a script. */
export type Case = AnswerCase | ScriptCase;

/** Limits for each case. */
export interface Limits {
  cpuMs: number;
  memoryMb: number;
  outputBytes: number;
  /** Default: generous, and scaled to `cpuMs`. */
  wallMs?: number;
}

/** The time that one solution has left for all its cases. */
export interface Allowance {
  cpuMs: number;
  sleepMs: number;
}

export interface RunRequest<Kind extends Case = Case> {
  program: Program;
  /** A function, or a method of `class Solution`. Scripts also know it as `candidate`. */
  entryPoint?: string;
  /** The problem's prompt. In a script, its helpers win over the solution's names. */
  prompt?: string;
  cases: Kind[];
  limits: Limits;
  /** After this many time-outs the remaining cases are skipped. Default: never. */
  maxTimeouts?: number;
  /** Skip the remaining cases after one whose status is not `ok`. */
  stopOnFailure?: boolean;
  /** Skip the remaining cases once the outcomes take about this much memory, for the caller to judge these first. */
  heldBytes?: number;
  /** A value with more parts than this is not read, and its case has `failed`. See `countParts`. */
  maxParts?: number;
  /** The run takes its time off this, and skips the remaining cases once either part is spent. */
  allowance?: Allowance;
  /** Give each case a process of its own, even where sharing one looks safe. */
  exact?: boolean;
  /** Replaces the seed of `random` and, where the runtime allows, the hash order, to expose unstable output. */
  seed?: number;
  /** Return each case's standard error, cut to size. */
  stderr?: boolean;
  probe?: Probe;
  /** It counts only where the program is in its language. */
  interpreter?: Interpreter;
  /** Another way to build a compiled program. A language that lacks it builds as usual. */
  variant?: Variant;
}

/**
 * `sanitize` turns undefined behaviour, such as an index out of bounds or a signed overflow, into a `runtime_error`.
 * `coverage` fills each outcome's `coverage`. Both run slower, so neither is used for a reward.
 */
export type Variant = "sanitize" | "coverage";

/**
 * Measurements for evolve's search, never used for a reward: a hostile solution could falsify them.
 * A language that lacks one ignores it and leaves the outcome's field out.
 */
export interface Probe {
  /**
   * The most steps (loop turns and function calls) for a case; one more is a `time_limit`. Unlike CPU time, steps
   * are the same on every run, and an endless loop costs little.
   */
  fuel?: number;
  coverage?: boolean;
  /** Let `coverage` in the outcome hold the lines that ran, in place of branches. */
  lines?: boolean;
  /** Record the arguments that scripts pass to the entry point. */
  calls?: boolean;
  /** Let call cases share one loaded module where a solution's own code gives no sign of keeping state. */
  reuse?: boolean;
  /** The one argument of each call is a task for sandboxes/python/objects.py. */
  objects?: boolean;
}

export type Status =
  | "ok"
  /** A script's own assertion did not hold, or a value was too large to be right. */
  | "failed"
  | "runtime_error"
  | "time_limit"
  | "memory_limit"
  | "output_limit"
  | "compile_error"
  | "skipped";

export interface Outcome {
  status: Status;
  cpuMs: number;
  /** Of a stdio case, also where it failed. */
  stdout?: string;
  stderr?: string;
  exitCode?: number;
  /** What a call returned. */
  value?: Value;
  /** Python's own `==` would tell the result from `value`, as it tells a deque from a list. */
  loose?: boolean;
  /** The exception, signal or compiler message, cut to size. */
  error?: string;
  /** The fetched files that exist: path to base64. */
  files?: Record<string, string>;
  steps?: number;
  /** Under a probe: the program's cases cannot share a process. */
  alone?: boolean;
  /** One number for each branch taken, which also tells once from a few times and from many. */
  coverage?: number[];
  calls?: CallInput[];
  /** The solution was caught trying to read a script's answers or to steer its verdict. */
  tampered?: boolean;
}

export interface RunOptions {
  /** Waiting `grade` work always starts before waiting `evolve` work. Default: grade. */
  priority?: "grade" | "evolve";
  /** Drops or stops the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Of all the threads of a server. A run that is `sleeping` has lent its place, and is not among those `running`. */
export type SandboxStats = Record<"workers" | "running" | "sleeping" | "waiting" | "restarts", number>;

/** Runs untrusted programs in the jail. */
export interface Sandbox {
  /** One outcome for each case, in order. A fault of ours is thrown as a `NearmissError`, never returned. */
  run(request: RunRequest, options?: RunOptions): Promise<Outcome[]>;
  /** Starts the workers. Rejects where this language's toolchain, or the jail, is missing. */
  ready(language?: Language | Interpreter): Promise<void>;
  stats(): SandboxStats;
  close(): Promise<void>;
}
