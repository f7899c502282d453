import type { ProblemSort, ProblemSummary } from "../../../store/problem-list.js";
import { STAR_NOTE } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { flagBadges, OUTCOMES, outcomeBadge } from "../../views/outcomes.js";
import { type Column, empty, NOTHING, table } from "../../views/parts.js";
import { count, percent, words } from "../../views/text.js";
import { currentQuery, datasetPath, link, problemPath, type Query, updateQuery } from "../address.js";
import { get } from "../api.js";
import { build, region } from "../dom.js";
import { following, onChange } from "../follow.js";
import { select } from "../forms.js";
import { pager, sortable } from "../paging.js";
import { searchBox } from "../search-box.js";
import type { FollowedDataset } from "./followed-dataset.js";
import { SUMMARY_COLUMNS } from "./summary-columns.js";

const PAGE_SIZE = 50;

function columnsOf(dataset: string): Partial<Record<ProblemSort, Column<ProblemSummary>>> {
  return {
    id: {
      name: "Problem",
      cell: ({ id, title }) => [h("a.id", { href: link(problemPath(dataset, id)) }, id), h("div.hint.clip", title)],
    },
    outcome: { name: "Outcome", cell: ({ outcome }) => outcomeBadge(outcome) },
    ...SUMMARY_COLUMNS,
    pass_rate: {
      name: "Pass rate",
      numeric: true,
      cell: ({ pass_rate }) => (pass_rate === null ? NOTHING : percent(pass_rate)),
    },
    flags: { name: "Flags", cell: ({ flags }) => flagBadges(flags) },
  };
}

/** The server searches, sorts and pages, so the browser never holds more than one page. */
export function problemList(followed: FollowedDataset): Child {
  const { name } = followed.value.dataset;
  const found = build(h("span.hint", { role: "status" }));
  const list = region(page);

  function update(changes: Query): void {
    if (!list.element.isConnected) return;
    updateQuery({ offset: undefined, ...changes });
    void list.load(page);
  }

  async function page(): Promise<Child> {
    const { search, outcome, flag, solved, sort, order, offset: from } = currentQuery();
    const offset = Math.max(0, Number(from) || 0);
    const filter = { search, outcome, solved, ...(flag === "any" ? { flagged: true } : { flag }) };
    const query = { ...filter, sort, order, offset, limit: PAGE_SIZE };
    const reply = await get<{ total: number; problems: ProblemSummary[] }>(`${datasetPath(name)}/problems`, query);
    if (currentQuery().search === search) found.textContent = count(reply.total, "problem");
    if (reply.problems.length === 0) {
      return empty("No problem matches", h("a", { href: link(datasetPath(name)) }, "Show all problems"));
    }
    const columns = Object.entries(columnsOf(name)).map(([key, column]) =>
      sortable(column, key, { sort, order }, (to) => update({ ...to })),
    );
    const window = { offset, limit: PAGE_SIZE, total: reply.total };
    return [
      pager("Problems", window, (to) => update({ offset: to })),
      table("Problems", columns, reply.problems),
      STAR_NOTE,
    ];
  }

  function filterBy(key: string, label: string, choices: Record<string, string>): Child {
    const onchange = (event: Event): void => update({ [key]: (event.target as HTMLSelectElement).value });
    return select({ "aria-label": label, "data-key": label, onchange }, Object.entries(choices), currentQuery()[key]);
  }

  const named = (kinds: string[]): object => Object.fromEntries(kinds.map((kind) => [kind, words(kind)]));
  const filters = following(
    followed,
    ({ dataset }) => ({ flags: Object.keys(dataset.flags).sort(), graded: dataset.graded > 0 }),
    ({ flags, graded }) =>
      h(
        "div.toolbar",
        filterBy("outcome", "Outcome", { "": "Any outcome", ...named(Object.keys(OUTCOMES)) }),
        filterBy("flag", "Flag", { "": "Flagged or not", any: "Flagged", ...named(flags) }),
        graded && filterBy("solved", "Solved", { "": "Solved or not", always: "always solved", never: "never solved" }),
      ),
  );
  const reload = (): unknown => list.load(page);
  onChange(followed, ({ dataset }) => dataset, reload);
  return h("div.card", h("div.toolbar", searchBox("Search ids and titles", reload), filters, found), list.element);
}
