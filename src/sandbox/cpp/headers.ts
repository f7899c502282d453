import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { contentHash } from "../../domain/hash.js";
import { writeWhole } from "../compiled/binary-cache.js";
import { runCompiler, type Source } from "../compiled/builder.js";
import type { Jail } from "../jail.js";
import { once } from "../once.js";

export const TESTLIB = "testlib.h";
const ALL_HEADERS = "bits/stdc++.h";
const COMMON_HEADERS = `algorithm array bit bitset cassert cctype cfloat climits cmath cstdint cstdio cstdlib cstring
  ctime deque functional iomanip iostream iterator limits list map numeric queue set sstream stack string tuple
  unordered_map unordered_set utility vector`.split(/\s+/);
const HEADER_LIMITS = { cpuMs: 120_000, memoryMb: 4096, outputBytes: 400 * 1024 * 1024 };

/** Each takes about 100 MB, and none can be deleted while a compile may be reading it. */
const MAX_TESTLIBS = 3;

/** Headers that are precompiled together. */
export interface HeaderSet {
  folder: string;
  /** The header that it stands for. */
  name: string;
  text: string;
}

function including(...headers: string[]): string {
  return headers.map((header) => `#include <${header}>\n`).join("");
}

export const ALL: HeaderSet = { folder: "all", name: ALL_HEADERS, text: including(ALL_HEADERS) };
/**
 * Even precompiled, the rarer headers add a quarter of a second to each compile, so this stands in for `ALL` where a
 * program uses none of their words.
 */
export const COMMON: HeaderSet = { folder: "common", name: ALL_HEADERS, text: including(...COMMON_HEADERS) };
const IOSTREAM: HeaderSet = { folder: "iostream", name: "iostream", text: including("iostream") };

function wordsOf(code: string): string[] {
  return code.match(/\b[A-Za-z_]\w*/g) ?? [];
}

/** One compiler's precompiled headers. Each set is made when it is first wanted. */
export class PrecompiledHeaders {
  readonly #folder: string;
  readonly #root: string;
  readonly #command: string[];
  readonly #made = new Map<string, (jail: Jail) => Promise<boolean>>();
  readonly #rareWords = once((jail: Jail) => this.#findRareWords(jail));

  constructor(version: string, command: string[], root: string) {
    this.#root = root;
    this.#command = command;
    this.#folder = join(root, contentHash([version, process.arch, command, COMMON]).slice(0, 16));
  }

  async choose(jail: Jail, { code, files }: Source): Promise<HeaderSet | undefined> {
    // Only the first header that a program includes can be a precompiled one.
    const first = /#\s*include\s*["<]([^">]*)/.exec(code)?.[1];
    const testlib = first === TESTLIB && files?.[TESTLIB];
    if (testlib) return { folder: `${TESTLIB}-${contentHash(testlib).slice(0, 16)}`, name: TESTLIB, text: testlib };
    if (!code.includes(ALL_HEADERS)) return first === IOSTREAM.name ? IOSTREAM : undefined;
    const rare = await this.#rareWords(jail);
    const isRare = wordsOf(code.replaceAll(ALL_HEADERS, "")).some((word) => rare.has(word));
    return isRare || /#\s*include\s*"/.test(code) ? ALL : COMMON;
  }

  /** The folder to include, or undefined where the headers are missing or the jail cannot read them. */
  async folderOf(jail: Jail, set: HeaderSet): Promise<string | undefined> {
    const make = this.#made.get(set.folder) ?? once((lent: Jail) => this.#precompile(lent, set));
    this.#made.set(set.folder, make);
    if (!(await make(jail))) return undefined;
    const folder = join(this.#folder, set.folder);
    if (existsSync(folder)) return folder;
    // The cache has been deleted, so the next compile makes the set again.
    this.#made.delete(set.folder);
    return undefined;
  }

  /** The names and macros that only the rarer headers mention. */
  async #findRareWords(jail: Jail): Promise<Set<string>> {
    const argv = [...this.#command, "-x", "c++", "-E", "-P", "-dD", "set.h"];
    const wordsIn = async (set: HeaderSet): Promise<Set<string>> =>
      new Set(wordsOf((await runCompiler(jail, argv, { files: { "set.h": set.text } })).stdout.toString()));
    const common = await wordsIn(COMMON);
    // A word of one or two letters is a parameter, or a part of a string.
    return new Set([...(await wordsIn(ALL))].filter((word) => word.length > 2 && !common.has(word)));
  }

  async #precompile(jail: Jail, set: HeaderSet): Promise<boolean> {
    const { name } = set;
    const folder = join(this.#folder, set.folder);
    const header = join(folder, name);
    if (!existsSync(`${header}.gch`)) {
      const kept = await readdir(this.#folder).catch((): string[] => []);
      if (name === TESTLIB && kept.filter((it) => it.startsWith(TESTLIB)).length >= MAX_TESTLIBS) return false;
      const argv = [...this.#command, "-x", "c++-header", "set.h", "-o", "set.gch"];
      const exit = await runCompiler(jail, argv, {
        files: { "set.h": set.text },
        fetch: ["set.gch"],
        limits: HEADER_LIMITS,
      });
      if (exit.code !== 0 || !exit.files["set.gch"]) return false;
      // g++ reads this where it cannot use the precompiled form, as after a pragma or on a second inclusion.
      await writeWhole(header, `#include_next <${name}>\n`, 0o644);
      await writeWhole(`${header}.gch`, exit.files["set.gch"], 0o644);
      for (const other of (await readdir(this.#root)).map((entry) => join(this.#root, entry))) {
        if (other !== this.#folder) await rm(other, { recursive: true, force: true });
      }
    }
    return (await runCompiler(jail, ["head", "-c", "1", `${header}.gch`], { readable: [folder] })).code === 0;
  }
}
