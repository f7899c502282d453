import { existsSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../domain/package-path.js";
import { askToolchain } from "./ask-toolchain.js";
import type { Exit, LanguageRunner } from "./jail.js";
import { once } from "./once.js";
import { stdioOnly, stdioOutcome } from "./outcomes.js";
import type { Outcome, RunRequest } from "./run.js";
import { runInTurns } from "./run-in-turns.js";

const INSTALL = "install PyPy 3.9 or later (on Debian or Ubuntu: apt install pypy3), or set NEARMISS_PYPY";
const DESCRIBE =
  "import sys; print('%d.%d.%d' % sys.version_info[:3], sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";
/** The resident memory of an idle PyPy, which is not the solution's. */
const PYPY_MEMORY_MB = 80;
/** PyPy lets recursion use only a part of the stack. */
const STACK_MB = 1024;
const BROKEN = "does not compile: ";

async function findPypy(): Promise<{ version: string; path: string; readable: string[] }> {
  const { stdout } = await askToolchain([process.env.NEARMISS_PYPY || "pypy3", "-I", "-c", DESCRIBE], INSTALL);
  const [version = "", path = "", ...prefixes] = stdout.trim().split("\n");
  const own = prefixes.flatMap((prefix) => ["bin", "lib", "pyvenv.cfg"].map((name) => join(prefix, name)));
  return { version, path, readable: [packagePath("sandboxes"), ...new Set(own.filter((it) => existsSync(it)))] };
}

function outcomeOf(exit: Exit, request: RunRequest): Outcome {
  const outcome = stdioOutcome(exit, request);
  if (outcome.status !== "runtime_error") return outcome;
  const said = (exit.stderr.toString().trim().split("\n").at(-1) ?? "").slice(0, 2000);
  if (said.startsWith(BROKEN)) return { status: "compile_error", cpuMs: 0, error: said.slice(BROKEN.length) };
  if (said.startsWith("MemoryError")) return { ...outcome, status: "memory_limit" };
  return /^[\w.]*Error\b/.test(said) ? { ...outcome, error: said } : outcome;
}

/** Python stdio programs under PyPy, with a process for each case. */
export function createPypyRunner(): LanguageRunner {
  const found = once(findPypy);
  return {
    async toolchain() {
      const { version, path } = await found();
      return { version: `PyPy for Python ${version} at ${path}` };
    },
    async run(request, jail) {
      const { path, readable } = await found();
      const { limits, seed = 0 } = request;
      const program = {
        argv: [path, "-B", packagePath("sandboxes", "pypy_host.py"), String(seed)],
        // Left alone, the collector sizes itself by the host's caches and memory.
        env: {
          PYTHONHASHSEED: String(Math.abs(seed) % 2 ** 32),
          PYTHONUTF8: "1",
          PYPY_GC_NURSERY: "4MB",
          PYPY_GC_MAX: `${Math.ceil(limits.memoryMb)}MB`,
        },
        readable,
        files: { ...request.program.files, "solution.py": request.program.code },
        limits: { ...limits, memoryMb: limits.memoryMb + PYPY_MEMORY_MB },
        stackMb: STACK_MB,
      };
      const runtime = { program, shares: false, outcomeOf: (exit: Exit) => outcomeOf(exit, request) };
      return runInTurns(stdioOnly(request, "PyPy"), runtime, jail);
    },
  };
}
