import { type Child, h } from "../../views/markup.js";
import { heading } from "../../views/parts.js";
import { link, reloadPage } from "../address.js";
import { ApiError } from "../api.js";
import { errorNotice } from "../dom.js";
import { button } from "../forms.js";
import type { Page } from "../page.js";
import { readToken } from "../token.js";
import { signInPage } from "./sign-in.js";

const HOME = h("a.button", { href: link("/") }, "Go to the datasets");

function page(title: string, ...body: Child[]): Page {
  return { title, body: [heading(title), body] };
}

export function unknownPage(): Page {
  return page("No such page", h("div.actions", HOME));
}

export function failurePage(error: unknown): Page {
  const status = error instanceof ApiError ? error.status : undefined;
  if (status === 401) return signInPage();
  if (status === 403 && readToken()) {
    const next = "It opens the Grade, Live and API pages. For the rest, sign out, and sign in with NEARMISS_TOKEN.";
    return page("This token can only grade", h("p", next));
  }
  const title = status === 404 ? "Not found" : "The page could not load";
  return page(title, errorNotice(error), h("div.actions", button("Try again", reloadPage), HOME));
}
