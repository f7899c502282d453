import { concernOf, headlineScores } from "../../domain/audit-rules.js";
import type { ProblemAudit } from "../../service/audit/audit-problem.js";
import type { Scores } from "../../service/audit/scores.js";
import { shareOf } from "./audit-totals.js";
import { STAR_NOTE, shareCell, testsCell } from "./figures.js";
import { type Child, h } from "./markup.js";
import { byKind, flagBadges, outcomeBadge } from "./outcomes.js";
import { type Column, table } from "./parts.js";
import { count } from "./text.js";

/** What the dashboard adds to the table, and a file cannot have. */
export interface AuditLinks {
  link(id: string): string;
  solution(problem: ProblemAudit, id: string): Child;
  remark(problem: ProblemAudit): Child;
}

/** Those that need a look come first. */
export function byConcern(problems: ProblemAudit[]): ProblemAudit[] {
  return problems.toSorted((one, other) => concernOf(other) - concernOf(one));
}

function notes(problem: ProblemAudit, links?: AuditLinks): Child {
  const { flags, error, reference_failure: failure, right_rejected, wrong_accepted } = problem;
  const listed = (ids: string[], verb: string, noun: string, kind?: string): Child =>
    ids.length > 0 &&
    h(
      "details",
      h("summary", { class: kind }, `${verb} ${count(ids.length, noun)}`),
      ids.map((id) => links?.solution(problem, id) ?? h("div", h("code", id))),
    );
  return h(
    "div.notes",
    links?.remark(problem),
    error && h("div.short", `Not graded: ${error}`),
    failure && h("details", h("summary.short", `No reference passes: ${failure.cause}`), failure.detail),
    listed(right_rejected, "Rejects", "right solution", "short"),
    listed(wrong_accepted, "Accepts", "wrong solution"),
    byKind(flags).map(([kind, evidence]) => h("details", h("summary", flagBadges([kind])), evidence)),
  );
}

function scoreColumn(name: string, measure: "wrong_caught" | "right_kept" | "pass_at_1"): Column<ProblemAudit> {
  return {
    name,
    numeric: true,
    cell(problem) {
      const labelled = headlineScores<Scores>(problem);
      // Pass@1 needs no label.
      const inSample = measure === "pass_at_1" ? problem.unseen.solutions === 0 : labelled.inSample;
      return shareCell(
        shareOf(problem[inSample ? "in_sample" : "unseen"][measure], inSample),
        measure === "right_kept",
      );
    },
  };
}

export function auditProblems(problems: ProblemAudit[], links?: AuditLinks): Child {
  const columns: Column<ProblemAudit>[] = [
    { name: "Problem", cell: ({ id }) => h(links ? "a.id" : "span.id", { href: links?.link(id) }, id) },
    { name: "Outcome", cell: ({ outcome }) => outcomeBadge(outcome) },
    { name: "Tests", numeric: true, cell: ({ tests }) => testsCell(tests.before, tests.after) },
    scoreColumn("Wrong caught", "wrong_caught"),
    scoreColumn("Right kept", "right_kept"),
    scoreColumn("Pass@1", "pass_at_1"),
    { name: "Mutants caught", numeric: true, cell: (row) => shareCell(shareOf(row.in_sample.mutation_score, true)) },
    { name: "Needs a look", cell: (row) => notes(row, links) },
  ];
  return [table("Audited problems", columns, problems), STAR_NOTE];
}
