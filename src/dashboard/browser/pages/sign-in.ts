import { h } from "../../views/markup.js";
import { heading } from "../../views/parts.js";
import { reloadPage } from "../address.js";
import { ApiError, send } from "../api.js";
import { checkbox, field, form, submitButton, type Values } from "../forms.js";
import type { Page } from "../page.js";
import { forgetToken, keepToken } from "../token.js";

async function signIn({ token = "", remember }: Values): Promise<void> {
  await send("/status", {}, token.trim()).catch((error: unknown) => {
    // A TypeError: the text cannot even be sent in a header.
    const refused = error instanceof TypeError || (error instanceof ApiError && error.status === 401);
    throw refused ? new Error("this is not the server's token") : error;
  });
  forgetToken();
  keepToken(token.trim(), remember !== undefined);
  reloadPage();
}

export function signInPage(): Page {
  const token = h("input", { type: "password", name: "token", required: true, autofocus: true, autocomplete: "off" });
  return {
    title: "Sign in",
    body: h(
      "section.card.narrow",
      heading("Sign in", [
        "This server needs its token: the value of ",
        h("code", "NEARMISS_TOKEN"),
        " where it runs.",
      ]),
      form(signIn, field("Token", token), checkbox("remember", "Remember it in this browser"), submitButton("Sign in")),
    ),
  };
}
