import type { Audit, AuditTotals } from "../../service/audit/audit-dataset.js";
import type { ProblemAudit } from "../../service/audit/audit-problem.js";
import type { Rate } from "../../service/audit/rate.js";
import type { Change, Scores } from "../../service/audit/scores.js";
import { type Cell, printTable } from "../table.js";
import { count, percent, print, safeLine } from "../terminal.js";
import { arrow, heading, outcomeCell, share, tallyText } from "./cells.js";

const SHOWN_PROBLEMS = 200;

function rateText({ count: part, total, interval }: Rate): string {
  return interval ? `${share(part, total)} [${interval.map(percent).join(", ")}]` : "-";
}

function changeRow(name: string, { before, after }: Partial<Change<Rate>>): Cell[][] {
  const mean = after?.mean ?? undefined;
  return after?.total
    ? [[name, before && rateText(before), rateText(after), mean === undefined ? null : percent(mean)]]
    : [];
}

function printScores(scores: Scores, more: Cell[][] = []): void {
  printTable(
    ["", "before [95% interval]", "after [95% interval]", "mean of problems"],
    [
      ...changeRow("right kept", scores.right_kept),
      ...changeRow("wrong caught", scores.wrong_caught),
      ...changeRow("near-correct caught", { after: scores.near_correct_caught }),
      ...changeRow("pass@1", scores.pass_at_1),
      ...more,
    ],
  );
  const rounds = scores.pass_at_1_by_round.flatMap((rate, round) =>
    rate.share === null ? [] : `${round}: ${percent(rate.share)}`,
  );
  if (rounds.length > 1) print(`pass@1 by round  ${rounds.join("  ")}`);
}

function problemRow({ id, outcome, tests, unseen, in_sample, flags, error }: ProblemAudit): Cell[] {
  const text = ({ before, after }: Change<Rate>, mark = ""): string | null =>
    after.total > 0 ? `${arrow(before.count, after.count)} of ${after.total}${mark}` : null;
  const best = (figure: "right_kept" | "wrong_caught" | "pass_at_1"): Cell =>
    text(unseen[figure]) ?? text(in_sample[figure], "*");
  const shares = ({ before, after }: Change<Rate>): Cell =>
    after.share === null
      ? null
      : arrow(...([before, after].map((rate) => `${Math.round(100 * (rate.share ?? 0))}%`) as [string, string]));
  const { before, after } = in_sample.signature_diversity;
  return [
    ...[id, outcomeCell(outcome.replace("_", " ")), arrow(tests.before, tests.after), tests.removed],
    ...[best("right_kept"), best("wrong_caught"), best("pass_at_1"), shares(in_sample.mutation_score)],
    after.total > 0 ? arrow(before.count, after.count) : null,
    error ? { text: `error: ${error}`, style: "red" } : [...new Set(flags.map(({ kind }) => kind))].join(", "),
  ];
}

function printProblems(problems: ProblemAudit[]): void {
  // In a long list, those that need a look come first.
  const concern = ({ right_rejected, wrong_accepted, flags, error }: ProblemAudit): number =>
    error || right_rejected.length > 0 ? 2 : Number(wrong_accepted.length + flags.length > 0);
  const cut = problems.length > SHOWN_PROBLEMS;
  const shown = cut ? problems.toSorted((a, b) => concern(b) - concern(a)).slice(0, SHOWN_PROBLEMS) : problems;
  printTable(
    [
      "problem",
      "outcome",
      "tests",
      "removed",
      "right kept",
      "wrong caught",
      "pass@1",
      "mutants*",
      "signatures*",
      "flags",
    ],
    shown.map(problemRow),
  );
  if (cut) print(`and ${problems.length - shown.length} more: --json lists all`);
  print("* in-sample");
}

function printReferenceFailures(problems: ProblemAudit[]): void {
  const rows = problems.flatMap(({ id, reference_failure: failure }) =>
    failure ? [[id, failure.cause, failure.detail]] : [],
  );
  if (rows.length === 0) return;
  heading(`The references of ${count(rows.length, "problem")} fail`);
  for (const [id, cause, detail] of rows) print(safeLine(`${id}: ${cause} (${detail})`, 400));
}

function printUnseen({ unseen, solutions_from }: AuditTotals): void {
  if (unseen.solutions > 0) {
    heading(`On ${count(unseen.solutions, "solution")} that evolve did not see`);
    printScores(unseen);
    if (unseen.right_kept.after.total + unseen.wrong_caught.after.total === 0) {
      print("None of them has a label, so a fall in pass@1 may be wrong solutions caught or right ones lost.");
    }
    return;
  }
  heading("No figure here is on unseen solutions");
  if (solutions_from === "given") print("Evolve saw every solution of the file.");
  else print('Give --solutions FILE, or hide some with "nearmiss evolve DATASET --restart --holdout 0.3".');
}

export function printAudit({ dataset, totals, problems }: Audit): void {
  const { in_sample, tests } = totals;
  printProblems(problems);
  printReferenceFailures(problems);
  const ofEvolve = [
    ...changeRow("mutation score", in_sample.mutation_score),
    ...changeRow("signatures per test", in_sample.signature_diversity),
  ];
  if (in_sample.solutions + ofEvolve.length > 0) {
    heading("In-sample: on what the tests were made from, so these flatter the suites");
    printScores(in_sample, ofEvolve);
  }
  printUnseen(totals);
  print(`\n${safeLine(dataset)}: ${count(totals.problems, "problem")}; ${tallyText(totals.outcomes)}.`);
  print(`Tests: ${arrow(tests.before, tests.after)} (${tests.added} added, ${tests.removed} removed).`);
  if (Object.keys(totals.flags).length > 0) print(`Flags: ${tallyText(totals.flags)}.`);
  if (totals.errors > 0)
    print(`The solutions of ${count(totals.errors, "problem")} could not be graded, and are left out.`);
}
