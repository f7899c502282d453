import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf, NearmissError } from "../domain/errors.js";

/**
 * Asks a toolchain about itself, outside the jail, so no argument may come from a solution. This sees through the
 * shims of version managers. `advice` says what to do if it fails.
 */
export async function askToolchain(
  [command, ...args]: [string, ...string[]],
  advice: string,
  env: Record<string, string> = {},
): Promise<{ stdout: string; stderr: string }> {
  try {
    return await promisify(execFile)(command, args, { cwd: "/", env: { ...process.env, ...env } });
  } catch (error) {
    const reason =
      (error as NodeJS.ErrnoException).code === "ENOENT" ? "not found" : messageOf(error).slice(-300).trim();
    throw new NearmissError("toolchain_missing", `cannot run ${command} (${reason}): ${advice}`);
  }
}
