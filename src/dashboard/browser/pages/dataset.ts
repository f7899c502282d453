import type { AuditTotals } from "../../../service/audit/audit-dataset.js";
import type { SuspectTest } from "../../../service/live-report.js";
import type { DatasetDescription } from "../../../store/datasets.js";
import type { Job } from "../../../store/job-records.js";
import { auditFigures, auditVerdict } from "../../views/audit-totals.js";
import { caughtFigure, figures, keptFigure, testsFigure } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { flagTally } from "../../views/outcomes.js";
import { heading, notice } from "../../views/parts.js";
import { count, moment, outOf } from "../../views/text.js";
import { datasetPath, link } from "../address.js";
import { get } from "../api.js";
import { auditPanel } from "../dataset/audit-panel.js";
import { evolveButton } from "../dataset/evolve-dialog.js";
import { exportButton } from "../dataset/export-dialog.js";
import { problemList } from "../dataset/problem-list.js";
import { faultsCaught, rightKept, wrongCaught } from "../dataset/summary-columns.js";
import { suspectTests } from "../dataset/suspect-tests.js";
import { build, redraw } from "../dom.js";
import { finishedProblems, jobList } from "../job/job-list.js";
import type { Page } from "../page.js";
import { tabs } from "../tabs.js";

type Dataset = DatasetDescription & { audit: AuditTotals | null };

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
  return [
    dataset.evolved === 0
      ? notice("info", "These suites are as they were imported.", "Press Evolve to harden them.")
      : notice("warn", `${hardened}, but these suites are not audited.`, audit, " to score them on unseen solutions."),
    figures(
      caughtFigure("Wrong solutions caught", wrongCaught(dataset)),
      keptFigure(rightKept(dataset)),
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
  const toRejected = h("a", { href: link(datasetPath(dataset.name), { sort: "right_kept" }) }, "See where");
  const running = jobs.filter(({ state }) => state === "running");
  return [
    running.map((job) =>
      notice(
        "info",
        `Job ${job.id} is running, with ${outOf(finishedProblems(job), job.problems.total)} problems done.`,
        h("a", { href: link(`/jobs/${job.id}`) }, "Watch it"),
      ),
    ),
    dataset.audit ? [auditVerdict(dataset.audit, toRejected), auditFigures(dataset.audit)] : unaudited(dataset, jobs),
    flagTally(dataset.flags, (flag) => link(datasetPath(dataset.name), { flag })),
  ];
}

export async function datasetPage(signal: AbortSignal, name: string): Promise<Page> {
  const address = datasetPath(name);
  const [dataset, { jobs }] = await Promise.all([
    get<Dataset>(address),
    get<{ jobs: Job[] }>("/jobs", { dataset: name, limit: 1000 }),
  ]);
  const summary = build(h("div.stack", overview(dataset, jobs)));
  const onAudited = async (): Promise<void> => redraw(summary, overview(await get<Dataset>(address), jobs));

  async function suspects(): Promise<Child> {
    const reply = await get<{ suspect_tests: SuspectTest[] }>(`${address}/suspect-tests`);
    return h("div.card", suspectTests(name, reply.suspect_tests));
  }

  const lead = [
    count(dataset.problems, "problem"),
    count(dataset.solutions, "solution"),
    `imported ${moment(dataset.created_at)}`,
  ];
  return {
    title: name,
    trail: [["Datasets", link("/")]],
    body: [
      heading(name, lead.join(" · "), [exportButton(name), evolveButton([name])]),
      summary,
      tabs("Dataset", [
        { key: "problems", name: "Problems", count: dataset.problems, content: () => problemList(dataset) },
        {
          key: "audit",
          name: "Audit",
          content: () => auditPanel({ dataset: name, last: dataset.audit, signal, onAudited }),
        },
        { key: "jobs", name: "Jobs", count: jobs.length, content: () => jobList(jobs, "Press Evolve to start one.") },
        { key: "suspects", name: "Suspect tests", content: suspects },
      ]),
    ],
  };
}
