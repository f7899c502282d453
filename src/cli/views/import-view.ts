import type { ImportReport } from "../../service/import-report.js";
import { count, percent, print, safeLine } from "../terminal.js";

const IDS_SHOWN = 3;

/** The first few ids, in brackets. */
export function someIds(ids: string[], total = ids.length): string {
  const shown = ids.slice(0, IDS_SHOWN).map((id) => safeLine(id, 60));
  return `(${shown.join(", ")}${total > IDS_SHOWN ? ", …" : ""})`;
}

function printCheck({ dataset, problems, check }: ImportReport): void {
  const { with_reference, sampled, passed, failures } = check;
  if (problems > 0 && with_reference === 0)
    print("No problem has a reference, so nothing checks how the tests were read.");
  if (sampled === 0) return;
  print(
    `Checked ${count(sampled, "problem")}: the references of ${passed} pass their tests (${percent(passed / sampled)}).`,
  );
  for (const cause of new Set(failures.map(({ cause }) => cause))) {
    const alike = failures.filter((failure) => failure.cause === cause);
    print(
      `  ${alike.length} fail${alike.length === 1 ? "s" : ""}: ${safeLine(cause)} ${someIds(alike.map(({ id }) => id))}`,
    );
    print(`    ${safeLine(alike[0]?.detail ?? "")}`);
  }
  if (failures.length > 0) print(`"nearmiss audit ${safeLine(dataset)}" lists every problem whose reference fails.`);
}

export function printImport(report: ImportReport): void {
  const { problems, tests, solutions, added, updated, unchanged, new_versions, skipped, skipped_rows } = report;
  const formats = Object.keys(report.formats).join(", ");
  const read = problems > 0 ? `${count(problems, "problem")} (${formats}), ${count(tests, "test")} and ` : "";
  print(`Read ${read}${count(solutions, "solution")} into ${safeLine(report.dataset)}.`);
  const versions = new_versions > 0 ? ` (${new_versions} with a new suite version)` : "";
  print(
    added + updated > 0 ? `${added} added, ${updated} updated${versions}, ${unchanged} unchanged.` : "Nothing changed.",
  );
  const remarks = { "Left out": report.left_out, Adjusted: report.adjusted, "Not read": report.unused };
  for (const [lead, counts] of Object.entries(remarks)) {
    for (const [what, amount] of Object.entries(counts)) print(`${lead}: ${safeLine(what)}: ${amount}`);
  }
  const { count: lacking, ids } = report.no_statement;
  if (lacking > 0)
    print(`No statement: ${count(lacking, "problem")} ${someIds(ids, lacking)}. Try --column statement=COLUMN.`);
  printCheck(report);
  if (skipped > 0) print(`Skipped ${count(skipped, "bad row")}:`);
  for (const { place, error } of skipped_rows) print(`  ${safeLine(`${place}: ${error}`)}`);
  if (skipped > skipped_rows.length) print(`  and ${skipped - skipped_rows.length} more`);
}
