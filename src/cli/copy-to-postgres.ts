import { existsSync } from "node:fs";
import { join } from "node:path";
import { NearmissError } from "../domain/errors.js";
import { readSettings } from "../server/settings.js";
import { copyDatabase } from "../store/copy-database.js";
import { DatabaseLockedError } from "../store/folder-lock.js";
import { openStore, type Store } from "../store/store.js";
import { interrupt } from "./interrupt.js";
import { startProgress } from "./progress.js";
import { count, print } from "./terminal.js";

async function copyInto(embedded: Store, postgres: Store): Promise<number> {
  const progress = startProgress("copying", (amount) => count(amount, "row"));
  let copied = 0;
  await copyDatabase(embedded, postgres, (rows) => {
    interrupt.throwIfAborted();
    copied += rows;
    progress.update(copied);
  }).finally(() => progress.finish());
  return copied;
}

/** It opens both databases itself: no request may name one. */
export async function copyToPostgres(): Promise<void> {
  const { home, databaseUrl } = readSettings("silent");
  if (!databaseUrl) throw new NearmissError("invalid_input", "set DATABASE_URL to the PostgreSQL database to fill");
  if (!existsSync(join(home, "database"))) throw new NearmissError("not_found", `${home} holds no embedded database`);
  const embedded = await openStore({ home }).catch((error: unknown) => {
    if (!(error instanceof DatabaseLockedError)) throw error;
    throw new NearmissError("unavailable", `another nearmiss process is using ${home}: stop it first`);
  });
  try {
    const postgres = await openStore({ home, databaseUrl });
    const copied = await copyInto(embedded, postgres).finally(() => postgres.close());
    print(`Copied ${count(copied, "row")} to PostgreSQL. The embedded database in ${home} is unchanged.`);
  } finally {
    await embedded.close();
  }
}
