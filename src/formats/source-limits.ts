import { LIMITS } from "../domain/limits.js";
import type { Draft, ReadContext } from "./format.js";

/** Less is a mistake of the source, such as CodeChef's limit on code size, which TACO lists as memory. */
const LEAST_MEMORY_MB = 16;

/** A judge's limits as a problem's. Zero means unknown, and what is out of range is reported. */
export function limitsWithin(
  timeMs: number | undefined,
  memoryMb: number | undefined,
  context: ReadContext,
): Pick<Draft, "time_limit_ms" | "memory_limit_mb"> {
  const [time, memory] = [Math.round(timeMs ?? 0), memoryMb ?? 0];
  if (time > LIMITS.timeMs) context.leaveOut(`time limits over ${LIMITS.timeMs} ms (lowered to that)`);
  if (memory > LIMITS.memoryMb) context.leaveOut(`memory limits over ${LIMITS.memoryMb} MB (lowered to that)`);
  if (memory > 0 && memory < LEAST_MEMORY_MB)
    context.leaveOut(`memory limits under ${LEAST_MEMORY_MB} MB (the default applies)`);
  return {
    time_limit_ms: time > 0 ? Math.min(time, LIMITS.timeMs) : undefined,
    memory_limit_mb: memory >= LEAST_MEMORY_MB ? Math.min(Math.round(memory), LIMITS.memoryMb) : undefined,
  };
}
