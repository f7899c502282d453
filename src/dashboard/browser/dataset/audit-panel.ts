import type { AuditEvent } from "../../../service/audit/audit-dataset.js";
import type { KeptAudit } from "../../../service/audit/kept-audit.js";
import { auditProblems } from "../../views/audit-problems.js";
import { auditScores } from "../../views/audit-totals.js";
import { type Child, h } from "../../views/markup.js";
import { card, hint, notice } from "../../views/parts.js";
import { moment, shellWord } from "../../views/text.js";
import { datasetPath, link, problemPath } from "../address.js";
import { get, readLines, send } from "../api.js";
import { build, region } from "../dom.js";
import { onChange } from "../follow.js";
import { field, form, submitButton } from "../forms.js";
import { pager } from "../paging.js";
import { misjudgedItem } from "../problem/solutions.js";
import type { FollowedDataset } from "./followed-dataset.js";

const PAGE_SIZE = 50;

function problemsCard(dataset: string, { problems }: KeptAudit, pages: Child): Child {
  const latest = new Map(problems.map(({ id, latest }) => [id, latest]));
  const list = auditProblems(problems, {
    link: (id) => link(problemPath(dataset, id)),
    solution: ({ id, versions }, solution) => misjudgedItem({ dataset, id, version: versions.after }, solution),
    remark: ({ id, versions }) => latest.get(id) !== versions.after && hint("Its suite has changed since."),
  });
  return card("Problems", hint("Those that need a look come first."), pages, list);
}

export function auditPanel(followed: FollowedDataset, signal: AbortSignal): Child {
  const { name: dataset } = followed.value.dataset;
  const address = `${datasetPath(dataset)}/audit`;
  const file = build<HTMLInputElement>(h("input", { type: "file", name: "solutions" }));
  const progress = build<HTMLProgressElement>(h("progress", { hidden: true, "aria-label": "Problems audited" }));
  const report = region(keptAudit);

  async function keptAudit(offset = 0): Promise<Child> {
    const kept = await get<KeptAudit>(address, { offset, limit: PAGE_SIZE });
    const { totals, current, problems } = kept;
    if (!totals) return null;
    const range = { offset, limit: PAGE_SIZE, total: totals.problems };
    const pages = pager("Problems", range, (to) => report.load(() => keptAudit(to)));
    const source = totals.solutions_from === "given" ? "a file of solutions" : "the dataset's own solutions";
    return [
      hint(`Audited ${moment(totals.created_at)}, on ${source}.`),
      !current && notice("warn", "Some suites have changed since this audit.", "Run it again to score them."),
      auditScores(totals),
      problems.length > 0 && problemsCard(dataset, kept, pages),
    ];
  }

  async function run(): Promise<unknown> {
    const body = new FormData();
    for (const chosen of file.files ?? []) body.append("solutions", chosen);
    progress.removeAttribute("value");
    progress.hidden = false;
    try {
      const reply = await send(address, { method: "POST", body: body.has("solutions") ? body : undefined, signal });
      for await (const event of readLines<AuditEvent>(reply)) {
        if ("totals" in event) return await Promise.all([report.load(keptAudit), followed.refresh()]);
        progress.value = event.done / event.total;
      }
      throw new Error("the audit was cut short");
    } finally {
      progress.hidden = true;
    }
  }

  onChange(
    followed,
    ({ dataset }) => dataset.audit?.created_at,
    () => report.load(keptAudit),
  );
  const help = "JSONL with problem_id, code and label. With no file, the dataset's own solutions are scored.";
  const command = `nearmiss audit ${shellWord(dataset)} --solutions FILE --html report.html`;
  return [
    card(
      "Score the suites on solutions that evolve did not see",
      form(run, field("Solutions file", file, help), h("div.actions", submitButton("Run the audit"), progress)),
      hint("For a file to share: ", h("code", command)),
    ),
    report.element,
  ];
}
