import { execFile } from "node:child_process";
import { delimiter } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../src/domain/package-path.js";
import { Home } from "../support/home.js";

/** A Python that has the trainers' packages. `.ci/install-trainers` makes one. */
const PYTHON = process.env.NEARMISS_TEST_TRAINERS_PYTHON ?? "";
const MINUTES = 60_000;

describe.skipIf(!PYTHON)("with NEARMISS_TEST_TRAINERS_PYTHON", () => {
  const home = new Home();
  const folders = ["clients/python", "clients/python/tests"].map((folder) => packagePath(folder));
  const env = { ...home.env, PYTHONPATH: folders.join(delimiter), OMP_NUM_THREADS: "1" };
  let url: string;

  beforeAll(async () => {
    ({ url } = await home.serve());
    const tests = [2, 5].map((n) => ({ input: `${n}\n`, output: `${2 * n}\n` }));
    await home.ok("import", home.write("problems.jsonl", [{ id: "double", tests }]), "--dataset", "client");
  });
  afterAll(() => home.close());

  test("the frameworks' own reward code gets the right rewards", { timeout: 10 * MINUTES }, async ({ signal }) => {
    const args = ["-m", "unittest", "discover", "-s", packagePath("clients/python/tests/frameworks")];
    const { stderr } = await promisify(execFile)(PYTHON, args, {
      signal,
      cwd: home.folder,
      env: { ...env, NEARMISS_URL: url },
    });
    expect(stderr).toMatch(/^Ran [1-9]\d* tests.*\n\nOK$/m);
  });

  test("the TRL example trains against a server of its own", { timeout: 10 * MINUTES }, async ({ signal }) => {
    const args = [packagePath("clients/python/examples/trl_grpo.py"), "--steps", "2", "--group", "2"];
    const { stdout } = await promisify(execFile)(PYTHON, args, { signal, cwd: home.folder, env });
    expect(stdout).toMatch(/^step 2: mean reward [01]\.\d+, gradient norm \d/m);
  });
});
