import { VERSION } from "../../domain/version.js";
import type { DatasetDescription } from "../../store/datasets.js";
import type { AuditTotals } from "../audit/audit-dataset.js";
import type { Rate } from "../audit/rate.js";
import type { Change, Scores } from "../audit/scores.js";
import type { ExportReport } from "../export-report.js";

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

function scoreTable({ right_kept, wrong_caught, pass_at_1 }: Partial<Scores>, mutants?: Change<Rate>): string[] {
  const figures = {
    "Right solutions kept": right_kept,
    "Wrong solutions caught": wrong_caught,
    "Pass@1": pass_at_1,
    "Mutants caught": mutants,
  };
  const rows = Object.entries(figures).flatMap(([name, rates]) =>
    rates?.after.total ? [[name, share(rates.before), share(rates.after)]] : [],
  );
  return rows.length > 0 ? [table(["Figure", "Before", "After"], rows)] : [];
}

/** In-sample, the right solutions are those whose answers the tests hold, so how many are kept is never given. */
function auditSection(description: DatasetDescription): string[] {
  const audit = description.audit as AuditTotals | null;
  if (!audit) return ["No audit covers the latest suites: run `nearmiss audit`, and export again."];
  const unseen = scoreTable(audit.unseen);
  const inSample = scoreTable({ wrong_caught: audit.in_sample.wrong_caught }, audit.in_sample.mutation_score);
  const audited = `The whole dataset's latest suites were audited on ${audit.created_at.slice(0, 10)}`;
  return [
    unseen.length > 0
      ? `${audited}, on solutions that played no part in making them.`
      : `${audited}, but on no unseen solution, so nothing is known of how they treat new code. Give the audit \`--solutions\`.`,
    ...unseen,
    ...(inSample.length > 0
      ? [
          "### In-sample",
          "Evolve chose its tests to catch these very faults, so these figures flatter the suites.",
          ...inSample,
        ]
      : []),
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
  const filtered = Object.entries(report.filtered).map(([reason, count]) => [code(reason), count]);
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
    "## Audit",
    ...auditSection(description),
    "## Hardening",
    ...evolveSection(description),
    ...(filtered.length > 0 ? ["## Filtered out", table(["Reason", "Problems"], filtered)] : []),
    ...listSection("Left out", report.left_out),
    ...listSection("Written, with a difference", report.caveats),
  ];
  return `${blocks.join("\n\n")}\n`;
}
