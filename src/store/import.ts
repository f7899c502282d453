import { eq } from "drizzle-orm";
import { checkShape } from "../domain/check-shape.js";
import { NearmissError } from "../domain/errors.js";
import type { Problem } from "../domain/problem.js";
import { datasetNameSchema } from "../domain/problem-ref.js";
import type { Solution } from "../domain/program.js";
import { releaseAbandonedImports } from "./blobs.js";
import { reapplyCuration } from "./curation.js";
import { commitImport, type ImportCounts } from "./import-commit.js";
import { ImportStage } from "./import-stage.js";
import { imports } from "./schema.js";
import type { Store } from "./store.js";

export type { ImportCounts };

/** Await each call. One that throws leaves the import as it was, so the caller may skip the row and go on. */
export interface Stage {
  /** A second copy of a problem is dropped. Another problem with the same id is `invalid_input`. */
  addProblem(problem: Problem): Promise<"staged" | "duplicate">;
  /** For a problem that is already staged or stored; else `not_found`. */
  addSolution(problemId: string, solution: Solution): Promise<void>;
}

/**
 * Adds problems and solutions to a dataset, which it creates if need be. `fill` streams them in; they are written in
 * small batches that nobody can see, and appear together when it returns. If it throws, nothing is stored.
 */
export async function importDataset(
  store: Store,
  name: string,
  options: { source?: string },
  fill: (stage: Stage) => Promise<void>,
): Promise<ImportCounts> {
  checkShape(datasetNameSchema, name);
  await releaseAbandonedImports(store);
  const [row] = await store.db
    .insert(imports)
    .values({ owner: store.owner, source: options.source })
    .returning({ key: imports.key });
  if (!row) throw new NearmissError("internal", "the import was not recorded");
  try {
    const stage = new ImportStage(store, row.key, name);
    await fill(stage);
    const solutions = await stage.finish();
    const counts = await commitImport(store, row.key, name);
    if (counts.new_versions > 0) await reapplyCuration(store, name);
    return { ...counts, solutions };
  } finally {
    // One that failed or changed nothing still has no dataset. What cannot be freed now is freed by a later import.
    await store.db
      .update(imports)
      .set({ owner: 0 })
      .where(eq(imports.key, row.key))
      .then(() => releaseAbandonedImports(store))
      .catch(() => {});
  }
}
