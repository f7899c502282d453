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
  /** The model that wrote it during evolve. Absent where the user supplied it. */
  written_by: z.string().optional(),
});
export type Program = z.infer<typeof programSchema>;

export const solutionSchema = programSchema.omit({ files: true, written_by: true }).extend({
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
