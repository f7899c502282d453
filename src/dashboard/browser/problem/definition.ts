import type { ProblemView, ReportView } from "../../../service/show-problem.js";
import { type Child, h } from "../../views/markup.js";
import { badge, card, codeBlock, facts, hint } from "../../views/parts.js";
import { number } from "../../views/text.js";
import { disclosure } from "../dom.js";
import { settingsText } from "../job/job-list.js";
import { proposerTable } from "../job/job-progress.js";
import { paged } from "../paging.js";

function programs(problem: ProblemView): Child {
  const helpers = (["checker", "validator", "generator"] as const).flatMap((role) => {
    const program = problem[role];
    return program ? { ...program, label: role, id: program.written_by ? `written by ${program.written_by}` : "" } : [];
  });
  const all = [...helpers, ...problem.solutions];
  if (all.length === 0)
    return hint("It has none. Evolve needs a right solution: give one with nearmiss import --solutions.");
  return paged("Programs", all, (shown) =>
    h(
      "div",
      shown.map(({ id, label = "unlabelled", language, code }) =>
        disclosure(
          [
            badge(label, label === "correct" ? "good" : label === "wrong" ? "bad" : "plain"),
            h("code.grow", id),
            h("span.hint", language),
          ],
          () => codeBlock(code),
        ),
      ),
    ),
  );
}

export function statementPanel(problem: ProblemView): Child {
  const { statement, prompt, entry_point, compare, time_limit_ms, memory_limit_mb } = problem;
  return [
    card(
      "Statement",
      statement ? h("div.statement", statement) : hint("This problem has no statement."),
      facts({
        "Entry point": entry_point && h("code", entry_point),
        Prompt: prompt && codeBlock(prompt),
        Comparison: compare && h("code", JSON.stringify(compare)),
        "Time limit": time_limit_ms && `${number(time_limit_ms)} ms`,
        "Memory limit": memory_limit_mb && `${number(memory_limit_mb)} MB`,
      }),
    ),
    card("Solutions and other programs", programs(problem)),
  ];
}

export function searchPanel({ report, settings }: ReportView): Child {
  const { input_model, proposers, runs, held_out } = report;
  return [
    card(
      "What evolve believes about legal inputs",
      input_model.length > 0 ? codeBlock(input_model.join("\n")) : hint("It formed no view of them."),
      hint("If this is wrong, new tests may reject right code. Give the problem a validator with nearmiss attach."),
    ),
    card(
      "Where the inputs came from",
      proposerTable(proposers),
      facts({ Settings: settingsText(settings), Runs: number(runs), "Held out": held_out.join(", ") }),
    ),
  ];
}
