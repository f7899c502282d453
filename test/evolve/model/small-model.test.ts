import { type ChildProcess, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { Home } from "../../support/home.js";

/** A Python that has transformers and torch. `.ci/install-trainers` makes one. */
const PYTHON = process.env.NEARMISS_TEST_TRAINERS_PYTHON ?? "";
const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

const PROBLEM = {
  id: "rows",
  statement:
    "Print the side of the field plus k.\n\nInput\nThe only line contains integers n and k (1 ≤ n ≤ 400, 1 ≤ k ≤ 50). It is guaranteed that the n trees fill a field with as many rows as columns.",
  tests: [
    { input: "9 1\n", output: "4\n" },
    { input: "25 7\n", output: "12\n" },
  ],
  solutions: [{ code: "n, k = map(int, input().split())\nprint(round(n ** 0.5) + k)", label: "correct" }],
};

describe.skipIf(!PYTHON)("with NEARMISS_TEST_TRAINERS_PYTHON", () => {
  const home = new Home();
  let server: ChildProcess | undefined;
  afterAll(async () => {
    server?.kill("SIGKILL");
    await home.close();
  });

  function serveModel(): Promise<string> {
    const options = "--host 127.0.0.1 --port 0 --device cpu --dtype float32 --log-level info".split(" ");
    const env = { ...process.env, OMP_NUM_THREADS: "1" };
    const child = spawn(join(dirname(PYTHON), "transformers"), ["serve", MODEL, ...options], { env });
    server = child;
    let log = "";
    return new Promise((resolve, reject) => {
      child.stdout.resume();
      child.stderr.on("data", (text) => {
        log += text;
        const url = /running on .*?(http:\/\/127\.0\.0\.1:\d+)\s/.exec(log)?.[1];
        if (url) resolve(`${url}/v1`);
      });
      child.once("error", reject).once("close", () => reject(new Error(`the model's server ended: ${log}`)));
    });
  }

  async function evolved(dataset: string, ...options: string[]) {
    await home.ok("import", home.write("problems.jsonl", [PROBLEM]), "--dataset", dataset);
    const job = JSON.parse(await home.ok("evolve", dataset, "--rounds", "1", "--json", ...options));
    await home.ok("export", dataset, "--out", `${dataset}.jsonl`);
    return { job, tests: JSON.parse(readFileSync(join(home.folder, `${dataset}.jsonl`), "utf8")).tests };
  }

  it("a job against a real, poor model ends with the suite of the free search", { timeout: 900_000 }, async () => {
    await home.serve([], { OPENAI_BASE_URL: await serveModel(), OPENAI_API_KEY: undefined });
    const paid = await evolved("paid", "--model", MODEL, "--reply-tokens", "96");
    const tokensOf = (step: string) => paid.job.totals.proposers.find(({ name }) => name === step)?.tokens;
    expect(paid.job).toMatchObject({ state: "done", problems: { done: 1, failed: 0 } });
    expect(Math.min(tokensOf("spec"), tokensOf("second_opinion"))).toBeGreaterThan(100);
    expect(paid.tests).toEqual((await evolved("free")).tests);
  });
});
