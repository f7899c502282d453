import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, NearmissError } from "../../domain/errors.js";

/** Writes a file that appears whole or not at all, since several processes may share the cache. */
export async function writeWhole(path: string, content: Buffer | string, mode: number): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, content, { mode });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new NearmissError("unavailable", `cannot write to the cache of builds: ${messageOf(error)}`);
  }
}

/** Compiled solutions on disk. Past its size, those used longest ago are deleted, but never one that is in use. */
export class BinaryCache {
  readonly #folder: string;
  readonly #maxBytes: number;
  readonly #users = new Map<string, number>();
  /** Starts high, so that the first write also trims what earlier processes left. */
  #bytesSinceTrim = Number.POSITIVE_INFINITY;

  constructor(folder: string, maxBytes: number) {
    this.#folder = folder;
    this.#maxBytes = maxBytes;
  }

  /** Lends the path of `key`, which may not exist yet. */
  async use<Result>(key: string, work: (path: string) => Promise<Result>): Promise<Result> {
    this.#users.set(key, (this.#users.get(key) ?? 0) + 1);
    try {
      return await work(join(this.#folder, key));
    } finally {
      const left = (this.#users.get(key) ?? 1) - 1;
      if (left > 0) this.#users.set(key, left);
      else this.#users.delete(key);
    }
  }

  /** Whether the binary is there. Asking counts as using it. */
  has(key: string): Promise<boolean> {
    const now = new Date();
    return utimes(join(this.#folder, key), now, now).then(
      () => true,
      () => false,
    );
  }

  async put(key: string, binary: Buffer): Promise<void> {
    await writeWhole(join(this.#folder, key), binary, 0o700);
    this.#bytesSinceTrim += binary.length;
    if (this.#bytesSinceTrim < this.#maxBytes / 8) return;
    this.#bytesSinceTrim = 0;
    await this.#trim();
  }

  async #trim(): Promise<void> {
    const names = await readdir(this.#folder);
    const found = await Promise.all(names.map((name) => stat(join(this.#folder, name)).catch(() => undefined)));
    const files = names.map((name, at) => ({ name, size: found[at]?.size ?? 0, usedAt: found[at]?.mtimeMs ?? 0 }));
    let kept = 0;
    for (const { name, size } of files.sort((left, right) => right.usedAt - left.usedAt)) {
      kept += size;
      const inUse = this.#users.has(name.split(".")[0] ?? name);
      if (kept > (this.#maxBytes * 7) / 8 && !inUse) await rm(join(this.#folder, name), { force: true });
    }
  }
}
