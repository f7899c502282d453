import { createReadStream } from "node:fs";
import { type Command, Option } from "commander";
import { FormData } from "undici";
import { messageOf, NearmissError } from "../../domain/errors.js";
import { megabytes, type Source } from "../../formats/containers/row.js";
import { listSources } from "../../formats/containers/sources.js";
import { IMPORT_FORMATS } from "../../formats/names.js";
import type { ImportEvent } from "../../server/routes/import.js";
import { ConnectionLost } from "../../server/target.js";
import type { ImportReport } from "../../service/import-dataset.js";
import { type Client, path, readLines } from "../client.js";
import { type ClientOptions, defineClientCommand } from "../define-command.js";
import { startProgress } from "../progress.js";
import { count, print, printJson, safeLine } from "../terminal.js";
import { withClient } from "../with-client.js";

interface ImportOptions extends ClientOptions {
  dataset: string;
  format?: string;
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
  for (const given of paths) lists.push(await listSources(given));
  return lists.flat();
}

/** Each file goes as a stream, since a `Blob` cannot stand for a pipe. */
function formOf(parts: Record<string, Source[]>, onSent: (bytes: number) => void): FormData {
  let sent = 0;
  async function* read(file: string): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) {
        yield chunk;
        sent += chunk.length;
        onSent(sent);
      }
    } catch (error) {
      throw new NearmissError("invalid_input", `${file} cannot be read: ${messageOf(error).split(",")[0]}`);
    }
  }
  const form = new FormData();
  for (const [part, sources] of Object.entries(parts)) {
    for (const { name, path: file } of sources) {
      // The name is sent in quotes, where a backslash is an escape.
      form.append(part, {
        [Symbol.toStringTag]: "File",
        name: name.replaceAll("\\", "\\\\"),
        stream: () => read(file),
      });
    }
  }
  return form;
}

async function upload(client: Client, parts: Record<string, Source[]>, options: ImportOptions): Promise<ImportReport> {
  const [sending, reading] = [
    startProgress("sending", megabytes),
    startProgress("importing", (rows) => count(rows, "row")),
  ];
  const { dataset, format, skipInvalid: skip_invalid, skipGenerated: skip_generated, source } = options;
  const call = {
    method: "POST",
    path: path`/datasets/${dataset}/import`,
    query: { format, skip_invalid, skip_generated, source, progress: true },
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

function printReport(report: ImportReport): void {
  const { problems, tests, solutions, added, updated, unchanged, new_versions, skipped, skipped_rows } = report;
  const formats = Object.keys(report.formats).join(", ");
  const read = problems > 0 ? `${count(problems, "problem")} (${formats}), ${count(tests, "test")} and ` : "";
  print(`Read ${read}${count(solutions, "solution")} into ${safeLine(report.dataset)}.`);
  const versions = new_versions > 0 ? ` (${new_versions} with a new suite version)` : "";
  print(
    added + updated > 0 ? `${added} added, ${updated} updated${versions}, ${unchanged} unchanged.` : "Nothing changed.",
  );
  for (const [what, amount] of Object.entries(report.left_out)) print(`Left out: ${safeLine(what)}: ${amount}`);
  for (const [what, amount] of Object.entries(report.adjusted)) print(`Adjusted: ${what}: ${amount}`);
  if (skipped > 0) print(`Skipped ${count(skipped, "bad row")}:`);
  for (const { place, error } of skipped_rows) print(`  ${safeLine(`${place}: ${error}`)}`);
  if (skipped > skipped_rows.length) print(`  and ${skipped - skipped_rows.length} more`);
}

export function registerImportCommand(program: Command): void {
  defineClientCommand(program, "import [files...]", {
    summary: "read problems or solutions into a dataset, from JSONL, JSON, gzip, Parquet or folders",
    examples: [
      "nearmiss import HumanEval.jsonl.gz --dataset he",
      "nearmiss import shards/ --dataset taco --skip-invalid",
      "nearmiss import --solutions rollouts.jsonl --dataset he",
    ],
  })
    .requiredOption("--dataset <name>", "the dataset to create or add to")
    .addOption(new Option("--format <format>", "default: detected from the content").choices(IMPORT_FORMATS))
    .option("--solutions <file>", "a file of solutions to add (repeatable)", (file, files: string[] = []) => [
      ...files,
      file,
    ])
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
        (options.json ? printJson : printReport)(await upload(client, parts, options)),
      );
    });
}
