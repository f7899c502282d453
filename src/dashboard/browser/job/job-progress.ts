import type { ProposerReport } from "../../../domain/evolve-report.js";
import type { Job, JobTotals } from "../../../store/job-records.js";
import { roundChart } from "../../views/column-chart.js";
import { caughtFigure, figure, figures, sampleMark, testsFigure } from "../../views/figures.js";
import { type Child, h } from "../../views/markup.js";
import { hardenedFigure } from "../../views/outcomes.js";
import { type Column, card, hint, notice, table } from "../../views/parts.js";
import { count, duration, number, outOf } from "../../views/text.js";
import { finishedProblems } from "./job-list.js";

function amount<Row>(name: string, value: (row: Row) => number): Column<Row> {
  return { name, numeric: true, cell: (row) => number(value(row)) };
}

function timeText({ state, created_at, finished_at }: Job, msLeft?: number): string | false {
  if (finished_at) return `took ${duration(Date.parse(finished_at) - Date.parse(created_at))}`;
  return state === "running" && msLeft !== undefined && `about ${duration(msLeft)} left`;
}

export function jobProgress(job: Job, msLeft?: number): Child {
  const { state, problems, totals, tokens } = job;
  const finished = finishedProblems(job);
  const notes = [
    problems.running > 0 && `${number(problems.running)} running`,
    problems.skipped > 0 && `${number(problems.skipped)} already evolved`,
    timeText(job, msLeft),
  ];
  const caught = { before: totals.caught_before, after: totals.caught_after, total: totals.faults, inSample: true };
  return [
    job.error && notice("bad", "The job failed:", job.error),
    problems.failed > 0 && notice("bad", `${count(problems.failed, "problem")} failed.`, "Failures, below, says why."),
    state === "running" &&
      finished + problems.running === 0 &&
      notice(
        "info",
        "Waiting for a worker.",
        "If none is at work on another job, run ",
        h("code", "nearmiss worker"),
        ".",
      ),
    state === "done" &&
      problems.skipped === problems.total &&
      notice("info", "Nothing changed.", "Every problem was already evolved with these settings and solutions."),
    totals.exposed_rollouts > 0 &&
      notice("good", `${count(totals.exposed_rollouts, "graded rollout")} had full reward and now fail.`),
    figures(
      figure(
        "Problems finished",
        outOf(finished, problems.total),
        h("progress", { value: finished, max: problems.total, "aria-label": "Problems finished" }),
        notes.filter(Boolean).join(" · "),
      ),
      hardenedFigure(totals.outcomes, problems.done),
      caughtFigure("Faults caught", caught, ", mutants included"),
      testsFigure(totals.tests_before, totals.tests_after, `in ${count(problems.done, "evolved problem")}`),
      tokens > 0 && figure("Tokens paid for", number(tokens), "Cached replies are free"),
    ),
  ];
}

export function jobRounds({ rounds }: JobTotals): Child {
  if (rounds.length === 0) return null;
  const given = rounds[0]?.new_kills ?? 0;
  let gained = -given;
  const columns = rounds.map(({ new_kills }) => {
    gained += new_kills;
    const parts = [{ value: given, kind: "old" } as const, { value: gained, kind: "new" } as const];
    return { text: number(given + gained), parts };
  });
  const title = "Distinct faults caught, by round";
  return card(
    [title, sampleMark(true)],
    h(
      "div.split",
      h(
        "div",
        roundChart(title, columns),
        hint(
          h("span.key.old"),
          "by the given tests, ",
          h("span.key.new"),
          "by new inputs. Mutants that behave alike count once.",
        ),
      ),
      table<JobTotals["rounds"][number]>(
        "Rounds",
        [
          { name: "Round", cell: ({ round }) => round || "before" },
          amount("Inputs proposed", (row) => row.proposed),
          amount("Admitted", (row) => row.admitted),
          amount("New kills", (row) => row.new_kills),
        ],
        rounds,
      ),
    ),
  );
}

export function proposerTable(proposers: ProposerReport[]): Child {
  const columns: Column<ProposerReport>[] = [
    { name: "Proposer", cell: ({ name }) => name },
    amount("Inputs proposed", (row) => row.proposed),
    amount("Admitted", (row) => row.admitted),
    amount("Kept as tests", (row) => row.kept),
    amount("First kills", (row) => row.kills),
    amount("Tokens", (row) => row.tokens),
  ];
  return proposers.length > 0 ? table("Proposers", columns, proposers) : hint("No input has been proposed.");
}
