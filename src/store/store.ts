import { randomInt } from "node:crypto";
import { EventEmitter } from "node:events";
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { drizzle, type PgRemoteDatabase } from "drizzle-orm/pg-proxy";
import { NearmissError } from "../domain/errors.js";
import type { Driver, Query, Session } from "./driver.js";
import { migrate } from "./migrate.js";

export interface StoreOptions {
  /** The folder of the embedded database. */
  home: string;
  /** Use this PostgreSQL in its place. */
  databaseUrl?: string;
}

/** Something that decides a reward has changed. With no `id`, in the whole dataset; with no `dataset`, anywhere. */
export interface Change {
  dataset?: string;
  id?: string;
}

/** The store, or a transaction on it. */
export interface Connection {
  db: PgRemoteDatabase;
  query: Query;
}

export interface Transaction extends Connection {
  /** Each of these reaches every process if the transaction commits. */
  announceChange(change: Change): void;
  announceJob(id: number): void;
}

export interface Store extends Connection {
  kind: "embedded" | "postgres";
  /** Names this process in the rows that it is working on. See `isAlive`. */
  owner: number;
  /** All or nothing. `work` must be short, and must use only its transaction: the embedded database has one connection. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
  /** Lends `work` one connection with no transaction on it. The same rules hold. */
  reserve<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result>;
  /** Each returns the function that stops listening. With no `id`, any job may have changed. */
  onChange(listener: (change: Change) => void): () => void;
  onJob(listener: (id?: number) => void): () => void;
  ping(): Promise<void>;
  close(): Promise<void>;
}

type Notice = { change: Change } | { job: number };

const CHANNEL = "nearmiss";
const PRESENCE_LOCKS = 0x6e6d;
const DISK_FULL = "53100";
const DEADLOCK = "40P01";
/** PostgreSQL ends the transaction of a process that froze in it, whose locks would hold up all the others. */
const BEGIN_SHARED = "begin; set local idle_in_transaction_session_timeout = '30s'";

/** Whether the process that `owner` names is still connected: each holds a lock for as long as its session lasts. */
export function isAlive(owner: SQLWrapper): SQL<boolean> {
  return sql`${owner} in (select objid::int from pg_locks
    where locktype = 'advisory' and classid = ${sql.raw(String(PRESENCE_LOCKS))} and objsubid = 2)`;
}

function codeOf(error: unknown): unknown {
  return (error as { code?: unknown } | undefined)?.code;
}

function connectionOf(raw: Query): Connection {
  const query: Query = (...statement) =>
    raw(...statement).catch((error) => {
      if (codeOf(error) !== DISK_FULL) throw error;
      throw new NearmissError("disk_full", "the database's disk is full: free some space and try again");
    });
  // Drizzle wraps what its driver throws in an error that quotes every parameter, and a parameter can be a whole test.
  // It reads `rows` outside that wrapper, so a fault thrown from there reaches the caller as it is.
  const db = drizzle((text, params, method) =>
    query(text, params, method === "all" ? "array" : "object").then(
      (rows) => ({ rows }),
      (error) => ({
        get rows(): never {
          throw error;
        },
      }),
    ),
  );
  return { db, query };
}

/** pg-boss sends a whole transaction as one text. If that fails, it must not stay open on the connection. */
function rollingBack(query: Query): Query {
  return (text, params, rows) =>
    query(text, params, rows).catch(async (error) => {
      if (/^\s*begin\b/i.test(text)) await query("rollback", [], "array");
      throw error;
    });
}

async function openDriver({ home, databaseUrl }: StoreOptions, session: Session): Promise<Driver> {
  if (databaseUrl) return (await import("./postgres-driver.js")).openPostgres(databaseUrl, session);
  return (await import("./embedded-driver.js")).openEmbedded(home, session);
}

/** Opens the database and migrates it. Throws `DatabaseLockedError` where another process has the embedded one. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const owner = randomInt(1, 2 ** 31);
  const events = new EventEmitter().setMaxListeners(0);

  function emit(notice: Notice): void {
    if ("job" in notice) events.emit("job", notice.job);
    else events.emit("change", notice.change);
  }

  const driver = await openDriver(options, {
    setUp: `select pg_advisory_lock_shared(${PRESENCE_LOCKS}, ${owner}); listen ${CHANNEL}`,
    onNotice(payload) {
      const [sender, notice] = JSON.parse(payload) as [number, Notice];
      if (sender !== owner) emit(notice);
    },
    onReconnect() {
      events.emit("change", {});
      events.emit("job");
    },
  });

  async function attempt<Result>(raw: Query, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    const connection = connectionOf(raw);
    const run = (text: string, ...params: string[]): Promise<unknown> => connection.query(text, params, "array");
    const notices: Notice[] = [];
    await run(options.databaseUrl ? BEGIN_SHARED : "begin");
    try {
      const result = await work({
        ...connection,
        announceChange: (change) => notices.push({ change }),
        announceJob: (job) => notices.push({ job }),
      });
      for (const notice of notices) await run(`select pg_notify('${CHANNEL}', $1)`, JSON.stringify([owner, notice]));
      await run("commit");
      notices.forEach(emit);
      return result;
    } catch (error) {
      await run("rollback").catch(() => {});
      throw error;
    }
  }

  function transaction<Result>(work: (tx: Transaction) => Promise<Result>, retries = 3): Promise<Result> {
    return driver
      .reserve((raw) => attempt(raw, work))
      .catch((error) => {
        if (codeOf(error) !== DEADLOCK || retries === 0) throw error;
        return transaction(work, retries - 1);
      });
  }

  function listen(event: string, listener: Parameters<EventEmitter["on"]>[1]): () => void {
    events.on(event, listener);
    return () => events.off(event, listener);
  }

  try {
    await transaction((tx) => migrate(tx.query));
  } catch (error) {
    await driver.close();
    throw error;
  }
  const query: Query = (...statement) => driver.reserve((raw) => rollingBack(raw)(...statement));
  return {
    ...connectionOf(query),
    kind: options.databaseUrl ? "postgres" : "embedded",
    owner,
    transaction,
    reserve: (work) => driver.reserve((raw) => work(connectionOf(rollingBack(raw)))),
    onChange: (listener) => listen("change", listener),
    onJob: (listener) => listen("job", listener),
    ping: async () => void (await query("select 1", [], "array")),
    close: driver.close,
  };
}
