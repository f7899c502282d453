import { VERSION } from "../domain/version.js";
import type { DatasetDescription } from "../store/datasets.js";
import type { AuditTotals } from "./audit/audit-dataset.js";
import type { Rate } from "./audit/rate.js";
import type { Scores } from "./audit/scores.js";
import type { ExportReport } from "./export-report.js";

/** Users' text as a code span, which Markdown shows as it is. JSON's escapes keep it on one line of one cell. */
function code(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll("`", "\\u0060").replaceAll("|", "\\u007c");
  return `\`${escaped}\``;
}

function table(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function pairs(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => code(`${name}=${value}`)).join(", ");
}

function share({ count, total }: Pick<Rate, "count" | "total">): string {
  return total > 0 ? `${((100 * count) / total).toFixed(1)}% (${count} of ${total})` : "-";
}

function evolveSection({
  settings,
  problems,
  evolved,
  hardened,
  tests_before,
  tests_after,
  flags,
}: DatasetDescription): string[] {
  if (evolved === 0) return ["The dataset has not been evolved."];
  const rows = settings.map(({ settings: { seed, ...others }, problems }) => [problems, seed, pairs(others)]);
  return [
    `Of the dataset's ${problems} problems, ${evolved} were evolved and ${hardened} hardened. Tests: ${tests_before} before, ${tests_after} after.`,
    table(["Problems", "Seed", "Settings"], rows),
    ...(Object.keys(flags).length > 0 ? [`Flags: ${pairs(flags)}.`] : []),
  ];
}

function scoreRows(on: string, { right_kept, wrong_caught, pass_at_1 }: Scores): string[][] {
  const figures = { "Wrong solutions caught": wrong_caught, "Right solutions kept": right_kept, "Pass@1": pass_at_1 };
  return Object.entries(figures)
    .filter(([, { after }]) => after.total > 0)
    .map(([name, { before, after }]) => [name, on, share(before), share(after)]);
}

function auditSection(description: DatasetDescription): string[] {
  const audit = description.audit as AuditTotals | null;
  if (audit) {
    const { before, after } = audit.in_sample.mutation_score;
    const rows = [
      ...scoreRows("unseen solutions", audit.unseen),
      ...scoreRows("in-sample", audit.in_sample),
      ["Mutants caught", "in-sample", share(before), share(after)],
    ];
    return [
      `The whole dataset's latest suites, audited on ${audit.created_at.slice(0, 10)}. In-sample figures flatter a suite.`,
      table(["Figure", "Measured on", "Before", "After"], rows),
    ];
  }
  const { wrong, wrong_caught, right, right_kept, in_sample } = description;
  const missing = "No audit covers the latest suites: run `nearmiss audit`, and export again.";
  if (wrong + right === 0) return [missing];
  const [caught, kept] = [share({ count: wrong_caught, total: wrong }), share({ count: right_kept, total: right })];
  return [
    missing,
    `Last known${in_sample ? ", in-sample" : ""}: wrong solutions caught ${caught}, right solutions kept ${kept}.`,
  ];
}

function listSection(title: string, lists: Record<string, string[]>): string[] {
  const items = Object.entries(lists).map(
    ([reason, ids]) => `- ${reason} (${ids.length}): ${ids.map(code).join(", ")}`,
  );
  return items.length > 0 ? [`## ${title}`, items.join("\n")] : [];
}

/** The Markdown that goes beside an export: where its rows came from, how they were hardened, and what was left out. */
export function datasetCard(description: DatasetDescription, options: object, report: ExportReport): string {
  const filtered = Object.entries(report.filtered);
  const blocks = [
    `# ${code(description.name)}`,
    `${report.problems} problems with ${report.tests} tests, exported by nearmiss ${VERSION}.`,
    table(
      ["Field", "Value"],
      [
        ["Source", description.sources.map(code).join("; ") || "not recorded"],
        ["Licence", "that of the source"],
        ["Export settings", pairs(options)],
      ],
    ),
    "## Hardening",
    ...evolveSection(description),
    "## Audit",
    ...auditSection(description),
    ...(filtered.length > 0 ? ["## Filtered out", table(["Reason", "Problems"], filtered)] : []),
    ...listSection("Left out, since the format cannot express them", report.left_out),
    ...listSection("Written, with a difference", report.caveats),
  ];
  return `${blocks.join("\n\n")}\n`;
}
