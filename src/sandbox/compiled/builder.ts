import type { Program } from "../../domain/program.js";
import type { Exec, Exit, Jail } from "../jail.js";
import { outcomeOfEnding } from "../outcomes.js";
import type { Outcome, RunRequest, StdioCase, Variant } from "../run.js";

export const BUILD_LIMITS = { cpuMs: 30_000, memoryMb: 2048, outputBytes: 64 * 1024 * 1024 };
/** The file that a build command writes. */
export const BINARY = "solution.out";
export const MAX_ERROR = 2000;

export type Built = { binary: Buffer } | { error: string };
export type Source = Pick<Program, "code" | "files">;

/** An installed compiler, and how to run what it makes. */
export interface Builder {
  /** For people. It also keys the cache, so it differs wherever the built code could. */
  version: string;
  /** A program that must build. It tells a broken toolchain from a broken solution. */
  sample: string;
  build(jail: Jail, source: Source, variant?: Variant): Promise<Built>;
  /** `binary` is the path of what `build` made. */
  run(request: RunRequest<StdioCase>, binary: string, jail: Jail): Promise<Outcome[]>;
}

/** Throws `toolchain_missing`, with how to get it. `folder` is the language's own part of the cache. */
export type FindBuilder = (jail: Jail, folder: string) => Promise<Builder>;

export function runCompiler(jail: Jail, argv: string[], more: Partial<Exec> = {}): Promise<Exit> {
  return jail.exec({ argv, limits: BUILD_LIMITS, subprocesses: true, stackMb: 64, ...more });
}

export function buildError(exit: Exit): string {
  if (exit.limit) return `the compiler broke its ${exit.limit.replace("_", " ")}`;
  const message = exit.stderr.toString().trim().slice(0, MAX_ERROR);
  return message || (outcomeOfEnding(exit).error ?? "the compiler made no program");
}

/** Runs a command that writes `BINARY`. */
export async function buildBinary(jail: Jail, argv: string[], more: Partial<Exec>): Promise<Built> {
  const exit = await runCompiler(jail, argv, { ...more, fetch: [BINARY] });
  const binary = exit.files[BINARY];
  return binary && exit.code === 0 && !exit.limit ? { binary } : { error: buildError(exit) };
}
