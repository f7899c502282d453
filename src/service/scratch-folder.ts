import { mkdir, mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";

const DAY_MS = 24 * 3600 * 1000;
const HOST = hostname().replace(/\W/g, "");

export interface ScratchFolder {
  path: string;
  remove(): Promise<void>;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A killed process leaves its folder behind. Another host's process cannot be asked, so its folder gets a day. */
async function removeAbandoned(root: string, prefix: string): Promise<void> {
  for (const name of await readdir(root)) {
    const [, host, pid] = (name.startsWith(prefix) && /^(\w*)-(\d+)-\w{6}$/.exec(name.slice(prefix.length))) || [];
    if (!pid) continue;
    const path = join(root, name);
    const changed = (await stat(path).catch(() => undefined))?.mtimeMs ?? Date.now();
    const abandoned = (host === HOST && !isRunning(Number(pid))) || Date.now() - changed > DAY_MS;
    if (abandoned) await rm(path, { recursive: true, force: true });
  }
}

/** A new folder in `root` whose name tells which process made it. Those that dead processes left are removed. */
export async function createOwnedFolder(root: string, prefix = ""): Promise<ScratchFolder> {
  // What another user left may not be ours to remove.
  await removeAbandoned(root, prefix).catch(() => {});
  const path = await mkdtemp(join(root, `${prefix}${HOST}-${process.pid}-`));
  return { path, remove: () => rm(path, { recursive: true, force: true }) };
}

/** A folder for a file in transit. It is in the home, since the system's temporary folder may be in memory. */
export async function createScratchFolder(home: string): Promise<ScratchFolder> {
  const root = join(home, "transfers");
  await mkdir(root, { recursive: true });
  return createOwnedFolder(root);
}
