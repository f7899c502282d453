import type { DatasetSummary } from "../../../store/datasets.js";
import { STAR_NOTE } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { badge, type Column, codeBlock, empty, heading, NOTHING, table } from "../../views/parts.js";
import { count, number } from "../../views/text.js";
import { datasetPath, link } from "../address.js";
import { get } from "../api.js";
import { SUMMARY_COLUMNS } from "../dataset/summary-columns.js";
import { build, redraw } from "../dom.js";
import type { Page } from "../page.js";
import { paged, type Sorting, sortable } from "../paging.js";

const COLUMNS: Record<string, Column<DatasetSummary>> = {
  name: { name: "Dataset", cell: ({ name }) => h("a.id", { href: link(datasetPath(name)) }, name) },
  problems: { name: "Problems", numeric: true, cell: ({ problems }) => number(problems) },
  hardened: {
    name: "Hardened",
    numeric: true,
    cell: (row) => (row.evolved ? number(row.hardened) : badge("not evolved")),
  },
  ...SUMMARY_COLUMNS,
  flagged: {
    name: "Flags",
    cell: ({ name, flagged }) =>
      flagged > 0
        ? h("a", { href: link(datasetPath(name), { flag: "any" }) }, badge(count(flagged, "problem"), "warn"))
        : NOTHING,
  },
};

function sortValue(row: DatasetSummary, key: string): number {
  const total = { wrong_caught: row.wrong, right_kept: row.right, faults_caught: row.faults }[key] ?? 1;
  return total === 0 ? -1 : Number(row[key as keyof DatasetSummary]) / total;
}

function datasetList(datasets: DatasetSummary[]): Child {
  const list = build(h("div"));
  const search = build<HTMLInputElement>(
    h("input", { type: "search", placeholder: "Search datasets", "aria-label": "Search datasets", oninput: draw }),
  );
  let sorting: Sorting = { sort: "name" };

  function sortBy(to: Sorting): void {
    sorting = to;
    draw();
  }

  function draw(): void {
    const { sort = "name", order } = sorting;
    const rows = datasets.filter(({ name }) => name.toLowerCase().includes(search.value.toLowerCase()));
    if (sort !== "name") rows.sort((one, other) => sortValue(one, sort) - sortValue(other, sort));
    if (order === "desc") rows.reverse();
    const columns = Object.entries(COLUMNS).map(([key, column]) => sortable(column, key, sorting, sortBy));
    const found = paged("Datasets", rows, (shown) => table("Datasets", columns, shown));
    redraw(list, rows.length > 0 ? found : empty("No dataset matches", "Try a shorter search."));
  }

  draw();
  return h("section.card", h("div.toolbar", search), list, STAR_NOTE);
}

export async function datasetsPage(): Promise<Page> {
  const { datasets } = await get<{ datasets: DatasetSummary[] }>("/datasets");
  const none = empty(
    "No datasets yet",
    h("p", "Import a file of problems, then reload this page. The format is detected."),
    codeBlock("nearmiss import problems.jsonl --dataset mine"),
  );
  return {
    title: "Datasets",
    body: [
      heading("Datasets", "A good suite catches wrong solutions and keeps right ones."),
      datasets.length > 0 ? datasetList(datasets) : h("section.card", none),
    ],
  };
}
