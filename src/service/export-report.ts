import { z } from "zod";
import { CONTAINERS } from "../formats/containers/container.js";

const idsByReason = z.record(z.string(), z.array(z.string()));

export const exportReportSchema = z.object({
  dataset: z.string(),
  format: z.string(),
  container: z.enum(CONTAINERS),
  problems: z.int(),
  rows: z.int().describe("More than the problems only where a problem gives several pairs"),
  tests: z.int(),
  filtered: z.record(z.string(), z.int()).describe("How many problems each filter left out"),
  left_out: idsByReason.describe("The problems that may give a wrong reward, or that the format cannot express"),
  caveats: idsByReason.describe("The problems that were written but will grade otherwise"),
});
export type ExportReport = z.infer<typeof exportReportSchema>;
