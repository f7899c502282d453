import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { failure, KEY, loopbackModel } from "../../model/loopback-model.js";
import { Home } from "../../support/home.js";
import { DOUBLE } from "../../support/problems.js";

const home = new Home();
afterAll(() => home.close());

it("stops a job on a wrong key, resumes it, pays nothing twice, and never stores the key", async () => {
  let refusing = true;
  const validator = "```python\ndef validate(input):\n    return int(input) >= 0\n```";
  const { url, received } = await loopbackModel(({ prompt }) => {
    if (refusing) return failure(401, `Incorrect API key provided: ${KEY}`);
    return prompt === "Validate." ? validator : "";
  });
  const server = await home.serve([], { OPENAI_BASE_URL: url, OPENAI_API_KEY: KEY });
  await home.ok("import", home.write("problems.jsonl", [DOUBLE]), "--dataset", "paid");
  mkdirSync(join(home.folder, "prompts"));
  home.write("prompts/validator.md", "Validate.");
  const command = [
    "evolve",
    "paid",
    "--model",
    "loopback",
    "--method",
    "robusttests",
    "--rounds",
    "1",
    "--prompts",
    "prompts",
  ];

  const refused = await home.run(command);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("check OPENAI_API_KEY") });

  refusing = false;
  expect(await home.ok(...command)).toMatch(/validator.*100/);
  const requests = received.length;
  await home.ok(...command, "--max-tests", "39");
  expect(received).toHaveLength(requests);
  await home.ok("export", "paid", "--out", "out.jsonl");
  expect(JSON.parse(readFileSync(join(home.folder, "out.jsonl"), "utf8")).validator.written_by).toBe("loopback");

  expect(JSON.stringify([refused, await server.stop()])).not.toContain(KEY);
  const files = readdirSync(home.folder, { recursive: true, encoding: "utf8" }).map((name) => join(home.folder, name));
  expect(files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(KEY))).toEqual([]);
});
