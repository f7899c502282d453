import { countFaults } from "../../domain/count-faults.js";
import type { EvolveReport, FaultReport } from "../../domain/evolve-report.js";
import { formatProblemRef } from "../../domain/problem-ref.js";
import type { VersionDiff } from "../../service/diff-versions.js";
import type { LiveReport } from "../../service/live-report.js";
import type { ProblemView } from "../../service/show-problem.js";
import type { TestView } from "../../service/test-view.js";
import { type Cell, printTable } from "../table.js";
import { count, percent, print, safeLine } from "../terminal.js";
import { heading, share, tallyText, timeText } from "./cells.js";
import { printSuspectTests } from "./dataset-views.js";

const TEST_HEADER = ["id", "input", "expected", "cluster", "round", "proposer", "kills", "legal because"];
const SHOWN_TESTS = 200;
const SHOWN_SURVIVORS = 12;

function testCells({ id, input, expected, cluster, provenance }: TestView): Cell[] {
  const { round, proposer, kills, legal } = provenance ?? {};
  const texts = [safeLine(input, 40), expected && safeLine(expected, 20)];
  return [id, ...texts, cluster, round, proposer, kills?.length, legal && safeLine(legal.join("; "), 40)];
}

function printLines(title: string, lines: string[]): void {
  if (lines.length === 0) return;
  heading(title);
  for (const line of lines) print(`  ${safeLine(line, 400)}`);
}

function describeFault({ id, origin, operator }: FaultReport): string {
  return `${id}  ${origin}${operator ? ` (${operator})` : ""}`;
}

function printReport({ flags, input_model, disputes, faults, references }: EvolveReport): void {
  printLines(
    "Flags",
    flags.map(({ kind, message }) => `${kind}: ${message}`),
  );
  printLines("Input model", input_model);
  printLines(
    "Disputes (these inputs are not tests)",
    disputes.flatMap(({ between, input, sides, count: inputs }) => [
      `${between} disagree on ${count(inputs, "input")}; the smallest: ${input}`,
      ...sides.map(({ output, solutions }) => `  ${safeLine(output, 80)}  from ${solutions.join(" ")}`),
    ]),
  );
  printLines(
    "References",
    references.map(({ id, language, voted }) => `${id}  ${language}${voted ? ", by vote" : ""}`),
  );
  const survivors = faults.filter(({ killed_by }) => killed_by.length === 0);
  const rest = survivors.length - SHOWN_SURVIVORS;
  if (faults.length === 0) return;
  heading(`Faults caught: ${share(countFaults(faults) - countFaults(survivors), countFaults(faults))}, in-sample`);
  for (const fault of survivors.slice(0, SHOWN_SURVIVORS)) print(`  survives: ${safeLine(describeFault(fault))}`);
  if (rest > 0) print(`  and ${rest} more`);
  if (survivors.length > 0) print("  A survivor may be right. --solution ID prints one.");
}

function printLiveCounts({ versions, rollouts, suspect_tests }: LiveReport): void {
  if (versions.length === 0) return;
  heading(`Live grading (${count(rollouts.length, "rollout")} kept)`);
  printTable(
    ["version", "accepted", "mean share of tests passed"],
    versions.map(({ version, graded, accepted, mean_pass_rate }) => [
      version,
      share(accepted, graded),
      percent(mean_pass_rate),
    ]),
  );
  if (suspect_tests.length > 0) printSuspectTests(suspect_tests);
}

export function printProblem(problem: ProblemView, report: EvolveReport | null, live: LiveReport): void {
  const { summary, tests, solutions, versions, disabled_tests } = problem;
  const labelled = (label?: string): number => solutions.filter((solution) => solution.label === label).length;
  const labels = tallyText({ correct: labelled("correct"), wrong: labelled("wrong"), unlabelled: labelled() });
  const programs = (["checker", "validator", "generator"] as const).filter((role) => problem[role]);
  print(`${safeLine(formatProblemRef(problem))}: ${summary.outcome ?? "not evolved"}`);
  if (summary.title) print(safeLine(summary.title));
  print(`Solutions: ${labels || "none"}.${programs.length > 0 ? ` It has a ${programs.join(" and a ")}.` : ""}`);
  heading("Versions");
  printTable(
    ["version", "tests", "made by", "at", "note"],
    versions.map(({ version, tests: size, origin, created_at, note }) => [
      version,
      size,
      origin,
      timeText(created_at),
      note ?? "",
    ]),
  );
  heading(`Tests of version ${problem.version}`);
  const width = tests.some(({ provenance }) => provenance) ? undefined : 4;
  printTable(
    ["#", ...TEST_HEADER].slice(0, width),
    tests.slice(0, SHOWN_TESTS).map((test, at) => [at, ...testCells(test)]),
  );
  if (tests.length > SHOWN_TESTS) print(`and ${tests.length - SHOWN_TESTS} more: --json lists all`);
  printLines(
    "Disabled tests",
    disabled_tests.map(({ id, input, reason }) => `${id}  ${safeLine(input, 60)}${reason ? `  (${reason})` : ""}`),
  );
  if (report) printReport(report);
  printLiveCounts(live);
}

export function printDiff({ from, to, added, removed, kept, changed }: VersionDiff): void {
  print(
    `From version ${from} to ${to}: ${count(added.length, "test")} added, ${removed.length} removed, ${kept} kept.`,
  );
  printLines(
    "Other changes",
    changed.map(
      (change) =>
        `${change.field}: ${safeLine(JSON.stringify(change.from), 60)} -> ${safeLine(JSON.stringify(change.to), 60)}`,
    ),
  );
  if (added.length + removed.length === 0) return;
  print();
  printTable(
    ["", ...TEST_HEADER],
    [
      ...removed.map((test): Cell[] => [{ text: "-", style: "red" }, ...testCells(test)]),
      ...added.map((test): Cell[] => [{ text: "+", style: "green" }, ...testCells(test)]),
    ],
  );
}
