import { contentHash } from "../domain/hash.js";
import { PROFILES } from "../domain/languages/index.js";
import type { Program } from "../domain/program.js";
import type { Row } from "./containers/row.js";
import { stdioOf } from "./expressible.js";
import type { Format } from "./format.js";

const MAX_NAME = 100;

/** A name that is safe on any file system. An id that had to change gets its hash, so that two never meet. */
function folderName(id: string): string {
  const safe = id.replace(/[^\w.-]|^[.-]/g, "_").slice(0, MAX_NAME);
  return safe === id ? id : `${safe}-${contentHash(id).slice(0, 6)}`;
}

function programFiles(role: string, program: Program | undefined): [string, string][] {
  if (!program) return [];
  return [...Object.entries(program.files ?? {}), [`${role}.${PROFILES[program.language].extension}`, program.code]];
}

/** A folder a problem, with `001.in` and `001.ans` for each test, as contest judges keep them. */
export const folder: Format = {
  name: "folder",
  writer: {
    files: true,
    write(problem): Row {
      const { id, statement, compare, time_limit_ms, memory_limit_mb, checker, validator } = problem;
      const tests = stdioOf({ ...problem, checker: undefined });
      const width = Math.max(3, String(tests.length).length);
      const nameAt = (at: number): string => String(at + 1).padStart(width, "0");
      const shown = tests.flatMap((test, at) => (test.public ? nameAt(at) : []));
      const conventions = { checker_convention: checker?.convention, validator_convention: validator?.convention };
      const settings = { id, compare, time_limit_ms, memory_limit_mb, public: shown, ...conventions };
      const files: [string, string][] = [
        ["problem.json", `${JSON.stringify(settings, null, 2)}\n`],
        ["statement.txt", statement ?? ""],
        ...programFiles("checker", checker),
        ...programFiles("validator", validator),
        ...tests.flatMap(({ input, output }, at): [string, string][] => [
          [`${nameAt(at)}.in`, input],
          [`${nameAt(at)}.ans`, output],
        ]),
      ];
      return Object.fromEntries(files.map(([name, text]) => [`${folderName(id)}/${name}`, text]));
    },
  },
};
