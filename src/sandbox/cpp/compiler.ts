import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { contentHash } from "../../domain/hash.js";
import type { Program } from "../../domain/program.js";
import type { Exec, Exit, Jail } from "../jail.js";
import { outcomeOfEnding } from "../outcomes.js";
import { writeWhole } from "./binary-cache.js";

const MB = 1024 * 1024;
const COMPILE_LIMITS = { cpuMs: 30_000, memoryMb: 2048, outputBytes: 64 * MB };
const HEADER_LIMITS = { cpuMs: 120_000, memoryMb: 4096, outputBytes: 400 * MB };
/** The jail sees no other programs. */
const PLACES = ["/usr/local/bin/g++", "/usr/bin/g++", "/bin/g++"];
const INSTALL = "install g++ (on Debian or Ubuntu: apt install g++)";
const COMMON_FLAGS = ["-O2", "-pipe", "-pthread", "-w", "-DONLINE_JUDGE", "-fmax-errors=5"];
/** In order of preference. A static binary takes a little longer to link, and starts in half the time. */
const CHOICES = [
  { standard: "-std=gnu++20", link: ["-static", "-s"] },
  { standard: "-std=gnu++20", link: [] },
  { standard: "-std=gnu++17", link: [] },
];
const ALL_HEADERS = "bits/stdc++.h";
const SOURCE = "solution.cpp";
const BINARY = "solution.out";

/** A g++ that works in the jail, and the flags that it takes. */
export interface Compiler {
  version: string;
  /** Differs wherever the compiled code could. */
  id: string;
  command: string[];
  link: string[];
}

export type Compiled = { binary: Buffer } | { error: string };

function build(jail: Jail, argv: string[], more: Partial<Exec> = {}): Promise<Exit> {
  return jail.exec({ argv, limits: COMPILE_LIMITS, subprocesses: true, stackMb: 64, ...more });
}

function errorOf(exit: Exit): string {
  const ending = outcomeOfEnding(exit);
  if (exit.limit) return `the compiler broke its ${exit.limit.replace("_", " ")}`;
  return exit.stderr.toString().trim().slice(0, 2000) || (ending.error ?? "the compiler made no program");
}

/** Throws `toolchain_missing` unless g++ can build a program in the jail. */
export async function findCompiler(jail: Jail): Promise<Compiler> {
  const path = PLACES.find((place) => existsSync(place));
  if (!path) throw new NearmissError("toolchain_missing", `C++ needs g++ in /usr/bin or /usr/local/bin: ${INSTALL}`);
  const version = (await build(jail, [path, "--version"])).stdout.toString().split("\n")[0] ?? path;
  let reason = "";
  for (const { standard, link } of CHOICES) {
    const command = [path, standard, ...COMMON_FLAGS];
    const compiler = { version, id: contentHash([version, process.arch, command, link]).slice(0, 16), command, link };
    const trial = await compile(jail, compiler, { language: "cpp", code: "int main() { delete new int; }" });
    if ("binary" in trial) return compiler;
    reason = trial.error.split("\n")[0] ?? "";
  }
  throw new NearmissError("toolchain_missing", `${path} cannot build a program in the jail (${reason}): ${INSTALL}`);
}

/**
 * Precompiles the header that most contest code includes, which cuts a compile to a fifth. Gives the folder to
 * include, or undefined where the header is missing or the jail cannot read that folder.
 */
export async function precompileHeader(jail: Jail, compiler: Compiler, root: string): Promise<string | undefined> {
  const folder = join(root, compiler.id);
  const header = join(folder, ALL_HEADERS);
  if (!existsSync(`${header}.gch`)) {
    const argv = [...compiler.command, "-x", "c++-header", "all.h", "-o", "all.gch"];
    const files = { "all.h": `#include <${ALL_HEADERS}>\n` };
    const exit = await build(jail, argv, { files, fetch: ["all.gch"], limits: HEADER_LIMITS });
    if (exit.code !== 0 || !exit.files["all.gch"]) return undefined;
    // g++ reads this where it cannot use the precompiled form, as after a pragma or on a second inclusion.
    await writeWhole(header, `#include_next <${ALL_HEADERS}>\n`, 0o644);
    await writeWhole(`${header}.gch`, exit.files["all.gch"], 0o644);
    for (const other of await readdir(root)) {
      if (other !== compiler.id) await rm(join(root, other), { recursive: true, force: true });
    }
  }
  const trial = await build(jail, ["head", "-c", "1", `${header}.gch`], { readable: [folder] });
  return trial.code === 0 ? folder : undefined;
}

export function wantsAllHeaders(program: Program): boolean {
  return program.code.includes(ALL_HEADERS);
}

export async function compile(jail: Jail, compiler: Compiler, program: Program, headers?: string): Promise<Compiled> {
  const includes = [...(headers ? ["-I", headers] : []), "-I", "."];
  const exit = await build(jail, [...compiler.command, ...includes, SOURCE, "-o", BINARY, ...compiler.link], {
    files: { ...program.files, [SOURCE]: program.code },
    fetch: [BINARY],
    readable: headers ? [headers] : [],
  });
  const binary = exit.files[BINARY];
  return binary && exit.code === 0 && !exit.limit ? { binary } : { error: errorOf(exit) };
}
