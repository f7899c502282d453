import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A file shipped in the package. The answer is the same from `src` and from `dist`. */
export function packagePath(...parts: string[]): string {
  return join(ROOT, ...parts);
}
