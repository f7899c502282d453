import { LIMITS } from "../domain/limits.js";
import type { Row } from "./containers/row.js";
import type { Draft, ReadContext } from "./format.js";

type Limits = Pick<Draft, "time_limit_ms" | "memory_limit_mb">;

/** Less is a mistake of the source, such as CodeChef's limit on code size, which TACO lists as memory. */
const LEAST_MEMORY_MB = 16;

const MILLISECONDS: [RegExp, number][] = [
  [/^(?:ms|milli)/, 1],
  [/^(?:s|$)/, 1000],
];
const MEGABYTES: [RegExp, number][] = [
  [/^g/, 1024],
  [/^(?:m|$)/, 1],
  [/^k/, 1 / 1024],
  [/^b/, 2 ** -20],
];

/** A judge's limits as a problem's. Zero means unknown, and what is out of range is reported. */
export function limitsWithin(timeMs: number | undefined, memoryMb: number | undefined, context: ReadContext): Limits {
  const [time, memory] = [Math.round(timeMs ?? 0), memoryMb ?? 0];
  if (time > LIMITS.timeMs) context.adjust(`time limits lowered to ${LIMITS.timeMs} ms`);
  if (memory > LIMITS.memoryMb) context.adjust(`memory limits lowered to ${LIMITS.memoryMb} MB`);
  if (memory > 0 && memory < LEAST_MEMORY_MB) context.leaveOut(`memory limits under ${LEAST_MEMORY_MB} MB`);
  return {
    time_limit_ms: time > 0 ? Math.min(time, LIMITS.timeMs) : undefined,
    memory_limit_mb: memory >= LEAST_MEMORY_MB ? Math.min(Math.round(memory), LIMITS.memoryMb) : undefined,
  };
}

/** The amount in prose such as "1 second" or "0.5 - 2 secs", of which the last number counts. */
function amountIn(prose: unknown, units: [RegExp, number][]): number | undefined {
  const text = typeof prose === "object" ? JSON.stringify(prose) : String(prose);
  const [, digits, unit = ""] = /(\d+(?:\.\d+)?)\s*([a-z]*)\D*$/.exec(text.slice(0, 100).toLowerCase()) ?? [];
  const scale = units.find(([name]) => name.test(unit))?.[1];
  return digits && scale ? Number(digits) * scale : undefined;
}

export function limitsInProse({ time_limit, memory_limit }: Row, context: ReadContext): Limits {
  return limitsWithin(amountIn(time_limit, MILLISECONDS), amountIn(memory_limit, MEGABYTES), context);
}
