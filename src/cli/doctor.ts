import { NearmissError } from "../domain/errors.js";
import { VERSION } from "../domain/version.js";
import { inspectSandbox, type SandboxReport } from "../sandbox/inspect-sandbox.js";
import { readSettings, type Settings, sandboxOptionsOf } from "../server/settings.js";
import { type Cell, printTable } from "./table.js";
import { print, printJson } from "./terminal.js";

const JAILS: Record<SandboxReport["jail"], string> = {
  namespaces: "in force, with namespaces",
  landlock: "in force, with Landlock in place of namespaces",
  off: "OFF (--no-jail): solutions run with this user's rights",
  unavailable: "unavailable",
};

function mark(good: boolean, yes: string, no: string): Cell {
  return good ? { text: yes, style: "green" } : { text: no, style: "yellow" };
}

function printReport({ jail, protections, toolchains }: SandboxReport, { home, databaseUrl }: Settings): void {
  print(`nearmiss ${VERSION} on Node ${process.versions.node}, ${process.platform} ${process.arch}`);
  print(`home: ${home}`);
  print(`database: ${databaseUrl ? "PostgreSQL, at DATABASE_URL" : "embedded"}`);
  print(`jail: ${JAILS[jail]}`);
  if (jail === "unavailable") return;
  print();
  printTable(
    ["protection", "state", "detail"],
    protections.map(({ name, active, detail }) => [name, mark(active, "on", "off"), detail]),
    Number.POSITIVE_INFINITY,
  );
  print();
  printTable(
    ["language", "state", "detail"],
    toolchains.flatMap(({ language, available, detail, notes }) => [
      [language, mark(available, "ready", "missing"), detail],
      ...notes.map((remark) => ["", "", remark]),
    ]),
    Number.POSITIVE_INFINITY,
  );
}

/** It fails only where nothing could be graded; a missing language is a line in the report. */
export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const settings = readSettings("silent");
  const report = await inspectSandbox(sandboxOptionsOf(settings));
  const database = settings.databaseUrl ? "postgres" : "embedded";
  if (json) printJson({ version: VERSION, node: process.versions.node, home: settings.home, database, ...report });
  else printReport(report, settings);
  if (report.error) throw new NearmissError("jail_unavailable", report.error);
}
