import { createHash } from "node:crypto";
import { and, eq, inArray, isNull, min, not, notExists, sql } from "drizzle-orm";
import { NearmissError } from "../domain/errors.js";
import { blobs, holds, imports } from "./schema.js";
import { type Connection, isAlive, type Store } from "./store.js";

/** Documents that are yet to be written, by their hashes. */
export type Drafts = Map<string, { length: number; text(): string }>;

/** Statements are kept this small so that, on the embedded database, grading reads get a turn between them. */
const BATCH_BYTES = 2 * 1024 * 1024;
const BATCH_ROWS = 500;

/** Adds a document to the drafts and returns its hash. */
export function draft(drafts: Drafts, document: unknown): string {
  return draftText(drafts, JSON.stringify(document), document);
}

/** `body` is the document's JSON. It is made again when it is written, so that a large suite is not held twice. */
export function draftText(drafts: Drafts, body: string, document: unknown): string {
  const hash = createHash("sha256").update(body).digest("base64url");
  drafts.set(hash, { length: body.length, text: () => JSON.stringify(document) });
  return hash;
}

function* batchesOf<Item>(items: Item[], sizeOf: (item: Item) => number): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    if (batch.length > 0 && (bytes + sizeOf(item) > BATCH_BYTES || batch.length >= BATCH_ROWS)) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(item);
    bytes += sizeOf(item);
  }
  if (batch.length > 0) yield batch;
}

/** Writes the drafts that are not stored yet, and has an import hold them all. */
export async function writeBlobs(store: Store, importKey: number, drafts: Drafts): Promise<void> {
  const rows = [...drafts].map(([hash, body]) => ({ hash, body }));
  for (const batch of batchesOf(rows, ({ body }) => body.length)) {
    await store.transaction(async ({ db }) => {
      const hashes = batch.map(({ hash }) => hash);
      // The lock keeps `releaseImport` off them until they are held.
      const found = await db
        .select({ hash: blobs.hash })
        .from(blobs)
        .where(inArray(blobs.hash, hashes))
        .for("key share");
      const stored = new Set(found.map(({ hash }) => hash));
      const missing = batch.flatMap(({ hash, body }) => (stored.has(hash) ? [] : { hash, body: body.text() }));
      if (missing.length > 0) await db.insert(blobs).values(missing).onConflictDoNothing();
      await db.execute(sql`insert into ${holds} (hash, import_key)
        select unnest(${sql.param(hashes)}::text[]), ${importKey}::int on conflict do nothing`);
    });
  }
}

/** Writes drafts that live as long as the dataset does. */
export async function writeDatasetBlobs(store: Store, datasetKey: number, drafts: Drafts): Promise<void> {
  const [first] = await store.db
    .select({ key: min(imports.key) })
    .from(imports)
    .where(eq(imports.dataset_key, datasetKey));
  if (!first?.key) throw new NearmissError("not_found", "the dataset has been deleted");
  await writeBlobs(store, first.key, drafts);
}

type BlobReader = <Shape>(hash: string) => Shape;

/** The texts of documents, a few megabytes at a time. */
async function* streamBlobs({ db }: Connection, hashes: (string | null)[]): AsyncGenerator<[string, string]> {
  const wanted = [...new Set(hashes)].filter((hash) => hash !== null);
  for (const some of batchesOf(wanted, () => 0)) {
    // Small ones come at once. The size of a stored text is known without reading it.
    const bytes = sql<number>`octet_length(${blobs.body})`;
    const small = sql<string | null>`case when ${bytes} <= ${BATCH_BYTES / 32} then ${blobs.body} end`;
    const rows = await db.select({ hash: blobs.hash, bytes, small }).from(blobs).where(inArray(blobs.hash, some));
    for (const row of rows) if (row.small !== null) yield [row.hash, row.small];
    const large = rows.filter((row) => row.small === null);
    for (const batch of batchesOf(large, (row) => row.bytes)) {
      const keys = batch.map(({ hash }) => hash);
      for (const row of await db.select().from(blobs).where(inArray(blobs.hash, keys))) yield [row.hash, row.body];
    }
  }
}

function demandBlob<Found>(found: Found | undefined): Found {
  if (found === undefined) throw new NearmissError("not_found", "the dataset has been deleted");
  return found;
}

/** Reads documents. The result gives each by its hash, parsed anew on every call. */
export async function readBlobs(connection: Connection, hashes: (string | null)[]): Promise<BlobReader> {
  const bodies = new Map<string, string>();
  for await (const [hash, body] of streamBlobs(connection, hashes)) bodies.set(hash, body);
  return (hash) => JSON.parse(demandBlob(bodies.get(hash)));
}

/** The same for large documents. Each is parsed once, as it comes, so that its text can be let go. */
export async function readLargeBlobs(connection: Connection, hashes: (string | null)[]): Promise<BlobReader> {
  const documents = new Map<string, unknown>();
  for await (const [hash, body] of streamBlobs(connection, hashes)) documents.set(hash, JSON.parse(body));
  return <Shape>(hash: string) => demandBlob(documents.get(hash)) as Shape;
}

/** Deletes an import that has no dataset, and the blobs that it alone held, a few at a time. */
async function releaseImport(store: Store, importKey: number): Promise<void> {
  let freed = 0;
  for (let done = false; !done; ) {
    done = await store.transaction(async ({ db }) => {
      const mine = eq(holds.import_key, importKey);
      const some = db.select({ hash: holds.hash }).from(holds).where(mine).limit(BATCH_ROWS);
      const hashes = (await some).map(({ hash }) => hash);
      if (hashes.length === 0) return true;
      await db.select({ hash: blobs.hash }).from(blobs).where(inArray(blobs.hash, hashes)).for("update");
      await db.delete(holds).where(and(mine, inArray(holds.hash, hashes)));
      const holders = db.select().from(holds).where(eq(holds.hash, blobs.hash));
      const unheld = and(inArray(blobs.hash, hashes), notExists(holders));
      freed += (await db.delete(blobs).where(unheld).returning({ hash: blobs.hash })).length;
      return false;
    });
  }
  await store.db.delete(imports).where(eq(imports.key, importKey));
  // An import that failed on a full disk must give its space back, and PGlite does not vacuum by itself.
  if (freed > 0 && store.kind === "embedded") {
    for (const statement of ["vacuum blobs", "checkpoint"]) await store.query(statement, [], "array");
  }
}

/** Frees what was held by deleted datasets, and by imports whose process died. */
export async function releaseAbandonedImports(store: Store): Promise<void> {
  const abandoned = await store.db
    .select({ key: imports.key })
    .from(imports)
    .where(and(isNull(imports.dataset_key), not(isAlive(imports.owner))));
  for (const { key } of abandoned) await releaseImport(store, key);
}
