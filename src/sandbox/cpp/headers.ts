import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { contentHash } from "../../domain/hash.js";
import { writeWhole } from "../compiled/binary-cache.js";
import { runCompiler } from "../compiled/builder.js";
import type { Jail } from "../jail.js";
import { once } from "../once.js";

export const ALL_HEADERS = "bits/stdc++.h";
export const TESTLIB = "testlib.h";
const HEADER_LIMITS = { cpuMs: 120_000, memoryMb: 4096, outputBytes: 400 * 1024 * 1024 };
/** Each takes about 100 MB, and none can be deleted while a compile may be reading it. */
const MAX_TESTLIBS = 3;

async function precompile(jail: Jail, command: string[], folder: string, name: string, text: string): Promise<boolean> {
  const header = join(folder, name);
  if (!existsSync(`${header}.gch`)) {
    const argv = [...command, "-x", "c++-header", "all.h", "-o", "all.gch"];
    const exit = await runCompiler(jail, argv, { files: { "all.h": text }, fetch: ["all.gch"], limits: HEADER_LIMITS });
    if (exit.code !== 0 || !exit.files["all.gch"]) return false;
    // g++ reads this where it cannot use the precompiled form, as after a pragma or on a second inclusion.
    await writeWhole(header, `#include_next <${name}>\n`, 0o644);
    await writeWhole(`${header}.gch`, exit.files["all.gch"], 0o644);
  }
  return (await runCompiler(jail, ["head", "-c", "1", `${header}.gch`], { readable: [folder] })).code === 0;
}

/**
 * Precompiles, when first asked, the header that most contest code includes, or else the given `testlib.h`. Gives the
 * folder to include, or undefined where the header does not compile or the jail cannot read that folder.
 */
export function precompiledHeaders(
  version: string,
  command: string[],
  root: string,
): (jail: Jail, testlib?: string) => Promise<string | undefined> {
  const id = contentHash([version, process.arch, command]).slice(0, 16);
  const made = new Map<string, (jail: Jail) => Promise<boolean>>();
  const entriesOf = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

  async function make(jail: Jail, folder: string, testlib: string | undefined): Promise<boolean> {
    for (const other of await entriesOf(root)) {
      if (!other.startsWith(id)) await rm(join(root, other), { recursive: true, force: true });
    }
    if (!testlib) return precompile(jail, command, folder, ALL_HEADERS, `#include <${ALL_HEADERS}>\n`);
    const kept = (await entriesOf(root)).filter((name) => name !== id);
    return (kept.length < MAX_TESTLIBS || existsSync(folder)) && precompile(jail, command, folder, TESTLIB, testlib);
  }

  return async (jail, testlib) => {
    const folder = join(root, testlib ? `${id}-${contentHash(testlib).slice(0, 16)}` : id);
    const known = made.get(folder);
    if (known && !(await known(jail))) return undefined;
    if (known && existsSync(folder)) return folder;
    // The cache may have been deleted since.
    if (made.get(folder) === known)
      made.set(
        folder,
        once((own) => make(own, folder, testlib)),
      );
    return (await made.get(folder)?.(jail)) ? folder : undefined;
  };
}
