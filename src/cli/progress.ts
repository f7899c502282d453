import { safeLine } from "./terminal.js";

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const PLAIN_LINE_MS = 5000;

export interface Progress {
  /** Leave `total` out where it is unknown. */
  update(done: number, total?: number, detail?: string): void;
  /** Clears the bar. Call it before printing anything else. */
  finish(): void;
}

function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** A bar with the time left on a terminal, and a plain line every few seconds elsewhere. `show` formats an amount. */
export function startProgress(
  label: string,
  show: (amount: number) => string = String,
  stream: NodeJS.WriteStream = process.stderr,
): Progress {
  const live = stream.isTTY && process.env.TERM !== "dumb";
  // Work done before the first update, as in a resumed job, says nothing about the pace.
  let first: { at: number; done: number } | undefined;
  let drawnAt = Number.NEGATIVE_INFINITY;
  let unshown = "";

  function describe(done: number, total: number | undefined, now: number): string {
    if (!total) return show(done);
    const filled = Math.round(BAR_WIDTH * Math.min(1, done / total));
    const bar = live ? `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ` : "";
    const pace = first && done > first.done ? (now - first.at) / (done - first.done) : undefined;
    const left = pace !== undefined && done < total ? `, ${formatDuration(pace * (total - done))} left` : "";
    return `${bar}${show(done)}/${show(total)}${left}`;
  }

  return {
    update(done, total, detail) {
      const now = performance.now();
      first ??= { at: now, done };
      unshown = `${label} ${describe(done, total, now)}${detail ? `, ${detail}` : ""}`;
      if (now - drawnAt < (live ? REDRAW_MS : PLAIN_LINE_MS)) return;
      drawnAt = now;
      stream.write(live ? `\r${safeLine(unshown, (stream.columns || 80) - 1)}\x1b[K` : `${safeLine(unshown)}\n`);
      unshown = "";
    },
    finish() {
      if (live) stream.write("\r\x1b[K");
      else if (unshown) stream.write(`${safeLine(unshown)}\n`);
      unshown = "";
    },
  };
}
