import { constants } from "node:os";
import { NearmissError } from "../domain/errors.js";
import { LIMITS } from "../domain/limits.js";
import type { Ending, Exit, Scratch } from "./jail.js";
import type { Allowance, Limits, Outcome, RunRequest, StdioCase } from "./run.js";

const SIGNAL_NAMES = new Map(Object.entries(constants.signals).map(([name, number]) => [number, name]));
/** Once a run has given more output than a suite can expect, only outputs up to this size are kept. */
const SMALL_OUTPUT = 16 * 1024;
/** A parsed value takes about this many times the room of its JSON. */
const VALUE_FACTOR = 8;

/** Time asleep counts towards the wall clock; time spent waiting for a core does not. */
export function wallMsOf({ cpuMs, wallMs }: Limits): number {
  return wallMs ?? 2 * cpuMs + 2000;
}

export function isSpent({ cpuMs, sleepMs }: Allowance): boolean {
  return cpuMs <= 0 || sleepMs <= 0;
}

/** What a process's ending says of the case that it was running. Only exit code 0 is `ok`. */
export function outcomeOfEnding({ limit, code, signal, cpuMs }: Ending): Outcome {
  if (limit === "process_limit") return { status: "runtime_error", cpuMs, error: "too many processes or threads" };
  if (limit) return { status: limit, cpuMs };
  if (code === null) {
    return {
      status: "runtime_error",
      cpuMs,
      error: `killed by ${SIGNAL_NAMES.get(signal ?? 0) ?? `signal ${signal}`}`,
    };
  }
  if (code === 0) return { status: "ok", cpuMs, exitCode: 0 };
  return { status: "runtime_error", cpuMs, exitCode: code, error: `exit code ${code}` };
}

/** Refuses a request that holds calls or scripts. `title` names what cannot run them. */
export function stdioOnly(request: RunRequest, title: string): RunRequest<StdioCase> {
  const cases = request.cases.filter((testCase) => "input" in testCase);
  if (cases.length < request.cases.length) throw new NearmissError("invalid_input", `${title} runs only stdio tests`);
  return { ...request, cases };
}

/** The outcome of a stdio case that had a process to itself. */
export function stdioOutcome(exit: Exit, request: RunRequest): Outcome {
  return {
    ...outcomeOfEnding(exit),
    stdout: exit.stdout.toString(),
    ...(request.stderr && { stderr: exit.stderr.toString() }),
    ...fetchedFiles(exit),
  };
}

export function fetchedFiles(exit: Exit): Pick<Outcome, "files"> {
  const files = Object.entries(exit.files).map(([name, content]) => [name, content.toString("base64")]);
  return files.length > 0 ? { files: Object.fromEntries(files) } : {};
}

/** The files that a stdio case asks for. */
export function scratchOf({ files = {}, fetch }: StdioCase): Scratch {
  const decoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content, "base64")]);
  return { files: Object.fromEntries(decoded), fetch };
}

/** Collects a request's outcomes, and applies its rules for skipping the rest. */
export class Tally {
  readonly #request: RunRequest;
  readonly #outcomes: (Outcome | undefined)[];
  #timeouts = 0;
  #outputSize = 0;
  #held = 0;
  #stopped = false;

  constructor(request: RunRequest) {
    this.#request = request;
    this.#outcomes = request.cases.map(() => undefined);
  }

  /** The remaining cases are to be skipped. */
  get stopped(): boolean {
    return this.#stopped;
  }

  /** `size` is that of the output or value, in bytes. */
  record(index: number, outcome: Outcome, size = outcome.stdout?.length ?? 0): void {
    if (this.#stopped) return;
    this.#outputSize += size;
    const flooded = this.#outputSize > LIMITS.suiteBytes && size > SMALL_OUTPUT;
    const kept: Outcome = flooded ? { status: "output_limit", cpuMs: outcome.cpuMs } : outcome;
    this.#outcomes[index] = kept;
    const { maxTimeouts = Number.POSITIVE_INFINITY, stopOnFailure, heldBytes, allowance } = this.#request;
    this.#held += (outcome.value === undefined ? size : VALUE_FACTOR * size) + (outcome.stderr?.length ?? 0);
    if (allowance) allowance.cpuMs -= outcome.cpuMs;
    if ((heldBytes && this.#held > heldBytes) || (allowance && isSpent(allowance))) this.#stopped = true;
    if (kept.status === "time_limit" && ++this.#timeouts >= maxTimeouts) this.#stopped = true;
    if (stopOnFailure && kept.status !== "ok") this.#stopped = true;
  }

  outcomes(): Outcome[] {
    return this.#outcomes.map((outcome) => outcome ?? { status: "skipped", cpuMs: 0 });
  }
}
