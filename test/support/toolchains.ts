import { spawnSync } from "node:child_process";

const COMMANDS = { java: "javac", rust: "rustc", pypy: "pypy3" };

/**
 * Whether to skip a toolchain's tests. CI sets `NEARMISS_TEST_TOOLCHAINS=all`, and skips none. Go is tested only then,
 * since it must first build its standard library.
 */
export function lacksToolchain(name) {
  if (process.env.NEARMISS_TEST_TOOLCHAINS === "all") return false;
  return name === "go" || (name in COMMANDS && spawnSync("sh", ["-c", `command -v ${COMMANDS[name]}`]).status !== 0);
}
