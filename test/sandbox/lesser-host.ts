import { chmodSync, cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { packagePath } from "../../src/domain/package-path.js";

/** A `python` option under which the supervisor finds itself without root, namespaces or Landlock. */
export function pythonLacking(lacks) {
  const folder = mkdtempSync(join(tmpdir(), "nearmiss-host-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  chmodSync(folder, 0o755);
  cpSync(packagePath("sandboxes"), join(folder, "sandboxes"), { recursive: true });
  // Root's own interpreter may be out of an ordinary user's reach.
  const system = lacks.includes("root") && existsSync("/usr/bin/python3");
  const python = system ? "/usr/bin/python3" : process.env.NEARMISS_PYTHON || "python3";
  const starter = packagePath("test", "sandbox", "lesser-host.py");
  const wrapper = join(folder, "python");
  writeFileSync(wrapper, `#!/bin/sh\nexec '${python}' '${starter}' '${lacks}' '${folder}/sandboxes' "$@"\n`, {
    mode: 0o755,
  });
  return wrapper;
}
