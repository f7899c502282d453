import { readFileSync } from "node:fs";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { packagePath } from "../../src/domain/package-path.js";
import { Home, type Server } from "../support/home.js";
import { CLAMP } from "../support/problems.js";
import { CHROMIUM, launchBrowser } from "./browser.js";

const right = (code: string) => ({ code, label: "correct" });
const PROMISE = "It is guaranteed that n is the size of a chess team.";
const statement = "Return n, but never less than 10 or more than 50.\n\nConstraints:\n0 <= n <= 100";
const UNREAD = { ...CLAMP, id: "unread", statement: `${statement}\n${PROMISE}` };
const MISLABELLED = "def clamp(n):\n    return max(10, n)\n";
const DISPUTED = { ...CLAMP, id: "disputed", statement, solutions: [...CLAMP.solutions, right(MISLABELLED)] };
const ANY_SPLIT = {
  id: "split",
  statement: "Read n (2 <= n <= 20). Print two positive integers that add up to n. If there are several, print any.",
  tests: [4, 7].map((n) => ({ input: `${n}\n`, output: `1 ${n - 1}\n` })),
  solutions: [right("print(1, int(input()) - 1)")],
};
const OTHER_SPLIT = "print(int(input()) - 1, 1)";
const CHECKER = "def check(input, output, expected):\n    return sum(map(int, output.split())) == int(input)\n";
const LOOPS = "def clamp(n):\n    while n > 50:\n        pass\n    return max(10, n)\n";
const TIMES_OUT = {
  ...CLAMP,
  id: "times-out",
  statement,
  time_limit_ms: 100,
  solutions: [...CLAMP.solutions, { code: LOOPS, label: "wrong" }],
};
const TILES = readFileSync(packagePath("datasets/starter.jsonl"), "utf8")
  .split("\n")
  .filter((row) => row.includes('"tile-border"'))
  .map((row) => JSON.parse(row));

describe.skipIf(!CHROMIUM)("a curator's work, in Chromium", () => {
  const home = new Home();
  const faults: string[] = [];
  let server: Server;
  let browser: Browser;
  let page: Page;

  const press = (name: string, within: Page | Locator = page) => within.getByRole("button", { name }).first().click();
  const shows = (text: string | RegExp, within: Page | Locator = page) => within.getByText(text).first().waitFor();
  const visit = (path: string) => page.goto(`${server.url}/#/datasets/d${path}`);
  const problem = async (id: string) => (await server.request(`/datasets/d/problems/${id}`)).body;

  /** The page is drawn afresh once the problem has been evolved again. */
  async function save(within: Page | Locator = page) {
    const title = await page.locator("h1").elementHandle();
    await press("Save and evolve again", within);
    await title?.waitForElementState("hidden");
  }

  beforeAll(async () => {
    [server, browser] = await Promise.all([home.serve(), launchBrowser()]);
    page = await browser.newPage();
    page.setDefaultTimeout(150_000);
    page.on("pageerror", (error) => faults.push(error.message));
    const rows = [UNREAD, DISPUTED, ANY_SPLIT, TIMES_OUT, ...TILES].map((row) => JSON.stringify(row)).join("\n");
    await server.request("/datasets/d/import?check=0", rows, { headers: { "content-type": "application/jsonl" } });
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.close(), home.close()]));

  it("follows a job from the dataset's page, and queues the most harmful problem first", async () => {
    await visit("?tab=review");
    await shows("No problem needs a person");
    await server.request("/jobs", { dataset: "d", settings: { rounds: 1, max_tests: 8 } });
    await shows(/Job 1 is running/);
    await page.getByText(/Job 1 is running/).waitFor({ state: "detached" });
    const queue = () => page.locator("a.id").allTextContents();
    await expect.poll(queue, { timeout: 30_000 }).toEqual(["split", "disputed", "unread"]);
  });

  it.each(["tile-border", "times-out"])("draws no cell of %s's kill matrix that /grade contradicts", async (name) => {
    await visit(`/problems/${name}`);
    await shows(name, page.locator("h1"));
    await page.getByRole("grid").waitFor();
    const { report } = (await server.request(`/datasets/d/problems/${name}/report`)).body;
    const drawn = await page.locator("[role=grid] tr[data-solution]").evaluateAll((rows) =>
      rows.map((row) => ({
        id: row.dataset.solution,
        cells: [...row.querySelectorAll("td[aria-label]")].map((cell) => cell.ariaLabel ?? ""),
      })),
    );
    const programs = [...report.references, ...report.faults];
    expect(drawn.map(({ id }) => id).sort()).toEqual(programs.map(({ id }) => id).sort());
    // Each C++ mutant costs a compilation, so two stand for the rest.
    const mutants = programs.filter(({ origin, language }) => origin === "mutant" && language === "cpp").slice(2);
    for (const { id, language, code } of programs.filter((program) => !mutants.includes(program))) {
      const { tests } = (await server.request("/grade", { problem: `d:${name}`, language, code, max_timeouts: 99 }))
        .body;
      const cells = drawn.find((row) => row.id === id)?.cells ?? [];
      expect(cells).toHaveLength(tests.length);
      for (const cell of cells.filter((label) => !label.includes("not run"))) {
        const { verdict } = tests[Number(/\d+$/.exec(cell))];
        expect(cell).toContain(verdict === "accepted" ? " passes " : " fails ");
      }
    }
  });

  it("opens a rejected solution to the test that it fails, and settles that with a checker", async () => {
    await visit("?tab=audit");
    const file = home.write("right.jsonl", [{ problem_id: "split", ...right(OTHER_SPLIT) }]);
    await page.getByLabel("Solutions file").setInputFiles(file);
    await press("Run the audit");
    await page.getByText("Rejects 1 right solution").click();
    await page.locator(".notes .item > summary").click();
    await shows(OTHER_SPLIT);
    await shows("3 1", page.locator(".notes dd"));
    await page.getByRole("tab", { name: "Problems" }).click();
    await shows("0 / 1", page.getByRole("row", { name: /^split/ }));

    await page.getByRole("tab", { name: "Review" }).click();
    await page.getByRole("link", { name: "Write a checker" }).click();
    await page.getByLabel("The checker's code").fill("def check(input, output, expected):\n    return False");
    await press("Save and evolve again");
    await shows("refuses a test's own expected output");
    await page.getByLabel("The checker's code").fill(CHECKER);
    await save();
    expect((await server.request("/grade", { problem: "d:split", code: OTHER_SPLIT })).body.reward).toBe(1);
  });

  it("goes on to a dispute, and chooses its right side", async () => {
    await page.getByRole("link", { name: "Next to review (2 left)" }).click();
    const side = page.locator(".pair > .stack").filter({ has: page.getByText("50", { exact: true }) });
    await press("This answer is right…", side);
    await save(page.getByRole("dialog"));
    const { solutions, summary } = await problem("disputed");
    expect(solutions[1]).toMatchObject({ code: MISLABELLED, label: "wrong" });
    expect(summary).toMatchObject({ flags: [], wrong_caught: 1 });
  });

  it("goes on to an unread sentence, and settles it with a rule", async () => {
    await page.getByRole("link", { name: "Next to review (1 left)" }).click();
    await shows("size of a chess team", page.locator(".statement mark"));
    await press("Add a rule");
    await page.keyboard.type("m <= 60");
    await shows(/Rule \d+: no value is named m/);
    await page.locator("[aria-invalid]").fill("n <= 60");
    await page.getByLabel("The rules below say this").check();
    const samples = page.getByRole("group", { name: "Sample inputs" }).locator("pre");
    await samples.first().waitFor();
    for (const sample of await samples.allTextContents()) expect(Number(/\d+/.exec(sample))).toBeLessThanOrEqual(60);
    await save();
    await shows("60", page.getByRole("table", { name: "Bounds" }));
    expect((await problem("unread")).summary.flags).toEqual([]);
    await page.getByRole("link", { name: "Back to the queue" }).click();
    await shows("No problem needs a person");
  });
});
