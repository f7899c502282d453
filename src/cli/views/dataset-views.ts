import type { SuspectTest } from "../../service/live-report.js";
import type { DatasetDescription, DatasetSummary } from "../../store/datasets.js";
import type { ProblemSummary } from "../../store/problem-list.js";
import { type Cell, printTable } from "../table.js";
import { count, percent, print, safeLine } from "../terminal.js";
import { arrow, fraction, heading, outcomeCell, settingsText, share, tallyText, timeText } from "./cells.js";

export interface ProblemList {
  total: number;
  problems: ProblemSummary[];
}

export interface DatasetLive {
  dataset: string;
  graded: number;
  accepted: number;
  always_solved: ProblemList;
  never_solved: ProblemList;
  suspect_tests: SuspectTest[];
}

const IN_SAMPLE_NOTE = "* in-sample: evolve saw these";

function labelledCells({ wrong, wrong_caught, right, right_kept, in_sample }: DatasetSummary | ProblemSummary): Cell[] {
  return [fraction(wrong_caught, wrong), fraction(right_kept, right)].map(
    (text) => text && text + (in_sample ? "*" : ""),
  );
}

export function printDatasets(datasets: DatasetSummary[]): void {
  if (datasets.length === 0) {
    print('There are no datasets. "nearmiss import FILE --dataset NAME" adds one.');
    return;
  }
  printTable(
    ["dataset", "problems", "hardened", "flagged", "tests", "wrong caught", "right kept"],
    datasets.map((row) => [
      ...[row.name, row.problems, row.hardened, row.flagged],
      ...[arrow(row.tests_before, row.tests_after), ...labelledCells(row)],
    ]),
  );
  if (datasets.some((row) => row.in_sample && row.wrong + row.right > 0)) print(`\n${IN_SAMPLE_NOTE}`);
}

export function printProblems({ total, problems }: ProblemList, offset: number): void {
  if (problems.length === 0) {
    print(total === 0 ? "No problem matches." : `Only ${count(total, "problem")} match.`);
    return;
  }
  printTable(
    ["problem", "version", "outcome", "tests", "faults caught*", "wrong caught", "right kept", "pass rate", "flags"],
    problems.map((row) => [
      ...[row.id, row.latest, outcomeCell(row.outcome), arrow(row.tests_before, row.tests_after)],
      ...[fraction(row.faults_caught, row.faults), ...labelledCells(row)],
      ...[row.pass_rate === null ? null : percent(row.pass_rate), row.flags.join(", ")],
    ]),
  );
  const last = offset + problems.length;
  print(
    `\nProblems ${offset + 1} to ${last} of ${total}${last < total ? ` (--offset ${last} for more)` : ""}. ${IN_SAMPLE_NOTE}.`,
  );
}

export function printDataset(dataset: DatasetDescription): void {
  const sample = dataset.in_sample ? "in-sample" : "on unseen solutions";
  const labelled = (part: number, total: number): string | false => total > 0 && `${share(part, total)}, ${sample}`;
  const rows: [string, string | number | false][] = [
    ["imported", [timeText(dataset.created_at), ...dataset.sources].join(", ")],
    ["problems", `${dataset.problems} (${dataset.evolved} evolved, ${dataset.hardened} hardened)`],
    ["solutions", dataset.solutions],
    ["tests", arrow(dataset.tests_before, dataset.tests_after)],
    ["faults caught", dataset.faults > 0 && `${share(dataset.faults_caught, dataset.faults)}, in-sample`],
    ["wrong caught", labelled(dataset.wrong_caught, dataset.wrong)],
    ["right kept", labelled(dataset.right_kept, dataset.right)],
    ["flags", tallyText(dataset.flags) || false],
    ["live pass rate", dataset.graded > 0 && share(dataset.accepted, dataset.graded)],
    ...dataset.settings.map(({ settings, problems }): [string, string] => [
      "evolved with",
      `${settingsText(settings)} (${count(problems, "problem")})`,
    ]),
  ];
  print(safeLine(dataset.name));
  for (const [name, value] of rows) if (value !== false) print(`  ${name.padEnd(15)} ${safeLine(String(value))}`);
  print(`\n"nearmiss list ${dataset.name}" lists its problems, and "nearmiss show ${dataset.name}:ID" shows one.`);
}

export function printSuspectTests(suspects: SuspectTest[]): void {
  heading("Likely bad tests: nearly every otherwise perfect rollout fails them");
  printTable(
    ["problem", "test", "failed by", "input", "expected"],
    suspects.map(({ problem_id, test, failures, accepted }) => [
      ...[problem_id, test.id, fraction(failures, failures + accepted)],
      ...[safeLine(test.input, 40), test.expected && safeLine(test.expected, 24)],
    ]),
  );
  print('"nearmiss disable DATASET:PROBLEM TEST" takes one out.');
}

export function printLive(live: DatasetLive): void {
  if (live.graded === 0) {
    print(`Nothing has been graded on ${live.dataset} yet. Requests to /grade that name its problems count here.`);
    return;
  }
  print(`Rollouts accepted: ${share(live.accepted, live.graded)}.`);
  print(`"nearmiss list ${live.dataset} --sort pass_rate" gives each problem's rate.`);
  for (const how of ["always", "never"] as const) {
    const { total, problems } = live[`${how}_solved`];
    if (total === 0) continue;
    heading(`${count(total, "problem")} ${how} solved`);
    printTable(
      ["problem", "rollouts"],
      problems.map(({ id, graded }) => [id, graded]),
    );
    if (total > problems.length) print(`"nearmiss list ${live.dataset} --solved ${how}" lists the rest.`);
  }
  if (live.suspect_tests.length > 0) printSuspectTests(live.suspect_tests);
}
