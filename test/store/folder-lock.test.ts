import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/domain/package-path.js";
import { DatabaseLockedError, lockFolder } from "../../src/store/folder-lock.js";
import { readProblem } from "../../src/store/problems.js";
import { blobs, staged } from "../../src/store/schema.js";
import { openStore } from "../../src/store/store.js";
import { importRows } from "./databases.js";

const folder = mkdtempSync(join(tmpdir(), "nearmiss-test-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("one of many takers gets the lock, however deep the folder lies", async () => {
  const home = join(folder, "deep".repeat(50));
  for (let turn = 0; turn < 3; turn++) {
    const takers = await Promise.allSettled(Array.from({ length: 8 }, () => lockFolder(home)));
    const refusals = takers.flatMap((taker) => (taker.status === "rejected" ? [taker.reason] : []));
    expect(refusals).toEqual(Array(7).fill(expect.any(DatabaseLockedError)));
    for (const taker of takers) if (taker.status === "fulfilled") taker.value();
  }
});

test("a killed owner's database is taken over, with what it committed and none of its open import", async () => {
  const home = join(folder, "home");
  const built = (name: string) => JSON.stringify(pathToFileURL(packagePath("dist/store", name)));
  const script = `
    const store = await (await import(${built("store.js")})).openStore({ home: ${JSON.stringify(home)} });
    const { importDataset } = await import(${built("import.js")});
    const problem = (id) => ({ id, tests: [{ input: id, output: "1" }], solutions: [] });
    await importDataset(store, "whole", {}, (stage) => stage.addProblem(problem("a")));
    await importDataset(store, "half", {}, async (stage) => {
      for (let id = 0; id < 600; id++) await stage.addProblem(problem(String(id)));
      console.log("half-way");
      await new Promise(() => {});
    });`;
  const owner = spawn(process.execPath, ["--input-type=module", "-e", script], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void owner.kill("SIGKILL"));
  await once(owner.stdout, "data");
  await expect(openStore({ home })).rejects.toBeInstanceOf(DatabaseLockedError);
  owner.kill("SIGKILL");
  await once(owner, "exit");

  const store = await openStore({ home });
  onTestFinished(() => store.close());
  const { problem } = await readProblem(store, { dataset: "whole", id: "a" });
  await expect(readProblem(store, { dataset: "half", id: "0" })).rejects.toThrow("no dataset");
  expect(await importRows(store, "whole", [problem])).toMatchObject({ unchanged: 1 });
  expect([await store.db.$count(staged), await store.db.$count(blobs)]).toEqual([0, 3]);
});
