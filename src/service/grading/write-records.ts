import { NearmissError } from "../../domain/errors.js";
import { addLiveCounts } from "../../store/live-counts.js";
import { keepRollouts } from "../../store/rollouts.js";
import type { Store } from "../../store/store.js";
import type { Pending } from "./recorder.js";

/** Stores what a recorder has gathered. */
export async function writeRecords(store: Store, batch: Pending[]): Promise<void> {
  for (const { counts, rollouts, cap } of batch) {
    await keepRollouts(store, counts, rollouts, cap).catch((error: unknown) => {
      // A problem that was deleted since must not cost the others their rollouts.
      if (!(error instanceof NearmissError && error.code === "not_found")) throw error;
    });
  }
  // Last, since this is the write that waits for the disk.
  await addLiveCounts(
    store,
    batch.map(({ counts }) => counts),
  );
}
