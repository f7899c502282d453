import { existsSync } from "node:fs";
import { join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { BINARY, type Builder, buildBinary, type FindBuilder, runCompiler } from "../compiled/builder.js";
import { runNative } from "../compiled/run-native.js";
import { ALL_HEADERS, precompiledHeaders, TESTLIB } from "./headers.js";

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
  const headersFor = precompiledHeaders(version, command, join(folder, "headers"));
  return {
    version: `${version}, with ${[standard, "-O2", ...link].join(" ")}`,
    sample: "int main() { delete new int; }",
    async build(jail, { code, files }) {
      const { [TESTLIB]: testlib, ...others } = files ?? {};
      // Only the first header that a program includes can be a precompiled one.
      const testlibFirst = testlib && /#\s*include\s*["<]([^">]*)/.exec(code)?.[1] === TESTLIB;
      const wanted = testlibFirst || code.includes(ALL_HEADERS);
      const headers = wanted ? await headersFor(jail, testlibFirst ? testlib : undefined) : undefined;
      const includes = [...(headers ? ["-I", headers] : []), "-I", ".", "-I", "given"];
      return buildBinary(jail, [...command, ...includes, SOURCE, "-o", BINARY, ...link], {
        // Beside the source, the plain testlib.h would be found before the precompiled one.
        files: { ...others, ...(testlib && { [`given/${TESTLIB}`]: testlib }), [SOURCE]: code },
        readable: headers ? [headers] : [],
      });
    },
    run: (request, binary, jail) => runNative(request, { binary, outOfMemory: /std::bad_alloc/ }, jail),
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
