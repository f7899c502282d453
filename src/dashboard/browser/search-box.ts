import { h, type Markup } from "../views/markup.js";
import { currentQuery, updateQuery } from "./address.js";

const TYPING_PAUSE_MS = 200;

/** What the address says is being searched for. */
export function currentSearch(): string {
  return currentQuery().search?.trim() ?? "";
}

export function matchesSearch(text: string): boolean {
  return text.toLowerCase().includes(currentSearch().toLowerCase());
}

/** Puts what is typed in the address, trimmed, and then calls `onSearch`. */
export function searchBox(label: string, onSearch: () => unknown): Markup {
  let typing: ReturnType<typeof setTimeout> | undefined;
  function oninput(event: Event): void {
    const box = event.target as HTMLInputElement;
    clearTimeout(typing);
    typing = setTimeout(() => {
      if (!box.isConnected) return;
      updateQuery({ search: box.value.trim(), offset: undefined });
      onSearch();
    }, TYPING_PAUSE_MS);
  }
  return h("input", { type: "search", placeholder: label, "aria-label": label, value: currentSearch(), oninput });
}
