import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { BUILD_LIMITS, type Built, buildError, type FindBuilder, MAX_ERROR, type Source } from "../compiled/builder.js";
import type { Exit, Jail } from "../jail.js";
import { once } from "../once.js";
import { stdioOutcome } from "../outcomes.js";
import type { Limits, Outcome, RunRequest } from "../run.js";
import { runInTurns } from "../run-in-turns.js";
import { findJdk, JAVA_SOURCES, type Jdk } from "./jdk.js";

/** The JVM's own code, classes and compiler, which are not the solution's memory. */
const JVM_MEMORY_MB = 96;
/** Room for new objects, beside the limit, so that one array can fill the whole limit. */
const YOUNG_MB = 32;
const MAX_STACK_MB = 256;
/** Names in a class file that reach state which the launcher can neither reset nor see. */
const LASTING_STATE =
  /java\/lang\/(?:reflect\/(?!Array)|Process|IO\b)|java\/io\/Console|java\/util\/(?:logging|prefs|TimeZone)|sun\/|ShutdownHook|(?:set|clear)Propert|getProperties|setDefaultUncaught|SecurityManager/;
const OUT_OF_MEMORY = /java\.lang\.OutOfMemoryError(?!: unable to create)/;

/** A built program is the name of its main class, and then a word for each class: see Compiler.java. */
function classesOf(built: Buffer): [name: string, bytes: Buffer][] {
  const words = built.toString().split(" ").slice(1);
  return words.map((word) => word.split(":")).map(([name = "", bytes = ""]) => [name, Buffer.from(bytes, "base64")]);
}

async function compile(jail: Jail, jdk: Jdk, { code, files = {} }: Source): Promise<Built> {
  const sources = Object.entries({ ...files, "Main.java": code.replace(/^\uFEFF/, "") });
  const words = sources
    .filter(([name]) => name.endsWith(".java"))
    .map(([name, text]) => `${name}:${Buffer.from(text).toString("base64")}`);
  // A compile is too short to repay the optimising compiler.
  const flags = ["-XX:TieredStopAtLevel=1", "-Xss64m", "-Xms32m", "-Xmx768m", "-XX:+ExitOnOutOfMemoryError"];
  const exit = await jail.ask({
    ...jdk.java(...flags, join(JAVA_SOURCES, "Compiler.java")),
    stdin: `${words.join(" ")}\n`,
    limits: BUILD_LIMITS,
    compiler: true,
  });
  const [, status, answer = ""] = /^(ok|error) (.*)\nnull\n$/.exec(exit.stdout.toString()) ?? [];
  if (status === "ok") return { binary: Buffer.from(answer) };
  if (status) return { error: Buffer.from(answer, "base64").toString().trim().slice(0, MAX_ERROR) };
  if (exit.limit || exit.stdout.includes("OutOfMemoryError"))
    return { error: buildError({ ...exit, limit: exit.limit ?? "memory_limit" }) };
  throw new NearmissError("unavailable", `the Java compiler died: ${buildError(exit)}`);
}

/** The launcher's class files, by their paths in the scratch folder. */
async function buildLauncher(jail: Jail, jdk: Jdk): Promise<Record<string, Buffer>> {
  const built = await compile(jail, jdk, {
    code: await readFile(join(JAVA_SOURCES, "Launcher.java"), "utf8"),
  });
  if ("error" in built) throw new NearmissError("toolchain_missing", `${jdk.version} cannot build: ${built.error}`);
  return Object.fromEntries(classesOf(built.binary).map(([name, bytes]) => [`${name.replace(".", "/")}.class`, bytes]));
}

function launcherArguments(limits: Limits): string[] {
  const memoryMb = Math.ceil(limits.memoryMb);
  return [
    `-Xmn${YOUNG_MB}m`,
    `-Xms${YOUNG_MB + Math.min(memoryMb, 64)}m`,
    `-Xmx${YOUNG_MB + memoryMb + 4}m`,
    "-Xss16m",
    `-Dnearmiss.stack=${Math.min(memoryMb, MAX_STACK_MB) * 2 ** 20}`,
    "-DONLINE_JUDGE=true",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "nearmiss.Launcher",
  ];
}

function outcomeOf(exit: Exit, request: RunRequest): Outcome {
  const outcome = stdioOutcome(exit, request);
  if (exit.limit) return outcome;
  // An exception in any thread but the first leaves the exit code at 0.
  const thrown = /^Exception in thread ".*?" (.*)/m.exec(exit.stderr.toString())?.[1];
  if (thrown && OUT_OF_MEMORY.test(thrown)) return { ...outcome, status: "memory_limit" };
  return thrown && outcome.status !== "ok" ? { ...outcome, error: thrown.slice(0, MAX_ERROR) } : outcome;
}

/** Each worker keeps a compiler warm. Each solution gets a JVM of its own, which takes its tests in turn. */
export const findJava: FindBuilder = async () => {
  const jdk = await findJdk();
  const launcher = once((jail: Jail) => buildLauncher(jail, jdk));
  return {
    version: jdk.version,
    sample: "class Main { public static void main(String[] args) {} }",
    build: (jail, source) => compile(jail, jdk, source),
    async run(request, binary, jail) {
      const { limits } = request;
      const built = await readFile(binary);
      const program = {
        ...jdk.java(...launcherArguments(limits)),
        files: { ...(await launcher(jail)), "nearmiss/program": built },
        limits: { ...limits, memoryMb: limits.memoryMb + YOUNG_MB + JVM_MEMORY_MB },
      };
      const shares = !classesOf(built).some(([, bytes]) => LASTING_STATE.test(bytes.toString("latin1")));
      return runInTurns(request, { program, shares, outcomeOf: (exit) => outcomeOf(exit, request) }, jail);
    },
  };
};
