import { h } from "../../views/markup.js";
import { heading } from "../../views/parts.js";
import { currentQuery } from "../address.js";
import { get } from "../api.js";
import { field } from "../forms.js";
import type { Page } from "../page.js";
import { pasteBox } from "../problem/paste-box.js";

export async function gradePage(): Promise<Page> {
  // Asks for the token before anything is typed.
  await get("/status");
  const input = h("input", {
    name: "problem",
    required: true,
    placeholder: "starter:parking-fee",
    value: currentQuery().problem,
  });
  const box = pasteBox({
    fields: field("Problem", input, "DATASET:ID, or DATASET:ID@VERSION. A problem's own page has this box too."),
    targets({ problem = "" }) {
      const reference = problem.trim();
      if (/@\d+$/.test(reference)) return [{ problem: reference }];
      return [{ problem: reference, suite: "original" }, { problem: reference }];
    },
  });
  return {
    title: "Grade a solution",
    body: [heading("Grade a solution", "See its verdicts and reward on the original suite and on the latest."), box],
  };
}
