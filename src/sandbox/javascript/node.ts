import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { packagePath } from "../../domain/package-path.js";
import type { Exec } from "../jail.js";

/** The resident memory of an idle Node, which is not the solution's. */
export const NODE_MEMORY_MB = 48;
export const OUT_OF_MEMORY = /out of memory|allocation failed|is_heap_oom|invalid (?:table|array) size/i;
export const RUNTIME_FOLDER = packagePath("sandboxes", "javascript");
export const ISOLATED_VM = Number.parseInt(process.versions.node, 10) < 22 ? "isolated-vm-node20" : "isolated-vm";

/** The real folder of a package, as seen from a file. It is not loaded: native code stays out of the server. */
function packageFolder(name: string, from: string): string | undefined {
  const places = createRequire(from).resolve.paths(name) ?? [];
  const found = places.map((place) => join(place, name)).find((folder) => existsSync(join(folder, "package.json")));
  return found && realpathSync(found);
}

export function isolatesMissing(reason: string): NearmissError {
  const advice = "install make, g++ and python3, then run `npm install --include=optional` and `npm rebuild`";
  return new NearmissError(
    "toolchain_missing",
    `JavaScript calls need the optional package ${ISOLATED_VM}, which ${reason}: ${advice}`,
  );
}

let acorn: string | undefined;

export function acornFolder(): string {
  acorn ??= packageFolder("acorn", import.meta.url) as string;
  return acorn;
}

let libraryFolders: string[] | undefined;

/** The folders of isolated-vm and acorn, and then of what they load. */
export function isolateLibraries(): string[] {
  if (libraryFolders) return libraryFolders;
  const isolatedVm = packageFolder(ISOLATED_VM, import.meta.url);
  if (!isolatedVm) throw isolatesMissing("is not installed (npm leaves it out when its build fails)");
  const loader = packageFolder("node-gyp-build", join(isolatedVm, "package.json"));
  libraryFolders = [isolatedVm, acornFolder(), loader].filter((it) => it !== undefined);
  return libraryFolders;
}

/** The server's own Node, for the jail. */
export function nodeProgram(args: string[], libraries: string[] = []): Pick<Exec, "argv" | "env" | "readable"> {
  // Debian keeps parts of Node in /usr/share, and conda keeps its shared libraries beside it.
  const parts = ["/usr/share/nodejs", join(dirname(dirname(process.execPath)), "lib")].filter((it) => existsSync(it));
  return {
    argv: [process.execPath, "--no-warnings", "--v8-pool-size=1", ...args],
    env: { TZ: "UTC", OPENSSL_CONF: "/dev/null", UV_USE_IO_URING: "0" },
    readable: [process.execPath, RUNTIME_FOLDER, ...parts, ...libraries],
  };
}
