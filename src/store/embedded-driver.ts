import { statfsSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { messageOf, NearmissError } from "../domain/errors.js";
import { packagePath } from "../domain/package-path.js";
import type { Driver, Query, Session } from "./driver.js";
import type { ThreadReply, ThreadRequest } from "./embedded-thread.js";
import { lockFolder } from "./folder-lock.js";

const MB = 1024 * 1024;
// PGlite has no background processes: without these its log, and the dead rows of its tables, grow without end.
const CHECKPOINT_BYTES = 64 * MB;
const VACUUM_WRITES = 5000;
const ROW_BYTES = 4096;
/** PostgreSQL aborts if it cannot write its log, so inserts stop while there is still room to recover and delete. */
const SPARE_BYTES = 32 * MB;

/** The thread that runs PGlite. It takes one request at a time. */
class DatabaseThread {
  readonly #worker: Worker;
  #waiting?: { resolve(rows: unknown[]): void; reject(error: Error): void };
  #fault?: Error;

  constructor(folder: string, onNotice: (payload: string) => void) {
    this.#worker = new Worker(packagePath("dist", "store", "embedded-thread.js"), { workerData: folder, execArgv: [] });
    const fail = (reason: string): void => {
      this.#fault ??= new NearmissError("unavailable", `the embedded database in ${folder} stopped: ${reason}`);
      this.#waiting?.reject(this.#fault);
    };
    this.#worker.on("error", (error) => fail(messageOf(error)));
    this.#worker.on("exit", () => fail("its thread ended"));
    this.#worker.on("message", (reply: ThreadReply) => {
      if ("notice" in reply) onNotice(reply.notice);
      else if ("rows" in reply) this.#waiting?.resolve(reply.rows);
      else if (reply.fatal) fail(reply.error);
      else this.#waiting?.reject(Object.assign(new Error(reply.error), { code: reply.code }));
    });
  }

  get alive(): boolean {
    return !this.#fault;
  }

  send(request: ThreadRequest): Promise<unknown[]> {
    if (this.#fault) return Promise.reject(this.#fault);
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      this.#worker.postMessage(request);
    });
  }

  async end(): Promise<void> {
    await this.#worker.terminate();
  }
}

function demandRoom(home: string, bytes: number): void {
  const { bavail, bsize, blocks } = statfsSync(home);
  // A value is written twice, to the log and to its table. Some file systems report no size at all.
  if (blocks > 0 && bavail * bsize < SPARE_BYTES + 2 * bytes) {
    throw new NearmissError("disk_full", `the disk that holds ${home} is full: free some space and try again`);
  }
}

/** PGlite in `home`, which is locked until `close`. A thread that dies is replaced, and recovers from the log. */
export async function openEmbedded(home: string, session: Session): Promise<Driver> {
  const unlock = await lockFolder(home).catch((error) => {
    if (error instanceof NearmissError) throw error;
    throw new NearmissError("unavailable", `cannot use ${home} as NEARMISS_HOME: ${messageOf(error)}`);
  });
  const turns = new PQueue({ concurrency: 1 });
  let thread: DatabaseThread | undefined;
  let closed = false;
  let bytesWritten = 0;
  let writes = 0;

  async function liveThread(): Promise<DatabaseThread> {
    if (closed) throw new NearmissError("unavailable", "the database is closed");
    if (thread?.alive) return thread;
    await thread?.end();
    thread = new DatabaseThread(join(home, "database"), session.onNotice);
    await thread.send({ text: session.setUp, params: [], rows: "array" });
    return thread;
  }

  function queryOn(current: DatabaseThread): Query {
    return async (text, params, rows) => {
      if (!/^\s*(?:select|begin|commit|rollback|set)\b/i.test(text)) {
        const bytes = params.reduce<number>((sum, param) => sum + (typeof param === "string" ? param.length : 8), 0);
        if (/^\s*insert\b/i.test(text)) demandRoom(home, bytes);
        bytesWritten += bytes + ROW_BYTES;
        writes++;
      }
      return current.send({ text, params, rows });
    };
  }

  function runLater(text: string): void {
    // A fault here shows again in the next query, whose caller can report it.
    turns.add(async () => thread?.send({ text, params: [], rows: "array" })).catch(() => {});
  }

  function tidy(): void {
    if (writes > VACUUM_WRITES) {
      writes = 0;
      runLater("vacuum (analyze)");
    }
    if (bytesWritten > CHECKPOINT_BYTES) {
      bytesWritten = 0;
      runLater("checkpoint");
    }
  }

  function reserve<Result>(work: (query: Query) => Promise<Result>): Promise<Result> {
    return turns.add(async () => work(queryOn(await liveThread())).finally(tidy));
  }

  async function close(): Promise<void> {
    if (closed) return;
    closed = true;
    await turns.onIdle();
    await thread?.send("close").catch(() => {});
    await thread?.end();
    unlock();
  }

  try {
    await turns.add(liveThread);
  } catch (error) {
    await close();
    throw error;
  }
  return { reserve, close };
}
