import type { SuspectTest } from "../../../service/live-report.js";
import type { Job } from "../../../store/job-records.js";
import { auditFigures, auditVerdict } from "../../views/audit-totals.js";
import { caughtFigure, figures, keptFigure, testsFigure } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { flagTally } from "../../views/outcomes.js";
import { heading, notice } from "../../views/parts.js";
import { count, moment, number, outOf } from "../../views/text.js";
import { datasetPath, link } from "../address.js";
import { get } from "../api.js";
import { auditPanel } from "../dataset/audit-panel.js";
import { evolveButton } from "../dataset/evolve-dialog.js";
import { exportButton } from "../dataset/export-dialog.js";
import { type Dataset, followDataset } from "../dataset/followed-dataset.js";
import { importButton } from "../dataset/import-dialog.js";
import { problemList } from "../dataset/problem-list.js";
import { reviewQueue } from "../dataset/review-queue.js";
import { faultsCaught, rightKept, wrongCaught } from "../dataset/summary-columns.js";
import { suspectTests } from "../dataset/suspect-tests.js";
import { build, redraw } from "../dom.js";
import { follow, following, onChange } from "../follow.js";
import { finishedProblems, jobList } from "../job/job-list.js";
import type { Page } from "../page.js";
import { tabs } from "../tabs.js";

/** What the imported suites caught is known only where one job made the whole dataset as it now is. */
function caughtBefore(dataset: Dataset, [job]: Job[]): number | undefined {
  if (job?.problems.done !== dataset.problems) return undefined;
  const { tests_before, faults, caught_before, caught_after } = job.totals;
  const same =
    tests_before === dataset.tests_before && faults === dataset.faults && caught_after === dataset.faults_caught;
  return same ? caught_before : undefined;
}

function unaudited(dataset: Dataset, jobs: Job[]): Child {
  const audit = h("a", { href: link(datasetPath(dataset.name), { tab: "audit" }) }, "Run an audit");
  const hardened = `${outOf(dataset.hardened, dataset.problems)} problems are hardened`;
  const scope = !dataset.in_sample && ", where a suite has not changed since its audit";
  return [
    dataset.evolved === 0
      ? notice("info", "These suites are as they were imported.", "Press Evolve to harden them.")
      : notice(
          "warn",
          `${hardened}, but no audit covers the suites as they now are.`,
          audit,
          " to score them on unseen solutions.",
        ),
    figures(
      caughtFigure("Wrong solutions caught", wrongCaught(dataset), scope),
      keptFigure(rightKept(dataset), scope),
      caughtFigure(
        "Faults caught",
        { ...faultsCaught(dataset), before: caughtBefore(dataset, jobs) },
        ", mutants included",
      ),
      testsFigure(dataset.tests_before, dataset.tests_after, `in ${count(dataset.problems, "problem")}`),
    ),
  ];
}

function overview(dataset: Dataset, jobs: Job[]): Child {
  const toRejected = h("a", { href: link(datasetPath(dataset.name), { tab: "audit" }) }, "See where");
  const running = jobs.filter(({ state }) => state === "running");
  return [
    running.map((job) =>
      notice(
        "info",
        `Job ${job.id} is running, with ${outOf(finishedProblems(job), job.problems.total)} problems done.`,
        h("a", { href: link(`/jobs/${job.id}`) }, "Watch it"),
      ),
    ),
    dataset.audit
      ? [auditVerdict(dataset.audit, toRejected), auditFigures({ ...dataset.audit, outcomes: dataset.outcomes })]
      : unaudited(dataset, jobs),
    flagTally(dataset.flags, (flag) => link(datasetPath(dataset.name), { flag })),
  ];
}

async function suspects(signal: AbortSignal, name: string): Promise<Child> {
  const followed = await follow(signal, () =>
    get<{ suspect_tests: SuspectTest[] }>(`${datasetPath(name)}/suspect-tests`),
  );
  const list = following(
    followed,
    ({ suspect_tests }) => suspect_tests,
    (found) => suspectTests(name, found),
  );
  return [followed.trouble, h("div.card", list)];
}

function lead({ problems, solutions, created_at }: Dataset): string {
  return [count(problems, "problem"), count(solutions, "solution"), `imported ${moment(created_at)}`].join(" · ");
}

export async function datasetPage(signal: AbortSignal, name: string): Promise<Page> {
  const followed = await followDataset(signal, name);
  const text = (pick: (value: typeof followed.value) => string): HTMLElement => {
    const element = build(h("span", pick(followed.value)));
    onChange(followed, pick, (changed) => redraw(element, changed));
    return element;
  };
  const jobsPanel = (): Child =>
    following(
      followed,
      ({ jobs }) => jobs,
      (jobs) => jobList(jobs, "Press Evolve to start one."),
    );
  return {
    title: name,
    trail: [["Datasets", link("/")]],
    body: [
      heading(
        name,
        text(({ dataset }) => lead(dataset)),
        [importButton(followed.refresh, name), exportButton(name), evolveButton([name])],
      ),
      followed.trouble,
      following(
        followed,
        (value) => value,
        ({ dataset, jobs }) => overview(dataset, jobs),
      ),
      tabs("Dataset", [
        {
          key: "problems",
          name: "Problems",
          count: text(({ dataset }) => number(dataset.problems)),
          content: () => problemList(followed),
        },
        {
          key: "review",
          name: "Review",
          count: text(({ dataset }) => number(dataset.to_review)),
          content: () => reviewQueue(followed),
        },
        { key: "audit", name: "Audit", content: () => auditPanel(followed, signal) },
        { key: "jobs", name: "Jobs", count: text(({ jobs }) => number(jobs.length)), content: jobsPanel },
        { key: "suspects", name: "Suspect tests", content: () => suspects(signal, name) },
      ]),
    ],
  };
}
