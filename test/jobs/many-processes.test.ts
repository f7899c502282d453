import { expect, onTestFinished, test, vi } from "vitest";
import { evolveSettingsSchema } from "../../src/domain/evolve-settings.js";
import { evolveProblem } from "../../src/evolve/evolve-problem.js";
import { openQueue } from "../../src/jobs/queue.js";
import { openService } from "../../src/service/service.js";
import { disableTest, testId } from "../../src/store/curation.js";
import { deleteDataset } from "../../src/store/datasets.js";
import { listJobItems } from "../../src/store/job-list.js";
import { streamProblems } from "../../src/store/problems.js";
import { jobItems } from "../../src/store/schema.js";
import { openStore } from "../../src/store/store.js";
import {
  CAN_START_POSTGRES,
  collect,
  createDatabase,
  HAS_POSTGRES,
  importRows,
  startCluster,
} from "../store/databases.js";
import { Home } from "../support/home.js";
import { CLAMP, DOUBLE, HALF_RIGHT } from "../support/problems.js";

const PATIENT = { timeout: 120_000, interval: 20 };
const settings = evolveSettingsSchema.parse({ rounds: 1, seed: 1 });
const clamps = (count: number) => Array.from({ length: count }, (_, at) => ({ ...CLAMP, id: `clamp${at}` }));

test.runIf(HAS_POSTGRES)("processes that start at once all migrate, and hear of each other's changes", async () => {
  const database = await createDatabase("postgres");
  onTestFinished(database.drop);
  const [one, other, third] = await Promise.all([openService(database), openService(database), openService(database)]);
  onTestFinished(async () => void (await Promise.all([one.close(), other.close(), third.close()])));
  await Promise.all([one, other, third].map(({ jobs }) => jobs.startWorker()));
  const heard = vi.fn();
  other.store.onChange(heard);
  const imports = await Promise.all([one, third].map(({ store }) => importRows(store, "d", [DOUBLE])));
  expect(imports.map(({ added }) => added).sort()).toEqual([0, 1]);
  await disableTest(one.store, { dataset: "d", id: "double" }, testId({ input: "0\n", output: "0\n" }));
  await deleteDataset(one.store, "d");
  const changes = [[{ dataset: "d" }], [{ dataset: "d", id: "double" }], [{ dataset: "d" }]];
  await vi.waitFor(() => expect(heard.mock.calls).toEqual(changes), PATIENT);
});

test.runIf(HAS_POSTGRES)("a process that freezes in a transaction loses its locks", async () => {
  const database = await createDatabase("postgres");
  const store = await openStore(database);
  onTestFinished(() => store.close().then(database.drop));
  const lock = "select pg_advisory_xact_lock(1)";
  const frozen = store.transaction(async ({ query }) => {
    expect(await query("show idle_in_transaction_session_timeout", [], "array")).toEqual([["30s"]]);
    await query(`${lock}; set local idle_in_transaction_session_timeout = 50`, [], "array");
    await store.query(lock, [], "array");
  });
  await expect(frozen).rejects.toMatchObject({ code: "unavailable" });
});

// One race seldom shows a deadlock.
test.runIf(HAS_POSTGRES)("processes that create the queue at once take turns", { repeats: 7 }, async () => {
  const database = await createDatabase("postgres");
  onTestFinished(database.drop);
  const stores = await Promise.all(Array.from({ length: 6 }, () => openStore(database)));
  const opened = await Promise.allSettled(stores.map((store) => openQueue(store).then((queue) => queue.close())));
  await Promise.all(stores.map((store) => store.close()));
  expect(opened.filter(({ status }) => status === "rejected")).toEqual([]);
});

test.runIf(HAS_POSTGRES)("two workers, one killed half-way, make the suites of an undisturbed run", async () => {
  const database = await createDatabase("postgres");
  onTestFinished(database.drop);
  const home = new Home({ DATABASE_URL: database.databaseUrl, NEARMISS_WORKERS: "1" });
  const service = await openService(database);
  onTestFinished(() => home.close().then(service.close));
  const { store, jobs, sandbox } = service;
  await importRows(store, "d", clamps(5));
  const { id } = await jobs.submit({ dataset: "d", settings });

  const owners = async () => new Set((await store.db.select().from(jobItems)).flatMap(({ owner }) => owner ?? [])).size;
  const doomed = home.start(["worker"]);
  await vi.waitFor(async () => expect(await owners()).toBe(1), PATIENT);
  // Stopped, it keeps its problems until the other worker has started too.
  doomed.child.kill("SIGSTOP");
  home.start(["worker"]);
  await vi.waitFor(async () => expect(await owners()).toBe(2), PATIENT).finally(() => doomed.stop("SIGKILL"));

  const states = await collect(jobs.watch(id, new AbortController().signal));
  expect(states.at(-1)).toMatchObject({ state: "done", problems: { done: 5 } });
  expect((await listJobItems(store, id)).problems.map(({ attempts }) => attempts)).toContain(2);
  const given = await collect(streamProblems(store, "d", { suite: "original" }));
  const calm = await Promise.all(given.map(({ problem }) => evolveProblem(problem, settings, { sandbox })));
  const evolved = await collect(streamProblems(store, "d"));
  expect(evolved.map(({ version, problem }) => [version, problem.tests])).toEqual(
    calm.map(({ suite }) => [1, suite?.tests]),
  );
});

test.runIf(CAN_START_POSTGRES)("PostgreSQL restarted under load gives no wrong reward, and loses no job", async () => {
  const cluster = await startCluster();
  onTestFinished(cluster.remove);
  const home = new Home({ DATABASE_URL: cluster.url });
  const store = await openStore({ home: home.folder, databaseUrl: cluster.url });
  onTestFinished(() => home.close().then(store.close));
  await importRows(store, "d", [DOUBLE, { ...DOUBLE, id: "cold" }]);
  await importRows(store, "job", clamps(2));
  const server = await home.serve();
  const grade = (id: string) => server.request("/grade", { problem: `d:${id}`, code: HALF_RIGHT, cache: false });
  await grade("double");

  const rewards: unknown[] = [];
  let loaded = true;
  const load = (async () => {
    while (loaded) rewards.push((await grade("double")).body.reward);
  })();
  const job = (await server.request("/jobs", { dataset: "job", settings })).body;
  await cluster.crash();
  await expect(store.ping()).rejects.toMatchObject({ code: "unavailable" });
  expect(await grade("cold")).toMatchObject({ status: 503, body: { error: { code: "unavailable" } } });
  expect((await grade("double")).body.reward).toBe(0.5);
  await cluster.start();
  await vi.waitFor(async () => expect((await grade("cold")).body.reward).toBe(0.5), PATIENT);
  loaded = false;
  await load;
  expect(new Set(rewards)).toEqual(new Set([0.5]));

  expect(JSON.parse(await home.ok("jobs", "watch", String(job.id), "--json", "--url", server.url)).problems.done).toBe(
    2,
  );
  expect((await collect(streamProblems(store, "job"))).map(({ version }) => version)).toEqual([1, 1]);
  await disableTest(store, { dataset: "d", id: "double" }, testId({ input: "3\n", output: "6\n" }));
  await vi.waitFor(async () => expect((await grade("double")).body).toMatchObject({ suite: 1, total: 3 }), PATIENT);
});
