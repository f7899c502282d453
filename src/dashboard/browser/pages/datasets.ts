import type { DatasetSummary } from "../../../store/datasets.js";
import { STAR_NOTE } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { badge, type Column, codeBlock, empty, heading, NOTHING, table } from "../../views/parts.js";
import { count, number } from "../../views/text.js";
import { currentQuery, datasetPath, link, updateQuery } from "../address.js";
import { get } from "../api.js";
import { importButton } from "../dataset/import-dialog.js";
import { SUMMARY_COLUMNS } from "../dataset/summary-columns.js";
import { build, redraw } from "../dom.js";
import { follow, onChange } from "../follow.js";
import type { Page } from "../page.js";
import { paged, type Sorting, sortable } from "../paging.js";
import { matchesSearch, searchBox } from "../search-box.js";

const COLUMNS: Record<string, Column<DatasetSummary>> = {
  name: { name: "Dataset", cell: ({ name }) => h("a.id", { href: link(datasetPath(name)) }, name) },
  problems: { name: "Problems", numeric: true, cell: ({ problems }) => number(problems) },
  hardened: {
    name: "Hardened",
    numeric: true,
    cell: (row) => (row.evolved ? number(row.hardened) : badge("not evolved")),
  },
  ...SUMMARY_COLUMNS,
  to_review: {
    name: "To review",
    cell: ({ name, to_review }) =>
      to_review > 0
        ? h("a", { href: link(datasetPath(name), { tab: "review" }) }, badge(count(to_review, "problem"), "warn"))
        : NOTHING,
  },
};

function sortValue(row: DatasetSummary, key: string): number {
  const total = { wrong_caught: row.wrong, right_kept: row.right, faults_caught: row.faults }[key] ?? 1;
  return total === 0 ? -1 : Number(row[key as keyof DatasetSummary]) / total;
}

function datasetTable(datasets: DatasetSummary[], onSort: () => void): Child {
  if (datasets.length === 0) {
    const next = h("p", "Press Import and choose a file of problems, or run this. The format is detected.");
    return empty("No datasets yet", next, codeBlock("nearmiss import problems.jsonl --dataset mine"));
  }
  const { sort = "name", order } = currentQuery();
  const rows = datasets.filter(({ name }) => matchesSearch(name));
  if (rows.length === 0) return empty("No dataset matches", "Try a shorter search.");
  if (sort !== "name") rows.sort((one, other) => sortValue(one, sort) - sortValue(other, sort));
  if (order === "desc") rows.reverse();
  const sortBy = (to: Sorting): void => {
    updateQuery({ ...to });
    onSort();
  };
  const columns = Object.entries(COLUMNS).map(([key, column]) => sortable(column, key, { sort, order }, sortBy));
  return [paged("Datasets", rows, (shown) => table("Datasets", columns, shown)), STAR_NOTE];
}

export async function datasetsPage(signal: AbortSignal): Promise<Page> {
  const followed = await follow(signal, () => get<{ datasets: DatasetSummary[] }>("/datasets"));
  const list = build(h("div.stack"));
  const draw = (): void => redraw(list, datasetTable(followed.value.datasets, draw));
  draw();
  onChange(followed, ({ datasets }) => datasets, draw);
  return {
    title: "Datasets",
    body: [
      heading("Datasets", "A good suite catches wrong solutions and keeps right ones.", importButton(followed.refresh)),
      followed.trouble,
      h("section.card", h("div.toolbar", searchBox("Search datasets", draw)), list),
    ],
  };
}
