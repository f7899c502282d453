import { resolve } from "node:path";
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
import { collect } from "../repeatable.js";
import { count, print, printJson, safeLine } from "../terminal.js";
import { someIds } from "../views/import-view.js";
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
  where?: string[];
  dedupe?: boolean;
  excludeOverlap?: string[];
  similarity?: number;
  validation?: string;
  validationShare?: number;
  seed?: number;
  minChosen?: number;
  minMargin?: number;
  maxPairs?: number;
}

/** Names that promise another container than the JSONL that they would get. */
const FOREIGN_EXTENSION = /\.(?:csv|tsv|xlsx?|arrow|zip|zst|bz2|xz|tgz|tar|(?:tar|csv|parquet)\.gz)$/i;

function queryOf(options: ExportOptions, out: string, split?: string): Query {
  const { format, suite, carry, flagged, where, dedupe, similarity, seed } = options;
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
    ...{ where, dedupe, similarity, split, seed },
    exclude_overlap: options.excludeOverlap,
    validation_share: options.validationShare,
    min_chosen: options.minChosen,
    min_margin: options.minMargin,
    max_pairs: options.maxPairs,
    part: "bundle",
  };
}

function printLists(lead: string, lists: Record<string, string[]>): void {
  for (const [reason, ids] of Object.entries(lists)) {
    print(`${lead} ${count(ids.length, "problem")}: ${safeLine(reason)} ${someIds(ids)}`);
  }
}

function printReport(report: ExportReport & { file: string; card: string }): void {
  const what = `${count(report.problems, "problem")} with ${report.format === "preference" ? count(report.rows, "pair") : count(report.tests, "test")}`;
  print(`Wrote ${what} to ${safeLine(report.file)} (${report.format}), and its card to ${safeLine(report.card)}.`);
  for (const [reason, amount] of Object.entries(report.filtered))
    print(`Filtered out ${count(amount, "problem")}: ${safeLine(reason)}`);
  printLists("Left out", report.left_out);
  printLists("Note on", report.caveats);
}

export function registerExportCommand(program: Command): void {
  defineClientCommand(program, "export <dataset>", {
    summary: "write a dataset in the format of a benchmark or a trainer, with a dataset card beside it",
    examples: [
      "nearmiss export he --out hardened.jsonl --format humaneval",
      "nearmiss export he --out train.parquet --format verl --carry reference --max-pass-rate 0.9",
      "nearmiss export taco --out train.parquet --validation val.parquet --format verl --dedupe --exclude-overlap lcb",
      "nearmiss export taco --out hard.jsonl --where difficulty=HARD --where tags!=Geometry",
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
    .addOption(
      new Option(
        "--flagged <what>",
        "problems that may give a wrong reward (default: skip for trainer formats, else keep)",
      ).choices(["keep", "skip"]),
    )
    .option("--min-pass-rate <share>", "only problems that at least this share of rollouts solve", decimalNumber(0, 1))
    .option("--max-pass-rate <share>", "only problems that at most this share of rollouts solve", decimalNumber(0, 1))
    .option("--min-tests <count>", "only problems with at least this many tests", wholeNumber(1))
    .option("--where <condition>", "COLUMN=VALUE on a source column; also != < <= > >= (repeatable)", collect)
    .option("--dedupe", "keep only the first of each group of near-duplicates")
    .option("--exclude-overlap <dataset>", "leave out problems that this dataset also has (repeatable)", collect)
    .option("--similarity <share>", "as for nearmiss duplicates", decimalNumber(0.3, 1))
    .option("--validation <file>", "write a validation split here, and the rest to --out")
    .option("--validation-share <share>", "default: 0.05", decimalNumber(0, 1))
    .option("--seed <n>", "of the split (default: 0)", wholeNumber())
    .option(
      "--min-chosen <share>",
      "preference: the chosen solution's least pass rate (default: 0.8)",
      decimalNumber(0, 1),
    )
    .option("--min-margin <share>", "preference: the least gap in pass rate (default: 0.4)", decimalNumber(0, 1))
    .option("--max-pairs <count>", "preference: the most pairs for a problem (default: all)", wholeNumber(1))
    .action(async (dataset: string, options: ExportOptions, command: Command) => {
      const { cardPathOf, checkDestination, saveExport } = await import("../save-export.js");
      const { out, validation, format, json } = options;
      if (validation === undefined && (options.validationShare ?? options.seed) !== undefined) {
        command.error("--validation-share and --seed need --validation FILE");
      }
      if (validation !== undefined && resolve(validation) === resolve(out))
        command.error("--validation: give another file than --out");
      for (const file of validation === undefined ? [out] : [out, validation]) {
        const foreign = format === "folder" ? undefined : FOREIGN_EXTENSION.exec(file)?.[0];
        if (foreign) command.error(`${foreign} cannot be written: use .jsonl, .jsonl.gz, .json or .parquet`);
        await checkDestination(file, format === "folder");
      }
      await withClient(options, async (client) => {
        async function save(file: string, split?: string): Promise<Parameters<typeof printReport>[0]> {
          const call = {
            method: "GET",
            path: path`/datasets/${dataset}/export`,
            query: queryOf(options, file, split),
          } as const;
          return { ...(await client.send(call, ({ body }) => saveExport(body, file))), file, card: cardPathOf(file) };
        }
        // The smaller goes first, since it is the likelier to be left empty.
        const held = validation === undefined ? undefined : await save(validation, "validation");
        const report = await save(out, held && "train");
        if (json) return printJson({ ...report, validation: held });
        for (const written of held ? [report, held] : [report]) printReport(written);
      });
    });
}
