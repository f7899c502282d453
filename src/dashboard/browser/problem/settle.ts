// A curator's decision on one problem: it is saved, and the problem is then evolved again under it.
import type { SettleReport } from "../../../service/settle/settle-problems.js";
import type { ProblemView } from "../../../service/show-problem.js";
import type { Job } from "../../../store/job-records.js";
import { type Child, h } from "../../views/markup.js";
import { hint } from "../../views/parts.js";
import { datasetPath, goTo, link, reloadPage, updateQuery } from "../address.js";
import { post, send, watch } from "../api.js";
import { build, errorNotice, redraw } from "../dom.js";
import { openDialog, submitButton } from "../forms.js";

export const SAVE = "Save and evolve again";

export interface Settlement {
  problem: ProblemView;
  /** Aborts when the reader leaves. The job goes on. */
  signal: AbortSignal;
}

/** Evolves the problem with its last settings, and then shows it afresh, or shows the job if that went wrong. */
async function evolveAgain({ problem, signal }: Settlement, status: HTMLElement): Promise<void> {
  const request = { dataset: problem.dataset, problems: [problem.id], settings: problem.summary.settings ?? {} };
  let job = await post<Job>("/jobs", request);
  const address = `/jobs/${job.id}`;
  redraw(status, hint("Saved. ", h("a", { href: link(address) }, `Job ${job.id}`), " is evolving the problem."));
  await watch<Job>(`${address}/events`, {
    signal,
    onEvent(now) {
      job = now;
    },
    onTrouble: (error) => redraw(status, errorNotice(error)),
  });
  if (signal.aborted) return;
  if (job.state !== "done" || job.problems.failed > 0) return goTo(link(address));
  updateQuery({ suite: undefined });
  reloadPage();
}

/** `changes` are the fields of one row of a settlement file. */
async function settle(settlement: Settlement, changes: object, status: HTMLElement): Promise<void> {
  const { dataset, id } = settlement.problem;
  const body = new Blob([JSON.stringify({ problem_id: id, ...changes })], { type: "application/octet-stream" });
  const report: SettleReport = await (await send(`${datasetPath(dataset)}/settle`, { method: "POST", body })).json();
  if (report.failed[0]) throw new Error(report.failed[0].error);
  await evolveAgain(settlement, status);
}

/** The end of a form that settles something: its buttons, and what to call when it is sent. */
export function saving(
  settlement: Settlement,
  ...more: Child[]
): { actions: Child; save(changes: object): Promise<void> } {
  const status = build(h("div", { role: "status" }));
  const { model } = settlement.problem.summary.settings ?? {};
  return {
    actions: [
      h("div.actions", submitButton(SAVE), more, status),
      model && hint(`As before, evolve will ask ${model}.`),
    ],
    save: (changes) => settle(settlement, changes, status),
  };
}

export function confirmSettling(settlement: Settlement, title: string, body: Child, changes: object): void {
  const status = build(h("div", { role: "status" }));
  openDialog({ title, action: SAVE, body: [body, status], submit: () => settle(settlement, changes, status) });
}
