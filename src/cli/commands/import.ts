import { type Command, Option } from "commander";
import { NearmissError } from "../../domain/errors.js";
import { megabytes, type Source } from "../../formats/containers/row.js";
import { listSources } from "../../formats/containers/sources.js";
import { COLUMN_FIELDS, IMPORT_FORMATS } from "../../formats/names.js";
import type { ImportEvent } from "../../server/routes/import.js";
import { ConnectionLost } from "../../server/target.js";
import type { ImportReport } from "../../service/import-report.js";
import { type Client, path, readLines } from "../client.js";
import { type ClientOptions, defineClientCommand, wholeNumber } from "../define-command.js";
import { formOf } from "../form-upload.js";
import { startProgress } from "../progress.js";
import { collect } from "../repeatable.js";
import { count, note, printJson, safeLine } from "../terminal.js";
import { printImport } from "../views/import-view.js";
import { withClient } from "../with-client.js";

interface ImportOptions extends ClientOptions {
  dataset: string;
  format?: string;
  column?: string[];
  check?: number;
  solutions?: string[];
  testlib?: string;
  skipInvalid?: boolean;
  skipGenerated?: boolean;
  source?: string;
}

/** Less work than this is over before a bar could be read. */
const QUIET_MS = 2000;
const QUIET_BYTES = 64 * 2 ** 20;

async function sourcesOf(paths: string[]): Promise<Source[]> {
  const lists: Source[][] = [];
  for (const given of paths)
    lists.push(await listSources(given, (file) => note(`ignored ${safeLine(file)}, which is in no package`)));
  return lists.flat();
}

async function upload(client: Client, parts: Record<string, Source[]>, options: ImportOptions): Promise<ImportReport> {
  const [sending, reading] = [
    startProgress("sending", megabytes),
    startProgress("importing", (rows) => count(rows, "row")),
  ];
  const { dataset, format, column, check, skipInvalid: skip_invalid, skipGenerated: skip_generated, source } = options;
  const call = {
    method: "POST",
    path: path`/datasets/${dataset}/import`,
    query: { format, column, check, skip_invalid, skip_generated, source, progress: true },
    upload: () => formOf(parts, (bytes) => bytes > QUIET_BYTES && sending.update(bytes)),
  } as const;
  try {
    return await client.send(call, async (reply) => {
      sending.finish();
      const started = performance.now();
      for await (const line of readLines(reply)) {
        const event: ImportEvent = JSON.parse(line);
        if ("error" in event) throw new NearmissError(event.error.code, event.error.message);
        if ("report" in event) return event.report;
        if (performance.now() - started > QUIET_MS) reading.update(event.rows);
      }
      throw new ConnectionLost("the reply was cut off");
    });
  } finally {
    reading.finish();
  }
}

export function registerImportCommand(program: Command): void {
  defineClientCommand(program, "import [files...]", {
    summary: "read problems or solutions into a dataset, from JSONL, JSON, CSV, Parquet or contest packages",
    examples: [
      "nearmiss import HumanEval.jsonl.gz --dataset he",
      "nearmiss import shards/ --dataset taco --skip-invalid",
      "nearmiss import own.csv --dataset own --column statement=body --column tests=cases",
      "nearmiss import --solutions rollouts.jsonl --dataset he",
    ],
  })
    .requiredOption("--dataset <name>", "the dataset to create or add to")
    .addOption(new Option("--format <format>", "default: detected from the content").choices(IMPORT_FORMATS))
    .option(
      "--column <field=column>",
      `read a field from this column (repeatable): ${COLUMN_FIELDS.join(", ")}`,
      collect,
    )
    .option("--solutions <file>", "a file of solutions to add (repeatable)", collect)
    .option(
      "--check <count>",
      "how many problems to run a reference on, as a check (default: 20)",
      wholeNumber(0, 10_000),
    )
    .option("--testlib <file>", "your testlib.h, for C++ checkers and validators that include it")
    .option("--skip-invalid", "take the good rows and list the bad ones, in place of importing nothing")
    .option("--skip-generated", "leave out CodeContests' generated tests, which can be illegal")
    .option("--source <text>", "where the data comes from, for the dataset card (default: the files' names)")
    .action(async (files: string[], options: ImportOptions, command: Command) => {
      if (files.length === 0 && !options.solutions) command.error("give a file of problems, or --solutions FILE");
      const parts = {
        problems: await sourcesOf(files),
        solutions: await sourcesOf(options.solutions ?? []),
        testlib: await sourcesOf(options.testlib ? [options.testlib] : []),
      };
      await withClient(options, async (client) =>
        (options.json ? printJson : printImport)(await upload(client, parts, options)),
      );
    });
}
