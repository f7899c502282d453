import { messageOf } from "../domain/errors.js";
import { INTERPRETERS, type Interpreter, LANGUAGES, type Language } from "../domain/languages/index.js";
import { openParts, type SandboxOptions } from "./create-sandbox.js";
import type { Host } from "./supervisor.js";

export interface Protection {
  name: string;
  active: boolean;
  /** What it does; where it is not active, what stands in for it and how to get it. */
  detail: string;
}

export interface ToolchainReport {
  language: Language | Interpreter;
  available: boolean;
  /** The version; where it is not available, why, and how to get it. */
  detail: string;
  notes: string[];
}

export interface SandboxReport {
  /** `namespaces` and `landlock` are both whole jails. `off` was asked for. With `unavailable`, nothing can run. */
  jail: "namespaces" | "landlock" | "off" | "unavailable";
  /** Why the jail is unavailable. */
  error?: string;
  protections: Protection[];
  toolchains: ToolchainReport[];
}

function protectionsOf({ jailed, namespaces, landlock, counted }: Host["plan"]): Protection[] {
  const rows: [name: string, active: boolean, does: string, otherwise: string][] = [
    ["seccomp", jailed, "only listed system calls: no sockets, tracing, mounts or shared memory", ""],
    [
      "namespaces",
      namespaces,
      "its own file tree, process table and empty network; a scratch folder in memory",
      "Landlock and seccomp stand in, but the names and sizes of host files can be seen; allow user namespaces to get them",
    ],
    [
      "landlock",
      landlock > 0,
      `opens only the runtime's files and the scratch folder (version ${landlock})`,
      "the namespaces stand in; to get it, use Linux 5.13 or later with landlock in the lsm= boot option",
    ],
    [
      "process limit",
      counted,
      "at most 128 processes and threads, counted by the kernel",
      "solutions may start threads but no processes; allow user namespaces on Linux 5.14 or later to get it",
    ],
  ];
  return rows.map(([name, active, does, otherwise]) => {
    const missing = jailed ? otherwise : "turned off by --no-jail";
    return { name, active, detail: active ? does : missing };
  });
}

/** Starts one worker, tries each language in it, and reports what is in force. It does not throw. */
export async function inspectSandbox(options: SandboxOptions = {}): Promise<SandboxReport> {
  const { pool, runnerFor } = openParts({ ...options, workers: 1 });

  async function inspect(language: Language | Interpreter): Promise<ToolchainReport> {
    try {
      const { version, notes = [] } = await pool.use((jail, host) => runnerFor(language).toolchain(jail, host));
      return { language, available: true, detail: version, notes };
    } catch (error) {
      return { language, available: false, detail: messageOf(error), notes: [] };
    }
  }

  try {
    const { plan } = await pool.use(async (_, host) => host);
    const jail = plan.namespaces ? "namespaces" : plan.jailed ? "landlock" : "off";
    return {
      jail,
      protections: protectionsOf(plan),
      toolchains: await Promise.all([...LANGUAGES, ...INTERPRETERS].map(inspect)),
    };
  } catch (error) {
    return { jail: "unavailable", error: messageOf(error), protections: [], toolchains: [] };
  } finally {
    await pool.close();
  }
}
