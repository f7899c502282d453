import { type Command, Option } from "commander";
import { containerNamed } from "../../formats/containers/container.js";
import { EXPORT_FORMATS } from "../../formats/names.js";
import type { ExportReport } from "../../service/export-report.js";
import { path, type Query } from "../client.js";
import {
  type ClientOptions,
  decimalNumber,
  defineClientCommand,
  suiteVersion,
  wholeNumber,
} from "../define-command.js";
import { count, print, printJson, safeLine } from "../terminal.js";
import { withClient } from "../with-client.js";

interface ExportOptions extends ClientOptions {
  out: string;
  format: string;
  suite?: number | "original" | "latest";
  carry?: string;
  onlyHardened?: boolean;
  flagged?: string;
  minPassRate?: number;
  maxPassRate?: number;
  minTests?: number;
}

const IDS_SHOWN = 3;
/** Names that promise another container than the JSONL that they would get. */
const FOREIGN_EXTENSION = /\.(?:csv|tsv|xlsx?|arrow|zip|zst|bz2|xz|tgz|tar|(?:tar|csv|parquet)\.gz)$/i;

function queryOf(options: ExportOptions): Query {
  const { out, format, suite, carry, flagged } = options;
  return {
    format,
    container: format === "folder" ? "tar" : containerNamed(out),
    suite,
    carry,
    flagged,
    only_hardened: options.onlyHardened,
    min_pass_rate: options.minPassRate,
    max_pass_rate: options.maxPassRate,
    min_tests: options.minTests,
    part: "bundle",
  };
}

function printLists(lead: string, lists: Record<string, string[]>): void {
  for (const [reason, ids] of Object.entries(lists)) {
    const shown = ids.slice(0, IDS_SHOWN).map((id) => safeLine(id, 60));
    print(
      `${lead} ${count(ids.length, "problem")}: ${reason} (${shown.join(", ")}${ids.length > IDS_SHOWN ? ", …" : ""})`,
    );
  }
}

function printReport(report: ExportReport & { file: string; card: string }): void {
  const what = `${count(report.problems, "problem")} with ${count(report.tests, "test")}`;
  print(`Wrote ${what} to ${safeLine(report.file)} (${report.format}), and its card to ${safeLine(report.card)}.`);
  for (const [reason, amount] of Object.entries(report.filtered))
    print(`Filtered out ${count(amount, "problem")}: ${reason}`);
  printLists("Left out", report.left_out);
  printLists("Note on", report.caveats);
}

export function registerExportCommand(program: Command): void {
  defineClientCommand(program, "export <dataset>", {
    summary: "write a dataset in the format of a benchmark or a trainer, with a dataset card beside it",
    examples: [
      "nearmiss export he --out hardened.jsonl --format humaneval",
      "nearmiss export he --out train.parquet --format verl --carry reference --max-pass-rate 0.9",
    ],
  })
    .requiredOption("--out <file>", "JSONL, or by its extension .parquet, .json or .gz; a folder for --format folder")
    .addOption(new Option("--format <format>", "the rows' format").choices(EXPORT_FORMATS).default("nearmiss"))
    .option("--suite <suite>", "original, latest (default) or a version number", suiteVersion)
    .addOption(
      new Option("--carry <what>", "in trainer rows: the tests (default), or a pinned reference").choices([
        "tests",
        "reference",
      ]),
    )
    .option("--only-hardened", "only problems whose suite evolve made stronger")
    .addOption(new Option("--flagged <what>", "default: skip for trainer formats, else keep").choices(["keep", "skip"]))
    .option("--min-pass-rate <share>", "only problems that at least this share of rollouts solve", decimalNumber(0, 1))
    .option("--max-pass-rate <share>", "only problems that at most this share of rollouts solve", decimalNumber(0, 1))
    .option("--min-tests <count>", "only problems with at least this many tests", wholeNumber(1))
    .action(async (dataset: string, options: ExportOptions, command: Command) => {
      const { cardPathOf, checkDestination, saveExport } = await import("../save-export.js");
      const { out, format, json } = options;
      const foreign = format === "folder" ? undefined : FOREIGN_EXTENSION.exec(out)?.[0];
      if (foreign) command.error(`--out: ${foreign} cannot be written: use .jsonl, .jsonl.gz, .json or .parquet`);
      await checkDestination(out, format === "folder");
      await withClient(options, async (client) => {
        const call = { method: "GET", path: path`/datasets/${dataset}/export`, query: queryOf(options) } as const;
        const report = await client.send(call, ({ body }) => saveExport(body, out));
        (json ? printJson : printReport)({ ...report, file: out, card: cardPathOf(out) });
      });
    });
}
