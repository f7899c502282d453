import { existsSync } from "node:fs";
import { join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import {
  BINARY,
  type Builder,
  type Built,
  buildBinary,
  type FindBuilder,
  runCompiler,
  type Source,
} from "../compiled/builder.js";
import { runNative } from "../compiled/run-native.js";
import type { Jail } from "../jail.js";
import type { Outcome } from "../run.js";
import { ALL, COMMON, type HeaderSet, PrecompiledHeaders, TESTLIB } from "./headers.js";
import { CPP_SOURCES, VARIANT_FLAGS, withCoverage } from "./variants.js";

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
const SOURCE = "solution.cpp";

function builderOf(
  path: string,
  version: string,
  { standard, link }: (typeof CHOICES)[number],
  folder: string,
): Builder {
  const command = [path, standard, ...COMMON_FLAGS];
  const headers = new PrecompiledHeaders(version, command, join(folder, "headers"));

  function compile(jail: Jail, { code, files }: Source, flags: string[], readable: string[]): Promise<Built> {
    const argv = [...command, ...flags, "-I", ".", "-I", "given", SOURCE, "-o", BINARY];
    // Beside the source, the plain testlib.h would be found before the precompiled one.
    const { [TESTLIB]: testlib, ...others } = files ?? {};
    return buildBinary(jail, argv, {
      files: { ...others, ...(testlib && { [`given/${TESTLIB}`]: testlib }), [SOURCE]: code },
      readable,
    });
  }

  async function compileWith(set: HeaderSet | undefined, jail: Jail, source: Source): Promise<Built> {
    const include = set && (await headers.folderOf(jail, set));
    return include ? compile(jail, source, [...link, "-I", include], [include]) : compile(jail, source, link, []);
  }

  return {
    version: `${version}, with ${[standard, "-O2", ...link].join(" ")}`,
    sample: "int main() { delete new int; }",
    async build(jail, source, variant) {
      if (variant) return compile(jail, source, VARIANT_FLAGS[variant], [CPP_SOURCES]);
      const set = await headers.choose(jail, source);
      const built = await compileWith(set, jail, source);
      // Only the real header may refuse a program.
      return "error" in built && set === COMMON ? compileWith(ALL, jail, source) : built;
    },
    run(request, binary, jail) {
      const run = (it: typeof request): Promise<Outcome[]> =>
        runNative(it, { binary, outOfMemory: /std::bad_alloc/ }, jail);
      return request.variant === "coverage" ? withCoverage(request, run) : run(request);
    },
  };
}

export const findCpp: FindBuilder = async (jail, folder) => {
  const path = PLACES.find((place) => existsSync(place));
  if (!path) throw new NearmissError("toolchain_missing", `C++ needs g++ in /usr/bin or /usr/local/bin: ${INSTALL}`);
  const version = (await runCompiler(jail, [path, "--version"])).stdout.toString().split("\n")[0] ?? path;
  let reason = "";
  for (const choice of CHOICES) {
    const builder = builderOf(path, version, choice, folder);
    const trial = await builder.build(jail, { code: builder.sample });
    if ("binary" in trial) return builder;
    reason = trial.error.split("\n")[0] ?? "";
  }
  throw new NearmissError("toolchain_missing", `${path} cannot build a program in the jail (${reason}): ${INSTALL}`);
};
