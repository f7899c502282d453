// PGlite blocks the thread that it runs on, so it has this one to itself.
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { messageOf } from "../domain/errors.js";
import { packagePath } from "../domain/package-path.js";
import { SyncedFS, syncNames, syncTree } from "./synced-files.js";

export type ThreadRequest = { text: string; params: unknown[]; rows: "array" | "object" } | "close";
export type ThreadReply = { rows: unknown[] } | { error: string; code?: string; fatal: boolean } | { notice: string };

const SETTINGS = [
  "fsync=on",
  "wal_sync_method=fsync",
  // A foreign key's check keeps its first plan. A scan, chosen while its table was small, makes an import quadratic.
  "enable_seqscan=off",
  "shared_buffers=64MB",
  "work_mem=32MB",
  "max_wal_size=256MB",
  "min_wal_size=32MB",
];

function templateFolder(): string {
  const entry = createRequire(import.meta.url).resolve("@electric-sql/pglite");
  const { version } = JSON.parse(readFileSync(join(dirname(entry), "..", "package.json"), "utf8"));
  return packagePath("node_modules", ".cache", "nearmiss", `bare-database-${version}`);
}

async function saveTemplate(empty: string, template: string): Promise<void> {
  const draft = `${template}-${process.pid}`;
  try {
    mkdirSync(dirname(template), { recursive: true });
    cpSync(empty, draft, { recursive: true });
    await syncTree(draft);
    renameSync(draft, template);
  } catch {
    // The install is read-only, or another process was first. Only time is lost.
    if (existsSync(draft)) rmSync(draft, { recursive: true });
  }
}

function copyTemplate(template: string, draft: string): boolean {
  try {
    cpSync(template, draft, { recursive: true });
    return true;
  } catch {
    rmSync(draft, { recursive: true, force: true });
    return false;
  }
}

async function createEmpty(folder: string): Promise<void> {
  const database = await PGlite.create(folder, { initDbStartParams: ["--wal-segsize=4", "--no-sync"] });
  // PostgreSQL's own templates are never used here, and they are two thirds of the files to copy and sync.
  await database.exec("update pg_database set datistemplate = false");
  for (const name of ["template0", "template1"]) await database.exec(`drop database ${name}`);
  await database.close();
}

/** The folder appears whole or not at all. Making an empty database takes seconds, so one is kept to copy. */
async function createDatabase(folder: string): Promise<void> {
  const draft = `${folder}-new`;
  const template = templateFolder();
  rmSync(draft, { recursive: true, force: true });
  if (!copyTemplate(template, draft)) {
    await createEmpty(draft);
    await saveTemplate(draft, template);
  }
  await syncTree(draft);
  renameSync(draft, folder);
}

/**
 * PostgreSQL syncs only what it changes, so a database that it has not seen here before is synced whole. The mark
 * holds what no copy keeps, so that one restored from a backup is noticed.
 */
async function putOnDisk(folder: string): Promise<void> {
  const isNew = !existsSync(folder);
  if (isNew) await createDatabase(folder);
  const mark = `${folder}-synced`;
  const { ino, ctimeMs } = statSync(join(folder, "PG_VERSION"));
  const identity = `${ino} ${ctimeMs}`;
  if (existsSync(mark) && readFileSync(mark, "utf8") === identity) return;
  if (!isNew) await syncTree(folder);
  syncNames(folder);
  writeFileSync(mark, identity);
}

async function open(folder: string): Promise<PGlite> {
  await putOnDisk(folder);
  // A power cut can leave this file empty, and PostgreSQL then refuses to start. The folder has a lock of ours.
  rmSync(join(folder, "postmaster.pid"), { force: true });
  const startParams = [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ["-c", setting])];
  const database = await PGlite.create({ fs: new SyncedFS(folder), startParams });
  database.onNotification((_channel, notice) => reply({ notice }));
  return database;
}

function reply(message: ThreadReply): void {
  parentPort?.postMessage(message);
}

async function run(database: PGlite, request: ThreadRequest): Promise<unknown[]> {
  if (request === "close") {
    await database.close();
    return [];
  }
  const { text, params, rows: rowMode } = request;
  // Only a statement without parameters may be several statements.
  if (params.length === 0) return (await database.exec(text, { rowMode })).at(-1)?.rows ?? [];
  return (await database.query(text, params, { rowMode })).rows;
}

let opened: Promise<PGlite> | undefined;
parentPort?.on("message", async (request: ThreadRequest) => {
  try {
    opened ??= open(workerData as string);
    reply({ rows: await run(await opened, request) });
  } catch (error) {
    const { code, severity } = Object(error) as { code?: string; severity?: string };
    reply({ error: messageOf(error), code, fatal: severity !== "ERROR" });
  }
});
