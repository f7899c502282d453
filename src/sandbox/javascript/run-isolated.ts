import { join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { LIMITS } from "../../domain/limits.js";
import type { Exit, Jail } from "../jail.js";
import { outcomeOfEnding } from "../outcomes.js";
import { type Frame, readFrames } from "../python/frames.js";
import type { Case, RunRequest } from "../run.js";
import {
  isolateLibraries,
  isolatesMissing,
  NODE_MEMORY_MB,
  nodeProgram,
  OUT_OF_MEMORY,
  RUNTIME_FOLDER,
} from "./node.js";

/** For starting, and for a stop that the isolate is slow to obey. */
const OVERHEAD_MS = 250;
const OVERHEAD_MS_PER_BYTE = 100 / 2 ** 20;
/** The isolate's own limit is the one that counts. This room is for the host and garbage. */
const SPARE_MEMORY_MB = 192;
const STACK_MB = 32;
const MAX_VALUE_BYTES = 2 * LIMITS.testBytes;
/** Room in a line for what is not the value. */
const FRAME_SLACK = 2 ** 20;
const READY = "ready\n";

function reasonOf(exit: Exit): string {
  const lines = exit.stderr.toString().trim().split("\n");
  return lines.find((line) => /Error\b/.test(line)) ?? (lines[0] || (outcomeOfEnding(exit).error ?? `${exit.limit}`));
}

/** The case during which the host died, or was killed. */
function lastFrame(exit: Exit, cpuMs: number): Frame {
  const outcome = { ...outcomeOfEnding(exit), cpuMs: exit.limit === "time_limit" ? cpuMs : 0 };
  if (exit.code === 1 && !exit.limit)
    throw new NearmissError("internal", `the JavaScript host failed: ${reasonOf(exit)}`);
  if (outcome.status === "ok")
    return { outcome: { ...outcome, status: "runtime_error", error: "unreadable result" }, size: 0 };
  const noMemory = !exit.limit && OUT_OF_MEMORY.test(exit.stderr.toString());
  return { outcome: noMemory ? { status: "memory_limit", cpuMs: outcome.cpuMs } : outcome, size: 0 };
}

/**
 * Runs calls in the jailed Node until it stops. Gives the frames of the cases that it reached: at least
 * one, unless `cases` is empty, which only shows that the host starts.
 */
export async function runIsolated(request: RunRequest, cases: Case[], jail: Jail): Promise<Frame[]> {
  const { program, entryPoint, limits, seed, probe, maxTimeouts, stopOnFailure } = request;
  const maxValueBytes = Math.min(limits.outputBytes, MAX_VALUE_BYTES);
  const settings = { entryPoint, seed, probe, maxTimeouts, stopOnFailure };
  const stdin = `${JSON.stringify({ ...settings, ...limits, code: program.code, cases })}\n`;
  const libraries = isolateLibraries();
  const host = join(RUNTIME_FOLDER, "host.cjs");
  const exit = await jail.ask({
    ...nodeProgram(["--no-node-snapshot", `--stack-size=${(STACK_MB / 2) * 1024}`, host, ...libraries], libraries),
    stdin,
    stackMb: STACK_MB,
    limits: {
      cpuMs: limits.cpuMs + OVERHEAD_MS + stdin.length * OVERHEAD_MS_PER_BYTE,
      memoryMb: limits.memoryMb + NODE_MEMORY_MB + SPARE_MEMORY_MB + (8 * stdin.length) / 2 ** 20,
      outputBytes: 8 * MAX_VALUE_BYTES,
    },
  });
  if (exit.stdout.toString("utf8", 0, READY.length) !== READY) {
    throw isolatesMissing(`does not load (${reasonOf(exit).slice(0, 200)})`);
  }
  if (cases.length === 0) return [];
  const { frames, stopped } = readFrames(exit.stdout.subarray(READY.length), "call", cases.length, {
    maxBytes: maxValueBytes + FRAME_SLACK,
    maxParts: request.maxParts,
  });
  // After any other death the next host begins with the case in doubt, so no case pays for another's garbage.
  const overran = exit.limit === "time_limit" && !stopped && frames.length < cases.length;
  if (overran && !probe?.reuse) frames.push(lastFrame(exit, limits.cpuMs));
  if (frames.length > 0) return frames;
  if (probe?.reuse && cases.length > 1)
    return runIsolated({ ...request, probe: { ...probe, reuse: false } }, cases, jail);
  return [lastFrame(exit, limits.cpuMs)];
}
