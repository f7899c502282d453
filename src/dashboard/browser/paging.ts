import { type Child, h } from "../views/markup.js";
import type { Column } from "../views/parts.js";
import { number } from "../views/text.js";
import { build, redraw } from "./dom.js";
import { button } from "./forms.js";

export interface Range {
  offset: number;
  limit: number;
  total: number;
}

export function pager(noun: string, { offset, limit, total }: Range, go: (offset: number) => unknown): Child {
  if (offset === 0 && total <= limit) return null;
  const last = Math.max(0, Math.ceil(total / limit) - 1) * limit;
  // A disabled button would drop the keyboard's focus.
  const step = (label: string, to: number): Child =>
    button(label, () => to !== offset && go(to), { "data-key": noun + label, "aria-disabled": String(to === offset) });
  return h(
    "nav.pager",
    { "aria-label": `Pages of ${noun.toLowerCase()}` },
    h("span", `${noun} ${number(offset + 1)} to ${number(Math.min(total, offset + limit))} of ${number(total)}`),
    step("First", 0),
    step("Previous", Math.max(0, offset - limit)),
    step("Next", Math.min(last, offset + limit)),
    step("Last", last),
  );
}

/** A list that is already here, drawn a page at a time. */
export function paged<Item>(noun: string, items: Item[], draw: (shown: Item[], offset: number) => Child): HTMLElement {
  const limit = 50;
  const list = build(h("div.stack", page(0)));
  function page(offset: number): Child {
    const pages = pager(noun, { offset, limit, total: items.length }, (to) => redraw(list, page(to)));
    return [draw(items.slice(offset, offset + limit), offset), pages];
  }
  return list;
}

export interface Sorting {
  sort?: string;
  order?: string;
}

/** Makes a column's heading sort by `key`, and turn the order round when it already does. */
export function sortable<Row>(
  column: Column<Row>,
  key: string,
  now: Sorting,
  go: (to: Sorting) => unknown,
): Column<Row> {
  const sorted = now.sort === key ? (now.order === "desc" ? "descending" : "ascending") : undefined;
  const next = { sort: key, order: sorted === "ascending" ? "desc" : "asc" };
  return { ...column, sorted, name: button(column.name, () => go(next), { class: "sort", "data-key": key }) };
}
