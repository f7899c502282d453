// PGlite blocks the thread that it runs on, so it has this one to itself.
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { messageOf } from "../domain/errors.js";
import { packagePath } from "../domain/package-path.js";

export type ThreadRequest = { text: string; params: unknown[]; rows: "array" | "object" } | "close";
export type ThreadReply = { rows: unknown[] } | { error: string; code?: string; fatal: boolean } | { notice: string };

// A foreign key's check keeps its first plan. A scan, chosen while its table was small, would make an import quadratic.
const SETTINGS = [
  "enable_seqscan=off",
  "shared_buffers=64MB",
  "work_mem=32MB",
  "max_wal_size=256MB",
  "min_wal_size=32MB",
];

function templateFolder(): string {
  const entry = createRequire(import.meta.url).resolve("@electric-sql/pglite");
  const { version } = JSON.parse(readFileSync(join(dirname(entry), "..", "package.json"), "utf8"));
  return packagePath("node_modules", ".cache", "nearmiss", `empty-database-${version}`);
}

function saveTemplate(empty: string, template: string): void {
  const draft = `${template}-${process.pid}`;
  try {
    mkdirSync(dirname(template), { recursive: true });
    cpSync(empty, draft, { recursive: true });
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

/** The folder appears whole or not at all. Making an empty database takes seconds, so one is kept to copy. */
async function createDatabase(folder: string): Promise<void> {
  const draft = `${folder}-new`;
  const template = templateFolder();
  rmSync(draft, { recursive: true, force: true });
  if (!copyTemplate(template, draft)) {
    await (await PGlite.create(draft, { initDbStartParams: ["--wal-segsize=4", "--no-sync"] })).close();
    saveTemplate(draft, template);
  }
  renameSync(draft, folder);
}

async function open(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await createDatabase(folder);
  const startParams = [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ["-c", setting])];
  const database = await PGlite.create(folder, { startParams });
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
