import type { ProblemView, ReportView } from "../../../service/show-problem.js";
import { splitAtQuotes } from "../../views/find-quote.js";
import { type Child, h } from "../../views/markup.js";
import { card, codeBlock, facts, hint } from "../../views/parts.js";
import { number } from "../../views/text.js";
import { settingsText } from "../job/job-list.js";
import { proposerTable } from "../job/job-progress.js";

/** A statement, with the quoted sentences marked. */
export function statementText({ statement, prompt }: ProblemView, quotes: string[] = []): Child {
  const text = statement || prompt;
  if (!text) return hint("This problem has no statement.");
  const pieces = splitAtQuotes(text, quotes).map((piece, at) => (at % 2 === 1 ? h("mark", piece) : piece));
  return h("div.statement", pieces);
}

/** For work that is done with the statement in view. */
export function besideStatement(problem: ProblemView, ...work: Child[]): Child {
  return h("div.beside", card("Statement", statementText(problem)), h("div.stack", work));
}

export function statementPanel(problem: ProblemView): Child {
  const { statement, prompt, entry_point, compare, time_limit_ms, memory_limit_mb } = problem;
  return card(
    "Statement",
    statementText(problem),
    facts({
      "Entry point": entry_point && h("code", entry_point),
      Prompt: statement && prompt && codeBlock(prompt),
      Comparison: compare && h("code", JSON.stringify(compare)),
      "Time limit": time_limit_ms && `${number(time_limit_ms)} ms`,
      "Memory limit": memory_limit_mb && `${number(memory_limit_mb)} MB`,
    }),
  );
}

export function searchPanel({ report, settings }: ReportView): Child {
  const { input_model, proposers, runs, held_out } = report;
  return [
    card(
      "What that run believed about legal inputs",
      input_model.length > 0 ? codeBlock(input_model.join("\n")) : hint("It formed no view of them."),
      hint("If this is wrong, new tests may reject right code. Mend it on the Input spec tab."),
    ),
    card(
      "Where the inputs came from",
      proposerTable(proposers),
      facts({ Settings: settingsText(settings), Runs: number(runs), "Held out": held_out.join(", ") }),
    ),
  ];
}
