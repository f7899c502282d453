import type { GradeReply, TestResult } from "../../../domain/grading.js";
import type { ProblemRef } from "../../../domain/problem-ref.js";
import type { Program } from "../../../domain/program.js";
import { figure } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { badge, codeBlock, facts } from "../../views/parts.js";
import { number, oneLine, outOf, words } from "../../views/text.js";
import { post } from "../api.js";
import { disclosure } from "../dom.js";
import { paged } from "../paging.js";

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

export function replyView({ suite, reward, verdict, passed, total, tests, signals }: GradeReply): Child {
  const squares = tests.map((test, at) =>
    h(
      "span",
      { class: test.verdict, title: `Test ${at}: ${words(test.verdict)}` },
      { accepted: "✓", skipped: "–" }[test.verdict as string] ?? "✕",
    ),
  );
  const failures = [...tests.entries()].filter(([, test]) => test.verdict !== "accepted");
  return h(
    "section.card",
    { "aria-label": `Version ${suite}` },
    figure(
      [`Reward on version ${suite}`, verdictBadge(verdict)],
      number(reward),
      `${outOf(passed, total)} tests passed `,
      signals.map((signal) => badge(words(signal), "warn")),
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

/** Grades as a trainer would, but with each failure's details, and without counting in the live figures. */
export function gradeQuietly(request: object): Promise<GradeReply> {
  return post<GradeReply>("/grade", { ...request, details: true, record: false });
}

/** What `/grade` says of a program on one version. */
export async function gradeView(
  { dataset, id, version }: Required<ProblemRef>,
  { language, code }: Program,
): Promise<Child> {
  return replyView(await gradeQuietly({ problem: `${dataset}:${id}`, suite: version, language, code }));
}
