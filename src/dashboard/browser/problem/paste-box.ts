import type { RewardName } from "../../../domain/grading.js";
import { PROFILES } from "../../../domain/languages/index.js";
import type { GradeRequest } from "../../../service/grading/grade-request.js";
import { type Child, h } from "../../views/markup.js";
import { card, codeBlock, hint } from "../../views/parts.js";
import { readPaste } from "../../views/read-paste.js";
import { build, redraw } from "../dom.js";
import { field, form, select, submitButton, type Values } from "../forms.js";
import { gradeQuietly, replyView } from "./grade-view.js";

export const LANGUAGES = Object.fromEntries(Object.entries(PROFILES).map(([name, { title }]) => [name, title]));
const REWARDS: Record<RewardName, string> = {
  pass_rate: "pass rate",
  binary: "binary",
  stepwise: "stepwise",
  cluster: "cluster",
  corrected: "corrected, by the audit",
};
const FORMS = { code: "a whole program", completion: "a model's reply" };

export interface PasteBox {
  fields?: Child;
  /** The suites to grade on, oldest first. */
  targets(values: Values): Pick<GradeRequest, "problem" | "suite">[];
}

export function pasteBox({ fields, targets }: PasteBox): Child {
  const results = build(h("div.pair", { role: "status" }));
  const taken = build(h("div.stack"));

  const written = build<HTMLSelectElement>(select({ name: "written" }, Object.entries(FORMS)));
  const language = build<HTMLSelectElement>(
    select({ name: "language" }, Object.entries({ "": "the problem's", ...LANGUAGES })),
  );
  let noticed = readPaste("");

  /** A choice changes only when what the text shows does, so that one made by hand stays. */
  function oninput(event: Event): void {
    const now = readPaste((event.target as HTMLTextAreaElement).value);
    if (now.isReply !== noticed.isReply) written.value = now.isReply ? "completion" : "code";
    if (now.language !== noticed.language) language.value = now.language ?? "";
    noticed = now;
  }

  async function grade(values: Values): Promise<void> {
    const { text, written = "code", language, reward } = values;
    redraw(results);
    redraw(taken);
    const replies = await Promise.all(
      targets(values).map((target) => gradeQuietly({ ...target, [written]: text, language, reward })),
    );
    const code = replies.at(-1)?.code;
    const none = hint("The reply holds no code in this language, outside its reasoning.");
    if (written === "completion") redraw(taken, card("The code that was taken", code ? codeBlock(code) : none));
    redraw(results, [...new Map(replies.map((reply) => [reply.suite, reply])).values()].map(replyView));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.requestSubmit();
  }

  const box = form(
    grade,
    fields,
    field(
      "Solution",
      h("textarea", { name: "text", rows: 10, required: true, spellcheck: "false", onkeydown, oninput }),
    ),
    h(
      "div.toolbar",
      field("The text is", written),
      field("Language", language),
      field("Reward", select({ name: "reward" }, Object.entries(REWARDS))),
      submitButton("Grade"),
    ),
    hint("Ctrl+Enter grades too. It runs in the jail, and counts in no live figure."),
  );
  return [h("div.card", box), taken, results];
}
