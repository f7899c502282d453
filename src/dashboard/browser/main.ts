import { h } from "../views/markup.js";
import { currentPath } from "./address.js";
import { build, redraw } from "./dom.js";
import type { Page, PageLoader } from "./page.js";
import { apiDocsPage } from "./pages/api-docs.js";
import { datasetPage } from "./pages/dataset.js";
import { datasetsPage } from "./pages/datasets.js";
import { failurePage, unknownPage } from "./pages/failure.js";
import { gradePage } from "./pages/grade.js";
import { jobPage } from "./pages/job.js";
import { jobsPage } from "./pages/jobs.js";
import { livePage } from "./pages/live.js";
import { problemPage } from "./pages/problem.js";
import { applyTheme, topBar } from "./top-bar.js";

const ROUTES: [RegExp, PageLoader][] = [
  [/^\/(?:datasets)?$/, datasetsPage],
  [/^\/datasets\/([^/]+)$/, datasetPage],
  [/^\/datasets\/([^/]+)\/problems\/(.+)$/, problemPage],
  [/^\/jobs$/, jobsPage],
  [/^\/jobs\/(\d+)$/, jobPage],
  [/^\/grade$/, gradePage],
  [/^\/live$/, livePage],
  [/^\/api$/, apiDocsPage],
];

const bar = build(h("header.top"));
const main = build(h("main"));
let visit: AbortController | undefined;

async function loadPage(signal: AbortSignal): Promise<Page> {
  for (const [pattern, load] of ROUTES) {
    const match = pattern.exec(currentPath());
    if (match) return load(signal, ...match.slice(1).map(decodeURIComponent));
  }
  return unknownPage();
}

async function showPage(): Promise<void> {
  visit?.abort();
  visit = new AbortController();
  const { signal } = visit;
  redraw(bar, topBar());
  main.setAttribute("aria-busy", "true");
  const { title, trail, body } = await loadPage(signal).catch(failurePage);
  if (signal.aborted) return;
  document.title = `${title} · nearmiss`;
  main.removeAttribute("aria-busy");
  const above = trail?.map(([name, href]) => h("a", { href }, name));
  redraw(main, above && h("nav.trail", { "aria-label": "Breadcrumbs" }, above), body);
  scrollTo(0, 0);
  // The keyboard and screen readers start at the new page's title.
  (main.querySelector<HTMLElement>("[autofocus]") ?? main.querySelector("h1"))?.focus({ preventScroll: true });
}

function jumpToSearch(event: KeyboardEvent): void {
  const search = main.querySelector<HTMLElement>("input[type=search]");
  if (event.key !== "/" || !search || (event.target as Element).matches("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
}

applyTheme();
document.body.append(bar, main);
addEventListener("hashchange", showPage);
addEventListener("keydown", jumpToSearch);
await showPage();
