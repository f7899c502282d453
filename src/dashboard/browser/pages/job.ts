import type { Job } from "../../../store/job-records.js";
import { type Child, h } from "../../views/markup.js";
import { card, heading } from "../../views/parts.js";
import { moment } from "../../views/text.js";
import { datasetPath, link, reloadPage } from "../address.js";
import { get, post, watch } from "../api.js";
import { exportButton } from "../dataset/export-dialog.js";
import { build, errorNotice, redraw } from "../dom.js";
import { button } from "../forms.js";
import { jobItems } from "../job/job-items.js";
import { finishedProblems, settingsText, stateBadge } from "../job/job-list.js";
import { jobProgress, jobRounds, proposerTable } from "../job/job-progress.js";
import type { Page } from "../page.js";

export async function jobPage(signal: AbortSignal, id: string): Promise<Page> {
  const address = `/jobs/${id}`;
  const first = await get<Job>(address);
  const opened = performance.now();
  const [state, actions] = [build(h("span", { role: "status" })), build(h("div.actions"))];
  const [trouble, progress, proposers] = [build(h("div.trouble")), build(h("div.stack")), build(h("div"))];
  const [done, failed] = [jobItems(first, "done"), jobItems(first, "failed")];
  const failures = build(card("Failures", failed.element));
  let drawnState: Job["state"] | undefined;

  const onTrouble = (error: unknown): void => redraw(trouble, errorNotice(error));

  function action(label: string, verb: string): Child {
    return button(label, () => post(`${address}/${verb}`).then(reloadPage, onTrouble), { "data-key": "action" });
  }

  function drawState(job: Job): void {
    drawnState = job.state;
    const resumable = job.state !== "done" || job.problems.failed > 0;
    redraw(state, stateBadge(job));
    redraw(
      actions,
      job.state === "running" ? action("Cancel the job", "cancel") : resumable && action("Resume the job", "resume"),
      exportButton(job.dataset),
      h("a.button.primary", { href: link(datasetPath(job.dataset)) }, "Open the dataset"),
    );
  }

  function onEvent(job: Job): void {
    // The pace is that seen from this page, since a job may have waited or been resumed.
    const seen = finishedProblems(job) - finishedProblems(first);
    const left = job.problems.total - finishedProblems(job);
    if (job.state !== drawnState) drawState(job);
    redraw(trouble);
    redraw(
      progress,
      jobProgress(job, seen > 1 ? ((performance.now() - opened) / seen) * left : undefined),
      jobRounds(job.totals),
    );
    redraw(proposers, proposerTable(job.totals.proposers));
    failures.hidden = job.problems.failed === 0;
    done.update(job);
    failed.update(job);
  }

  onEvent(first);
  if (first.state === "running") void watch(`${address}/events`, { signal, onEvent, onTrouble });
  const lead = `${first.dataset} · started ${moment(first.created_at)} · ${settingsText(first.settings)}`;
  return {
    title: `Job ${id}`,
    trail: [["Jobs", link("/jobs")]],
    body: [
      heading([`Job ${id}`, state], lead, actions),
      trouble,
      progress,
      failures,
      card("Results", done.element),
      card("Where the inputs came from", proposers),
    ],
  };
}
