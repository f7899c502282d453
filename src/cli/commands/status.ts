import type { Command } from "commander";
import type { Status } from "../../service/grading/status.js";
import { type ClientOptions, defineClientCommand } from "../define-command.js";
import { printTable } from "../table.js";
import { count, percent, print, printJson } from "../terminal.js";
import { withClient } from "../with-client.js";

function printTraining({ rollouts, signal_rates: signals, ...figures }: Status["training"]): void {
  if (rollouts === 0) return;
  print(`signals: ${percent(signals.hard_coded ?? 0)} hard-coded, ${percent(signals.tampering ?? 0)} tampering`);
  const { public_pass_rate: shown, hidden_pass_rate: hidden, uniform_groups: uniform } = figures;
  if (shown !== null) print(`pass rate: ${percent(shown)} on public tests, ${percent(hidden ?? 0)} on hidden ones`);
  if (uniform !== null) print(`groups: ${percent(uniform)} of ${figures.groups} have one reward throughout`);
  const missing = Object.entries(figures.missing_modules).map(([name, failures]) => `${name} (${failures})`);
  if (missing.length > 0) print(`missing modules: ${missing.slice(0, 10).join(", ")}`);
  if (figures.checker_crashes > 0) print(`a checker crashed on ${count(figures.checker_crashes, "solution")}`);
}

function printStatus({ graded, latency_ms: latency, queue, sandbox, ...status }: Status): void {
  print(`nearmiss ${status.version}, ${status.database} database, up since ${status.since}`);
  print(`workers: ${sandbox.running} of ${sandbox.workers} busy, ${count(sandbox.restarts, "restart")}`);
  print(`queue: ${count(queue.items, "solution")} in ${count(queue.requests, "request")}`);
  print(`graded: ${count(graded, "solution")}, ${status.cache_hits} from the cache; ${count(status.errors, "error")}`);
  if (!latency) return;
  printTraining(status.training);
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
