import type { Job, JobItem } from "../../store/job-records.js";
import { type Cell, printTable } from "../table.js";
import { count, print, safeLine } from "../terminal.js";
import { arrow, heading, outcomeCell, share, tallyText, timeText } from "./cells.js";

/** The first problems of each kind. */
export type JobSamples = Record<"done" | "failed" | "exposed", JobItem[]>;

export function printJobs(jobs: Job[]): void {
  if (jobs.length === 0) {
    print('There are no jobs. "nearmiss evolve DATASET" starts one.');
    return;
  }
  printTable(
    ["job", "dataset", "state", "problems", "done", "skipped", "failed", "hardened", "submitted"],
    jobs.map(({ id, dataset, state, problems: { total, done, skipped, failed }, totals, created_at }) => [
      ...[id, dataset, state, total, done, skipped, failed],
      ...[totals.outcomes.hardened ?? 0, timeText(created_at)],
    ]),
  );
}

function resultRow({ id, result }: JobItem): Cell[] {
  if (!result) return [id];
  const { outcome, version, tests_before, tests_after, caught_before, caught_after, faults, flags } = result;
  const caught = faults > 0 ? `${arrow(caught_before, caught_after)} of ${faults}` : null;
  const kinds = [...new Set(flags.map(({ kind }) => kind))].join(", ");
  return [id, outcomeCell(outcome), version, arrow(tests_before, tests_after), caught, kinds];
}

function printResults({ id, problems, totals }: Job, done: JobItem[]): void {
  printTable(["problem", "outcome", "version", "tests", "faults caught", "flags"], done.map(resultRow));
  if (problems.done > done.length)
    print(`and ${problems.done - done.length} more: "nearmiss jobs show ${id} --json" lists all`);
  print();
  printTable(
    ["", "before", "after"],
    [
      ["tests", totals.tests_before, totals.tests_after],
      [
        "faults caught (in-sample)",
        share(totals.caught_before, totals.faults),
        share(totals.caught_after, totals.faults),
      ],
    ],
  );
}

function printProposers({ totals, tokens }: Job): void {
  heading(`Proposers (${count(tokens, "token")} paid for; cached replies are free)`);
  printTable(
    ["proposer", "proposed", "admitted", "kept", "first kills", "tokens"],
    totals.proposers.map((row) => [row.name, row.proposed, row.admitted, row.kept, row.kills, row.tokens]),
  );
}

export function printJob(job: Job, { done, failed, exposed }: JobSamples): void {
  const { id, dataset, state, problems, totals } = job;
  if (state === "done" && problems.skipped === problems.total) {
    print(`Nothing changed: ${count(problems.total, "problem")} already evolved with these settings and solutions.`);
    return;
  }
  if (done.length > 0) printResults(job, done);
  if (job.settings.model) printProposers(job);
  if (exposed.length > 0) {
    heading(`${count(totals.exposed_rollouts, "graded rollout")} had full reward and now fail`);
    for (const item of exposed) print(`${safeLine(item.id)}: ${item.result?.exposed_rollouts.join(" ")}`);
    print(`"nearmiss show ${dataset}:ID --solution ROLLOUT" prints one.`);
  }
  if (failed.length > 0) {
    heading(`${count(problems.failed, "problem")} failed ("nearmiss jobs resume ${id}" tries again)`);
    for (const item of failed) print(safeLine(`${item.id}: ${item.error}`, 400));
  }
  const { skipped, waiting, running } = problems;
  const counts = { ...totals.outcomes, "already evolved": skipped, failed: problems.failed, left: waiting + running };
  print(`\nJob ${id} ${state === "failed" ? "failed" : `is ${state}`}: ${tallyText(counts)}.`);
  if (job.error) print(safeLine(job.error));
  if (state === "done") print(`"nearmiss audit ${dataset}" scores the suites on solutions that evolve did not see.`);
}
