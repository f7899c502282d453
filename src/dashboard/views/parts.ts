import { type Child, h, type Markup } from "./markup.js";

export type Tone = "good" | "warn" | "bad" | "info" | "plain";

export interface Column<Row> {
  name: Child;
  cell(row: Row): Child;
  numeric?: boolean;
  sorted?: "ascending" | "descending";
}

export const NOTHING = h("span.faint", "–");

export function badge(text: string, tone: Tone = "plain", title?: string): Markup {
  return h("span.badge", { class: tone, title }, text);
}

export function card(title: Child, ...body: Child[]): Markup {
  return h("section.card", h("h2", title), body);
}

export function notice(tone: Tone, title: Child, ...body: Child[]): Markup {
  return h("div.notice", { class: tone }, h("strong", title), " ", body);
}

export function hint(...text: Child[]): Markup {
  return h("p.hint", text);
}

/** An empty state: what is missing, then what to do about it. */
export function empty(title: string, ...next: Child[]): Markup {
  return h("div.empty", h("h3", title), next);
}

export function codeBlock(text: string): Markup {
  return h("pre", { tabindex: 0 }, h("code", text === "" ? h("i.faint", "empty") : text));
}

/** Named values. Those with nothing to show are left out. */
export function facts(entries: Record<string, Child>): Markup {
  const shown = Object.entries(entries).filter(([, value]) => value || value === 0);
  return h(
    "dl.facts",
    shown.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

export function table<Row>(label: string, columns: Column<Row>[], rows: Row[]): Markup {
  const kind = ({ numeric }: Column<Row>): string | undefined => (numeric ? "numeric" : undefined);
  const head = columns.map((column) =>
    h("th", { scope: "col", class: kind(column), "aria-sort": column.sorted }, column.name),
  );
  const cells = (row: Row): Markup[] => columns.map((column) => h("td", { class: kind(column) }, column.cell(row)));
  const body = rows.map((row) => h("tr", cells(row)));
  return h("div.scroll", h("table.list", { "aria-label": label }, h("thead", h("tr", head)), h("tbody", body)));
}

export function heading(title: Child, lead?: Child, actions?: Child): Markup {
  return h(
    "header.heading",
    h("div", h("h1", { tabindex: -1 }, title), lead && h("p.lead", lead)),
    actions && h("div.actions", actions),
  );
}
