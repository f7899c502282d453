import type { GradeReply, RewardName, TestResult } from "../../../domain/grading.js";
import { PROFILES } from "../../../domain/languages/index.js";
import type { GradeRequest } from "../../../service/grading/grade-request.js";
import { figure } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { badge, codeBlock, facts, hint } from "../../views/parts.js";
import { number, oneLine, outOf, words } from "../../views/text.js";
import { post } from "../api.js";
import { build, disclosure, redraw } from "../dom.js";
import { field, form, select, submitButton, type Values } from "../forms.js";
import { paged } from "../paging.js";

const LANGUAGES = Object.fromEntries(Object.entries(PROFILES).map(([name, { title }]) => [name, title]));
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

export function verdictBadge(verdict: string): Child {
  return badge(words(verdict), verdict === "accepted" ? "good" : verdict === "skipped" ? "plain" : "bad");
}

function failureView(
  { verdict, cpu_ms, input, expected, output, error }: TestResult,
  at: number,
  open: boolean,
): Child {
  const block = (text?: string): Child => text !== undefined && codeBlock(text);
  return disclosure(
    [h("span.position", `Test ${at}`), verdictBadge(verdict), h("code.grow.clip", oneLine(input ?? ""))],
    () =>
      facts({
        Input: block(input),
        Expected: block(expected),
        Output: block(output),
        Error: block(error),
        "CPU time": `${number(cpu_ms)} ms`,
      }),
    open,
  );
}

function replyView({ suite, reward, verdict, passed, total, tests }: GradeReply): Child {
  const squares = tests.map((test, at) =>
    h(
      "span",
      { class: test.verdict, title: `Test ${at}: ${words(test.verdict)}` },
      test.verdict === "accepted" ? "✓" : "✕",
    ),
  );
  const failures = [...tests.entries()].filter(([, test]) => test.verdict !== "accepted");
  return h(
    "section.card",
    { "aria-label": `Version ${suite}` },
    figure(
      [`Reward on version ${suite}`, verdictBadge(verdict)],
      number(reward),
      `${outOf(passed, total)} tests passed`,
    ),
    h("div.verdicts", { "aria-hidden": "true" }, squares),
    paged("Failures", failures, (shown) =>
      h(
        "div",
        shown.map(([at, test], row) => failureView(test, at, row === 0)),
      ),
    ),
  );
}

export function pasteBox({ fields, targets }: PasteBox): Child {
  const results = build(h("div.pair", { role: "status" }));

  async function grade(values: Values): Promise<void> {
    const { text, written = "code", language, reward } = values;
    const request = { [written]: text, language, reward, details: true, record: false };
    redraw(results);
    const replies = await Promise.all(
      targets(values).map((target) => post<GradeReply>("/grade", { ...target, ...request })),
    );
    redraw(results, [...new Map(replies.map((reply) => [reply.suite, reply])).values()].map(replyView));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.requestSubmit();
  }

  const box = form(
    grade,
    fields,
    field("Solution", h("textarea", { name: "text", rows: 10, required: true, spellcheck: "false", onkeydown })),
    h(
      "div.toolbar",
      field("The text is", select({ name: "written" }, Object.entries(FORMS))),
      field("Language", select({ name: "language" }, Object.entries({ "": "the problem's", ...LANGUAGES }))),
      field("Reward", select({ name: "reward" }, Object.entries(REWARDS))),
      submitButton("Grade"),
    ),
    hint("Ctrl+Enter grades too. It runs in the jail, and is not kept as a rollout."),
  );
  return [h("div.card", box), results];
}
