import { type Child, h } from "../views/markup.js";
import { currentPath, link, reloadPage } from "./address.js";
import { button, select } from "./forms.js";
import { forgetToken, readToken } from "./token.js";

const THEME = "nearmiss-theme";
const SECTIONS = { datasets: "Datasets", jobs: "Jobs", grade: "Grade", live: "Live", api: "API" };

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? "system";
}

function themeChoice(): Child {
  const onchange = (event: Event): void => {
    localStorage.setItem(THEME, (event.target as HTMLSelectElement).value);
    applyTheme();
  };
  const choices = Object.entries({ system: "System theme", light: "Light", dark: "Dark" });
  return select({ "aria-label": "Theme", onchange }, choices, document.documentElement.dataset.theme);
}

function signOut(): void {
  forgetToken();
  reloadPage();
}

export function topBar(): Child {
  const here = currentPath().split("/")[1] || "datasets";
  const links = Object.entries(SECTIONS).map(([section, name]) =>
    h("a", { href: link(`/${section}`), "aria-current": section === here && "page" }, name),
  );
  return [
    button("Skip to the content", () => document.querySelector("h1")?.focus(), { class: "skip" }),
    h("a.brand", { href: link("/") }, h("img", { src: "assets/icon.svg", alt: "", width: 22, height: 22 }), "nearmiss"),
    h("nav", { "aria-label": "Sections" }, links),
    h("div.actions", themeChoice(), readToken() && button("Sign out", signOut)),
  ];
}
