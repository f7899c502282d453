import type { DatasetSummary } from "../../../store/datasets.js";
import type { Job } from "../../../store/job-records.js";
import { h } from "../../views/markup.js";
import { heading } from "../../views/parts.js";
import { link } from "../address.js";
import { get } from "../api.js";
import { evolveButton } from "../dataset/evolve-dialog.js";
import { follow, following } from "../follow.js";
import { jobList } from "../job/job-list.js";
import type { Page } from "../page.js";

export async function jobsPage(signal: AbortSignal): Promise<Page> {
  const [followed, { datasets }] = await Promise.all([
    follow(signal, () => get<{ jobs: Job[] }>("/jobs", { limit: 1000 })),
    get<{ datasets: DatasetSummary[] }>("/datasets"),
  ]);
  const names = datasets.map(({ name }) => name);
  const next = names.length > 0 ? "Press Evolve to start one." : h("a", { href: link("/") }, "Import a dataset first");
  return {
    title: "Jobs",
    body: [
      heading("Jobs", "A job evolves a dataset's suites.", names.length > 0 && evolveButton(names)),
      followed.trouble,
      following(
        followed,
        ({ jobs }) => jobs,
        (jobs) => jobList(jobs, next),
      ),
    ],
  };
}
