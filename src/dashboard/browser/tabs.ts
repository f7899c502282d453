import { type Child, h, type Markup } from "../views/markup.js";
import { number } from "../views/text.js";
import { currentPath, currentQuery, link, updateQuery } from "./address.js";
import { build, region } from "./dom.js";
import { button } from "./forms.js";

export interface Tab {
  key: string;
  name: string;
  /** An element, where the count may change. */
  count?: number | HTMLElement;
  content(): Child | Promise<Child>;
}

/** A link to another tab of this page. */
export function tabLink(key: string, text: string): Markup {
  return h("a", { href: link(currentPath(), { ...currentQuery(), tab: key }) }, text);
}

/** A tab's content is made once, when it is first shown, so what was typed in it stays. */
export function tabs(label: string, all: Tab[]): Markup {
  const panel = build(h("div", { role: "tabpanel", id: "panel" }));
  const made = new Map<Tab, HTMLElement>();
  const buttons = all.map((tab, at) => {
    const name = [
      tab.name,
      tab.count !== undefined && [" ", h("span.count", typeof tab.count === "number" ? number(tab.count) : tab.count)],
    ];
    const onkeydown = (event: KeyboardEvent): void => {
      const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[event.key];
      if (to === undefined || event.altKey) return;
      event.preventDefault();
      buttons.at(to)?.focus();
      buttons.at(to)?.click();
    };
    const choose = (): void => {
      updateQuery({ tab: tab.key });
      show(tab);
    };
    return build(button(name, choose, { role: "tab", "aria-controls": "panel", onkeydown }));
  });

  function show(tab: Tab): void {
    for (const [at, element] of buttons.entries()) {
      element.setAttribute("aria-selected", String(all[at] === tab));
      element.tabIndex = all[at] === tab ? 0 : -1;
    }
    const content = made.get(tab) ?? region(tab.content).element;
    made.set(tab, content);
    panel.setAttribute("aria-label", tab.name);
    panel.replaceChildren(content);
  }

  const first = all.find(({ key }) => key === currentQuery().tab) ?? all[0];
  if (first) show(first);
  return h("section.tabbed", h("div", { role: "tablist", "aria-label": label }, buttons), panel);
}
