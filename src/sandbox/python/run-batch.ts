import { LIMITS } from "../../domain/limits.js";
import type { Exit, Fork, Jail, Scratch } from "../jail.js";
import { fetchedFiles, outcomeOfEnding } from "../outcomes.js";
import type { RunRequest } from "../run.js";
import { type Frame, type Kind, readFrames } from "./frames.js";

/** A long one comes as bytes, which are kept from one solution to the next. */
export type Line = string | Buffer;

export interface Batch {
  kind: Kind;
  /** One line of the task for each case. */
  lines: Line[];
  scratch: Scratch;
}

/**
 * A process starts no further case once it has used this much CPU time. So one that is killed at this much beyond
 * the limit has certainly spent the whole limit on its last case, whatever it claims.
 */
const SHARE_MS = 40;
const PROBE_SHARE_MS = 250;
/** For starting, reading the task and ending. */
const OVERHEAD_MS = 40;
const OVERHEAD_MS_PER_BYTE = 40 / 2 ** 20;
/** The runner holds the task this many times over, which is not the solution's memory. */
const TASK_COPIES = 4;
/** Twice the largest expected value, since tags take room. */
const MAX_VALUE_BYTES = 2 * LIMITS.testBytes;
/** Room in a frame for what is not the value. */
const FRAME_SLACK = 2 ** 20;
const NEWLINE = Buffer.from("\n");
const USES_NUMPY = /\bnumpy\b|\bnp\./;
const SLOW_IMPORTS = ["threading", "decimal", "fractions", "statistics", "dataclasses", "queue", "hashlib"];
const USES_SLOW_IMPORT = new RegExp(`\\b(?:import|from) +(?:\\w+ *, *)*(?:${SLOW_IMPORTS.join("|")})\\b`);

function optionalImports(code: string): string[] {
  if (USES_NUMPY.test(code)) return [...SLOW_IMPORTS, "numpy", "numpy.random"];
  return USES_SLOW_IMPORT.test(code) ? SLOW_IMPORTS : [];
}

function joinLines(lines: Line[]): string | Buffer {
  if (lines.every((line) => typeof line === "string")) return lines.join("\n");
  const pieces = lines.flatMap((line) => [NEWLINE, typeof line === "string" ? Buffer.from(line) : line]);
  return Buffer.concat(pieces.slice(1));
}

interface Job {
  /** The first has the `run` function. */
  modules: string[];
  /** Settings beside the request's own. */
  task: object;
  lines: Line[];
  /** The code whose imports are worth loading before the fork. */
  imports: string;
  keep: Fork["keep"];
}

/** A process whose task is a line of settings and then `lines`. */
export function forkOf(request: RunRequest, { modules, task, lines, imports, keep }: Job): Fork {
  const { program, entryPoint, limits, seed = 0, stderr, probe } = request;
  const shareMs = request.exact ? 0 : probe ? PROBE_SHARE_MS : SHARE_MS;
  const size = lines.reduce((sum, line) => sum + line.length, 0);
  const memoryMb = limits.memoryMb + Math.floor((TASK_COPIES * size) / 2 ** 20);
  const settings = { code: program.code, entryPoint, ...limits, memoryMb, seed, stderr, probe, shareMs };
  const payload = joinLines([JSON.stringify({ ...settings, ...task }), ...lines]);
  const allowance = shareMs + OVERHEAD_MS + payload.length * OVERHEAD_MS_PER_BYTE;
  const isProbed = probe?.fuel !== undefined || probe?.coverage || probe?.lines;
  return {
    module: modules[0] as string,
    preload: [...modules, ...(isProbed ? ["python.probe"] : []), ...(probe?.objects ? ["python.objects"] : [])],
    optional: optionalImports(imports),
    // Each hash order takes a fork server, so there are only a few.
    hashSeed: seed === 0 ? 0 : 1 + (Math.abs(seed) % 3),
    payload,
    limits: { ...limits, cpuMs: limits.cpuMs + allowance, memoryMb },
    keep,
  };
}

/** A case that left no word of how it ended. */
function unfinished(kind: Kind, exit: Exit): Frame {
  const outcome = outcomeOfEnding(exit);
  if (kind === "stdio" || outcome.status !== "ok") return { outcome, size: 0 };
  return { outcome: { status: "runtime_error", cpuMs: exit.cpuMs, error: "exited before it returned" }, size: 0 };
}

/**
 * Replaces the times that a process claimed by shares of what it was measured to use. All but its last case ended
 * within the first `SHARE_MS`, so that much is split evenly, and the last case gets the rest.
 */
function shareMeasuredTime(frames: Frame[], measuredMs: number): void {
  const each = Math.min(measuredMs, SHARE_MS) / frames.length;
  frames.forEach(({ outcome }, at) => {
    outcome.cpuMs = at < frames.length - 1 ? each : measuredMs - each * at;
  });
}

/**
 * Runs cases in one process until it stops, and returns the outcomes of those that it reached: at least one.
 * The process reports on each case, but what was measured from outside overrules it.
 */
export async function runBatch(request: RunRequest, batch: Batch, jail: Jail): Promise<Frame[]> {
  const { kind, lines, scratch } = batch;
  const { limits } = request;
  const maxValueBytes = Math.min(limits.outputBytes, MAX_VALUE_BYTES);
  const fork = forkOf(request, {
    modules: ["python.solution"],
    task: { kind, hasFiles: Object.keys(scratch.files ?? {}).length > 0 },
    lines,
    imports: request.program.code,
    keep: { stdout: kind === "stdio" ? limits.outputBytes : 0, results: maxValueBytes },
  });
  const solution = await jail.fork(fork, scratch);
  const room = { maxBytes: maxValueBytes + FRAME_SLACK, maxParts: request.maxParts };
  const { frames, stopped } = readFrames(solution.results, kind, lines.length, room);
  const said = stopped ? frames.pop() : undefined;
  const last = said && !solution.limit ? said : unfinished(kind, solution);
  if (last !== said) {
    last.outcome.cpuMs = Math.max(0, solution.cpuMs - frames.reduce((sum, { outcome }) => sum + outcome.cpuMs, 0));
  }
  if (kind === "stdio") {
    last.outcome.stdout ??= solution.stdout.toString();
    last.size = last.outcome.stdout.length;
    Object.assign(last.outcome, fetchedFiles(solution));
  }
  if (request.stderr && last.outcome.stderr === undefined) {
    last.outcome.stderr = solution.stderr.toString();
  }
  frames.push(last);
  for (const { outcome } of frames) {
    // The kill from outside comes late on purpose. A process that overstates its time only harms itself.
    if (outcome.status === "ok" && outcome.cpuMs > limits.cpuMs) {
      outcome.status = "time_limit";
      delete outcome.value;
    }
  }
  if (!request.probe) shareMeasuredTime(frames, solution.cpuMs);
  return frames;
}
