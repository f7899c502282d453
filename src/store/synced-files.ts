import { closeSync, existsSync, fsync, fsyncSync, openSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import PQueue from "p-queue";

/** A file system serves syncs that wait together with one write to its journal. */
const SYNCS_AT_ONCE = 16;

/** The part of Emscripten's NODEFS that is extended here. */
interface NodeMount {
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
  node_ops: { mknod(parent: unknown, ...rest: unknown[]): unknown };
  stream_ops: { fsync?(stream: { nfd: number }): number };
}

function syncFolder(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function addFsync(mount: NodeMount): void {
  // PostgreSQL expects the sync of a new table's file to save its name too, which POSIX does not promise.
  const grownFolders = new Set<string>();
  const { mknod } = mount.node_ops;
  mount.node_ops.mknod = (parent, ...rest) => {
    grownFolders.add(mount.realPath(parent));
    return mknod(parent, ...rest);
  };
  mount.stream_ops.fsync = ({ nfd }) => {
    mount.tryFSOperation(() => {
      fsyncSync(nfd);
      for (const folder of grownFolders) if (existsSync(folder)) syncFolder(folder);
      grownFolders.clear();
    });
    return 0;
  };
}

/** PGlite's own file system ignores `fsync`. This one passes it on to the disk. It cannot do so for `fdatasync`. */
export class SyncedFS extends NodeFS {
  override async init(...given: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...given);
    emscriptenOpts.preRun?.push(({ NODEFS }) => addFsync(NODEFS as unknown as NodeMount));
    return { emscriptenOpts };
  }
}

/** Puts a folder, and all that is in it, on the disk. */
export async function syncTree(folder: string): Promise<void> {
  const names = [".", ...readdirSync(folder, { recursive: true, encoding: "utf8" })];
  await new PQueue({ concurrency: SYNCS_AT_ONCE }).addAll(
    names.map((name) => () => {
      const descriptor = openSync(join(folder, name), "r");
      return promisify(fsync)(descriptor).finally(() => closeSync(descriptor));
    }),
  );
}

/** Puts the names that lead to `path` on the disk, since the folders above it may be new too. */
export function syncNames(path: string): void {
  let folder = dirname(resolve(path));
  syncFolder(folder);
  try {
    while (folder !== dirname(folder)) {
      folder = dirname(folder);
      syncFolder(folder);
    }
  } catch {
    // A folder that we may not read, or that is on a read-only disk, is not one that we made.
  }
}
