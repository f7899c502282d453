import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { problemSchema } from "../../src/domain/problem.js";
import { importDataset } from "../../src/store/import.js";
import type { Store } from "../../src/store/store.js";

const { TEST_DATABASE_URL, NEARMISS_TEST_PG_BIN } = process.env;
const NOBODY = 65534;

export const DATABASES = TEST_DATABASE_URL ? ["embedded", "postgres"] : ["embedded"];
export const HAS_POSTGRES = Boolean(TEST_DATABASE_URL);
export const CAN_START_POSTGRES = Boolean(NEARMISS_TEST_PG_BIN);

async function administer(statement: string) {
  const client = new pg.Client(TEST_DATABASE_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** An empty home, and on PostgreSQL an empty database. */
export async function createDatabase(kind: string) {
  const home = mkdtempSync(join(tmpdir(), "nearmiss-test-"));
  const removeHome = async () => rmSync(home, { recursive: true, force: true });
  if (kind === "embedded") return { home, databaseUrl: undefined, drop: removeHome };
  const name = `nearmiss_${randomUUID().slice(0, 8)}`;
  await administer(`create database ${name}`);
  const url = new URL(TEST_DATABASE_URL as string);
  url.pathname = name;
  return { home, databaseUrl: url.href, drop: () => administer(`drop database ${name} with (force)`).then(removeHome) };
}

/** A PostgreSQL of the test's own, which it may stop and start. */
export async function startCluster() {
  const folder = mkdtempSync(join(tmpdir(), "nearmiss-cluster-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (tool: string, ...args: string[]) =>
    promisify(execFile)(join(NEARMISS_TEST_PG_BIN as string, tool), ["-D", join(folder, "data"), ...args], {
      cwd: folder,
      ...user,
    });
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await promisify(probe.close).call(probe);
  const settings = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c fsync=off`;
  const start = () => run("pg_ctl", "-w", "-l", join(folder, "log"), "-o", settings, "start");
  const crash = () => run("pg_ctl", "-w", "-m", "immediate", "stop");
  await run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync");
  await start();
  async function remove() {
    await crash().catch(() => {});
    rmSync(folder, { recursive: true, force: true });
  }
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, start, crash, remove };
}

export function importRows(store: Store, dataset: string, rows: unknown[]) {
  return importDataset(store, dataset, {}, async (stage) => {
    for (const row of rows) await stage.addProblem(problemSchema.parse(row));
  });
}

export async function collect<Item>(items: AsyncIterable<Item>) {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}
