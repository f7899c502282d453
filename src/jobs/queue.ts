import { sql } from "drizzle-orm";
import PgBoss from "pg-boss";
import { NearmissError } from "../domain/errors.js";
import type { Connection, Store, Transaction } from "../store/store.js";

const SCHEMA = "nearmiss_queue";
const PROBLEMS = "problems";
const GIVEN_UP = "given-up";
const INSTALL_LOCK = 0x6e6d0002;
const LEASE_SECONDS = 30;
/** How often a worker renews its leases, and pg-boss looks for those that have run out. */
const RENEW_SECONDS = 10;

/** The most attempts at a problem that keeps throwing, or whose workers keep dying or freezing. */
export const MAX_ATTEMPTS = 5;

export interface Attempt {
  itemId: string;
  /** From 1. */
  attempt: number;
}

/**
 * The problems that are next or under way, as pg-boss jobs with their items' ids. pg-boss counts the attempts, and
 * fails one whose lease runs out. Every call joins the caller's transaction.
 */
export interface Queue {
  renewEveryMs: number;
  /** The first of each list go first, so a new job does not wait for an old one. Known ids are left as they are. */
  add(tx: Transaction, itemIds: string[]): Promise<void>;
  take(tx: Transaction): Promise<Attempt | undefined>;
  renew(tx: Transaction, attempts: Attempt[]): Promise<void>;
  /** Offers it again before all others, as the same attempt. */
  putBack(tx: Transaction, attempt: Attempt): Promise<void>;
  /** Offers it again in a second, or gives up on it after the last attempt. */
  fail(tx: Transaction, itemId: string): Promise<void>;
  takeGivenUp(tx: Transaction): Promise<string | undefined>;
  remove(tx: Transaction, itemIds: string[]): Promise<void>;
  close(): Promise<void>;
}

function on({ query }: Connection): { db: PgBoss.Db } {
  return { db: { executeSql: async (text, values = []) => ({ rows: await query(text, values, "object") }) } };
}

async function createQueues(boss: PgBoss): Promise<void> {
  const names = (await boss.getQueues()).map(({ name }) => name);
  if (names.includes(PROBLEMS)) return;
  // Another release's queues have other terms. They can go, since workers refill the queue from the jobs' items.
  await boss.clearStorage();
  for (const name of names) await boss.deleteQueue(name);
  await boss.createQueue(GIVEN_UP);
  await boss.createQueue(PROBLEMS, { name: PROBLEMS, retryDelay: 1, deadLetter: GIVEN_UP });
}

/** Processes that install pg-boss or create a queue at the same time can fail or deadlock, so they take turns. */
async function install(connection: Connection): Promise<void> {
  await connection.query(`select pg_advisory_lock(${INSTALL_LOCK})`, [], "array");
  try {
    const boss = new PgBoss({ ...on(connection), schema: SCHEMA, supervise: false, schedule: false });
    await createQueues(await boss.start());
  } finally {
    await connection.query(`select pg_advisory_unlock(${INSTALL_LOCK})`, [], "array");
  }
}

/** Above that of every job that could be fetched now, since a job that fails waits for a second. */
async function topPriority({ db }: Transaction): Promise<number> {
  const [row] = await db.execute<{ second: number }>(
    sql`select (floor(extract(epoch from now()))::bigint % 2147483647)::int as second`,
  );
  return row?.second ?? 0;
}

/** `onError` hears of faults in pg-boss's upkeep, which it tries again by itself. */
export async function openQueue(store: Store, onError: (error: Error) => void = () => {}): Promise<Queue> {
  const boss = new PgBoss({ ...on(store), schema: SCHEMA, schedule: false, maintenanceIntervalSeconds: RENEW_SECONDS });
  await store.reserve(install);
  await boss.on("error", onError).start();

  const queueJob = ({ itemId, attempt }: Attempt, priority: number): PgBoss.JobInsert => ({
    id: itemId,
    name: PROBLEMS,
    data: { itemId },
    priority,
    retryLimit: MAX_ATTEMPTS - attempt,
    expireInSeconds: LEASE_SECONDS,
    // A job is fetched only after its start time, and the clock stands still in a transaction.
    startAfter: "-1 second",
  });

  async function remove(tx: Transaction, itemIds: string[]): Promise<void> {
    if (itemIds.length > 0) await boss.deleteJob(PROBLEMS, itemIds, on(tx));
  }

  async function replace(tx: Transaction, attempts: Attempt[], priority: number): Promise<void> {
    const itemIds = attempts.map(({ itemId }) => itemId);
    const queueJobs = attempts.map((attempt) => queueJob(attempt, priority));
    await remove(tx, itemIds);
    await boss.insert(queueJobs, on(tx));
  }

  return {
    renewEveryMs: 1000 * RENEW_SECONDS,
    async add(tx, itemIds) {
      const queueJobs = itemIds.map((itemId, rank) => queueJob({ itemId, attempt: 1 }, -rank));
      await boss.insert(queueJobs, on(tx));
    },
    async take(tx) {
      const [job] = await boss.fetch(PROBLEMS, { includeMetadata: true, ...on(tx) });
      return job && { itemId: job.id, attempt: MAX_ATTEMPTS - (job.retryLimit - job.retryCount) };
    },
    // pg-boss 10 cannot extend a job's time. So each is queued afresh and fetched again, before anyone else can see it.
    async renew(tx, attempts) {
      if (attempts.length === 0) return;
      await replace(tx, attempts, await topPriority(tx));
      const fetched = await boss.fetch(PROBLEMS, { batchSize: attempts.length, ...on(tx) });
      if (!attempts.every(({ itemId }) => fetched.some(({ id }) => id === itemId))) {
        throw new NearmissError("unavailable", "a lease expired while it was being renewed");
      }
    },
    putBack: (tx, attempt) => replace(tx, [attempt], 1),
    fail: (tx, itemId) => boss.fail(PROBLEMS, itemId, {}, on(tx)),
    async takeGivenUp(tx) {
      const [job] = await boss.fetch<{ itemId: string }>(GIVEN_UP, on(tx));
      if (job) await boss.deleteJob(GIVEN_UP, job.id, on(tx));
      return job?.data.itemId;
    },
    remove,
    close: () => boss.stop({ graceful: false }),
  };
}
