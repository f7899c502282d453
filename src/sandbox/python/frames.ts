import { LIMITS } from "../../domain/limits.js";
import type { Value } from "../../domain/value.js";
import { hasMoreParts } from "../parts.js";
import type { Outcome, Status } from "../run.js";

// A solution can write anything to the results file, so nothing here may throw, and only known fields are copied.

export type Kind = "stdio" | "call";

export interface Frame {
  outcome: Outcome;
  size: number;
}

export interface Frames {
  frames: Frame[];
  /** The process said that it would start no more cases. */
  stopped: boolean;
}

export interface FrameRoom {
  /** A longer line is an `output_limit`. */
  maxBytes: number;
  /** A line with more parts is not parsed, and has `failed`. */
  maxParts?: number;
}

const STATUSES: unknown[] = ["ok", "runtime_error", "time_limit", "memory_limit", "compile_error"];
const MAX_ERROR = 2000;
/** Each level of a tagged dictionary takes three levels of JSON. */
const MAX_DEPTH = 3 * LIMITS.nesting + 3;
const NEWLINE = 10;

function isValue(value: unknown, depth = 0): value is Value {
  if (typeof value !== "object" || value === null) {
    return typeof value === "number" ? Number.isFinite(value) : value !== undefined;
  }
  return depth < MAX_DEPTH && (Array.isArray(value) ? value : Object.values(value)).every((v) => isValue(v, depth + 1));
}

function milliseconds(micros: unknown): number {
  return Number.isSafeInteger(micros) ? Math.max(0, micros as number) / 1000 : 0;
}

function readFrame(line: string, kind: Kind): Frame | undefined {
  let said: Record<string, unknown>;
  try {
    said = JSON.parse(line);
  } catch {
    return undefined;
  }
  if (!STATUSES.includes(said?.status)) return undefined;
  const cpuMs = milliseconds(said.micros);
  const outcome: Outcome = { status: said.status as Status, cpuMs };
  if (kind === "call" && outcome.status === "ok") {
    if (!isValue(said.value)) return undefined;
    outcome.value = said.value;
    if (said.loose === true) outcome.loose = true;
  }
  if (kind === "stdio" && typeof said.stdout === "string") outcome.stdout = said.stdout;
  if (kind === "stdio" && Number.isInteger(said.exitCode)) outcome.exitCode = said.exitCode as number;
  if (typeof said.stderr === "string") outcome.stderr = said.stderr;
  if (typeof said.error === "string") outcome.error = said.error.slice(0, MAX_ERROR);
  if (Number.isSafeInteger(said.steps)) outcome.steps = said.steps as number;
  if (said.alone === true) outcome.alone = true;
  if (Array.isArray(said.coverage) && said.coverage.every(Number.isSafeInteger)) outcome.coverage = said.coverage;
  return { outcome, size: line.length };
}

/** Reads at most `most` outcomes, up to the first line that is not one. */
export function readFrames(results: Buffer, kind: Kind, most: number, room: FrameRoom): Frames {
  const { maxBytes, maxParts } = room;
  const frames: Frame[] = [];
  for (let at = 0; frames.length < most; ) {
    const end = results.indexOf(NEWLINE, at);
    if ((end < 0 ? results.length : end) - at > maxBytes) {
      return { frames: [...frames, { outcome: { status: "output_limit", cpuMs: 0 }, size: 0 }], stopped: true };
    }
    if (maxParts && end > at && hasMoreParts(results.subarray(at, end), maxParts)) {
      frames.push({
        outcome: { status: "failed", cpuMs: 0, error: "the result is far larger than any expected" },
        size: 0,
      });
      at = end + 1;
      continue;
    }
    const line = end < 0 ? "" : results.toString("utf8", at, end);
    const frame = line === "" ? undefined : readFrame(line, kind);
    if (!frame) return { frames, stopped: line === "null" && frames.length > 0 };
    frames.push(frame);
    at = end + 1;
  }
  return { frames, stopped: true };
}
