import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { messageOf, NearmissError } from "../domain/errors.js";
import type { Driver, Query, Session } from "./driver.js";

const CONNECT_MS = 3000;
const PROBE_MS = 2000;
const SILENCE_MS = 10_000;
const RECONNECT_MS = 250;

// The server then notices within 20 s that a machine has gone, and drops its presence.
const KEEPALIVE = "set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 3; set tcp_keepalives_count = 3";

/** Connection faults, a shutdown or time-out, too many connections, a standby; and a wrong password or database name. */
const AWAY = /^(?:08|57P|53300|25006|25P03|28|3D000)/;

function translate(error: unknown): unknown {
  if (error instanceof pg.DatabaseError && !AWAY.test(error.code ?? "")) return error;
  const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return new NearmissError("unavailable", `the database at DATABASE_URL cannot be reached: ${reason}`);
}

function rethrow(error: unknown): never {
  throw translate(error);
}

function queryOn(client: pg.ClientBase): Query {
  return async (text, values, rows) => {
    const config = { text, values, ...(rows === "array" && { rowMode: "array" }) };
    return (await client.query(config).catch(rethrow)).rows ?? [];
  };
}

/** PostgreSQL through a pool. Lost connections are replaced, so it recovers by itself. */
export async function openPostgres(url: string, session: Session): Promise<Driver> {
  if (!/^(?:postgres(?:ql)?:\/\/|socket:|\/)/.test(url)) {
    throw new NearmissError("invalid_input", "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/DATABASE");
  }
  const options = {
    connectionString: url,
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    application_name: "nearmiss",
  };
  const pool = new pg.Pool({ ...options, max: 10 });
  const busy = new Set<pg.Client>();
  const closing = new AbortController();
  // A connection that breaks also fails its query, which is where the fault is reported.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));

  async function connectSession(): Promise<pg.Client> {
    const client = new pg.Client({ ...options, query_timeout: SILENCE_MS });
    client.on("error", () => {});
    client.on("notification", ({ payload }) => session.onNotice(payload ?? ""));
    try {
      await client.connect();
      await client.query(`${KEEPALIVE}; ${session.setUp}`);
      return client;
    } catch (error) {
      client.connection.stream.destroy();
      rethrow(error);
    }
  }

  async function untilLost(client: pg.Client): Promise<void> {
    const ended = new AbortController();
    const end = (): void => ended.abort();
    client.once("end", end);
    closing.signal.addEventListener("abort", end);
    try {
      while (!closing.signal.aborted) {
        await sleep(PROBE_MS, undefined, { signal: ended.signal });
        await client.query("select 1");
      }
    } catch (error) {
      // A host that falls silent closes no socket, so queries that are under way would wait for ever.
      if (/timeout/.test(messageOf(error))) for (const other of busy) other.connection.stream.destroy();
    } finally {
      closing.signal.removeEventListener("abort", end);
      await client.end();
    }
  }

  async function keepSession(first: pg.Client): Promise<void> {
    await untilLost(first);
    while (!closing.signal.aborted) {
      await sleep(RECONNECT_MS);
      const client = await connectSession().catch(() => undefined);
      if (!client) continue;
      session.onReconnect();
      await untilLost(client);
    }
  }

  async function reserve<Result>(work: (query: Query) => Promise<Result>): Promise<Result> {
    const client = await pool.connect().catch(rethrow);
    let broken = false;
    busy.add(client as unknown as pg.Client);
    try {
      return await work(queryOn(client));
    } catch (error) {
      broken = error instanceof NearmissError && error.code === "unavailable";
      throw error;
    } finally {
      busy.delete(client as unknown as pg.Client);
      client.release(broken);
    }
  }

  const kept = keepSession(await connectSession());
  return {
    reserve,
    async close() {
      closing.abort();
      await Promise.all([kept, pool.end()]);
    },
  };
}
