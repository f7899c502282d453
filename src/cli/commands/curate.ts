import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { type ErrorBody, NearmissError } from "../../domain/errors.js";
import { listSources } from "../../formats/containers/sources.js";
import type { Duplicates } from "../../service/duplicates/find-duplicates.js";
import type { FlaggedRow } from "../../service/settle/flagged-problems.js";
import type { SettleReport } from "../../service/settle/settle-problems.js";
import { path, type Reply, readJson, readLines } from "../client.js";
import { type ClientOptions, decimalNumber, defineClientCommand } from "../define-command.js";
import { formOf } from "../form-upload.js";
import { collect } from "../repeatable.js";
import { printJson } from "../terminal.js";
import { type FlaggedSummary, printDuplicates, printFlagged, printSettled } from "../views/curation-views.js";
import { withClient } from "../with-client.js";

async function* countedLines(reply: Reply, summary: FlaggedSummary): AsyncGenerator<string> {
  for await (const line of readLines(reply)) {
    const row: FlaggedRow | ErrorBody = JSON.parse(line);
    if ("error" in row) throw new NearmissError(row.error.code, row.error.message);
    summary.problems++;
    for (const { kind, needs } of new Map(row.review.flags.map((flag) => [flag.kind, flag])).values()) {
      summary.flags[kind] = { problems: (summary.flags[kind]?.problems ?? 0) + 1, needs };
    }
    yield `${line}\n`;
  }
}

export function registerCurationCommands(program: Command): void {
  defineClientCommand(program, "duplicates <dataset>", {
    summary: "find a dataset's near-duplicates, or the problems that another dataset also has",
    examples: ["nearmiss duplicates taco", "nearmiss duplicates taco --against livecodebench --json"],
  })
    .option("--against <dataset>", "compare with this dataset, such as a benchmark (repeatable)", collect)
    .option(
      "--similarity <share>",
      "the share of phrases that two statements must have in common (default: 0.7)",
      decimalNumber(0.3, 1),
    )
    .action((dataset: string, options: ClientOptions & { against?: string[]; similarity?: number }) =>
      withClient(options, async (client) => {
        const { against, similarity, json } = options;
        const found = await client.get<Duplicates>(path`/datasets/${dataset}/duplicates`, { against, similarity });
        return json ? printJson(found) : printDuplicates(found, against);
      }),
    );

  defineClientCommand(program, "flagged <dataset>", {
    summary: "write out the flagged problems with what each needs, as a file to fill in for settle",
    examples: [
      "nearmiss flagged taco --out flagged.jsonl",
      "nearmiss flagged taco --flag disputed --out disputed.jsonl",
    ],
  })
    .requiredOption("--out <file>", "JSONL, with a row for each problem")
    .option("--flag <kind>", "only problems with this flag or note")
    .option("--notes", "also the problems that evolve went on with, and left a note on that you can settle")
    .action((dataset: string, options: ClientOptions & { out: string; flag?: string; notes?: boolean }) =>
      withClient(options, async (client) => {
        const { out, flag, notes, json } = options;
        const call = { method: "GET", path: path`/datasets/${dataset}/flagged`, query: { flag, notes } } as const;
        const summary = await client.send(call, async (reply) => {
          const counted: FlaggedSummary = { dataset, file: out, problems: 0, flags: {} };
          await writeFile(out, countedLines(reply, counted));
          return counted;
        });
        (json ? printJson : printFlagged)(summary);
      }),
    );

  defineClientCommand(program, "settle <dataset> <file>", {
    summary: "apply a file of specs, validators, generators, checkers, labels, solutions and disabled tests",
    examples: ["nearmiss settle taco flagged.jsonl"],
  }).action(async (dataset: string, file: string, options: ClientOptions) => {
    const settlements = await listSources(file);
    await withClient(options, async (client) => {
      const call = {
        method: "POST",
        path: path`/datasets/${dataset}/settle`,
        upload: () => formOf({ settlements }),
      } as const;
      const report = await client.send(call, readJson<SettleReport>);
      (options.json ? printJson : printSettled)(report);
      if (report.failed.length > 0) throw new NearmissError("invalid_input", "some rows were not applied");
    });
  });
}
