import type { ProblemAudit } from "../../service/audit/audit-problem.js";
import { shareOf } from "./audit-totals.js";
import { STAR_NOTE, shareCell, testsCell } from "./figures.js";
import { type Child, h } from "./markup.js";
import { flagBadges, outcomeBadge } from "./outcomes.js";
import { type Column, table } from "./parts.js";
import { count } from "./text.js";

function concern({ right_rejected, wrong_accepted, flags, error }: ProblemAudit): number {
  if (error || right_rejected.length > 0) return 3;
  return flags.length > 0 ? 2 : Number(wrong_accepted.length > 0);
}

/** Those that need a look come first. */
export function byConcern(problems: ProblemAudit[]): ProblemAudit[] {
  return problems.toSorted((one, other) => concern(other) - concern(one));
}

function notes({ flags, error, right_rejected, wrong_accepted }: ProblemAudit): Child {
  const listed = (ids: string[], verb: string, noun: string): Child =>
    ids.length > 0 && h("details", h("summary", `${verb} ${count(ids.length, noun)}`), h("code", ids.join(" ")));
  return h(
    "div.notes",
    error && h("div.short", `Not graded: ${error}`),
    h("div.short", listed(right_rejected, "Rejects", "right solution")),
    listed(wrong_accepted, "Accepts", "wrong solution"),
    flags.map(({ kind, message }) => h("details", h("summary", flagBadges([kind])), message)),
  );
}

function scoreColumn(name: string, measure: "wrong_caught" | "right_kept" | "pass_at_1"): Column<ProblemAudit> {
  return {
    name,
    numeric: true,
    cell({ unseen, in_sample }) {
      const inSample = unseen[measure].after.total === 0;
      return shareCell(shareOf((inSample ? in_sample : unseen)[measure], inSample), measure === "right_kept");
    },
  };
}

/** `link` leads to a problem's page, where there is one. */
export function auditProblems(problems: ProblemAudit[], link?: (id: string) => string): Child {
  const columns: Column<ProblemAudit>[] = [
    { name: "Problem", cell: ({ id }) => h(link ? "a.id" : "span.id", { href: link?.(id) }, id) },
    { name: "Outcome", cell: ({ outcome }) => outcomeBadge(outcome) },
    { name: "Tests", numeric: true, cell: ({ tests }) => testsCell(tests.before, tests.after) },
    scoreColumn("Wrong caught", "wrong_caught"),
    scoreColumn("Right kept", "right_kept"),
    scoreColumn("Pass@1", "pass_at_1"),
    { name: "Mutants caught", numeric: true, cell: (row) => shareCell(shareOf(row.in_sample.mutation_score, true)) },
    { name: "Needs a look", cell: notes },
  ];
  return [table("Audited problems", columns, problems), STAR_NOTE];
}
