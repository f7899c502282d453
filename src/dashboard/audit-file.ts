import { VERSION } from "../domain/version.js";
import type { Audit } from "../service/audit/audit-dataset.js";
import type { ProblemAudit } from "../service/audit/audit-problem.js";
import { hashSource, htmlDocument, readStyles } from "./html.js";
import { auditProblems, byConcern } from "./views/audit-problems.js";
import { auditFigures, auditScores, auditVerdict } from "./views/audit-totals.js";
import { type Child, h } from "./views/markup.js";
import { flagTally } from "./views/outcomes.js";
import { card, heading, hint } from "./views/parts.js";
import { count, moment, number } from "./views/text.js";

const PART_SIZE = 500;

/** A browser lays out only the parts that are open, so a report of any size opens. */
function inParts(problems: ProblemAudit[]): Child {
  return Array.from({ length: Math.ceil(problems.length / PART_SIZE) }, (_, part) => {
    const start = part * PART_SIZE;
    const shown = problems.slice(start, start + PART_SIZE);
    if (part === 0) return auditProblems(shown);
    const range = `Problems ${number(start + 1)} to ${number(start + shown.length)}`;
    return h("details", h("summary", range), auditProblems(shown));
  });
}

/** An audit as one HTML file, which has no script and loads nothing. */
export function auditFile({ dataset, totals, problems }: Audit): string {
  const styles = readStyles("base", "report");
  const policy = `default-src 'none'; style-src ${hashSource(styles)}; base-uri 'none'; form-action 'none'`;
  const title = `Audit of ${dataset}`;
  return htmlDocument(
    title,
    [h("meta", { "http-equiv": "content-security-policy", content: policy }), h("style", styles)],
    h(
      "main",
      heading(title, `${count(totals.problems, "problem")} · ${moment(totals.created_at)} · nearmiss ${VERSION}`),
      auditVerdict(totals),
      auditFigures(totals),
      flagTally(totals.flags),
      auditScores(totals),
      card("Problems", hint("Those that need a look come first."), inParts(byConcern(problems))),
    ),
  );
}
