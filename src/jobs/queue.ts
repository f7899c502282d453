import PgBoss from "pg-boss";
import type { Connection, Store, Transaction } from "../store/store.js";
import { MAX_ATTEMPTS } from "./item-states.js";

const SCHEMA = "nearmiss_queue";
const QUEUE = "evolve";
const INSERT_BATCH = 5000;
const INSTALL_LOCK = 0x6e6d0002;

// pg-boss sorts every waiting job on each fetch unless an index gives their order.
const FETCH_INDEX = `create index job_next on ${SCHEMA}.job (name, priority desc, created_on, id)
  where state < 'active'`;

/**
 * The pg-boss queue: one queue job for each waiting or running problem, with its item's id. Every call joins the
 * caller's transaction, so the queue and the items never disagree.
 */
export interface Queue {
  /** Lower ranks go first, so a job's problems run in order and a new job does not wait for the whole of an old one. */
  add(tx: Transaction, items: { id: string; rank: number }[]): Promise<void>;
  take(tx: Transaction): Promise<string | undefined>;
  /** Offers it again in a second. */
  retry(tx: Transaction, id: string): Promise<void>;
  remove(tx: Transaction, ids: string[]): Promise<void>;
  /** Removes the queue jobs whose dataset has been deleted. */
  removeOrphans(tx: Transaction): Promise<void>;
}

function adapt({ query }: Connection): PgBoss.Db {
  return { executeSql: async (text, values = []) => ({ rows: await query(text, values, "object") }) };
}

function bossOn(connection: Connection): PgBoss {
  // Its own maintenance would expire jobs by the clock. Ours are taken over when their owner dies: see `recoverItems`.
  return new PgBoss({ db: adapt(connection), schema: SCHEMA, supervise: false, schedule: false });
}

/** Processes that install pg-boss or create its queue at the same time can fail or deadlock, so they take turns. */
async function install(tx: Transaction): Promise<void> {
  const { query } = tx;
  await query(`select pg_advisory_xact_lock(${INSTALL_LOCK})`, [], "array");
  if ((await query("select 1 from pg_namespace where nspname = $1", [SCHEMA], "array")).length === 0) {
    await query(PgBoss.getConstructionPlans(SCHEMA).replace(/^\s*BEGIN;|COMMIT;\s*$/g, ""), [], "array");
    await query(FETCH_INDEX, [], "array");
  }
  await bossOn(tx).createQueue(QUEUE, { name: QUEUE, retryLimit: MAX_ATTEMPTS, retryDelay: 1 });
}

export async function openQueue(store: Store): Promise<Queue> {
  const boss = bossOn(store);
  await store.transaction(install);
  await boss.start();
  // A job may start only after its start time, and PGlite's clock may not have moved since the job was added.
  const startAfter = new Date(0).toISOString();
  return {
    async add(tx, items) {
      for (let from = 0; from < items.length; from += INSERT_BATCH) {
        const batch = items.slice(from, from + INSERT_BATCH);
        const queueJobs = batch.map(({ id, rank }) => ({ id, name: QUEUE, priority: -rank, startAfter }));
        await boss.insert(queueJobs, { db: adapt(tx) });
      }
    },
    take: async (tx) => (await boss.fetch(QUEUE, { batchSize: 1, db: adapt(tx) }))[0]?.id,
    retry: (tx, id) => boss.fail(QUEUE, id, {}, { db: adapt(tx) }),
    async removeOrphans({ query }) {
      await query(
        `delete from ${SCHEMA}.job j where name = $1 and not exists (select from job_items i where i.id = j.id)`,
        [QUEUE],
        "array",
      );
    },
    async remove(tx, ids) {
      if (ids.length > 0) await boss.deleteJob(QUEUE, ids, { db: adapt(tx) });
    },
  };
}
