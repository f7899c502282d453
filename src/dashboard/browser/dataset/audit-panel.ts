import type { ErrorBody } from "../../../domain/errors.js";
import type { Audit, AuditEvent, AuditTotals } from "../../../service/audit/audit-dataset.js";
import type { ProblemAudit } from "../../../service/audit/audit-problem.js";
import { auditProblems, byConcern } from "../../views/audit-problems.js";
import { auditScores } from "../../views/audit-totals.js";
import { type Child, h } from "../../views/markup.js";
import { card, hint } from "../../views/parts.js";
import { moment, shellWord } from "../../views/text.js";
import { datasetPath, link, problemPath } from "../address.js";
import { readParts, send } from "../api.js";
import { build, redraw } from "../dom.js";
import { field, form, submitButton } from "../forms.js";
import { paged } from "../paging.js";

export interface AuditPanel {
  dataset: string;
  /** The last audit, if the suites are as they were then. */
  last: AuditTotals | null;
  signal: AbortSignal;
  onAudited(): unknown;
}

async function readAudit(dataset: string, reply: Response, progress: HTMLProgressElement): Promise<Audit> {
  const problems: ProblemAudit[] = [];
  for await (const line of readParts(reply, "\n")) {
    const event: AuditEvent | ErrorBody = JSON.parse(line);
    if ("error" in event) throw new Error(event.error.message);
    if ("totals" in event) return { dataset, totals: event.totals, problems };
    problems.push(event.problem);
    progress.value = event.done / event.total;
  }
  throw new Error("the audit was cut short");
}

export function auditPanel({ dataset, last, signal, onAudited }: AuditPanel): Child {
  const file = build<HTMLInputElement>(h("input", { type: "file" }));
  const progress = build<HTMLProgressElement>(h("progress", { hidden: true, "aria-label": "Problems audited" }));
  const report = build(h("div.stack", last && [hint(`Audited ${moment(last.created_at)}.`), auditScores(last)]));

  async function run(): Promise<void> {
    const body = new FormData();
    for (const chosen of file.files ?? []) body.append("solutions", chosen);
    progress.removeAttribute("value");
    progress.hidden = false;
    try {
      const request = { method: "POST", body: body.has("solutions") ? body : undefined, signal };
      const reply = await send(`${datasetPath(dataset)}/audit`, request);
      const { totals, problems } = await readAudit(dataset, reply, progress);
      const list = paged("Problems", byConcern(problems), (shown) =>
        auditProblems(shown, (id) => link(problemPath(dataset, id))),
      );
      redraw(report, auditScores(totals), card("Problems", hint("Those that need a look come first."), list));
      await onAudited();
    } finally {
      progress.hidden = true;
    }
  }

  const help = "JSONL with problem_id, code and label. With no file, the dataset's own solutions are scored.";
  const command = `nearmiss audit ${shellWord(dataset)} --solutions FILE --html report.html`;
  return [
    card(
      "Score the suites on solutions that evolve did not see",
      form(run, field("Solutions file", file, help), h("div.actions", submitButton("Run the audit"), progress)),
      hint("For a file to share: ", h("code", command)),
    ),
    report,
  ];
}
