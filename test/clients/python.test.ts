import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { packagePath } from "../../src/domain/package-path.js";
import { Home } from "../support/home.js";

const home = new Home({ NEARMISS_TOKEN: "token-for-the-client-tests" });
afterAll(() => home.close());

test("the Python client's own tests pass against a real server", async () => {
  const { url } = await home.serve([], { NEARMISS_MAX_BATCH: "100", NEARMISS_MAX_BODY_MB: "1" });
  const tests = [
    { input: "2\n", output: "4\n" },
    { input: "5\n", output: "10\n" },
  ];
  await home.ok("import", home.write("problems.jsonl", [{ id: "double", tests }]), "--dataset", "client");
  const { stderr } = await promisify(execFile)(
    process.env.NEARMISS_PYTHON || "python3",
    ["-B", "-m", "unittest", "discover", "--start-directory", "tests"],
    { cwd: packagePath("clients/python"), env: { ...home.env, NEARMISS_URL: url } },
  );
  expect(stderr).toMatch(/^Ran [1-9]\d* tests.*\n\nOK$/m);
});
