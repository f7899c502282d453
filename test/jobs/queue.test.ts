import { eq } from "drizzle-orm";
import PgBoss from "pg-boss";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { evolveSettingsSchema } from "../../src/domain/evolve-settings.js";
import { QUEUED_AT_ONCE } from "../../src/jobs/fill-queue.js";
import {
  claimItem,
  endItem,
  failAttempt,
  lockOpenItem,
  recoverItems,
  renewClaims,
} from "../../src/jobs/item-states.js";
import { submitJob } from "../../src/jobs/job-states.js";
import { MAX_ATTEMPTS, openQueue, type Queue } from "../../src/jobs/queue.js";
import { deleteDataset } from "../../src/store/datasets.js";
import { listJobItems, readJob } from "../../src/store/job-list.js";
import { jobItems } from "../../src/store/schema.js";
import { openStore, type Store } from "../../src/store/store.js";
import { createDatabase, DATABASES, importRows } from "../store/databases.js";
import { DOUBLE } from "../support/problems.js";

const PATIENT = { timeout: 60_000 };
const settings = evolveSettingsSchema.parse({});

describe.each(DATABASES)("the queue on the %s database", (kind) => {
  let database: Awaited<ReturnType<typeof createDatabase>>;
  let store: Store;
  let other: Store;
  let queue: Queue;
  let boss: PgBoss;
  beforeAll(async () => {
    database = await createDatabase(kind);
    store = await openStore(database);
    other = { ...store, owner: 1 };
    const db = { executeSql: async (text, values = []) => ({ rows: await store.query(text, values, "object") }) };
    boss = new PgBoss({ db, schema: "nearmiss_queue", supervise: false, schedule: false });
  });
  afterAll(async () => {
    await queue?.close();
    await store.close();
    await database.drop();
  });

  async function submit(dataset, count, onto = queue) {
    const rows = Array.from({ length: count }, (_, at) => ({ ...DOUBLE, id: `p${at}` }));
    await importRows(store, dataset, rows);
    return store.transaction((tx) => submitJob(tx, onto, { dataset, settings }));
  }
  const nextClaim = (worker) => vi.waitUntil(() => claimItem(worker, queue), PATIENT);
  const end = (claim) =>
    store.transaction(async (tx) =>
      endItem(tx, queue, await lockOpenItem(tx, claim), claim.itemId, { state: "skipped" }),
    );
  /** Moves every lease into the past, so that no test waits for one. */
  const age = (seconds) =>
    store.query(`update nearmiss_queue.job set started_on = started_on - interval '${seconds}s'`, [], "array");

  test("a job that the first release left unfinished goes on", async () => {
    await boss.start();
    await boss.createQueue("evolve", { retryLimit: 5, retryDelay: 1 });
    const id = await submit("old", 2, { add: async () => {} });
    const items = await store.db.select().from(jobItems);
    await boss.insert(items.map((item) => ({ id: item.id, name: "evolve", startAfter: new Date(0).toISOString() })));
    const [running] = await boss.fetch("evolve");
    await store.db.update(jobItems).set({ owner: 1, attempts: 1 }).where(eq(jobItems.id, running.id));

    queue = await openQueue(store);
    await boss.maintain();
    await recoverItems(store, queue, []);
    for (const _ of items) await end(await claimItem(store, queue));
    expect(await readJob(store, id)).toMatchObject({ state: "done", problems: { skipped: 2 } });
    expect(await boss.getQueue("evolve")).toBeNull();
  });

  test("a frozen worker loses its problem, and one that renews its lease keeps it", async () => {
    const id = await submit("frozen", 2);
    const [frozen, kept] = [await claimItem(other, queue), await claimItem(store, queue)];
    await age(3600);
    await renewClaims(store, queue, [kept]);
    await boss.maintain();
    const taken = await nextClaim(store);
    expect(taken).toMatchObject({ itemId: frozen.itemId, attempt: 2 });

    // The frozen worker wakes up, and can neither take the problem back nor fail it.
    await renewClaims(other, queue, [frozen]);
    await failAttempt(other, queue, { ...frozen, owner: other.owner }, "too late", true);
    expect((await listJobItems(store, id, { state: "running" })).problems).toMatchObject([
      { attempts: 2 },
      { attempts: 1 },
    ]);
    await end(kept);

    await renewClaims(store, queue, [{ ...taken, attempt: MAX_ATTEMPTS }]);
    await age(3600);
    await boss.maintain();
    await recoverItems(store, queue, [taken.itemId]);
    expect(await readJob(store, id)).toMatchObject({ state: "done", problems: { failed: 1 } });
    expect((await listJobItems(store, id)).problems[0].error).toContain("its worker froze");
  });

  test("a renewal keeps the count of attempts, and passes over a problem that is due again", async () => {
    await submit("renewed", 2);
    const [failing, kept] = [await claimItem(store, queue), await claimItem(store, queue)];
    await renewClaims(store, queue, [failing, kept]);
    await failAttempt(store, queue, { ...failing, owner: store.owner }, "a fault");
    const { startAfter } = await boss.getJobById("problems", failing.itemId);
    await vi.waitUntil(() => Date.now() > startAfter.getTime(), PATIENT);
    await renewClaims(store, queue, [failing, kept]);
    expect(await nextClaim(store)).toMatchObject({ itemId: failing.itemId, attempt: 2 });
    await deleteDataset(store, "renewed");
  });

  test("a large job is queued in parts, in order, and a new job does not wait for it", async () => {
    const id = await submit("large", QUEUED_AT_ONCE + 2);
    await end(await claimItem(store, queue));
    await submit("small", 1);
    expect((await claimItem(store, queue)).ref.dataset).toBe("small");
    expect(await boss.getQueueSize("problems")).toBe(QUEUED_AT_ONCE - 1);
    await boss.purgeQueue("problems");
    expect(await claimItem(store, queue)).toMatchObject({ jobId: id, ref: { id: "p1" } });
    expect(await boss.getQueueSize("problems")).toBe(QUEUED_AT_ONCE - 1);
  });

  test("a transaction of pg-boss's that fails leaves the connection usable", async () => {
    await expect(store.query("BEGIN; select 1 / 0; COMMIT;", [], "array")).rejects.toThrow("division by zero");
    await expect(store.ping()).resolves.toBeUndefined();
  });
});
