import { constants } from "node:os";

/** A launcher such as npm passes on the Ctrl-C that we have already had from the terminal. */
const ECHO_MS = 500;

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: "SIGINT" | "SIGTERM") {
    super("interrupted");
    this.exitCode = 128 + constants.signals[signal];
  }
}

const controller = new AbortController();

/** Aborts on the first SIGINT or SIGTERM, with an `Interrupted` as its reason. */
export const interrupt: AbortSignal = controller.signal;

/** From now on a first signal asks for a clean stop, and a second one exits at once. */
export function catchSignals(): void {
  let firstAt: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      const reason = new Interrupted(signal);
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(reason.exitCode);
      controller.abort(reason);
    });
  }
}
