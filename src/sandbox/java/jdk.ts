import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { NearmissError } from "../../domain/errors.js";
import { packagePath } from "../../domain/package-path.js";
import { askToolchain } from "../ask-toolchain.js";
import type { Exec } from "../jail.js";

export const JAVA_SOURCES = packagePath("sandboxes", "java");
const INSTALL = "install a JDK, 11 or later (on Debian or Ubuntu: apt install default-jdk-headless), or set JAVA_HOME";
const OLDEST = 11;
/** Distributions link these to folders under /etc. */
const SETTINGS = ["lib/jvm.cfg", "conf/security/java.security", "conf/logging.properties"];
/** The JVM behaves alike on any host, and starts few threads. */
const FLAGS = [
  "-XX:+UseSerialGC",
  "-XX:-UsePerfData",
  "-XX:ActiveProcessorCount=2",
  "-Xlog:disable",
  "-Dfile.encoding=UTF-8",
  "-Duser.language=en",
  "-Duser.country=US",
  "-Duser.timezone=UTC",
  "-Djava.awt.headless=true",
];

export interface Jdk {
  version: string;
  /** The java command with these arguments, for the jail. */
  java(...args: string[]): Pick<Exec, "argv" | "env" | "readable">;
}

/** The JDK in `JAVA_HOME`, or else the one on `PATH`. */
export async function findJdk(): Promise<Jdk> {
  const command = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", "java") : "java";
  const { stderr } = await askToolchain([command, "-XshowSettings:properties", "-version"], INSTALL);
  const [home = "", version = ""] = ["home", "version"].map((name) => stderr.match(`java\\.${name} = (.*)`)?.[1]);
  if (!(Number.parseInt(version, 10) >= OLDEST) || !existsSync(join(home, "bin", "javac"))) {
    throw new NearmissError("toolchain_missing", `Java ${version} at ${home} is too old or has no javac: ${INSTALL}`);
  }
  const settings = SETTINGS.map((name) => join(home, name)).filter((path) => existsSync(path));
  const own = [JAVA_SOURCES, ...["bin", "lib", "conf"].map((name) => join(home, name))];
  const readable = [...new Set([...own, ...settings.map((path) => dirname(realpathSync(path)))])];
  return {
    version: `Java ${version} at ${home}`,
    java: (...args) => ({
      argv: [join(home, "bin", "java"), ...FLAGS, ...args],
      env: { MALLOC_ARENA_MAX: "1" },
      readable,
    }),
  };
}
