import { z } from "zod";
import { contentHash } from "./hash.js";
import { LANGUAGES } from "./languages/index.js";
import { LIMITS } from "./limits.js";

export { LANGUAGES };
export const languageSchema = z.enum(LANGUAGES);
export type Language = z.infer<typeof languageSchema>;

/** A solution, checker, validator or generator. All are untrusted. */
export const programSchema = z.object({
  language: languageSchema.default("python"),
  code: z.string().max(LIMITS.codeBytes),
  /** Files that it includes, by name, such as the user's `testlib.h`. */
  files: z.record(z.string().regex(/^\w[\w.-]*$/), z.string().max(LIMITS.codeBytes)).optional(),
  /**
   * Whose rules a checker or validator follows, as a whole program. Default: it defines a function, or follows
   * testlib in a language that has no functions to call.
   */
  convention: z.enum(["testlib", "kattis", "open-r1", "klear"]).optional(),
  /** Further command-line arguments, for one that is a whole program. */
  flags: z.array(z.string().max(1000)).max(100).optional(),
  /** For a generator that takes options: its command lines, such as `-n 10`, of which each seed picks one. */
  commands: z.array(z.string().max(1000)).min(1).max(1000).optional(),
  /** The model that wrote it during evolve. Absent where the user supplied it. */
  written_by: z.string().optional(),
});
export type Program = z.infer<typeof programSchema>;

export const solutionSchema = programSchema.pick({ language: true, code: true }).extend({
  /** Absent where nobody knows. */
  label: z.enum(["correct", "wrong"]).optional(),
  /** `graded`: kept from `/grade`. `model`: written by a model during evolve. Absent: imported. */
  source: z.enum(["graded", "model"]).optional(),
});
export type Solution = z.infer<typeof solutionSchema>;

/** The name of a solution in reports and provenance. */
export function solutionId(program: Program): string {
  return contentHash([program.language, program.code]).slice(0, 12);
}
