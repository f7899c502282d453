import type { Duplicates } from "../../service/duplicates/find-duplicates.js";
import type { SettleReport } from "../../service/settle/settle-problems.js";
import { printTable } from "../table.js";
import { count, percent, print, safeLine } from "../terminal.js";
import { tallyText } from "./cells.js";

const ROWS_SHOWN = 50;

export interface FlaggedSummary {
  dataset: string;
  file: string;
  problems: number;
  flags: Record<string, { problems: number; needs: string[] }>;
}

export function printDuplicates({ dataset, problems, groups, overlaps }: Duplicates, against?: string[]): void {
  const repeats = against
    ? overlaps.map((it) => ({ ...it, like: `${it.dataset}:${it.like}` }))
    : groups.flatMap((group) => group.slice(1));
  const rows = repeats.slice(0, ROWS_SHOWN).map(({ id, like, similarity, by }) => [id, like, percent(similarity), by]);
  if (rows.length > 0) printTable(["problem", "is like", "similarity", "by its"], rows);
  if (repeats.length > ROWS_SHOWN) print(`and ${repeats.length - ROWS_SHOWN} more: --json lists all`);
  const found = new Set(repeats.map(({ id }) => id)).size;
  const what = against
    ? `also in ${safeLine(against.join(" or "))}`
    : `near-duplicates of others, in ${count(groups.length, "group")}`;
  print(`${safeLine(dataset)}: of ${count(problems, "problem")}, ${found} ${found === 1 ? "is" : "are"} ${what}.`);
  if (found > 0) print(`Export leaves them out with ${against ? "--exclude-overlap DATASET" : "--dedupe"}.`);
}

export function printFlagged({ dataset, file, problems, flags }: FlaggedSummary): void {
  const rows = Object.entries(flags).map(([kind, flag]) => [kind, flag.problems, flag.needs.join(", ")]);
  if (rows.length > 0) printTable(["flag", "problems", "needs one of"], rows);
  print(`Wrote ${count(problems, "problem")} to ${safeLine(file)}.`);
  if (problems > 0) print(`Add those fields to its rows, and run "nearmiss settle ${safeLine(`${dataset} ${file}`)}".`);
}

export function printSettled({ dataset, settled, untouched, changes, failed }: SettleReport): void {
  print(`Applied ${count(settled, "row")}${settled > 0 ? `: ${tallyText(changes)}` : ""}.`);
  if (untouched > 0) print(`${count(untouched, "row")} asked for nothing.`);
  for (const { place, error } of failed) print(`Not applied: ${safeLine(`${place}: ${error}`)}`);
  if (settled > 0) print(`Flags stay until "nearmiss evolve ${safeLine(dataset)}" has looked at the problems again.`);
}
