import type { Command } from "commander";
import type { Status } from "../../server/routes/status.js";
import { type ClientOptions, defineClientCommand } from "../define-command.js";
import { printTable } from "../table.js";
import { count, percent, print, printJson } from "../terminal.js";
import { withClient } from "../with-client.js";

function printStatus({ graded, latency_ms: latency, queue, sandbox, ...status }: Status): void {
  print(`nearmiss ${status.version}, ${status.database} database, up since ${status.since}`);
  print(`workers: ${sandbox.running} of ${sandbox.workers} busy, ${count(sandbox.restarts, "restart")}`);
  print(`queue: ${count(queue.items, "solution")} in ${count(queue.requests, "request")}`);
  print(`graded: ${count(graded, "solution")}, ${status.cache_hits} from the cache; ${count(status.errors, "error")}`);
  if (!latency) return;
  print(`latency: p50 ${latency.p50} ms, p99 ${latency.p99} ms\n`);
  printTable(
    ["verdict", "solutions", "share"],
    Object.entries(status.verdicts).map(([verdict, amount]) => [verdict, amount, percent(amount / graded)]),
  );
}

export function registerStatusCommand(program: Command): void {
  defineClientCommand(program, "status", {
    summary: "show what a running server has graded, and its queue",
    examples: ["nearmiss status", "nearmiss status --url http://grader:8700"],
  }).action((options: ClientOptions) =>
    withClient(options, async (client) => {
      const status = await client.get<Status>("/status");
      if (client.inProcess) throw new Error("no server holds this home: start `nearmiss serve`, or give --url");
      if (options.json) printJson(status);
      else printStatus(status);
    }),
  );
}
