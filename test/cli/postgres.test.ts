import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CAN_START_POSTGRES, startCluster } from "../store/databases.js";
import { Home, type Server } from "../support/home.js";
import { CLAMP, DOUBLE, HALF_RIGHT, RIGHT } from "../support/problems.js";

describe.runIf(CAN_START_POSTGRES)("a home that has been copied to PostgreSQL", () => {
  const home = new Home();
  const odd = { ...DOUBLE, id: "odd", tests: [{ input: "\0\ud800\\\n", output: "x" }] };
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  let exported: string;
  let server: Server;

  const upload = (to: Server, dataset: string, rows: unknown[]) =>
    to.request(`/datasets/${dataset}/import`, rows.map((row) => JSON.stringify(row)).join("\n"));
  const copy = () => home.run(["copy-to-postgres"], { DATABASE_URL: cluster.url });
  const grade = (problem: string, code: string) => server.request("/grade", { problem, code, cache: false });

  beforeAll(async () => {
    const embedded = await home.serve(["--no-worker"]);
    cluster = await startCluster();
    await upload(embedded, "d", [DOUBLE, CLAMP, odd]);
    await upload(embedded, "d", [{ ...DOUBLE, tests: DOUBLE.tests.slice(0, 2) }]);
    exported = (await embedded.request("/datasets/d/export")).body;
    await upload(embedded, "unfinished", [DOUBLE]);
    await embedded.request("/jobs", { dataset: "unfinished", settings: { rounds: 0 } });
    await embedded.stop();
    const { code, stderr } = await copy();
    expect(code, stderr).toBe(0);
    server = await home.serve([], { DATABASE_URL: cluster.url });
  });
  afterAll(async () => {
    await home.close();
    await cluster.remove();
  });

  test("keeps its content and its version numbers, and takes new imports", async () => {
    expect(exported).toContain("clamp");
    expect((await server.request("/datasets/d/export")).body).toEqual(exported);
    expect((await grade("d:double@0", HALF_RIGHT)).body).toMatchObject({ reward: 0.5 });
    expect((await grade("d:double", HALF_RIGHT)).body).toMatchObject({ reward: 1, suite: 1 });
    expect((await upload(server, "cold", [DOUBLE])).status).toBe(200);
  });

  test("goes on with its unfinished job", async () => {
    await expect.poll(async () => (await server.request("/jobs/1")).body.state, { timeout: 60_000 }).toBe("done");
  });

  test("is not copied over", async () => {
    expect(await copy()).toMatchObject({ code: 1, stderr: expect.stringContaining("already holds") });
  });

  test("grades cached problems while the database is away, refuses the rest, and recovers", async () => {
    await grade("d:double", RIGHT);
    await cluster.crash();
    expect((await grade("d:double", RIGHT)).body).toMatchObject({ reward: 1 });
    expect(await grade("d:odd", RIGHT)).toMatchObject({ status: 503, body: { error: { code: "unavailable" } } });
    expect((await server.request("/metrics")).body).toMatch(/^nearmiss_database_up 0$/m);
    await cluster.start();
    await expect.poll(async () => (await grade("d:odd", "print('x')")).status, { timeout: 60_000 }).toBe(200);
  });
});
