import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { evolveSettingsSchema } from "../../src/domain/evolve-settings.js";
import { solutionId } from "../../src/domain/program.js";
import type { CallTest } from "../../src/domain/test.js";
import { evolveItem } from "../../src/jobs/evolve-item.js";
import { type Claim, claimItem, recoverItems } from "../../src/jobs/item-states.js";
import { createJobs } from "../../src/jobs/jobs.js";
import { MAX_ATTEMPTS, openQueue, type Queue } from "../../src/jobs/queue.js";
import { openService, type Service } from "../../src/service/service.js";
import { attachPrograms, disableTest, testId } from "../../src/store/curation.js";
import { deleteDataset } from "../../src/store/datasets.js";
import { listJobItems, readJob } from "../../src/store/job-list.js";
import { readProblem } from "../../src/store/problems.js";
import { listReports } from "../../src/store/reports.js";
import { keepRollouts } from "../../src/store/rollouts.js";
import { failure, KEY, loopbackModel } from "../model/loopback-model.js";
import { collect, createDatabase, DATABASES, importRows } from "../store/databases.js";
import { CLAMP, DOUBLE, NO_UPPER_BOUND } from "../support/problems.js";

const python = (code: string) => ({ language: "python" as const, code });
const PRUNE = { rounds: 0 };
const SEARCH = { rounds: 1 };

describe.each(DATABASES)("jobs on the %s database", (kind) => {
  let database: Awaited<ReturnType<typeof createDatabase>>;
  let service: Service;
  let queue: Queue;
  beforeAll(async () => {
    database = await createDatabase(kind);
    service = await openService({ ...database, workers: 1 });
    queue = await openQueue(service.store);
  });
  afterAll(async () => {
    await queue.close();
    await service.close();
    await database.drop();
  });

  const submit = (dataset: string, settings: object, more = {}) =>
    service.jobs.submit({ dataset, settings: evolveSettingsSchema.parse(settings), ...more });
  const items = async (id: number) => (await listJobItems(service.store, id)).problems;
  const latest = (dataset: string, id = "clamp") => readProblem(service.store, { dataset, id });
  const inputs = async (dataset: string) =>
    (await latest(dataset)).problem.tests.map((one) => (one as CallTest).args[0] as number);

  /** Works until the job ends. Between calls there is no worker, so a test can look at a job that waits. */
  async function finish(id: number) {
    const jobs = createJobs(service);
    await jobs.startWorker();
    await collect(jobs.watch(id, new AbortController().signal)).finally(jobs.close);
    return readJob(service.store, id);
  }
  const evolve = async (...request: Parameters<typeof submit>) => finish((await submit(...request)).id);

  test("evolves once for the same settings and solutions, and names exposed rollouts", async () => {
    const { store } = service;
    await importRows(store, "loop", [CLAMP]);
    expect((await evolve("loop", PRUNE)).problems).toMatchObject({ total: 1, done: 1 });
    const { version } = await latest("loop");
    expect(await importRows(store, "loop", [CLAMP])).toMatchObject({ unchanged: 1 });
    expect(await submit("loop", PRUNE)).toMatchObject({ state: "done", problems: { total: 1, skipped: 1 } });
    expect((await latest("loop")).version).toBe(version);

    const rollout = { ...python(NO_UPPER_BOUND), version, passed: 3, total: 3 };
    await keepRollouts(store, { dataset: "loop", id: "clamp" }, [rollout], 8);
    expect((await evolve("loop", PRUNE)).problems).toMatchObject({ done: 1 });
    const job = await evolve("loop", SEARCH);
    expect(job.totals).toMatchObject({ outcomes: { hardened: 1 }, exposed_rollouts: 1 });
    expect((await items(job.id))[0]?.result?.exposed_rollouts).toEqual([solutionId(rollout)]);
    expect((await evolve("loop", PRUNE, { force: true })).problems).toMatchObject({ done: 1 });
    expect((await latest("loop")).summary.outcome).toBe("hardened");
  });

  test("leaves out disabled tests, and checks evolved ones against a new validator or reference", async () => {
    const { store } = service;
    const ref = { dataset: "curated", id: "clamp" };
    await importRows(store, "curated", [CLAMP]);
    await evolve("curated", SEARCH);
    const unwanted = (await latest("curated")).problem.tests.find((one) => one.provenance?.round) as CallTest;
    await disableTest(store, ref, testId(unwanted));
    const again = await evolve("curated", SEARCH);
    expect((await items(again.id))[0]?.result).toMatchObject({ outcome: "hardened", tests_before: CLAMP.tests.length });
    await evolve("curated", { ...SEARCH, restart: true });
    expect(await inputs("curated")).not.toContain(unwanted.args[0]);
    expect(Math.max(...(await inputs("curated")))).toBeGreaterThan(50);

    const mended = { ...CLAMP, solutions: [{ code: NO_UPPER_BOUND, label: "correct" }] };
    await importRows(store, "curated", [mended]);
    expect((await evolve("curated", PRUNE)).totals.outcomes.flagged).toBeUndefined();
    const answers = (await latest("curated")).problem.tests.map((one) => (one as CallTest).expected);
    expect(answers).toEqual((await inputs("curated")).map((n) => Math.max(10, n)));

    await attachPrograms(store, ref, { validator: python("def validate(input):\n    return input[0] in (3, 20, 30)") });
    expect((await evolve("curated", PRUNE)).problems.done).toBe(1);
    expect((await inputs("curated")).filter((n) => ![3, 20, 30].includes(n))).toEqual([]);
  });

  test("the same request joins its job, and resumes it after a cancel", async () => {
    await importRows(service.store, "stop", [CLAMP, DOUBLE]);
    await expect(submit("stop", PRUNE, { problems: ["none"] })).rejects.toThrow('has no problem "none"');
    const { id } = await submit("stop", PRUNE);
    expect(await submit("stop", PRUNE)).toMatchObject({ id, problems: { total: 2, waiting: 2 } });
    const claim = (await claimItem(service.store, queue)) as Claim;
    expect((await service.jobs.cancel(id)).state).toBe("cancelled");
    await evolveItem(claim, { ...service, queue, signal: new AbortController().signal });
    expect([await claimItem(service.store, queue), (await latest("stop")).summary.outcome]).toEqual([undefined, null]);
    await importRows(service.store, "stop", [{ ...DOUBLE, id: "late" }]);
    expect(await evolve("stop", PRUNE)).toMatchObject({ id, state: "done", problems: { total: 3, done: 3 } });
  });

  test("a problem that runs twice is published once", async () => {
    await importRows(service.store, "twice", [CLAMP]);
    const { id } = await submit("twice", PRUNE, { force: true });
    const claim = (await claimItem(service.store, queue)) as Claim;
    await Promise.all([1, 2].map(() => evolveItem(claim, { ...service, queue, signal: new AbortController().signal })));
    const { version, key } = await latest("twice");
    expect([version, (await listReports(service.store, key)).length]).toEqual([1, 1]);
    expect(await readJob(service.store, id)).toMatchObject({ state: "done", totals: { tests_before: 3 } });
  });

  test("takes over a dead worker's problem, gives up on one that keeps killing them, and resumes it", async () => {
    await importRows(service.store, "deadly", [CLAMP]);
    const { id } = await submit("deadly", PRUNE);
    const dead = { ...service.store, owner: 1 };
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      const claim = await vi.waitUntil(() => claimItem(dead, queue), { timeout: 60_000 });
      expect(claim).toMatchObject({ ref: { id: "clamp" }, attempt });
      await recoverItems(service.store, queue, []);
    }
    expect(await items(id)).toMatchObject([{ state: "failed", error: "its worker died (the last of 5 attempts)" }]);
    await service.jobs.resume(id);
    expect((await finish(id)).problems).toMatchObject({ done: 1, failed: 0 });
  });

  test("a worker that stops hands its problem back, and a deleted dataset's work is dropped", async () => {
    await importRows(service.store, "left", [CLAMP]);
    const { id } = await submit("left", SEARCH);
    const jobs = createJobs(service);
    const claimed = new Promise((resolve) => onTestFinished(service.store.onJob(resolve)));
    await jobs.startWorker();
    await claimed;
    await jobs.close();
    expect(await items(id)).toMatchObject([{ state: "waiting", attempts: 0 }]);
    await deleteDataset(service.store, "left");
    expect(await claimItem(service.store, queue)).toBeUndefined();
    await expect(readJob(service.store, id)).rejects.toThrow(`there is no job ${id}`);
  });

  test("a refusing model stops the job, and a resumed job keeps count of its tokens", async () => {
    let refusing = true;
    const model = await loopbackModel(() => (refusing ? failure(401, "wrong key") : "No idea."));
    vi.stubEnv("OPENAI_BASE_URL", model.url);
    vi.stubEnv("OPENAI_API_KEY", KEY);
    onTestFinished(() => void vi.unstubAllEnvs());
    await importRows(service.store, "model", [{ ...CLAMP, solutions: [] }]);
    const settings = { ...SEARCH, model: "any", samples: 3 };
    const refused = await evolve("model", settings);
    expect(refused).toMatchObject({
      state: "failed",
      error: expect.stringContaining("OPENAI_API_KEY"),
      problems: { waiting: 1 },
    });

    refusing = false;
    model.received.length = 0;
    const resumed = await evolve("model", settings);
    const paid = model.received.length;
    expect(resumed).toMatchObject({ id: refused.id, state: "done", tokens: 100 * paid });
    expect((await evolve("model", settings, { force: true })).tokens).toBe(0);
    expect([paid > 0, model.received.length]).toEqual([true, paid]);
  });
});
