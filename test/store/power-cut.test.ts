import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/domain/package-path.js";
import { readProblem } from "../../src/store/problems.js";
import { readRollouts } from "../../src/store/rollouts.js";
import { openStore, type Store } from "../../src/store/store.js";
import { Home, type Server } from "../support/home.js";
import { DOUBLE, HALF_RIGHT } from "../support/problems.js";

/** A server on a disk that can lose its power. */
function machine() {
  const home = new Home({ NEARMISS_WORKERS: "1" });
  onTestFinished(() => home.close());
  const [live, synced] = ["live", "synced"].map((name) => join(realpathSync(home.folder), name));
  for (const folder of [live, synced]) mkdirSync(folder);
  const env = {
    NEARMISS_HOME: join(live, "new", "home"),
    NODE_OPTIONS: `--require ${JSON.stringify(packagePath("test/store/synced-disk.cjs"))}`,
    WATCHED_FOLDER: live,
    SYNCED_FOLDER: synced,
  };
  const read = (id: string) => (existsSync(join(synced, id)) ? readFileSync(join(synced, id)) : Buffer.alloc(0));

  function restore(id: string, folder: string) {
    mkdirSync(folder, { recursive: true });
    for (const [name, child, isFolder] of JSON.parse(read(id).toString() || "[]")) {
      if (isFolder) restore(child, join(folder, name));
      else writeFileSync(join(folder, name), read(child));
    }
  }

  let cuts = 0;
  return {
    home: env.NEARMISS_HOME,
    serve: () => home.serve(["--keep-rollouts", "--no-worker"], env),
    syncs: () => read("log").toString().split("\n").length,
    /** Makes syncs hang, until the function that it returns is called. */
    stall() {
      writeFileSync(join(synced, "stall"), "");
      const release = () => rmSync(join(synced, "stall"), { force: true });
      onTestFinished(release);
      return release;
    },
    hasStalled: () => existsSync(join(synced, "stalled")),
    /** Opens what the disk would hold if the power failed now. */
    async afterPowerCut() {
      const disk = join(home.folder, `cut-${cuts++}`);
      restore("root", disk);
      // The worst that a cut during start-up can leave.
      writeFileSync(join(disk, "new", "home", "database", "postmaster.pid"), "");
      const store = await openStore({ home: join(disk, "new", "home") });
      onTestFinished(store.close);
      return store;
    },
  };
}

async function add(server: Server, ...ids: string[]) {
  const rows = ids.map((id) => JSON.stringify({ ...DOUBLE, id })).join("\n");
  const headers = { "content-type": "application/octet-stream" };
  expect((await server.request("/datasets/d/import", rows, { headers })).status).toBe(200);
}

const stored = (store: Store, id: string) => readProblem(store, { dataset: "d", id });

test("what was acknowledged survives a power cut, and grades do not wait for the disk", async () => {
  const disk = machine();
  const server = await disk.serve();
  const ids = Array.from({ length: 12 }, (_, at) => `p${at}`);
  await add(server, ...ids);

  const before = disk.syncs();
  const items = ids.map((id) => ({ problem: `d:${id}`, code: HALF_RIGHT }));
  expect((await server.request("/grade/batch", { items })).status).toBe(200);
  // A route that needs the full token writes the recorded rollouts first.
  await server.request("/datasets");
  expect(disk.syncs() - before).toBeLessThan(ids.length / 2);
  const running = await disk.afterPowerCut();
  for (const id of ids) expect(await readRollouts(running, (await stored(running, id)).key)).toHaveLength(1);

  const release = disk.stall();
  const adding = add(server, "last");
  await expect.poll(disk.hasStalled, { timeout: 60_000 }).toBe(true);
  expect((await server.request("/grade", { ...items[0], cache: false })).body.reward).toBe(0.5);
  release();
  await adding;

  // A clean stop leaves nothing to replay from the log, so the tables' own files must be on the disk.
  await server.stop();
  const stopped = await disk.afterPowerCut();
  for (const id of [...ids, "last"]) expect((await stored(stopped, id)).problem.tests).toMatchObject(DOUBLE.tests);
});

test("a database that was copied into place is put on the disk before it is written to", async () => {
  const [source, disk] = [machine(), machine()];
  await (await openStore({ home: source.home })).close();
  const isLock = (path: string) => path === join(source.home, "lock");
  cpSync(source.home, disk.home, { recursive: true, filter: (path) => !isLock(path) });
  const server = await disk.serve();
  await add(server, "one");
  await server.stop("SIGKILL");
  expect((await stored(await disk.afterPowerCut(), "one")).problem.tests).toMatchObject(DOUBLE.tests);
});
