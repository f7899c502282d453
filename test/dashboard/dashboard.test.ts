import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { Home, type Server } from "../support/home.js";
import { CLAMP, DOUBLE, fenced, NO_UPPER_BOUND } from "../support/problems.js";
import { CHROMIUM, launchBrowser } from "./browser.js";

const [TOKEN, GRADE_TOKEN] = ["full+token/1", "grade-token"];
const HTML = `</pre></title><img src=x class=planted onerror="document.title='ran'"><script>document.title='ran'</script>`;
const DATASET = "a <b class=planted>set & more";
const MARKED = {
  ...CLAMP,
  id: `x/#?%${HTML}`,
  statement: `${HTML} ${CLAMP.statement}`,
  solutions: [...CLAMP.solutions, { code: `# ${HTML}\n${NO_UPPER_BOUND}`, label: "wrong" }],
};
const NO_REFERENCE = { id: "echo", statement: "Print the line.", tests: [{ input: HTML, output: HTML }] };
const UNSEEN = [
  { problem_id: MARKED.id, code: "def clamp(n):\n    return max(n, 10)\n", label: "wrong" },
  { problem_id: MARKED.id, code: "def clamp(n):\n    return sorted([10, n, 50])[1]\n", label: "correct" },
];
const SET = `/datasets/${encodeURIComponent(DATASET)}`;
const PROBLEM = `${SET}/problems/${encodeURIComponent(MARKED.id)}`;

// The tests follow one curator, in order, from an empty server to a shared report.
describe.skipIf(!CHROMIUM)("the dashboard, in Chromium", () => {
  const home = new Home({ NEARMISS_TOKEN: TOKEN, NEARMISS_GRADE_TOKEN: GRADE_TOKEN });
  const unseen = home.write("unseen.jsonl", UNSEEN);
  const faults: string[] = [];
  let server: Server;
  let browser: Browser;
  let page: Page;

  const press = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
  const shows = (text: string | RegExp, within: Page | Locator = page) => within.getByText(text).first().waitFor();
  const settled = () => page.locator("[aria-busy]").first().waitFor({ state: "detached" });
  const openTab = (name: string) => page.getByRole("tab", { name }).click();
  const importRows = async (dataset: string, rows: unknown[]) => {
    const body = rows.map((row) => JSON.stringify(row)).join("\n");
    const headers = { "content-type": "application/octet-stream" };
    expect((await server.request(`/datasets/${encodeURIComponent(dataset)}/import`, body, { headers })).status).toBe(
      200,
    );
  };

  async function visit(path: string) {
    await page.evaluate("document.querySelector('main')?.replaceChildren()");
    await page.evaluate(
      `history.pushState(null, "", ${JSON.stringify(`#${path}`)}); dispatchEvent(new Event("hashchange"))`,
    );
    await page.locator("h1").waitFor();
    await settled();
  }

  async function signIn(token: string) {
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
  }

  beforeAll(async () => {
    [server, browser] = await Promise.all([home.serve(), launchBrowser()]);
    page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !/status of 4\d\d/.test(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => {
      const url = request.url();
      if (
        [TOKEN, GRADE_TOKEN].some((token) => decodeURIComponent(url).includes(token)) ||
        !(url.includes(server.url) || url.startsWith("file:"))
      )
        faults.push(`asked for ${url}`);
    });
  });

  afterEach(async () => {
    expect(faults.splice(0)).toEqual([]);
    expect(await page.locator(".planted").count()).toBe(0);
  });

  afterAll(() => Promise.all([browser?.close(), home.close()]));

  it("serves its files with no token, under a strict policy, and nothing beside them", async () => {
    const { headers } = await fetch(server.url);
    expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; .*require-trusted-types-for/);
    expect(headers.get("content-security-policy")).not.toContain("unsafe");
    const again = await fetch(server.url, { headers: { "if-none-match": headers.get("etag") ?? "" } });
    expect(again.status).toBe(304);
    expect((await fetch(`${server.url}/assets/..%2Fcli%2Fmain.js`)).status).toBe(404);
  });

  it("asks for the token, and says what a wrong or a grade-only one cannot do", async () => {
    await page.goto(server.url);
    await signIn("wrong");
    await shows("this is not the server's token");
    await signIn(GRADE_TOKEN);
    await shows("This token can only grade");
    await visit("/live");
    await shows("Nothing graded since the server started");
    await press("Sign out");
    await signIn(TOKEN);
    await shows("Nothing graded since the server started");
    await visit("/");
    await shows("nearmiss import problems.jsonl");
  });

  it("imports a file, starts a job, and follows it to its end", async () => {
    await press("Import…");
    await page.getByLabel("Problems").setInputFiles(home.write("problems.jsonl", [MARKED, NO_REFERENCE]));
    await page.getByLabel("Dataset", { exact: true }).fill(DATASET);
    await press("Import");
    await shows("Read 2 problems, 4 tests and 2 solutions");
    await page.getByRole("link", { name: `Open ${DATASET}` }).click();
    await shows("These suites are as they were imported.");
    await press("Evolve…");
    await page.getByLabel("Rounds").fill("999");
    await press("Start the job");
    await shows("Rounds must be at most 100", page.getByRole("alert"));
    await page.getByLabel("Rounds").fill("1");
    await page.getByLabel("Most tests").fill("8");
    await press("Start the job");
    await shows("done", page.locator("h1"));
    await shows("no reference");
    await page.getByRole("img", { name: /faults caught, by round/ }).waitFor();
  });

  it("draws the report's kills, with details under the pointer and the keyboard", async () => {
    await page.getByRole("link", { name: MARKED.id }).click();
    const { report } = (await server.request(`${PROBLEM}/report`)).body;
    const wrong = report.faults.find((fault: { origin: string }) => fault.origin === "wrong");
    const name = `wrong solution ${wrong.id.slice(0, 6)}`;
    const inspector = page.getByRole("complementary");
    await shows(`# ${HTML}`, inspector.locator("ins"));
    await shows(wrong.exposed_by.input, inspector);

    const labels = await page.locator(".kill").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
    expect(labels).toHaveLength(report.faults.flatMap((fault: { killed_by: number[] }) => fault.killed_by).length);
    expect(labels.filter((label) => label?.startsWith(name)).sort()).toEqual(
      wrong.killed_by.map((at: number) => `${name} fails test ${at}`).sort(),
    );

    await page.getByRole("tab", { name: "Kill matrix" }).focus();
    await page.keyboard.press("Tab");
    expect(await page.locator(":focus").getAttribute("aria-label")).toContain(`${name} fails`);
    await page.keyboard.press("ArrowUp");
    await shows("it passes", inspector);
    await page.locator(".kill").last().hover();
    await shows("it fails", inspector);
  });

  it("shows HTML as text on every tab, in a narrow window too", async () => {
    await page.setViewportSize({ width: 380, height: 700 });
    for (const path of [SET, `${SET}/problems/echo`, PROBLEM]) {
      await visit(path);
      await page.getByRole("tab").first().focus();
      for (let left = await page.getByRole("tab").count(); left > 0; left--) {
        await page.keyboard.press("ArrowRight");
        await settled();
        expect(await page.locator(".planted, [role=alert]").count()).toBe(0);
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(380);
      }
    }
    await page.setViewportSize({ width: 1280, height: 720 });
    await openTab("Statement");
    expect(await page.locator(".statement").textContent()).toBe(MARKED.statement);
    expect(await page.title()).toContain(MARKED.id);
  });

  it("grades a pasted solution on the old suite and the new, and keeps no rollout", async () => {
    await openTab("Try a solution");
    await page.getByLabel("Solution", { exact: true }).fill(NO_UPPER_BOUND);
    await page.getByLabel("Reward").selectOption("binary");
    await page.keyboard.press("Control+Enter");
    const reward = (version: number) => page.getByRole("region", { name: `Version ${version}` }).locator(".value");
    expect([await reward(0).textContent(), await reward(1).textContent()]).toEqual(["1", "0"]);
    expect((await server.request(`${PROBLEM}/live`)).body.versions).toEqual([]);

    await visit("/grade");
    await page.getByLabel("Problem", { exact: true }).fill(`${DATASET}:echo`);
    await page.getByLabel("Solution", { exact: true }).fill(fenced("print(input() + '!')"));
    expect(await page.getByLabel("Language").inputValue()).toBe("python");
    await press("Grade");
    await shows(/^print\(input\(\) \+ '!'\)\s*$/, page.locator("pre"));
    expect((await server.request("/status")).body.graded).toBe(0);
    await shows(`${HTML}!`, page.getByRole("region", { name: "Version 0" }));
  });

  it("disables a test, shows the difference, and enables it again", async () => {
    await visit(PROBLEM);
    await press("Disable…");
    await page.getByLabel("Reason").fill(HTML);
    await press("Disable");
    await shows("version 0 → 2");
    await openTab("Versions");
    await shows("0 tests added, 1 removed");
    await openTab("Tests");
    await page.getByText("disabled", { exact: true }).click();
    await shows(HTML, page.locator("dd"));
    await press("Enable…");
    await press("Enable");
    await shows("version 0 → 3");
  });

  it("exports what the list shows, and says what it left out", async () => {
    await visit(`${SET}?search=echo`);
    await press("Export…");
    const [download] = await Promise.all([page.waitForEvent("download"), press("Download")]);
    expect(readFileSync(await download.path(), "utf8")).toBe((await server.request(`${SET}/export?search=echo`)).body);
    await shows("Saved 1 problem");
    await shows("1 problem: outside the list's filter");
    await page.keyboard.press("Escape");
  });

  it("searches, sorts and pages, and keeps that in the address", async () => {
    await importRows(
      "many",
      Array.from({ length: 120 }, (_, at) => ({ ...DOUBLE, id: `p${1000 + at}` })),
    );
    await visit("/datasets/many");
    await press("Last");
    await shows("Problems 101 to 120 of 120");
    await press("Problem");
    await shows("Problems 1 to 50 of 120");
    await page.keyboard.press("Enter");
    await page.locator("[aria-sort=descending]").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type(" p110 ");
    await shows(/^10 problems$/);
    await page.reload();
    expect(await page.locator("a.id").first().textContent()).toBe("p1109");
  });

  it("cancels a job, and resumes it", async () => {
    const { id } = (await server.request("/jobs", { dataset: "many" })).body;
    await visit(`/jobs/${id}`);
    await press("Cancel the job");
    await press("Resume the job");
    await press("Cancel the job");
    await shows("cancelled", page.locator("h1"));
    expect((await server.request(`/jobs/${id}`)).body.state).toBe("cancelled");
  });

  it("follows live grading, lists every route, and turns dark", async () => {
    await visit("/live");
    const grade = () => server.request("/grade", { problem: "many:p1000", code: "import absent" });
    await grade();
    await shows("runtime error");
    await shows("absent", page.getByRole("table", { name: "Failed imports" }));
    await visit("/datasets/many/problems/p1000?tab=rollouts");
    await grade();
    await page.getByRole("cell", { name: "2", exact: true }).waitFor();

    await visit("/api");
    const { paths } = (await server.request("/openapi.json")).body;
    expect(new Set(await page.locator(".route").allTextContents())).toEqual(new Set(Object.keys(paths)));
    await page.getByText("Grade one solution").click();
    await shows("required, or completion");
    await shows(`{"problem":"${DATASET}:`);

    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
    await page.getByLabel("Theme").selectOption("light");
    expect(await background()).toBe(light);
  });

  it("audits from the page, and writes the same report as one file", async () => {
    const report = () => page.locator(".notice, .figures, table").allTextContents();
    await visit(`${SET}?tab=audit`);
    await page.getByLabel("Solutions file").setInputFiles(unseen);
    await press("Run the audit");
    await shows("catch 1 of 1 wrong solutions that the old ones accepted");
    await page.reload();
    await page.getByRole("table", { name: "Audited problems" }).waitFor();
    const onThePage = await report();

    const file = join(home.folder, "report.html");
    await home.ok("audit", DATASET, "--solutions", unseen, "--html", file);
    await page.goto(pathToFileURL(file).href);
    expect(await report()).toEqual(onThePage);
    expect(await page.title()).toBe(`Audit of ${DATASET}`);
    expect(await page.locator("script, link, [src], [href]").count()).toBe(0);

    const refused = await home.run(["audit", DATASET, "--html", "absent/report.html"]);
    expect([refused.code, refused.stdout]).toEqual([1, ""]);
    expect(refused.stderr).toContain("absent/report.html: its folder does not exist");
  });
});
