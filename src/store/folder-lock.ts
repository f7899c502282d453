import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, existsSync, linkSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { NearmissError } from "../domain/errors.js";

// The owner listens on a socket file. The kernel closes it when the owner dies, however it dies, and no process id is
// involved. Owners are numbered: whoever first links the number after a dead owner's is the next one.

export class DatabaseLockedError extends NearmissError {
  constructor(home: string) {
    super("unavailable", `another nearmiss process is using the embedded database in ${home}`);
  }
}

function ownerNumbers(folder: string): number[] {
  return readdirSync(folder)
    .filter((name) => /^\d+$/.test(name))
    .map(Number);
}

function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on("error", ({ code }: NodeJS.ErrnoException) => resolve(code !== "ECONNREFUSED" && code !== "ENOENT"));
  });
}

function tryLink(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

/** Locks a data folder against other processes, and returns the function that unlocks it. */
export async function lockFolder(home: string): Promise<() => void> {
  const fullPath = join(home, "lock");
  mkdirSync(fullPath, { recursive: true, mode: 0o700 });
  const descriptor = openSync(fullPath, "r");
  // A socket's path holds about 100 bytes, and the folder may lie deeper than that.
  const folder = existsSync("/proc/self/fd") ? `/proc/self/fd/${descriptor}` : fullPath;
  const mine = join(folder, `new-${randomUUID().slice(0, 8)}`);
  const server = createServer((socket) => socket.destroy()).unref();

  function unlock(): void {
    server.close();
    closeSync(descriptor);
  }

  try {
    await once(server.listen(mine), "listening");
    for (;;) {
      const last = Math.max(0, ...ownerNumbers(folder));
      if (await isListening(join(folder, String(last)))) throw new DatabaseLockedError(home);
      if (!tryLink(mine, join(folder, String(last + 1)))) continue;
      const numbers = ownerNumbers(folder);
      if (Math.max(...numbers) > last + 1) continue;
      for (const old of numbers.filter((number) => number <= last)) rmSync(join(folder, String(old)), { force: true });
      rmSync(mine);
      return unlock;
    }
  } catch (error) {
    unlock();
    throw error;
  }
}
