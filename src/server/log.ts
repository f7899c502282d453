import { destination, type Logger, pino } from "pino";

/** JSON lines on stderr. */
export function createLog(level: string): Logger {
  const stream = destination({ dest: 2, sync: true, maxLength: 1024 * 1024 });
  // A full disk or a closed pipe must not stop the grading.
  stream.on("error", () => undefined);
  return pino({ level }, stream);
}
