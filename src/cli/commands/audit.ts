import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { type ErrorBody, NearmissError } from "../../domain/errors.js";
import type { Audit, AuditEvent } from "../../service/audit/audit-dataset.js";
import type { ProblemAudit } from "../../service/audit/audit-problem.js";
import { type Client, path, type Reply, readLines } from "../client.js";
import { type ClientOptions, defineClientCommand } from "../define-command.js";
import { startProgress } from "../progress.js";
import { note, printJson } from "../terminal.js";
import { printAudit } from "../views/audit-view.js";
import { withClient } from "../with-client.js";

interface AuditOptions extends ClientOptions {
  solutions?: string;
  problem?: string;
  html?: string;
}

async function* solutionLines(file: string): AsyncGenerator<string> {
  const { streamSolutions } = await import("../../formats/read-solutions.js");
  let empty = true;
  for await (const { place: _place, ...row } of streamSolutions(file)) {
    empty = false;
    yield `${JSON.stringify(row)}\n`;
  }
  if (empty) throw new NearmissError("invalid_input", `${file} holds no solutions`);
}

async function readAudit(dataset: string, reply: Reply): Promise<Audit> {
  const progress = startProgress("auditing");
  const problems: ProblemAudit[] = [];
  try {
    for await (const line of readLines(reply)) {
      const event: AuditEvent | ErrorBody = JSON.parse(line);
      if ("error" in event) throw new NearmissError(event.error.code, event.error.message);
      if ("totals" in event) return { dataset, totals: event.totals, problems };
      problems.push(event.problem);
      progress.update(event.done, event.total);
    }
    throw new NearmissError("unavailable", "the audit was cut short");
  } finally {
    progress.finish();
  }
}

function requestAudit(client: Client, dataset: string, { solutions, problem }: AuditOptions): Promise<Audit> {
  const upload = solutions === undefined ? undefined : (): AsyncIterable<string> => solutionLines(solutions);
  return client.send({ method: "POST", path: path`/datasets/${dataset}/audit`, query: { problem }, upload }, (reply) =>
    readAudit(dataset, reply),
  );
}

async function saveHtml(audit: Audit, file: string): Promise<void> {
  const { auditFile } = await import("../../dashboard/audit-file.js");
  await writeFile(file, auditFile(audit));
  note(`wrote ${file}`);
}

export function registerAuditCommand(program: Command): void {
  defineClientCommand(program, "audit <dataset>", {
    summary: "score the suites before and after evolve, on solutions that evolve did not see",
    examples: [
      "nearmiss audit he --solutions labelled.jsonl",
      "nearmiss audit he --html report.html",
      "nearmiss audit he --json",
    ],
  })
    .option(
      "--solutions <file>",
      "solutions to score on (default: the dataset's own, such as those that --holdout hid)",
    )
    .option("--problem <id>", "audit only this problem")
    .option("--html <file>", "also write the report as one HTML file, to share")
    .action((dataset: string, options: AuditOptions) =>
      withClient(options, async (client) => {
        const { html, json } = options;
        if (html !== undefined) await (await import("../save-export.js")).checkDestination(html, false);
        const audit = await requestAudit(client, dataset, options);
        if (json) printJson(audit);
        else printAudit(audit);
        if (html !== undefined) await saveHtml(audit, html);
      }),
    );
}
