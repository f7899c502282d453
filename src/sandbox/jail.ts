import type { Case, Limits, Outcome, RunRequest } from "./run.js";
import type { Host } from "./supervisor.js";

/** A program to run in the jail. Its working folder is an empty scratch folder, which is wiped afterwards. */
export interface Exec {
  /** The first word is found on the jail's `PATH`, unless it is a path or `binary` is given. */
  argv: string[];
  /** A host file to run. The jail gets a sealed copy, and sees neither the file nor its folder. */
  binary?: string;
  stdin?: string | Buffer;
  /** Added to `PATH`, `HOME`, `TMPDIR` and `LANG`, which are all that there is. */
  env?: Record<string, string>;
  /**
   * Host paths to show read-only, beside the system's programs and libraries and `sandboxes/`. They must exist.
   * Each different list costs a fork server, so keep to a few fixed ones.
   */
  readable?: string[];
  /** Put in the scratch folder first, by relative path. */
  files?: Record<string, string | Buffer>;
  /** Read back from the scratch folder afterwards. */
  fetch?: string[];
  /** For the whole process tree. Memory is resident memory; `outputBytes` also bounds each file written. */
  limits: Limits;
  /** Default: 8. */
  stackMb?: number;
  /** It must be able to start processes even on a host that cannot limit their number. For compilers only. */
  subprocesses?: boolean;
}

/** How a process ended, as measured from outside the jail. */
export interface Ending {
  /** The limit that it broke, whatever its exit code. */
  limit: "time_limit" | "memory_limit" | "output_limit" | "process_limit" | null;
  /** Null where a signal ended it. */
  code: number | null;
  signal: number | null;
  cpuMs: number;
}

export interface Exit extends Ending {
  /** Cut short where a limit was broken. */
  stdout: Buffer;
  stderr: Buffer;
  /** What a Python process wrote to its results file. */
  results: Buffer;
  /** The fetched files that exist. */
  files: Record<string, Buffer>;
}

/** A fork of a warm Python interpreter, which calls `run(payload)` in a module of `sandboxes/`. */
export interface Fork {
  module: string;
  /** The modules to load before the fork, `module` among them. Those in `optional` may be missing. */
  preload: string[];
  optional: string[];
  hashSeed: number;
  payload: string | Buffer;
  limits: Limits;
  /** The most bytes of standard output and of results to return. */
  keep: { stdout: number; results: number };
}

export type Scratch = Pick<Exec, "files" | "fetch">;

/** One worker's jail, lent for one request. Make one call at a time. A fault of ours is thrown. */
export interface Jail {
  exec(program: Exec): Promise<Exit>;
  /**
   * Sends `stdin`, one line, to a program that stays alive for the next such request, and reads its answer up to a
   * line that says `null`. The CPU limit counts from its last output. Exit code 0 means that it answered.
   * A `compiler` runs no untrusted code, so it also outlives the worker's other runs.
   */
  ask(program: Omit<Exec, "binary" | "files" | "fetch"> & { compiler?: boolean }): Promise<Exit>;
  /**
   * Gives inputs in turn to one process, as `sandboxes/jail/turns.py` says. The limits hold for each turn. The first
   * exit is that of the program's start, and one follows for each turn that it reached.
   */
  turns(program: Omit<Exec, "binary" | "stdin">, inputs: string[]): Promise<Exit[]>;
  fork(process: Fork, scratch?: Scratch): Promise<Exit>;
}

export interface Toolchain {
  /** Such as `Python 3.12.1`. */
  version: string;
  /** What else a user should know, such as a part that is missing and how to get it. */
  notes?: string[];
}

/** All that the sandbox knows of a language. */
export interface LanguageRunner<C extends Case = Case> {
  /** Throws `toolchain_missing`, with how to get it. */
  toolchain(jail: Jail, host: Host): Promise<Toolchain>;
  /** One outcome for each case. It is called again from the start if the worker dies. */
  run(request: RunRequest<C>, jail: Jail): Promise<Outcome[]>;
}

export interface LanguageOptions {
  /** A folder that outlives the process, for compiled things. It may not exist yet. */
  cacheDir: string;
}
