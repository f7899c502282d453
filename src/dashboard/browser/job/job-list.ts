import type { EvolveSettings } from "../../../domain/evolve-settings.js";
import type { Job, JobState } from "../../../store/job-records.js";
import { STAR_NOTE, shareCell, testsCell } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { badge, type Column, empty, NOTHING, type Tone, table } from "../../views/parts.js";
import { moment, number, outOf, words } from "../../views/text.js";
import { datasetPath, link } from "../address.js";
import { paged } from "../paging.js";

const TONES: Record<JobState, Tone> = { running: "info", done: "good", failed: "bad", cancelled: "plain" };

export function stateBadge({ state }: Job): Child {
  return badge(state, TONES[state]);
}

export function finishedProblems({ problems }: Job): number {
  return problems.done + problems.skipped + problems.failed;
}

export function settingsText({ prompts, ...settings }: EvolveSettings): string {
  const shown = Object.entries({ ...settings, ...(prompts && { prompts: Object.keys(prompts).join("+") }) });
  return shown.map(([name, value]) => `${words(name)} ${value}`).join(", ");
}

const COLUMNS: Column<Job>[] = [
  { name: "Job", cell: ({ id }) => h("a.id", { href: link(`/jobs/${id}`) }, `Job ${id}`) },
  { name: "Dataset", cell: ({ dataset }) => h("a", { href: link(datasetPath(dataset)) }, dataset) },
  { name: "State", cell: stateBadge },
  { name: "Problems", numeric: true, cell: (job) => outOf(finishedProblems(job), job.problems.total) },
  { name: "Hardened", numeric: true, cell: ({ totals }) => number(totals.outcomes.hardened ?? 0) },
  {
    name: "Failed",
    numeric: true,
    cell: ({ problems }) => (problems.failed > 0 ? h("span.short", number(problems.failed)) : NOTHING),
  },
  { name: "Tests", numeric: true, cell: ({ totals }) => testsCell(totals.tests_before, totals.tests_after) },
  {
    name: "Faults caught",
    numeric: true,
    cell: ({ totals }) =>
      shareCell({ before: totals.caught_before, after: totals.caught_after, total: totals.faults, inSample: true }),
  },
  { name: "Started", numeric: true, cell: ({ created_at }) => moment(created_at) },
];

export function jobList(jobs: Job[], next: Child): Child {
  if (jobs.length === 0) return h("div.card", empty("No jobs yet", next));
  return h(
    "div.card",
    paged("Jobs", jobs, (shown) => table("Jobs", COLUMNS, shown)),
    STAR_NOTE,
  );
}
