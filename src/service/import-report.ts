import { z } from "zod";
import { sampleCheckSchema } from "./check-references.js";

export const importReportSchema = z.object({
  dataset: z.string(),
  /** Problems, by the format that they were read as. */
  formats: z.record(z.string(), z.int()),
  problems: z.int(),
  tests: z.int(),
  solutions: z.int(),
  added: z.int(),
  updated: z.int(),
  unchanged: z.int(),
  new_versions: z.int(),
  /** Counts of what the rows offered and could not be used. */
  left_out: z.record(z.string(), z.int()),
  /** Counts of what had to be changed to be used. */
  adjusted: z.record(z.string(), z.int()),
  /** Counts of the columns and files that were not read, though they hold a long text or tests. */
  unused: z.record(z.string(), z.int()),
  /** How many problems have no statement, and the ids of the first. */
  no_statement: z.object({ count: z.int(), ids: z.array(z.string()) }),
  check: sampleCheckSchema,
  skipped: z.int(),
  /** The first 10,000 of the skipped rows. */
  skipped_rows: z.array(z.object({ place: z.string(), error: z.string() })),
});
export type ImportReport = z.infer<typeof importReportSchema>;
