import { createHash } from "node:crypto";
import type { CallInput } from "../../domain/test.js";
import type { Outcome } from "../run.js";

// What a process that runs scripts has written. The solution can write there too, so only a signed line is believed.

export interface Report {
  /** By name. Under `skipped`, the script chose to skip the part. Each `cpuMs` is by the runner's own clock. */
  parts: Map<string, Outcome>;
  /** What happened outside all parts. */
  rest: Outcome;
  /** What the solution was caught at. */
  tampering?: string;
  calls?: CallInput[];
  /** The process went on to the next script. */
  goesOn?: boolean;
  fault?: "bad_script" | "no_pytest";
  error?: string;
}

/** How far the script after the last report got. It is not signed, so it only chooses which part to blame. */
export interface Progress {
  /** The part that was running, with the CPU and wall time at which it began. */
  running?: { name: string; cpuMs: number; wallMs: number };
  /** How many parts had ended. */
  ended: number;
}

type Said = Omit<Outcome, "cpuMs"> & { micros?: number };

const SIGNED = /^([0-9a-f]{128}) (.*)$/s;
const STEP = /^\["(?:enter","((?:[^"\\]|\\u[0-9a-f]{4})+)",(\d{1,9}),(\d{1,9})|leave")\]$/;
const MAX_ERROR = 2000;

function outcomeOf({ micros = 0, error, ...said }: Said): Outcome {
  return { ...said, cpuMs: micros / 1000, ...(error !== undefined && { error: error.slice(0, MAX_ERROR) }) };
}

function signedReport(line: string, secret: string, index: number): Report | undefined {
  const [, signature, body = ""] = SIGNED.exec(line) ?? [];
  if (!signature || signature !== createHash("blake2b512").update(secret).update(body).digest("hex")) return undefined;
  const { parts = [], rest = { status: "ok" }, calls, ...said } = JSON.parse(body);
  if (said.index !== index) return undefined;
  const named = parts.map(([name, outcome]: [string, Said]) => [name, outcomeOf(outcome)]);
  return { ...said, parts: new Map(named), rest: outcomeOf(rest), calls: calls ?? undefined };
}

export function readReports(output: Buffer, secret: string): { reports: Report[]; progress: Progress } {
  const reports: Report[] = [];
  let open: NonNullable<Progress["running"]>[] = [];
  let ended = 0;
  // Most lines of a flood are neither, and are never copied.
  for (const [line] of output.toString().matchAll(/^(?:[0-9a-f]{128} |\[").*$/gm)) {
    const report = signedReport(line, secret, reports.length);
    const [step, name, cpuMs, wallMs] = STEP.exec(line) ?? [];
    if (report) {
      reports.push(report);
      [open, ended] = [[], 0];
    } else if (name) {
      open.push({
        name: name.replace(/\\u(....)/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16))),
        cpuMs: Number(cpuMs),
        wallMs: Number(wallMs),
      });
    } else if (step && open.pop()) ended++;
  }
  return { reports, progress: { running: open.at(-1), ended } };
}
