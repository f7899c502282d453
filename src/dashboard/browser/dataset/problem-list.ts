import type { DatasetDescription } from "../../../store/datasets.js";
import type { ProblemSort, ProblemSummary } from "../../../store/problem-list.js";
import { STAR_NOTE } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { flagBadges, OUTCOMES, outcomeBadge } from "../../views/outcomes.js";
import { type Column, empty, NOTHING, table } from "../../views/parts.js";
import { count, percent, words } from "../../views/text.js";
import { currentQuery, datasetPath, link, problemPath, type Query, updateQuery } from "../address.js";
import { get } from "../api.js";
import { build, region } from "../dom.js";
import { select } from "../forms.js";
import { pager, sortable } from "../paging.js";
import { SUMMARY_COLUMNS } from "./summary-columns.js";

const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 200;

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
export function problemList({ name, flags, graded }: DatasetDescription): Child {
  const address = currentQuery();
  const found = build(h("span.hint", { role: "status" }));
  const list = region(page);
  let typing: ReturnType<typeof setTimeout> | undefined;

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
    return select({ "aria-label": label, onchange }, Object.entries(choices), address[key]);
  }

  function oninput(event: Event): void {
    const search = (event.target as HTMLInputElement).value;
    clearTimeout(typing);
    typing = setTimeout(() => update({ search }), TYPING_PAUSE_MS);
  }

  const named = (kinds: object): object => Object.fromEntries(Object.keys(kinds).map((kind) => [kind, words(kind)]));
  const label = "Search ids and titles";
  const toolbar = h(
    "div.toolbar",
    h("input", { type: "search", placeholder: label, "aria-label": label, value: address.search, oninput }),
    filterBy("outcome", "Outcome", { "": "Any outcome", ...named(OUTCOMES) }),
    filterBy("flag", "Flag", { "": "Flagged or not", any: "Any flag", ...named(flags) }),
    graded > 0 && filterBy("solved", "Solved", { "": "Solved or not", always: "always solved", never: "never solved" }),
    found,
  );
  return h("div.card", toolbar, list.element);
}
