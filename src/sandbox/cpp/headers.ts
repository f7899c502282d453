import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { contentHash } from "../../domain/hash.js";
import { writeWhole } from "../compiled/binary-cache.js";
import { runCompiler } from "../compiled/builder.js";
import type { Jail } from "../jail.js";
import { once } from "../once.js";

export const ALL_HEADERS = "bits/stdc++.h";
const HEADER_LIMITS = { cpuMs: 120_000, memoryMb: 4096, outputBytes: 400 * 1024 * 1024 };

async function precompile(jail: Jail, command: string[], root: string, id: string): Promise<string | undefined> {
  const folder = join(root, id);
  const header = join(folder, ALL_HEADERS);
  if (!existsSync(`${header}.gch`)) {
    const argv = [...command, "-x", "c++-header", "all.h", "-o", "all.gch"];
    const files = { "all.h": `#include <${ALL_HEADERS}>\n` };
    const exit = await runCompiler(jail, argv, { files, fetch: ["all.gch"], limits: HEADER_LIMITS });
    if (exit.code !== 0 || !exit.files["all.gch"]) return undefined;
    // g++ reads this where it cannot use the precompiled form, as after a pragma or on a second inclusion.
    await writeWhole(header, `#include_next <${ALL_HEADERS}>\n`, 0o644);
    await writeWhole(`${header}.gch`, exit.files["all.gch"], 0o644);
    for (const other of await readdir(root)) {
      if (other !== id) await rm(join(root, other), { recursive: true, force: true });
    }
  }
  const trial = await runCompiler(jail, ["head", "-c", "1", `${header}.gch`], { readable: [folder] });
  return trial.code === 0 ? folder : undefined;
}

/**
 * Precompiles the header that most contest code includes, when first asked, which cuts a compile to a fifth. Gives the
 * folder to include, or undefined where the header is missing or the jail cannot read that folder.
 */
export function precompiledHeaders(
  version: string,
  command: string[],
  root: string,
): (jail: Jail) => Promise<string | undefined> {
  const id = contentHash([version, process.arch, command]).slice(0, 16);
  const make = (jail: Jail): Promise<string | undefined> => precompile(jail, command, root, id);
  let made = once(make);
  return async (jail) => {
    const folder = await made(jail);
    if (!folder || existsSync(folder)) return folder;
    made = once(make);
    return made(jail);
  };
}
