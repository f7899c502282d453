import { join } from "node:path";
import { askToolchain } from "../ask-toolchain.js";
import { BINARY, buildBinary, type FindBuilder } from "./builder.js";
import { runNative } from "./run-native.js";

const INSTALL = "install Go (on Debian or Ubuntu: apt install golang-go), and put go on PATH";
/** The compiler writes its errors to standard output. */
const BUILD = `"$0/compile" -p main -complete -importcfg imports -o main.a main.go >&2 &&
  "$0/link" -s -w -importcfg imports -o ${BINARY} main.a`;
const IMPORT_LINE = "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}";

export const findGo: FindBuilder = async (_, folder) => {
  // The go command builds the standard library into this cache, a package at a time. It never sees a solution.
  const library = join(folder, "library");
  const env = { GOCACHE: library, GOFLAGS: "", GOTOOLCHAIN: "local", CGO_ENABLED: "0" };
  const go = async (...args: string[]): Promise<string> => (await askToolchain(["go", ...args], INSTALL, env)).stdout;
  const [version = "", tools = "", root = ""] = (await go("env", "GOVERSION", "GOTOOLDIR", "GOROOT")).split("\n");
  const standard = (await go("list", "std"))
    .split("\n")
    .filter((name) => name && !/\b(?:internal|vendor)\b/.test(name));
  return {
    version: `${version} at ${root}`,
    sample: "package main\nfunc main() {}",
    async build(jail, { code }) {
      const named = standard.filter((name) => code.includes(`"${name}"`) || code.includes(`\`${name}\``));
      const imports = await go("list", "-export", "-deps", "-f", IMPORT_LINE, "runtime", ...named);
      return buildBinary(jail, ["sh", "-c", BUILD, tools], {
        files: { "main.go": code, imports },
        env: { GOMAXPROCS: "1" },
        readable: [join(root, "pkg"), tools, library],
      });
    },
    run(request, binary, jail) {
      // Left alone, the collector lets the heap grow to twice what is live.
      const limits = { GOMAXPROCS: "1", GOMEMLIMIT: `${Math.ceil(request.limits.memoryMb * 0.85)}MiB` };
      const outOfMemory = /^fatal error: (?:runtime: )?(?:out of|cannot allocate) memory/m;
      return runNative(request, { binary, env: limits, outOfMemory }, jail);
    },
  };
};
