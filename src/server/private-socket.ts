import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, NearmissError } from "../domain/errors.js";

// The process that holds a home's embedded database serves the API to the others on HOME/run/api.sock. Only the
// folder's owner can reach it. It also demands the key beside it, since a jail may hide files but not sockets.

/** A socket's path holds 103 bytes on macOS and 107 on Linux; a longer one is cut in silence. */
const MAX_PATH_BYTES = 100;
const SOCKET = "api.sock";

export interface SocketAddress {
  socketPath: string;
  key: string;
}

const shortcuts = new Map<string, string>();

/** A folder that only this user can enter, removed when the process exits. */
export function makeTemporaryFolder(): string {
  const folder = mkdtempSync(join(Buffer.byteLength(tmpdir()) < MAX_PATH_BYTES / 2 ? tmpdir() : "/tmp", "nearmiss-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function socketPathIn(folder: string): string {
  const direct = join(folder, SOCKET);
  if (Buffer.byteLength(direct) <= MAX_PATH_BYTES) return direct;
  let shortcut = shortcuts.get(folder);
  if (!shortcut) {
    shortcut = join(makeTemporaryFolder(), "run");
    symlinkSync(folder, shortcut);
    shortcuts.set(folder, shortcut);
  }
  return join(shortcut, SOCKET);
}

/** Clears what a dead owner left and writes a new key. Call it only while holding the database. */
export function claimSocket(home: string): SocketAddress {
  const folder = join(home, "run");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  rmSync(join(folder, SOCKET), { force: true });
  const key = randomBytes(32).toString("hex");
  writeFileSync(join(folder, "key"), key, { mode: 0o600 });
  return { socketPath: socketPathIn(folder), key };
}

/** Where the home's owner listens, if it has ever had one. The owner may be gone. */
export function findSocket(home: string): SocketAddress | undefined {
  const folder = join(home, "run");
  try {
    return { key: readFileSync(join(folder, "key"), "utf8"), socketPath: socketPathIn(folder) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new NearmissError("unavailable", `cannot use ${home} as NEARMISS_HOME: ${messageOf(error)}`);
  }
}
