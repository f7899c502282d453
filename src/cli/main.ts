#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { messageOf } from "../domain/errors.js";
import { VERSION } from "../domain/version.js";
import { registerCopyCommand } from "./commands/copy-to-postgres.js";
import { registerDatasetCommands } from "./commands/datasets.js";
import { registerDoctorCommand } from "./commands/doctor.js";
import { registerExportCommand } from "./commands/export.js";
import { registerGradeCommand } from "./commands/grade.js";
import { registerImportCommand } from "./commands/import.js";
import { registerServeCommands } from "./commands/serve.js";
import { registerStatusCommand } from "./commands/status.js";
import { catchSignals, Interrupted, interrupt } from "./interrupt.js";
import { paint, safeLine } from "./terminal.js";

const FAILED = 1;
const BAD_USAGE = 2;

function printError(message: string): void {
  const line = safeLine(message.trim().replace(/\s*\n\s*/g, " "));
  process.stderr.write(`${paint("red", "error:", process.stderr)} ${line}\n`);
}

function createProgram(): Command {
  const program = new Command("nearmiss")
    .description("Hardens test suites against near-correct solutions, and grades code for reinforcement learning.")
    .version(VERSION)
    .option("--no-jail", "run solutions with no jail: only for code that you trust")
    .on("option:no-jail", () => {
      process.env.NEARMISS_NO_JAIL = "1";
    })
    .addHelpText("after", "\nRun `nearmiss COMMAND --help` for a command's options and an example.")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text) => printError(text.replace(/^error: /, "")) })
    .exitOverride();
  registerImportCommand(program);
  registerExportCommand(program);
  registerDatasetCommands(program);
  registerGradeCommand(program);
  registerServeCommands(program);
  registerStatusCommand(program);
  registerDoctorCommand(program);
  registerCopyCommand(program);
  return program;
}

async function run(): Promise<number> {
  try {
    await createProgram().parseAsync();
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
    if (interrupt.reason instanceof Interrupted) return interrupt.reason.exitCode;
    printError(messageOf(error));
    if (process.env.NEARMISS_LOG_LEVEL === "debug") console.error(error);
    return FAILED;
  }
}

catchSignals();
// A reader such as `head` may leave early, which is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = FAILED;
  });
}
const exitCode = await run();
// Writes to a pipe may still be queued.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit(exitCode || process.exitCode);
