import { z } from "zod";

export const datasetParams = z.object({ dataset: z.string() });

export const pageQuery = z.object({
  offset: z.coerce.number().int().min(0).optional(),
  limit: z.coerce.number().int().min(1).max(1000).optional(),
});

export const suiteChoice = z.union(
  [z.enum(["original", "imported", "latest"]), z.string().regex(/^\d+$/).transform(Number)],
  { error: "must be original, imported, latest or a version number" },
);
