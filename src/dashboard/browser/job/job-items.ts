import type { Job, JobItem } from "../../../store/job-records.js";
import { STAR_NOTE, shareCell, testsCell } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { flagBadges, outcomeBadge } from "../../views/outcomes.js";
import { type Column, hint, table } from "../../views/parts.js";
import { link, problemPath } from "../address.js";
import { get } from "../api.js";
import { region } from "../dom.js";
import { pager } from "../paging.js";

const PAGE_SIZE = 25;

const COLUMNS: Record<"done" | "failed", Column<JobItem>[]> = {
  done: [
    { name: "Outcome", cell: ({ result }) => result && outcomeBadge(result.outcome) },
    {
      name: "Tests",
      numeric: true,
      cell: ({ result }) => result && testsCell(result.tests_before, result.tests_after),
    },
    {
      name: "Faults caught",
      numeric: true,
      cell: ({ result }) =>
        result &&
        shareCell({ before: result.caught_before, after: result.caught_after, total: result.faults, inSample: true }),
    },
    { name: "Flags", cell: ({ result }) => result && flagBadges(result.flags.map(({ kind }) => kind)) },
  ],
  failed: [
    { name: "Attempts", numeric: true, cell: ({ attempts }) => attempts },
    { name: "Error", cell: ({ error }) => h("span.evidence", error) },
  ],
};

export interface JobItems {
  element: HTMLElement;
  update(job: Job): void;
}

/** A job's problems in one state. The list is read again when their number changes, one request at a time. */
export function jobItems(first: Job, state: "done" | "failed"): JobItems {
  const list = region();
  const problem: Column<JobItem> = {
    name: "Problem",
    cell: ({ id }) => h("a.id", { href: link(problemPath(first.dataset, id)), "data-key": id }, id),
  };
  let [offset, wanted, shown, loading] = [0, 0, -1, false];

  async function page(): Promise<Child> {
    if (wanted === 0) return hint(state === "failed" ? "No problem has failed." : "No problem has been evolved.");
    const window = { offset, limit: PAGE_SIZE };
    const { total, problems } = await get<{ total: number; problems: JobItem[] }>(`/jobs/${first.id}/problems`, {
      state,
      ...window,
    });
    const go = (to: number): unknown => {
      offset = to;
      return list.load(page);
    };
    const rows = table(`Problems ${state}`, [problem, ...COLUMNS[state]], problems);
    return [pager("Problems", { ...window, total }, go), rows, state === "done" && STAR_NOTE];
  }

  async function update(job: Job): Promise<void> {
    wanted = job.problems[state];
    if (loading) return;
    loading = true;
    while (shown !== wanted) {
      shown = wanted;
      await list.load(page);
    }
    loading = false;
  }

  return { element: list.element, update };
}
