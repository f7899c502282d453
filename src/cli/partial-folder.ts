import { spawn } from "node:child_process";
import { basename, dirname, resolve } from "node:path";
import { NearmissError } from "../domain/errors.js";
import { createOwnedFolder } from "../service/scratch-folder.js";

/** The pipe to its stdin closes when this process ends, even by SIGKILL. */
const REMOVE_AT_END = 'read -r _; exec rm -rf -- "$1"';

/**
 * Lends `fill` a hidden folder beside `out`, from which a finished file can be renamed into place. A small process
 * removes the folder if this one is killed. If both are, the next command that writes `out` does.
 */
export async function withPartialFolder<Result>(
  out: string,
  fill: (folder: string) => Promise<Result>,
): Promise<Result> {
  const target = resolve(out);
  const prefix = `.${basename(target).slice(0, 32)}.partial-`;
  const folder = await createOwnedFolder(dirname(target), prefix).catch((error: Error) => {
    throw new NearmissError("invalid_input", `cannot write ${out}: ${error.message.split(",")[0]}`);
  });
  const remover = spawn("sh", ["-c", REMOVE_AT_END, "sh", folder.path], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // A machine without a shell loses only the removal after a kill.
  remover.on("error", () => {});
  try {
    return await fill(folder.path);
  } finally {
    await folder.remove().finally(() => remover.kill());
  }
}
